"""Results contradicted at each p, and sweeps season by season."""

import io

import numpy as np
import polars as pl
import pytest

import fastrank as fr
from tests.leagues import league

GRID = [0.9, 0.5, 0.6, 0.75, 0.55]


@pytest.fixture(scope="module")
def games():
    """Unbeaten A needs a high p to pass B in 2001. In 2002 there are two groups."""
    winners, losers = list("ABEDDDCF" + "CCDX"), list("FCDCFCFE" + "DEEY")
    return fr.Games.from_results(winners, losers, season=[2001] * 8 + [2002] * 4).select(
        min_games=0
    )


def test_contradictions_are_those_of_each_ranking():
    games = fr.synthetic(40, 6)
    rows, found = games.played, fr.sweep(games, p=np.linspace(0.5, 0.99, 300))
    pairs = np.where(rows.result == 1, [rows.home, rows.away], [rows.away, rows.home]).T
    for row in range(0, 300, 13):
        shares = fr.random_walk(games, p=found.p[row]).values
        assert found.contradicted[row] == sum(shares[a] * (1 + 1e-9) < shares[b] for a, b in pairs)
    assert found.decided == len(games)
    # At 1/2 every team ties, so nothing is contradicted, and that is no fit.
    least = found.contradicted[1:].min()
    assert found.contradicted[0] == 0 < least
    assert found.fit().to_polars().row(0) == (found.best_p, least, least / len(games))


def test_the_best_p_is_the_middle_of_those_that_tie():
    assert fr.sweep(league("A>B"), p=[0.9, 0.2, 0.6, 0.5, 0.7]).best_p == 0.7


@pytest.mark.parametrize("options", [{}, {"method": "rwfl"}, {"steps": 1e4, "seed": 3}])
def test_each_season_is_its_own_sweep(games, options):
    found = fr.sweep(games, p=GRID, by_season=True, threads=2, **options)
    for season in 2001, 2002:
        alone = fr.sweep(games.select(season=season), p=GRID, **options)
        np.testing.assert_array_equal(found[season].ratings, alone.ratings)
    assert len(found.to_polars()) == 5 * (6 + 5)


def test_the_leaders_are_those_of_the_largest_group(games):
    found = fr.sweep(games, by_season=True)
    ((swap, _, _),) = found[2001].swaps("A", "B").to_polars().rows()
    first = np.ceil(swap * 1000) / 1000
    assert found.summary().to_polars()["leaders"].to_list() == [f"B, A from {first}", "C"]
    top = found.in_top(1).to_polars()
    assert top["season", "group"].rows() == [(2001, 1), (2001, 1), (2002, 1), (2002, 2)]
    assert {text.get_text().strip() for text in found.plot().axes[0].texts} == {"A", "B", "C"}


def test_a_page_shows_the_summary(games):
    assert "best p" in fr.sweep(games, by_season=True).to_markdown()
    assert "worst" in fr.sweep(games).to_markdown()


def test_games_with_no_season_are_refused():
    with pytest.raises(fr.InputError, match="by_season needs a season or a date"):
        fr.sweep(league("A>B"), by_season=True)


def test_the_command(cli, tmp_path):
    cli("sample", file := tmp_path / "league.csv")
    by_season = "sweep", file, "--by-season", "-p", "0.6,0.7,0.8", "--format", "csv"
    summary = pl.read_csv(io.StringIO(cli(*by_season, "--summary").stdout))
    fit = pl.read_csv(io.StringIO(cli(*by_season, "--fit").stdout))
    assert summary["season"].to_list() == [*range(2021, 2026)]
    assert summary["season", "best_p", "contradicted"].rows() == fit[::3, :3].rows()
    assert "for one sweep" in cli(*by_season, "--swap", "Apple,Maple").stderr
