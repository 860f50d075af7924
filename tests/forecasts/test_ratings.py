"""The ratings inside simulated seasons, against the public methods on the same games."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import ndtr
from scipy.stats import kstest

import fastrank as fr
from fastrank.forecasts.batch import Batch, Draws
from fastrank.forecasts.pilots import season_odds
from fastrank.kernels.core import vectors
from fastrank.kernels.core.jit import kernel
from fastrank.methods.registry import all_methods
from tests.forecasts.seasons import after_week, column, first_block, season, with_rows
from tests.leagues import results, scored

WITH_TERMS = [name for name, method in all_methods().items() if method.terms]
WEEKLY, FINAL = 0.005, 0.001  # as docs/forecast-models.md states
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
    season, rater, ranker = forecast.season, forecast.rater, forecast.simulator.player.ranker
    batch, titles, *_ = first_block(forecast)
    for stage in range(season.weeks + 2):
        ours = ranker.rate(batch, 0, min(stage, season.weeks))
        ours = ranker.merit(batch, ours, titles) if stage > season.weeks else ours.rating
        for lane in lanes:
            public = rater.standardised(rater.rate(batch.rows(season, lane, stage, titles)))
            tolerance = WEEKLY if stage < season.weeks else FINAL
            assert np.abs(ours[0, :, lane] - public).max() < tolerance, (lane, stage)


@pytest.mark.parametrize(("method", "options"), [*((name, {}) for name in WITH_TERMS), *OPTIONS])
def test_every_week_from_a_disconnected_start(method, options):
    games = fr.synthetic(56, 9, seed=3).select(until=after_week(1))
    assert games.groups.max() == 27
    forecast = fr.forecast(games, method=method, options=options, sims=32)
    assert len(forecast.season.title_games.held) == 4
    assert_rerating_agrees(forecast)


@pytest.mark.parametrize("method", WITH_TERMS)
@pytest.mark.parametrize("until", ["2015-09-03", "2015-10-17"])
def test_a_real_season_with_pooled_outsiders(data, method, until):
    games, teams = fr.read(data / "league/2015_games.csv"), data / "league/2015_teams.csv"
    forecast = fr.forecast(games, teams=teams, until=until, method=method, sims=32)
    assert_rerating_agrees(forecast, lanes=[12])


@given(results(connected=False), st.sampled_from(list(WITH_TERMS)), st.data())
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


def test_cwr_on_wins_alone_is_called_until_there_are_circles():
    games, options = fr.synthetic(56, 12, seed=3), {"method": "cwr", "options": {"variant": "wins"}}
    assert_rerating_agrees(fr.forecast(games, until=after_week(8), sims=32, **options))
    assert fr.forecast(games, until=after_week(2), sims=2, **options).rater.terms is None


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


@pytest.mark.parametrize("method", WITH_TERMS)
@pytest.mark.parametrize("played", ["A B 9, B A 9", "A B 9, B A 9, C D 9, D C 9"])
def test_one_game_parts_level_teams(method, played):
    assert_rerating_agrees(fr.forecast(season(played, "A B"), method=method, sims=32), range(4))


def test_the_normal_draws():
    draws = Batch(0, range(12_800), 0).draws(Draws.GAMES, 101).transpose(1, 0, 2).reshape(101, -1)
    assert kstest(draws.ravel(), "norm").pvalue > 0.01
    assert np.abs(np.corrcoef(draws) - np.eye(101)).max() < 5.5 / 12_800**0.5
    assert np.mean(draws.astype(float) ** 4) == pytest.approx(3, abs=0.06)


def test_the_vector_normal_distribution():
    @kernel
    def in_place(table):
        for row in range(len(table)):
            vectors.store(table, row, vectors.normal_distribution(vectors.load(table, row)))

    table = np.linspace(-9, 9, 100 * vectors.LANES, dtype=np.float32).reshape(100, -1)
    expected = ndtr(table.astype(float))
    in_place(table)
    assert table == pytest.approx(expected, abs=2e-6)


@pytest.mark.parametrize("name", ["colley", "lrmc"])
def test_calling_a_method_plays_the_seasons_that_its_terms_do(name):
    games = fr.synthetic(28, 7).select(until=after_week(4))
    by_terms = fr.forecast(games, method=name, sims=45)
    called = fr.forecast(games, method=lambda games: getattr(fr, name)(games), sims=45)
    assert by_terms.rater.terms and called.rater.terms is None
    for event in ("wins", "conference_title", "playoff", "champion"):
        ours, theirs = (column(each, event, games.teams) for each in (by_terms, called))
        assert ours == pytest.approx(theirs, abs=0.05), event


@pytest.mark.parametrize("name", [name for name, it in all_methods().items() if not it.required])
def test_next_weeks_chances_are_those_of_predict_and_study(name):
    games, day = fr.synthetic(14, 8, seed=1), after_week(6)
    forecast = fr.forecast(games, until=day, method=name, sims=2)
    rows = forecast.season.future.take(forecast.season.future_week == 0)
    home = [games.teams[team] for team in rows.home]
    table = fr.predict(getattr(fr, name)(games.select(until=day))).to_polars()
    predicted = dict(zip(table["home"], table["home_chance"], strict=True))
    study = fr.study(games, methods=name, cutoffs=day).predictions()
    studied = dict(zip(study["home"], study["home_chance"], strict=True))
    rating, model = forecast.rater.standardised(forecast.ranking), season_odds(forecast.rater)
    edge = model.slope[0] * (rating[rows.home] - rating[rows.away]) + model.head_start[: len(rows)]
    for chances in (predicted, studied):
        assert [chances[team] for team in home] == pytest.approx(ndtr(edge), abs=1e-7)


@pytest.mark.parametrize("path", ["league/2015_games.csv", "sports-reference/2015season.csv"])
def test_next_weeks_games_are_drawn_as_predicted(data, path):
    games = fr.read(data / path).select(until="2015-10-24")
    swings = fr.forecast(games, method="colley", sims=40_000).swings().to_polars()
    row = swings.row(swings["away"].to_list().index("Clemson"), named=True)
    chance = fr.colley(games).win_probability(row["home"], "Clemson", "home")
    assert row["home_win"] == pytest.approx(chance, abs=0.007)
