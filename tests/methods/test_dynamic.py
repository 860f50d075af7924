import dataclasses
import json

import numpy as np
import pytest
from scipy.stats import norm

import fastrank as fr
from fastrank.solvers.filters.constants import SHIPPED
from scripts import fit_dynamic, score_dynamic
from tests.leagues import barbell, league, scored
from tests.methods.timelines import CONSTANTS, TUESDAY, games_of, listed
from tests.reference.filters import Kalman, result_alone


def assert_agrees(ranking, kalman):
    expected = np.array([kalman.of(team) for team in ranking])
    assert np.stack([ranking.ratings, ranking.sd], axis=1) == pytest.approx(expected, abs=1e-7)
    assert ranking.home == pytest.approx(kalman.x[0], abs=1e-7)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("covariance", [True, False])
@pytest.mark.parametrize("observation", ["points", "wins"])
def test_against_a_dense_kalman_filter(seed, covariance, observation):
    games, observe = listed(seed), result_alone if observation == "wins" else None
    ranking = fr.dynamic(
        games_of(games), observation=observation, covariance=covariance, **CONSTANTS
    )
    assert_agrees(ranking, Kalman(games, CONSTANTS, covariance=covariance, observe=observe))


def test_form_that_does_not_last():
    constants = CONSTANTS | {"form_half_life": 0.01, "form_carry": 0.0, "level_carry": 0.0}
    assert_agrees(fr.dynamic(games_of(listed(4)), **constants), Kalman(listed(4), constants))


def test_odds_and_outlook_use_the_whole_covariance():
    ranking, kalman = fr.dynamic(games_of(listed(5)), **CONSTANTS), Kalman(listed(5), CONSTANTS)
    week, season = listed(5)[-1][:2]
    rows = np.array([kalman.row("T1"), kalman.row("T3")])
    outlook = ranking.outlook(["T1", "T3", "New"])
    assert outlook.covariance[:2, :2] == pytest.approx(rows @ kalman.P @ rows.T)
    assert outlook.covariance[2].tolist() == [0, 0, 3**2 + 4**2] and outlook.strength[2] == -5
    assert outlook.parts.sum(axis=(1, 2)) == pytest.approx(outlook.covariance.diagonal())
    gap = rows[0] - rows[1]
    mean, spread = gap @ kalman.x + kalman.x[0], np.sqrt(gap @ kalman.P @ gap + 100)
    win, loss = norm.cdf(np.array([mean - 1, -mean - 1]) / spread)
    assert outlook.odds.outcomes(np.array(0), np.array(1), 1) == pytest.approx(
        [win, 1 - win - loss, loss]
    )
    assert ranking.win_probability("T1", "T3", "home") == pytest.approx((1 + win - loss) / 2)
    assert ranking.margin("T1", "T3", "home") == pytest.approx(mean)

    # The next season's opening is where the filter would stand if two others played then.
    opening = [*listed(5), (week + 1, season + 1, "X", "Y", 0, 7, 0)]
    later = Kalman(opening, CONSTANTS)
    date = TUESDAY + np.timedelta64(7 * (week + 52 * (season + 1)), "D")
    outlook = ranking.outlook(["T1", "T3"], date, 2002 + season)
    rows = np.array([later.row("T1"), later.row("T3")])
    assert outlook.strength == pytest.approx(rows @ later.x)
    assert outlook.covariance == pytest.approx(rows @ later.P @ rows.T)


def test_histories_against_the_joint_posterior():
    games, constants = listed(6), CONSTANTS | {"home_drift": 0.0}
    kalman = Kalman(games, constants, home=2.0)
    ranking = fr.dynamic(
        games_of(games, dated=False, week=[g[0] for g in games]), home=2, **constants
    )
    entries = np.argsort([team for game in games for team in game[2:4]], kind="stable")
    known, smoothed = ranking.history(), ranking.history(smoothed=True)
    assert known["rating", "sd"].to_numpy() == pytest.approx(np.array(kalman.path)[entries])
    past = np.array(kalman.past)[entries]
    assert smoothed["rating"].to_numpy() == pytest.approx(kalman.x[past], abs=0.01)
    # Belief propagation's deviations leave out what all the teams share, so they run low.
    share = smoothed["sd"].to_numpy() / np.sqrt(kalman.P[past, past])
    assert share.min() > 0.65 and share.max() < 1.02


def test_smoothed_deviations_are_exact_without_loops():
    games = [(week, 0, "Hub", f"T{week}", 0, 7 * week, 14) for week in range(6)]
    constants = CONSTANTS | {"home_drift": 0.0}
    kalman, ranking = Kalman(games, constants), fr.dynamic(games_of(games), **constants)
    expected = np.sqrt(kalman.P.diagonal()[kalman.past[::2]])
    assert ranking.history("Hub", smoothed=True)["sd"].to_numpy() == pytest.approx(expected)


def test_a_game_without_a_score_counts_as_a_result():
    games = league("A>B, B>C", week=1)
    blank = np.array([21, np.nan]), np.array([14, np.nan])
    rows = dataclasses.replace(games.rows, home_score=blank[0], away_score=blank[1])
    ranking = fr.dynamic(dataclasses.replace(games, rows=rows), **CONSTANTS)

    def observe(mean, variance, margin, c):
        if margin == 1:
            return result_alone(mean, variance, margin, c | {"draw": 0})
        return mean + variance / (variance + 100) * (margin - mean), 1 / (1 / variance + 1 / 100)

    both = [(0, 0, "A", "B", 0, 21, 14), (0, 0, "B", "C", 0, 1, 0)]
    assert ranking.observation == "points"
    assert_agrees(ranking, Kalman(both, CONSTANTS, observe=observe))


def simulated(kind, seed=0, teams=20, weeks=300):
    """One long season of random pairings; the true strengths at its end."""
    rng = np.random.default_rng(seed)
    level, form, games = rng.normal(0, 0.4, teams), rng.normal(0, 0.3, teams), []
    for week in range(weeks):
        form = 0.95 * form + rng.normal(0, 0.3 * (1 - 0.95**2) ** 0.5, teams)
        home, away = rng.permutation(teams).reshape(2, -1)
        gap = (level + form)[home] - (level + form)[away] + 0.25
        margin = np.rint(12 * (gap + rng.normal(size=len(gap))))
        scores = {
            "points": (80 + margin, np.full(len(gap), 80)),
            "goals": rng.poisson(np.exp(0.3 + np.array([gap, -gap]) / 2)),
            "wins": ((margin > 0) * 1, (margin <= 0) * 1),
        }[kind]
        games += [(week, 0, a, b, 1, x, y) for a, b, x, y in zip(home, away, *scores, strict=True)]
    return games_of(games), level + form


@pytest.mark.parametrize(("kind", "unit"), [("points", 12), ("goals", 1), ("wins", 1)])
def test_the_fit_finds_the_true_model(kind, unit):
    games, truth = simulated(kind)
    ranking = fr.dynamic(games)
    c = ranking.constants
    assert ranking.observation == kind
    assert c["form_sd"] == pytest.approx(0.3 * unit, rel=0.25)
    assert 7 < c["form_half_life"] < 26 and c["sharpness"] == pytest.approx(1, abs=0.1)
    assert ranking.home == pytest.approx(0.25 * unit, rel=0.3)
    assert kind != "points" or c["noise"] == pytest.approx(12, rel=0.04)
    miss = (ranking.values / unit - truth)[list(ranking.teams)]
    assert 0.5 < np.std(miss * unit / ranking.sd) < 1.4
    again = fr.dynamic(games, **c)
    assert again.ratings.tolist() == ranking.ratings.tolist() and again.constants == c


def test_goals_give_draws_and_margins_in_goals():
    games, _ = simulated("goals", weeks=100)
    ranking, rows = fr.dynamic(games), games.played
    game = rows.home, rows.away, np.ones(len(rows))
    assert ranking.odds.draw(*game).mean() == pytest.approx((rows.result == 0.5).mean(), abs=0.03)
    assert ranking.odds.gap(*game).mean() == pytest.approx(rows.margin.mean(), abs=0.1)


@pytest.mark.parametrize(
    ("scores", "observation"),
    [
        ([(2, 1), (0, 0), (3, 0), (1, 1)], "goals"),
        ([(4, 3), (2, 1), (5, 4), (3, 0), (6, 2)] * 9, "goals"),
        ([(9, 2), (1, 0), (12, 7), (3, 2)] * 9, "points"),
        ([(3, 0), (3, 1), (3, 2)] * 9, "points"),
        ([(2.5, 1.5), (3, 1)], "points"),
        ([(1, 0), (0.5, 0.5)], "wins"),
    ],
)
def test_what_scores_are_taken_for(scores, observation):
    assert fr.dynamic(scored([("A", "B", *pair) for pair in scores])).observation == observation


def test_the_unit_of_points_changes_nothing():
    games = fr.synthetic(30, 10)
    rows = games.rows
    tenfold = dataclasses.replace(
        rows, home_score=10 * rows.home_score, away_score=10 * rows.away_score
    )
    ranking = fr.dynamic(dataclasses.replace(games, rows=tenfold))
    assert ranking.ratings == pytest.approx(10 * fr.dynamic(games).ratings, abs=0.01)


def test_a_mistyped_score_does_little_harm():
    games = fr.synthetic(30, 12)
    scores = games.rows.home_score.copy()
    scores[np.flatnonzero(games.rows.result == 1)[40]] = 7000
    typo = fr.dynamic(
        dataclasses.replace(games, rows=dataclasses.replace(games.rows, home_score=scores))
    )
    assert np.corrcoef(typo.values, fr.dynamic(games).values)[0, 1] > 0.97


def test_rows_listed_by_team_are_one_moment():
    ranking = fr.dynamic(barbell())
    assert "listed by team" in " ".join(ranking.notes)
    assert [team for team in ranking if team < "B"] == [f"A{place:02}" for place in range(20)]


@pytest.mark.parametrize("observation", ["points", "goals", "wins"])
@pytest.mark.parametrize("weight", [1e-12, 0.3, 40, 1e9])
def test_any_weight(observation, weight):
    games = scored([("A", "B", 3, 0), ("B", "C", 2, 1), ("A", "C", 4, 1)])
    heavy = dataclasses.replace(
        games, rows=dataclasses.replace(games.rows, weight=np.full(3, weight), week=np.ones(3))
    )
    ranking = fr.dynamic(heavy, observation=observation)
    assert ranking["A"] >= ranking["C"] and np.isfinite(ranking.sd).all()
    assert np.isfinite(ranking.history(smoothed=True)["rating", "sd"].to_numpy()).all()


def test_options_that_cannot_hold():
    with pytest.raises(fr.InputError, match="home_drift must be 0"):
        fr.dynamic(league("A>B"), home=3, home_drift=1)
    with pytest.raises(fr.InputError, match="no count of goals"):
        fr.dynamic(scored([("A", "B", 2, -1)]), observation="goals")
    with pytest.raises(fr.InputError, match="level_sd may be at most"):
        fr.dynamic(league("A>B"), level_sd=1e9)
    with pytest.raises(fr.InputError, match="up to 2,000 teams"):
        fr.dynamic(fr.synthetic(2002, 1), covariance=True)


def test_later_results_move_no_prediction():
    games = games_of(listed(7, 240))
    cut = games.rows.date[170]
    other = dataclasses.replace(games, rows=games.rows.reversed(games.rows.date >= cut))
    first, second = (
        fr.study(g, methods="dynamic", threads=1).predictions() for g in (games, other)
    )
    same = (first["home_chance"] == second["home_chance"]).to_numpy()
    early = first["date"].to_numpy() <= cut
    assert same[early].all() and not same[~early].any()


def test_shipped_constants_come_from_before_the_seasons_scored():
    kinds = {"premier": "goals", "soccer": "goals", "atp": "wins"}
    for name, scored_league in score_dynamic.LEAGUES.items():
        for _, seasons in fit_dynamic.SOURCES[kinds.get(name, "points")]:
            assert max(seasons) < scored_league.scored[0]


@pytest.mark.slow
def test_the_script_comes_near_the_shipped_constants_whatever_came_later(data):
    def read(file):
        games = fr.read(data / file)
        last = max(max(s) for each in fit_dynamic.SOURCES.values() for f, s in each if f == file)
        return dataclasses.replace(games, rows=games.rows.reversed(games.rows.season > last))

    found = fit_dynamic.shipped_constants(read)
    assert found == fit_dynamic.shipped_constants(lambda file: fr.read(data / file))
    for kind, constants in json.loads(SHIPPED.read_text()).items():
        for name, shipped in constants.items():
            low, high = (fit_dynamic.BELIEFS[name].moved(shipped, way) for way in (-1, 1))
            assert low <= found[kind][name] <= high, (kind, name)


def test_real_seasons_read_as_their_followers_would(data):
    college = fr.read([data / f"cfbd/{year}.csv" for year in (2014, 2015)])
    assert {"Ohio State", "Alabama", "TCU"} <= set(
        fr.dynamic(college.select(until="2015-09-07")).teams[:5]
    )
    assert fr.dynamic(college).teams[0] == "Alabama"
    # The Big Ten began seven weeks late.
    assert fr.dynamic(fr.read(data / "cfbd/2020.csv")).rank("Ohio State") <= 5
    premier = fr.read(data / "history/premier_league_2005_2025.csv").select(until="2020-01-31")
    ranking = fr.dynamic(premier)
    assert (
        set(ranking.teams[:2]) == {"Liverpool", "Man City"}
        and np.count_nonzero(ranking.ranks) == 20
    )
