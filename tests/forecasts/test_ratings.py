"""The ratings inside simulated seasons, against the public methods on the same games."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastrank as fr
from fastrank.forecasts.rules import RULES
from fastrank.kernels.core import vectors
from fastrank.kernels.core.jit import kernel
from tests.forecasts.seasons import after_week, first_block, season, with_rows
from tests.leagues import results, scored

WEEKLY, FINAL = 0.005, 0.001  # as docs/forecasts.md states
OPTIONS = [
    ("lrmc", {"clock": "step", "half_life": 20, "sport": "basketball"}),
    ("mlrmc", {"cap": 10, "win_share": 0.5}),
    ("random_walk", {"p": 0.5}),
    ("random_walk", {"p": 0.95}),
    ("random_walk", {"p": 0.999}),
    ("random_walk", {"p": 0.3, "venue": True, "margin": True}),
    ("colley", {"half_life": 15}),
    ("least_squares", {"home": 3, "collapse": True}),
    ("least_squares", {"ridge": 2, "half_life": 40}),
    ("least_squares", {"prior": {"Team 01": 20, "Team 30": -12}}),
    ("pagerank", {"damping": 0}),
    ("pagerank", {"damping": 0.99, "half_life": 30}),
    ("cwr", {"variant": "losses"}),
    ("cwr", {"b": 3.6, "gamma": 2.57, "home_win": 2.7}),
]


def assert_rerating_agrees(forecast, lanes=(0, 31)):
    season = forecast.season
    ours = first_block(forecast).strengths.reshape(season.weeks + 2, len(season.teams), -1)
    ends = [*(len(season.past) + forecast.plan.fixtures.week_start), np.inf]
    for lane in lanes:
        rows = forecast.simulated(lane).rows
        for stage, end in enumerate(ends):
            public = forecast.rater.strengths(season.games(rows.take(np.arange(len(rows)) < end)))
            tolerance = WEEKLY if stage < season.weeks else FINAL
            assert np.abs(ours[stage, :, lane] - public).max() < tolerance, (lane, stage)


@pytest.mark.parametrize(("method", "options"), [*((name, {}) for name in RULES), *OPTIONS])
def test_every_week_from_a_disconnected_start(method, options):
    games = fr.synthetic(56, 9, seed=3).select(until=after_week(1))
    assert games.groups.max() == 27
    forecast = fr.forecast(games, method=method, options=options, sims=32)
    assert forecast.plan.conferences.title_game.all()
    assert_rerating_agrees(forecast)


@pytest.mark.parametrize("method", RULES)
@pytest.mark.parametrize("until", ["2015-09-03", "2015-10-17"])
def test_a_real_season_with_pooled_outsiders(data, method, until):
    games, teams = fr.read(data / "league/2015_games.csv"), data / "league/2015_teams.csv"
    forecast = fr.forecast(games, teams=teams, until=until, method=method, sims=32)
    assert_rerating_agrees(forecast, lanes=[12])


@given(results(connected=False), st.sampled_from(list(RULES)), st.data())
def test_odd_little_leagues(games, method, data):
    played = data.draw(st.integers(1, len(games)))
    days = np.datetime64("2015-09-05") + 7 * (
        np.arange(len(games)) // 3 + (np.arange(len(games)) >= played)
    )
    league = scored(games, date=days).select(until=days[played - 1], min_games=0)
    forecast = fr.forecast(league, method=method, sims=32)
    assert forecast.rank_odds.sum(axis=0) == pytest.approx(1)
    assert_rerating_agrees(forecast, lanes=[3])


@pytest.mark.parametrize("method", ["lrmc", "colley", "least_squares", "cwr"])
def test_weights(method):
    games = fr.synthetic(28, 8)
    games = with_rows(games, weight=np.random.default_rng(0).uniform(0.2, 3, len(games)))
    assert_rerating_agrees(fr.forecast(games, until=after_week(4), method=method, sims=32))


def test_cwr_on_wins_alone_waits_for_circles():
    games, options = fr.synthetic(56, 12, seed=3), {"method": "cwr", "options": {"variant": "wins"}}
    assert_rerating_agrees(fr.forecast(games, until=after_week(8), sims=32, **options))
    with pytest.raises(fr.InputError, match="until circles of wins link"):
        fr.forecast(games, until=after_week(2), **options)


def test_a_finished_season_has_the_public_ranks():
    games = fr.synthetic(40, 9, seed=2)
    games = with_rows(
        games, home_conference=np.full(len(games), -1), away_conference=np.full(len(games), -1)
    )
    forecast = fr.forecast(games, method="least_squares", sims=5)
    assert forecast.teams == fr.least_squares(games).teams
    assert (forecast.rank_odds == np.eye(40)).all()


def test_ratings_beyond_single_precision_are_refused():
    ladder = fr.Games.from_results(range(30), range(1, 31))
    with pytest.raises(fr.ConvergenceError, match="less extreme"):
        fr.forecast(ladder, method="random_walk", options={"p": 0.999}, sims=1)


def test_the_vector_logarithm():
    @kernel
    def in_place(table):
        for row in range(len(table)):
            vectors.store(table, row, vectors.logarithm(vectors.load(table, row)))

    table = np.geomspace(1e-30, 1e30, 100 * vectors.LANES, dtype=np.float32).reshape(100, -1)
    expected = np.log(table.astype(float))
    in_place(table)
    assert table == pytest.approx(expected, rel=3e-7, abs=2e-7)


@pytest.mark.parametrize("method", RULES)
@pytest.mark.parametrize("played", ["A B 9, B A 9", "A B 9, B A 9, C D 9, D C 9"])
def test_one_game_parts_level_teams(method, played):
    assert_rerating_agrees(fr.forecast(season(played, "A B"), method=method, sims=32), range(4))
