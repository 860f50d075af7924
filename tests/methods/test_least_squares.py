import numpy as np
import pytest
from hypothesis import given

import fastrank as fr
from tests.leagues import acc5, league, results, scored
from tests.reference import methods as plain


@given(results(connected=False))
def test_matches_the_reference(games):
    games = scored(games)
    ranking = fr.least_squares(games)
    ratings, home = plain.least_squares(games, home=0 if ranking.remarks else None)
    assert ranking.values == pytest.approx(ratings, abs=1e-8)
    assert ranking.home == pytest.approx(home, abs=1e-8)
    assert 0 < ranking.noise <= ranking.sigma < np.inf


def test_every_option_together():
    games = fr.synthetic(30, 10)
    rows = games.played
    margin = np.where(
        abs(rows.margin) > 24, np.sign(rows.margin) * (abs(rows.margin) + 24) / 2, rows.margin
    )
    weight = 0.5 ** ((rows.date.max() - rows.date).astype(float) / 20)
    for home in (None, 3):
        ranking = fr.least_squares(games, collapse=True, half_life=20, home=home)
        ratings, edge = plain.least_squares(games, margin, weight, home)
        assert (*ranking.values, ranking.home) == pytest.approx((*ratings, edge))


def test_an_edge_that_venues_cannot_show_is_zero_and_said_so():
    ranking = fr.least_squares(scored([("A", "B", 10, 0, "home")]))
    assert (ranking["A"], ranking.home) == (pytest.approx(5), 0)
    assert "cannot show a home advantage" in ranking.remarks[0]


def test_margins_and_chances():
    from scipy.stats import norm

    ranking = fr.least_squares(acc5(), home=3)
    assert ranking.margin("Miami", "Duke") == pytest.approx(43)
    assert ranking.margin("VT", "Miami", "home") == pytest.approx(2.8)
    assert ranking.win_probability("VT", "Miami", "home") == pytest.approx(
        norm.cdf(2.8 / ranking.sigma)
    )


def test_a_prior_is_a_ridge_toward_its_carried_share():
    games = fr.synthetic(20, 3)
    prior = {team: 2.0 * place - 15 for place, team in enumerate(games.teams)}
    ranking = fr.least_squares(games, prior=prior, carry=0.5, ridge=4)
    start = 0.5 * np.array(list(prior.values()))
    ratings, home = plain.least_squares(games, start=start, ridge=4, home_pull=25)
    assert (*ranking.values, ranking.home) == pytest.approx((*ratings, home))
    assert not ranking.by_group


def test_the_first_week_leans_on_last_season():
    season = fr.synthetic(100, 12)
    last = fr.least_squares(season)
    best, worst, idle = last.teams[0], last.teams[-1], last.teams[1]
    opener = scored([(worst, best, 70, 0, "home")]).select(members=[best, worst, idle])
    ranking = fr.least_squares(opener, prior=last)
    assert ranking.home == pytest.approx(last.home, abs=0.5)
    assert last.noise < ranking.sigma < 1.7 * last.noise
    assert ranking[idle] == pytest.approx(0.75 * last[idle])
    expected = 0.75 * (last[idle] - last[last.teams[2]])
    assert ranking.margin(idle, last.teams[2]) == pytest.approx(expected)


def test_a_prior_from_the_commands_own_output(tmp_path):
    last = fr.least_squares(acc5())
    last.to_polars().write_csv(tmp_path / "last.csv")
    games = league("Duke>Miami, VT>Elon")
    from_file = fr.least_squares(games, prior=tmp_path / "last.csv")
    assert from_file.values == pytest.approx(fr.least_squares(games, prior=last).values)
    assert "Not in the prior, so starting from 0.0: Elon." in from_file.notes


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"carry": 0.5}, "needs prior"),
        ({"prior": {"Duke": float("nan")}}, "the prior of 'Duke'"),
        ({"prior": {"Duke": 1, "duke": 2}}, "twice"),
        ({"prior": {"Duke": 1}, "ridge": 0}, "ridge"),
    ],
)
def test_bad_priors(options, message):
    with pytest.raises(fr.InputError, match=message):
        fr.least_squares(acc5(), **options)


def test_a_prior_with_only_a_tie():
    ranking = fr.least_squares(league("A=B"), prior={"A": 1}, carry=1, ridge=2)
    assert ranking.values == pytest.approx([0.75, 0.25])


def test_a_prior_must_be_in_points():
    with pytest.raises(fr.InputError, match="in points"):
        fr.least_squares(acc5(), prior=fr.colley(acc5()))


def test_a_game_that_goes_as_a_mapping_expects_does_not_make_the_odds_certain():
    games = fr.Games.from_results(["A"], ["B"], winner_score=21, loser_score=14)
    ranking = fr.least_squares(games, prior={"A": 7.2, "B": 0, "C": 3, "D": 2}, carry=1)
    assert 0.35 < ranking.win_probability("D", "C") < 0.5


def test_a_file_of_ratings_predicts_nearly_as_well_as_their_ranking(cli, data, tmp_path):
    earlier, prior = data / "cfbd/2014.csv", tmp_path / "a,b.csv"
    cli("rank", earlier, "-m", "least-squares", "-o", prior)
    assert not cli("rank", earlier, "-m", "least-squares", "--set", f"prior={prior}").returncode
    priors = prior, fr.least_squares(fr.read(earlier))
    methods = [("least_squares", {"prior": each}) for each in priors]
    losses = fr.study(fr.read(data / "cfbd/2015.csv"), methods=methods).summary()["log_loss"]
    assert losses[0] == pytest.approx(losses[1], abs=0.01)
