import numpy as np
import pytest
from scipy.special import expit, logit

import fastrank as fr
from fastrank.kernels.linear.regression import fit_lines
from fastrank.odds.calibration import fitted_odds
from fastrank.solvers.logistic import fit_logistic
from tests.leagues import acc5, league


def calibration_slope(method, seasons, share):
    """Of later results on the log odds from the first games: below 1 is overconfident."""
    odds, outcomes = [], []
    for games in seasons:
        rows = games.played
        day = np.sort(rows.date)[int(share * len(rows))]
        later = rows.take(rows.date > day)
        home, away = ([games.teams[team] for team in side] for side in (later.home, later.away))
        ranking = method(games.select(until=day))
        odds += logit(
            fr.predict(
                ranking, home, away, venue=np.where(later.neutral, "neutral", "home")
            ).chances
        ).tolist()
        outcomes += later.result.tolist()
    weight, wide = np.ones(len(odds)), np.full(1, 10.0)
    return fit_logistic(np.array(odds)[:, None], np.array(outcomes), weight, np.ones(1), wide)[0]


METHODS = ["random_walk", "colley", "bradley_terry", "lrmc", "least_squares"]


@pytest.mark.parametrize("name", METHODS)
def test_calibrated_on_unseen_synthetic_games(name):
    seasons = [fr.synthetic(300, 12, seed) for seed in range(4)]
    assert 0.8 < calibration_slope(getattr(fr, name), seasons, 0.55) < 1.25


@pytest.mark.parametrize("name", METHODS)
def test_calibrated_on_unseen_real_games(name, data):
    seasons = [fr.read(data / f"cfbd/{year}.csv") for year in range(2010, 2020)]
    assert 0.8 < calibration_slope(getattr(fr, name), seasons, 0.55) < 1.25


def test_the_home_edge_is_learnt_and_the_fit_kept():
    ranking = fr.colley(fr.synthetic(400, 12))
    pair = ranking.teams[100:102]
    assert 0.53 < ranking.win_probability(*pair, "home") < 0.6
    assert ranking.odds is ranking.odds


def test_many_ratings_fit_as_each_alone():
    games = fr.synthetic(30, 8)
    rankings = [fr.colley(games), fr.rpi(games)]
    odds = fitted_odds(games, np.array([r.values for r in rankings]), False)
    for row, ranking in enumerate(rankings):
        assert (*odds.strength[row], *odds.noise[row]) == pytest.approx(
            (*ranking.odds.strength, *ranking.odds.noise)
        )


def test_predict_many_games():
    ranking = fr.least_squares(acc5(), home=2)
    table = fr.predict(ranking, "miami", ["VT", "Duke"], venue=["away", "home"]).to_polars()
    assert table["team"].to_list() == ["Miami", "Miami"]
    assert table["margin"].to_list() == pytest.approx([-1.8, 45])
    assert table["win_probability"][0] == ranking.win_probability("Miami", "VT", "away")
    assert "margin" not in fr.predict(fr.colley(acc5()), "VT", "Duke").to_polars().columns


def test_an_outsider_plays_as_the_pool_and_a_stranger_as_average():
    ranking = fr.least_squares(league("A>B, A>X, B>Y").select(members=["A", "B", "Nobody"]))
    assert ranking.margin("A", "X") == ranking["A"] - ranking["(outsiders)"]
    assert ranking.margin("A", "Nobody") == ranking["A"]


@pytest.mark.parametrize(
    ("arguments", "venue", "message"),
    [
        (("Miami", "Dook"), "home", "unknown team 'Dook'"),
        (("Miami", "miami"), "home", "cannot play itself"),
        (("Miami", "Duke"), "road", "venue must be"),
        ((["VT", "UVA"], ["Duke"] * 3), "home", "one for each game"),
        (("Miami", None), "home", "name an opponent too"),
    ],
)
def test_bad_games(arguments, venue, message):
    with pytest.raises(fr.InputError, match=message):
        fr.predict(fr.colley(acc5()), *arguments, venue=venue)


@pytest.mark.parametrize("name", ["random_walk", "lrmc", "keener", "pagerank"])
def test_one_upset_does_not_make_a_favourite_over_the_champion(name, data):
    ranking = getattr(fr, name)(fr.read(data / "howell/cf2010gms.txt"))
    found = fr.predict(ranking, "James Madison", "Auburn")
    assert found.chances[0] < 0.3
    assert "These teams have too few games for a sure rating: James Madison." in found.notes


def test_a_venue_that_counts_for_nothing_is_reported():
    games = fr.synthetic(4, 3)
    for home, reported in [(0, True), (3, False)]:
        found = fr.predict(fr.bayes(games, home=home), *games.teams[:2], venue="home")
        assert ("the option home sets one" in str(found)) == reported


def test_the_line_is_numpys_weighted_fit():
    rng = np.random.default_rng(0)
    target, weight = rng.normal(size=20), rng.random(20) * (np.arange(20) > 2)
    values = target + rng.normal(size=(3, 20))
    for x, line, slope, left in zip(values, *fit_lines(values, target, weight, 1.0), strict=True):
        expected = np.polyfit(x, target, 1, w=np.sqrt(weight))
        assert slope == pytest.approx(expected[0])
        assert line == pytest.approx(np.where(weight, np.polyval(expected, x), target))
        assert left == pytest.approx(np.average((line - target) ** 2, weights=weight))


@pytest.mark.parametrize("ties", ["between any two", "between equals"])
def test_chances_are_right_where_many_votes_tie(ties):
    rng, size = np.random.default_rng(0), 100_000
    strength, a = rng.normal(0, 0.8, 50), rng.integers(50, size=size)
    b = (a + rng.integers(1, 50, size=size)) % 50
    gap, lot = strength[a] - strength[b], rng.random(size)
    win, loss = (
        0.7 * expit(d) if ties == "between any two" else expit(d - 0.78) for d in (gap, -gap)
    )
    first = lot < win
    games = fr.Games.from_results(
        np.where(first, a, b), np.where(first, b, a), tie=~first & (lot < 1 - loss)
    )
    odds = fr.bradley_terry(games).odds
    chance = odds.chance(a, b, 0 * a)
    sure = chance > 0.78
    assert chance[sure].mean() == pytest.approx(((1 + win - loss) / 2)[sure].mean(), abs=0.008)
    assert odds.draw(a, b, 0 * a)[sure].mean() == pytest.approx(
        (1 - win - loss)[sure].mean(), abs=0.025
    )


@pytest.mark.parametrize("until", ["2015-09-06", "2015-09-20", "2015-11-01"])
@pytest.mark.parametrize(
    ("name", "at", "near"),
    [
        ("least_squares", {"ridge": 0}, {"ridge": 1e-6}),
        ("least_squares", {}, {"half_life": 1e9}),
        ("least_squares", {}, {"collapse": 1e3}),
        ("least_squares", {"ridge": 1 - 1e-6}, {"ridge": 1 + 1e-6}),
        ("colley", {}, {"half_life": 1e9}),
        ("bayes", {}, {"home": 1e-6}),
    ],
)
def test_odds_are_continuous_in_the_options(data, until, name, at, near):
    games = fr.read(data / "cfbd/2015.csv").select(until=until)
    teams = games.teams[:-1]
    one, other = (
        fr.predict(getattr(fr, name)(games, **each), teams[1:], teams[:-1], venue="home")
        for each in (at, near)
    )
    assert one.chances == pytest.approx(other.chances, abs=0.003)
