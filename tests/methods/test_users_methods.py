"""A user's own function, wherever a method is taken."""

import importlib
import os
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest

import fastrank as fr
from tests.leagues import league, seasons

GAMES = fr.synthetic(12, 8)


def bare(games, k=1.0):
    wins, losses = games.weights * games.played.result, games.weights * (1 - games.played.result)
    won, lost = games.totals(wins, losses), games.totals(losses, wins)
    return dict(zip(games.teams, (won + k) / (won + lost + 2 * k), strict=True))


declared = fr.method(takes_weights=True)(bare)


@pytest.mark.parametrize("mine", [bare, declared, fr.method(bare)])
def test_it_goes_everywhere(mine):
    study = fr.study(GAMES, methods=[mine, "colley"], grid={"k": [1, 2]})
    assert study.summary()["method"].to_list() == ["bare", "colley"]
    assert study.summary()["log_loss"][0] < 0.69
    assert fr.compare(GAMES, methods=[mine, "colley"]).correlations[0, 1] > 0.9
    forecast = fr.forecast(GAMES, until="2000-10-08", method=mine, options={"k": 2}, sims=40)
    assert forecast.to_polars()["wins"].sum() == pytest.approx(48)
    intervals = fr.rank_intervals(GAMES, method=mine, draws=100)
    assert (intervals.high > intervals.low).all()


def test_a_declared_ranking_remembers_its_method():
    ranking = declared(GAMES, k=3)
    assert (ranking.method, ranking.settings) == ("bare", {"k": 3})
    assert fr.rank_intervals(ranking, draws=20).in_top.sum() == pytest.approx(4)
    with pytest.raises(fr.InputError, match="method="):
        fr.rank_intervals(fr.Ranking(GAMES, ranking.values))


def test_a_method_that_ignores_weights_has_its_rows_resampled():
    def wins(games):
        rows = games.played
        return games.totals(rows.result - 0.5, 0.5 - rows.result)

    found = fr.rank_intervals(GAMES, method=wins, draws=200)
    assert np.median(found.high - found.low) >= 3
    assert "may ignore weights" in str(fr.method(wins)(league("A>B", weight=2)))


def test_declarations_are_checked():
    with pytest.raises(fr.InputError, match="bare needs dates"):
        fr.method(needs_dates=True)(bare)(league("A>B"))
    with pytest.raises(fr.InputError, match="bare needs scores"):
        fr.method(needs_scores=True)(bare)(fr.Games.from_results(["A"], ["C"]))


SOURCE = """import os
def mine(games):
    assert os.getpid() != {}
    return {} * games.records[:, 0]
"""


def test_workers_run_the_newest_definition(tmp_path, monkeypatch, on_workers):
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.syspath_prepend(tmp_path)
    losses = []
    for sign in ("1", "-1"):
        (tmp_path / "edited.py").write_text(SOURCE.format(os.getpid(), sign))
        module = importlib.reload(importlib.import_module("edited"))
        study = fr.study(seasons(2), methods=module.mine, threads=2)
        losses.append(study.summary()["log_loss"][0])
    assert losses[0] < losses[1] - 0.005


@pytest.mark.parametrize(
    "values",
    [
        {"b": 2, "A": 1, "C": 3},
        pd.Series({"C": 3, "B": 2, "A": 1}),
        pd.Series([1, 2, 3]),
        pl.Series([1, 2, 3]),
        [1, 2, 3],
        np.arange(1, 4),
    ],
)
def test_a_ranking_takes_any_form(values):
    ranking = fr.Ranking(league("A>B, B>C"), values)
    assert (ranking.teams, ranking.ratings.tolist()) == (("C", "B", "A"), [3, 2, 1])


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ([1, 2], "each of the 3"),
        (np.ones((3, 1)), "each of the 3"),
        ([1, np.nan, 2], "'B' is nan"),
        ({"A": 1, "B": 2}, "no rating for C"),
        ({"A": 1, "B": 2, "C": 3, "D": 4}, "unknown team 'D'"),
        ({"A": 1, "a": 2, "B": 2, "C": 3}, "twice"),
        (["x", "y", "z"], "must be numbers"),
    ],
)
def test_bad_values_are_refused(values, message):
    with pytest.raises(fr.InputError, match=message):
        fr.Ranking(league("A>B, B>C"), values)


def test_options_go_by_position_and_through_stars():
    assert declared(GAMES, 3).settings == {"k": 3}
    with pytest.raises(TypeError):
        fr.colley(GAMES, 30)
    found = fr.compare(
        GAMES, methods=lambda games, **options: bare(games, **options), options={"k": 2}
    )
    assert found.rankings["<lambda>"].values == pytest.approx(declared(GAMES, k=2).values)
