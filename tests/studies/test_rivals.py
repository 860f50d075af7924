"""A user's own predictions in a study's tables."""

import dataclasses
import datetime
import io

import numpy as np
import polars as pl
import pytest

import fastrank as fr
from fastrank.base.frames import as_pandas
from tests.leagues import league, seasons
from tests.reference import studies as reference

GAMES = seasons(3)
NOISE = np.random.default_rng(1).normal(0, 15, len(GAMES))
LINES = GAMES.to_polars()["season", "date", "home", "away"].with_columns(
    margin=GAMES.rows.margin / 2 + NOISE / 2
)
CHANCES = LINES.select(pl.exclude("margin"), home_chance=0.5 + (pl.col("margin") / 20).tanh() / 2)


def rival_of(source, games=GAMES, **options):
    found = fr.study(games, methods="colley", rivals={"mine": source}, **options)
    return found.predictions().filter(method="mine").sort("row")


def test_a_rival_stands_in_every_table():
    found = fr.study(GAMES, methods="colley", rivals={"mine": CHANCES["home_chance"].to_frame()})
    row = found.summary().row(1, named=True)
    expected = reference.scores(CHANCES["home_chance"], GAMES.rows.result)
    assert (row["method"], row["correct"], row["log_loss"], row["brier"]) == (
        "mine",
        *map(pytest.approx, expected),
    )
    for table in (found.by_season(), found.differences(), found.calibration(), found.predictions()):
        assert "mine" in table["method"]


@pytest.mark.parametrize(
    "table",
    [
        CHANCES.reverse(),
        CHANCES.with_row_index("row").select("row", "home_chance").reverse(),
        CHANCES.with_columns(home="away", away="home", home_chance=1 - pl.col("home_chance")),
        CHANCES.with_columns(pl.col("date") + datetime.timedelta(1)).reverse(),
        as_pandas(CHANCES.with_columns(pl.col("home").str.to_uppercase())),
        [CHANCES[:50], CHANCES[50:]],
    ],
)
def test_each_row_finds_its_game(table):
    assert rival_of(table)["home_chance"].to_list() == pytest.approx(
        CHANCES["home_chance"].to_list()
    )


def test_a_row_that_could_be_either_of_two_games_is_not_guessed():
    games = league("A>B, B>A, A>B, A>C", week=[1, 2, 3, 4], season=2001, venue="home")
    table = pl.DataFrame(
        {"season": 2001, "home": [*"AAA"], "away": [*"CBB"], "chance": [0.9, 0.8, 0.7]}
    )
    assert rival_of(table, games)["row", "home_chance"].rows() == [(3, 0.9)]


def test_all_are_scored_on_the_games_that_the_rival_predicts():
    found = fr.study(GAMES, methods="colley", rivals={"mine": CHANCES[46:]})
    assert found.summary()["games"].to_list() == [62, 62]
    assert "10 games left out for all" in str(found)
    assert found.skipped == {2001: "a rival predicts none of its games"}
    alone = fr.study(GAMES, methods="colley").predictions().filter(pl.col("row") >= 46)
    expected = reference.scores(alone["home_chance"], alone["result"])[1]
    assert found.summary()["log_loss"][0] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"home_odds": 1.8, "draw_odds": 3.6, "away_odds": 3.6}, (0.625, 0.5, 0.25, 0.25)),
        ({"home_win": 0.5, "draw": 0.3, "away_win": 0.2}, (0.65, 0.5, 0.3, 0.2)),
        ({"home_moneyline": -300, "away_moneyline": 100}, (0.6, None, None, None)),
    ],
)
def test_odds_become_chances_without_the_overround(columns, expected):
    table = rival_of(LINES.drop("margin").with_columns(**columns))
    assert table["home_chance", "home_win", "draw", "away_win"].row(5) == pytest.approx(expected)


def test_spreads_are_converted_by_earlier_games_alone():
    before = rival_of(LINES)
    assert before["margin"].to_list() == pytest.approx(LINES["margin"].to_list())
    assert rival_of((LINES.with_columns(s=-pl.col("margin")), {"spread": "s"})).equals(before)
    later = dataclasses.replace(GAMES, rows=GAMES.rows.reversed(np.arange(108) >= 66))
    moved = (before["home_chance"] != rival_of(LINES, later)["home_chance"]).arg_true()
    assert moved[0] == 72  # the week after


def test_the_curve_of_spreads_finds_the_truth():
    games = fr.synthetic(400, 30)
    strength, rows = np.array(list(games.strengths.values())), games.rows
    margin = strength[rows.home] - strength[rows.away] + 3
    found = fr.study(games, methods="colley", rivals={"truth": pl.DataFrame({"margin": margin})})
    assert found.summary()["calibration"][1] < 0.02


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (LINES.drop("margin"), "say which of them is home_chance"),
        ((LINES, {"margin": "margn"}), "no column 'margn'; did you mean 'margin'"),
        ((LINES, {"line": "margin"}), "role must be one of"),
        ((LINES, {"home_chance": "margin"}), r"row \d+: margin is .*, not a chance from 0 to 1"),
        ((LINES, {"spread": "margin"}), "favourites mostly lose"),
        (LINES.with_columns(margin=GAMES.rows.margin), "the results themselves"),
        (LINES.with_columns(home_odds=2), "home_odds needs away_odds"),
        (LINES["margin"].to_frame()[:50], "fewer than the games' source"),
        (LINES.with_columns(home=pl.lit("Nobody")), "do the teams' names agree"),
    ],
)
def test_a_bad_rival_is_refused(source, message):
    with pytest.raises(fr.InputError, match=f"the rival 'mine': .*{message}"):
        rival_of(source)


def test_the_command_takes_a_rival_from_the_games_own_file_or_another(cli, tmp_path):
    own, other = tmp_path / "games.csv", tmp_path / "my lines.csv"
    GAMES.to_polars().with_columns(LINES["margin"].alias("Our Line")).write_csv(own)
    LINES.reverse().write_csv(other)
    command = ["study", own, "--rival", "a margin=Our Line", "--rival", f"b={other}"]
    table = pl.read_csv(io.StringIO(cli(*command, "--format", "csv").stdout))
    assert table["method"].to_list() == ["random_walk", "a", "b"]
    assert table["log_loss"][1] == table["log_loss"][2] < table["log_loss"][0]
    assert "one of the input files" in cli(*command, "-o", other).stderr


def test_the_betting_markets(data):
    def market(games, source, years):
        return fr.study(games, methods="colley", rivals={"m": source}, seasons=years).summary()

    nfl, soccer = data / "history/nfl_1999_2025.csv", data / "history/premier_league_2005_2025.csv"
    table = market(fr.read(nfl), (nfl, {"margin": "spread_line"}), range(2010, 2021))
    assert table["log_loss"][1] == pytest.approx(0.6096, abs=0.001)
    odds = {"home_odds": "PSCH", "draw_odds": "PSCD", "away_odds": "PSCA"}
    table = market(fr.read(soccer), (soccer, odds), range(2015, 2026))
    assert table["log_loss_3way"][1] == pytest.approx(0.951, abs=0.002)
