"""Real draws."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest

import fastrank as fr
from fastrank.games import Rows, Stage
from tests.reference import competitions as reference

GAMES = fr.synthetic(8, 6)
TEAMS = list(GAMES.names)


def with_results(*pairs):
    home, away = np.array(pairs).T
    ones = np.ones(len(pairs))
    rows = Rows.of(
        home=home,
        away=away,
        result=ones,
        home_score=ones,
        away_score=0 * ones,
        stage=Stage.POSTSEASON * ones,
        season=2000 * ones,
        date=np.full(len(pairs), "2000-12-01", "datetime64[D]"),
    )
    return replace(GAMES, rows=GAMES.rows.followed_by(rows))


@pytest.mark.parametrize("method", ["dynamic", "colley"])
def test_the_odds_match_enumeration(method):
    odds = fr.bracket(GAMES, seeds=TEAMS, method=method)
    exact = reference.bracket_odds(TEAMS, getattr(fr, method)(GAMES).win_probability)
    for team in TEAMS:
        ours = [odds[team][name] for name in ("round_2", "round_3", "champion")]
        assert ours == pytest.approx([exact[team, survived] for survived in (1, 2, 3)])


def test_numbered_seeds_are_the_standard_draw_with_byes():
    table = pl.DataFrame({"team": TEAMS[:6], "seed": range(1, 7)})
    lines = [TEAMS[seed - 1] if seed else None for seed in (1, 0, 4, 5, 2, 0, 3, 6)]
    listed, seeded = (fr.bracket(GAMES, seeds=seeds).to_polars() for seeds in (lines, table))
    assert seeded.drop("seed").equals(listed)
    hosted = fr.bracket(GAMES, seeds=table, hosted_rounds=1)
    chance = fr.dynamic(GAMES).win_probability(TEAMS[2], TEAMS[5], "home")
    assert hosted[TEAMS[2]]["round_2"] == pytest.approx(chance)


def test_results_so_far_stand():
    games = with_results((1, 0), (6, 4))
    odds = fr.bracket(games, seeds=TEAMS)
    assert [odds[team]["round_2"] for team in TEAMS[:2] + TEAMS[4:]] == [0, 1, 1, 0, 1, 0]
    assert (odds[TEAMS[6]]["round_3"], odds.to_polars()["champion"].sum()) == pytest.approx((1, 1))
    assert "3 games left" in odds.title
    before = fr.bracket(games, seeds=TEAMS, until="2000-11-30").to_polars()
    assert before.equals(fr.bracket(GAMES, seeds=TEAMS).to_polars())
    unmarked = replace(games, rows=replace(games.rows, stage=0 * games.rows.stage))
    assert fr.bracket(unmarked, seeds=TEAMS, start="2000-12-01")[TEAMS[6]]["round_3"] == 1
    with pytest.raises(fr.InputError, match="does not fit the draw"):
        fr.bracket(with_results((1, 0), (0, 2)), seeds=TEAMS)


def slots(*rows):
    return pl.DataFrame(
        [row.split() for row in rows], ["Slot", "StrongSeed", "WeakSeed"], orient="row"
    )


THREE = pl.DataFrame({"seed": ["a", "b", "c"], "team": TEAMS[:3]})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"seeds": TEAMS[:3]}, "power of two"),
        ({"seeds": TEAMS[:1]}, "at least two"),
        ({"seeds": TEAMS[:2] * 2}, "twice"),
        ({"seeds": ["Teem 1", "Team 2"]}, "Teem 1,Team 1"),
        ({"seeds": TEAMS, "hosted_rounds": 1}, "needs a table of seeds"),
        ({"seeds": THREE}, "the numbers 1 to 3"),
        ({"seeds": THREE, "slots": slots("x a b")}, "no slot has these seeds: c"),
        ({"seeds": THREE, "slots": slots("x a b", "y c d")}, "no team has: d"),
        ({"seeds": THREE, "slots": slots("x a b", "y c a")}, "one final"),
        ({"seeds": THREE.with_columns(season=1999)}, "no rows of season 2000"),
    ],
)
def test_bad_draws(options, message):
    with pytest.raises(fr.InputError, match=message):
        fr.bracket(GAMES, **options)


def test_kaggles_files_through_the_command(data, cli, tmp_path):
    files = [
        data / f"kaggle/W{name}CompactResults.csv" for name in ("RegularSeason", "NCAATourney")
    ]
    draw = ["--seeds", data / "kaggle/WNCAATourneySeeds.csv"]
    draw += ["--slots", data / "kaggle/WNCAATourneySlots.csv", "--season", 2024]
    out = ["-o", tmp_path / "odds.csv", "--plot", tmp_path / "odds.png"]
    assert cli("bracket", *files, *draw, "--until", "2024-03-18", *out).returncode == 0
    table = pl.read_csv(tmp_path / "odds.csv")
    assert table["team"][0] == "South Carolina"
    assert table[:, 2:].sum().row(0) == pytest.approx((64, 32, 16, 8, 4, 2, 1))
    assert table.columns[2:4] == ["round_1", "round_2"]
    assert "0 games left" in cli("bracket", *files, *draw).stdout
