import numpy as np
import pytest

import fastrank as fr
from fastrank.kernels.filters import glicko
from fastrank.kernels.filters.elo import SCALE
from fastrank.solvers.filters.calendar import Calendar
from tests.leagues import league
from tests.methods.timelines import games_of, listed
from tests.reference import filters as reference


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("options", [{}, {"k": 20, "home": 60, "margin": True, "carry": 0.7}])
def test_elo_against_a_plain_loop(seed, options):
    ranking = fr.elo(games_of(listed(seed)), **options)
    expected = reference.elo(listed(seed), **options)
    assert {team: ranking[team] for team in ranking} == pytest.approx(expected)


def test_elos_odds_are_its_expected_score():
    ranking = fr.elo(league("A>B, A>B, B>C"), home=50, initial=1000)
    expected = 1 / (1 + 10 ** ((ranking["C"] - ranking["A"] - 50) / 400))
    assert ranking.win_probability("A", "C", "home") == pytest.approx(expected)
    assert ranking.ratings.mean() == pytest.approx(1000) and np.isnan(ranking.sd).all()
    with pytest.raises(fr.InputError, match="not margins"):
        ranking.margin("A", "C")


def test_elo_regresses_for_the_next_season():
    ranking = fr.elo(league("A>B", date="2020-10-03"), carry=0.5)
    assert ranking.odds_on("2021-09-04", 2021).strength.tolist() == [1508, 1492]


def test_elos_margin_needs_scores():
    bare = fr.Games.from_results(["A"], ["B"])
    with pytest.raises(fr.InputError, match="elo needs scores"):
        fr.elo(bare, margin=True)
    with pytest.raises(fr.InputError, match="elo needs scores"):
        fr.elo(league("A>B"), margin=True).update(bare)


def test_glickmans_example():
    games = league("A>B, C>A, D>A", week=1)
    rules = glicko.GlickoRules(tau=0.5, home=0.0, period=1, widest=4.0)
    players = np.zeros(4, glicko.PLAYER)
    players["rating"] = np.array([0, -100, 50, 200]) / SCALE
    players["variance"] = (np.array([200, 30, 100, 300]) / SCALE) ** 2
    players["volatility"], players["period"] = 0.06, -1
    timeline = Calendar.start(games, 1).through(games.played)[1]
    glicko.run_glicko(rules, players, timeline, np.empty((0, 2, 2)))
    glicko.open_all(rules, players, 1)
    assert 1500 + SCALE * players["rating"][0] == pytest.approx(1464.06, abs=0.01)
    assert SCALE * players["variance"][0] ** 0.5 == pytest.approx(151.52, abs=0.005)
    assert players["volatility"][0] == pytest.approx(0.05999, abs=1e-5)


@pytest.mark.parametrize(("seed", "period", "tau"), [(0, 1, 0.5), (1, 4, 1.2), (2, 1000, 0.3)])
def test_glicko2_against_its_steps(seed, period, tau):
    ranking = fr.glicko2(games_of(listed(seed)), period=period, tau=tau)
    calendar = [(week + 52 * season, season, *rest) for week, season, *rest in listed(seed)]
    expected = reference.glicko2(calendar, period, tau)
    found = np.stack([ranking.ratings, ranking.sd, ranking.columns()["volatility"]], axis=1)
    assert found == pytest.approx(np.array([expected[team] for team in ranking]), rel=1e-5)


def test_glicko2s_odds_allow_for_both_deviations():
    ranking = fr.glicko2(league("A>B", date="2020-01-07"))
    g = 1 / np.sqrt(1 + 3 * (ranking.sd**2).sum() / (np.pi * SCALE) ** 2)
    expected = 1 / (1 + 10 ** (-g * (ranking["A"] - ranking["B"]) / 400))
    assert ranking.win_probability("A", "B") == pytest.approx(expected)
    assert 0.5 < ranking.odds_on("2022-01-04").chance(np.array(0), np.array(1), 0) < expected
