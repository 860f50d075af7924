"""The results that each season's ranking contradicts."""

import numpy as np
import polars as pl
import pytest

import fastrank as fr
from tests.leagues import seasons
from tests.reference import studies as reference

GAMES = seasons(2, teams=30)
GRID = np.linspace(0.52, 0.98, 12).tolist()


@pytest.fixture(scope="module")
def found():
    return fr.study(GAMES, methods=["random_walk", "colley", "elo"], grid={"p": GRID}, tune=2001)


def test_contradictions_match_a_plain_count(found):
    table = found.contradictions()
    assert len(table) == 2 * 14
    for row in table.rows(named=True):
        season = GAMES.select(season=row["season"])
        rated = GAMES.select(season=range(2001, row["season"] + 1))
        options = {"p": row["p"]} if row["p"] else {}
        ranking = getattr(fr, row["method"])(rated if row["method"] == "elo" else season, **options)
        results = season.to_polars()["home", "away", "result"].rows()
        assert (row["contradicted"], row["decided"]) == reference.contradicted(
            results, ranking.rank
        )


def test_the_best_fit_of_each_season(found):
    table, dots = found.contradictions().filter(method="random_walk"), found.plot_fits().axes[0]
    least = table.filter(pl.col("contradicted") == pl.col("contradicted").min().over("season"))
    assert list(zip(*dots.lines[0].get_data(), strict=True)) == least["season", "p"].rows()
    for row in found.best_fits().filter(method="random_walk").rows(named=True):
        tied = least.filter(season=row["season"])["p"]
        assert (row["p"], row["as_good"]) == (tied.quantile(0.5, "lower"), len(tied))


@pytest.mark.parametrize("count", [3, 60])
def test_ranking_everyone_level_is_not_the_best_fit(count):
    found = fr.study(GAMES, grid={"p": np.linspace(0.5, 0.9, count)})
    assert found.contradictions()["contradicted", "share"].row(0) == (0, None)
    assert found.best_fits()["p"].min() > 0.5


def test_it_is_one_command(cli, tmp_path, found):
    GAMES.to_polars().write_csv(tmp_path / "games.csv")
    command = ["study", tmp_path / "games.csv", "--p", "0.52:0.98:12", "--table", "fits"]
    assert cli(*command, "-o", tmp_path / "f.csv", "--plot", tmp_path / "f.svg").returncode == 0
    expected = found.best_fits().filter(method="random_walk")["contradicted"]
    assert pl.read_csv(tmp_path / "f.csv")["contradicted"].equals(expected)
    assert "fits best" in (tmp_path / "f.svg").read_text()
