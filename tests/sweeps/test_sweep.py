"""`sweep`, its queries and its command."""

import io
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastrank as fr
from fastrank.kernels.chains.interpolation import chebyshev_basis, combine
from fastrank.methods.curves import Curves
from tests import shapes
from tests.leagues import acc5, barbell, league, results, scored
from tests.reference import stationary as reference

GRID = np.linspace(0.5, 0.999, 1001)
UNBEATEN = [
    ("Miami (OH)", "Iowa"),
    ("TCU", "Southern Mississippi"),
    ("Boise State", "Oregon State"),
]


@pytest.fixture(scope="module")
def season_2003(data):
    return fr.read(data / "cfbd/2003.csv").select(until="2003-12-07")


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "games.csv"
    path.write_text("winner,loser\nA,B\nB,C\nC,D\nC,E\nC,F\n")
    return path


@pytest.mark.parametrize(("count", "terms"), [(1, 2), (4, 8), (7, 13)])
def test_series_kernels(count, terms):
    rng = np.random.default_rng(0)
    points, table = rng.uniform(-1, 1, count), rng.normal(size=(terms, 11))
    found = combine(chebyshev_basis(points, terms), table)
    np.testing.assert_allclose(found, np.polynomial.chebyshev.chebval(points, table).T, atol=1e-13)


@given(
    results(connected=False),
    st.sampled_from(["rate", "step"]),
    st.sampled_from([{}, {"venue": True}, {"margin": 25}]),
    st.sampled_from(["random_walk", "rwfl"]),
)
def test_a_sweep_matches_single_solves(rows, clock, variant, method):
    games = scored(rows)
    found = fr.sweep(games, p=GRID, clock=clock, method=method, **variant)
    for row in (0, 1, 333, 871, 999, 1000):
        first = reference.shares(games, GRID[row], clock, **variant)
        last = reference.shares(games, GRID[row], clock, True, **variant) * (method == "rwfl")
        assert (np.abs(found.ratings[row] - (first - last)) < 1e-9 * (first + last)).all()
    for row in (0, 333):
        single = getattr(fr, method)(games, p=GRID[row], clock=clock, **variant)
        assert found.ranks[row].tolist() == [single.rank(team) for team in found.teams]


@pytest.mark.parametrize("games", [barbell(), fr.synthetic(40), fr.synthetic(60, 2)], ids=repr)
@pytest.mark.parametrize("grid", [GRID, np.random.default_rng(0).uniform(1e-6, 1 - 1e-6, 700)])
def test_every_entry(games, grid):
    singles = [fr.random_walk(games, p=p).values for p in grid]
    found = fr.sweep(games, p=grid)
    assert found.p.tolist() == grid.tolist()
    np.testing.assert_allclose(found.ratings, singles, rtol=1e-9)
    np.testing.assert_allclose(
        np.log(fr.sweep(games, p=grid).ratings), np.log(singles), rtol=0, atol=1e-9
    )


def test_a_fine_grid_needs_few_solves_and_little_memory(monkeypatch):
    games, solves, exact = fr.synthetic(), [], Curves.exact
    fr.sweep(games)
    monkeypatch.setattr(Curves, "exact", lambda self, *p: solves.extend(p[0]) or exact(self, *p))
    tracemalloc.start()
    found = fr.sweep(games, p=np.linspace(0.5, 0.999, 20_001))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(solves) <= 100
    assert peak < 1.2 * found.ratings.nbytes


def test_a_large_sparse_league_on_any_number_of_threads():
    games, grid = fr.synthetic(2000), np.linspace(0.5, 0.999, 301)
    one, two = (fr.sweep(games, p=grid, threads=threads) for threads in (1, 2))
    assert np.array_equal(one.ratings, two.ratings)
    for row in (7, 299):
        np.testing.assert_allclose(
            one.ratings[row], fr.random_walk(games, p=grid[row]).values, 1e-9
        )


def test_calls_from_several_threads():
    games = fr.synthetic(80, 2)
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda _: fr.sweep(games, p=GRID, clock="step").ratings, range(8)))
    assert all(np.array_equal(logs, found[0]) for logs in found)


@pytest.mark.parametrize("method", ["random_walk", "rwfl"])
def test_ranks_outlive_underflow(method):
    found = fr.sweep(shapes.games_of(shapes.ladder(150)), p=GRID[400:], method=method)
    assert (found.ranks == np.arange(1, 151)).all()
    assert found.ratings[-1, 149] <= 0
    assert "show as 0" in found.notes[-1]


def test_queries_on_a_swap_with_a_known_place():
    # Along a tree, shares go by each edge's odds. With x = p/(1 - p), A/C = x, and two 3-1
    # records make B/C = ((3x + 1)/(x + 3))^2, which is below x for every x above 1.
    games = league("A>C, " + "B>D, D>C, " * 3 + "D>B, C>D").select(min_games=0)
    found = fr.sweep(games, p=np.arange(10, 20) / 20)
    assert len(found.swaps("A", "B")) == 0
    assert "A is never behind" in found.swaps("B", "A").notes[-1]

    # With 4-1 records, x (x + 4)^2 = (4x + 1)^2 has the root x = (7 + sqrt 45)/2.
    games = league("A>C, " + "B>D, D>C, " * 4 + "D>B, C>D").select(min_games=0)
    found = fr.sweep(games, p=np.arange(19, 9, -1) / 20)
    odds = (7 + 45**0.5) / 2
    assert found.swaps("a", "B").to_polars().rows() == [
        (pytest.approx(odds / (1 + odds), abs=1e-12), "B", "A")
    ]
    assert found.in_top(1).to_polars().rows() == [("B", "4-1", 0.55, 0.85), ("A", "1-0", 0.9, 0.95)]
    summary = found.summary()
    assert summary.to_polars().select("team", "best", "worst").rows() == [
        ("B", 1, 2),
        ("A", 1, 2),
        ("D", 3, 3),
        ("C", 4, 4),
    ]
    assert "without p=0.5, where all teams tie" in summary.title


def test_ranges_can_have_gaps():
    found = fr.sweep(fr.synthetic(60), p=np.linspace(0.01, 0.99, 98))
    inside = np.zeros(found.ranks.shape, bool)
    for team, _, low, high in found.in_top(30).to_polars().rows():
        inside[(found.p >= low) & (found.p <= high), found.teams.index(team)] = True
    assert np.array_equal(inside, found.ranks <= 30)


@pytest.mark.parametrize("method", ["random_walk", "rwfl"])
def test_simulated_walkers_agree(method):
    options = {"p": [0.6, 0.9, 0.75], "method": method, "clock": "step"}
    one, two = (fr.sweep(acc5(), steps=1e6, seed=3, threads=n, **options) for n in (1, 2))
    exact = fr.sweep(acc5(), **options)
    assert np.array_equal(one.ratings, two.ratings)
    assert 0.3 < np.abs((one.ratings - exact.ratings) / one.errors).max() < 5
    assert np.array_equal(one.ranks[1], exact.ranks[1])
    assert "error" in one.to_polars().columns


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"p": []}, "empty"),
        ({"p": [0.6, 1]}, "between 0 and 1, not 1.0"),
        ({"p": [0.6, np.nan]}, "not nan"),
        ({"p": 0}, "not 0.0"),
        ({"p": "0.6"}, "flat list"),
        ({"p": [[0.6], [0.7, 0.8]]}, "flat list"),
        ({"p": np.broadcast_to(0.6, 10**13)}, r"need [\d,.]+ GB"),
        ({"clock": "wall"}, "rate, step"),
        ({"method": "colley"}, "random_walk, rwfl"),
        ({"seed": 1}, "give steps"),
        ({"steps": 0}, "steps must be"),
        ({"threads": 0}, "threads must be"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(fr.InputError, match=message):
        fr.sweep(acc5(), **options)


def test_bad_queries():
    found = fr.sweep(league("Miami>Duke, UNC>UVA"))
    for call, message in [
        (lambda: found["Miamy"], "did you mean 'Miami'"),
        (lambda: found.swaps("Miami", "UNC"), "no chain of games"),
        (lambda: found.swaps("Duke", "duke"), "itself"),
        (lambda: found.in_top(0), "k must be"),
        (lambda: found.plot(teams=[]), "1 to 100"),
    ]:
        with pytest.raises(fr.InputError, match=message):
            call()


@pytest.mark.parametrize("p", [0.5, [0.6, 0.9], None])
def test_the_plot(p):
    (axes,) = fr.sweep(acc5(), p=p).plot(3).axes
    assert axes.get_yscale() == "log"
    assert axes.yaxis_inverted()
    assert len(axes.lines) == len(axes.texts) == 3
    assert "Miami (4-0)" in [text.get_text() for text in axes.texts]


def test_the_command(cli, file, tmp_path):
    everyone = ("sweep", file, "--min-games", 0)
    table = pl.read_csv(io.StringIO(cli(*everyone, "-p", "0.6:0.9:3", "--format", "csv").stdout))
    assert table["p"].unique().sort().to_list() == [0.6, 0.75, 0.9]
    assert table.row(6) == (0.75, 1, "A", pytest.approx(9 / 14))
    shown = cli(*everyone, "--plot", tmp_path / "x.svg", "--team", "A", "--team", "B")
    assert shown.stdout.splitlines()[2].split()[:4] == ["A", "1-0", "1", "1"]
    assert (tmp_path / "x.svg").stat().st_size
    assert cli(*everyone, "--summary", "--format", "csv").stdout.startswith("team,record,best")
    flipped = cli(*everyone, "--in-top", 1, "--flip", "A,B", "--format", "csv")
    assert flipped.stdout.splitlines()[1:] == ["B,2-0,0.501,0.999"]
    assert "A is never behind" in cli(*everyone, "--swap", "A, C").stderr
    assert "steps=100000" in cli(*everyone, "-p", "0.6,0.7", "--steps", "1e5").stdout


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-p", "0.5:1:10"], "between 0 and 1"),
        (["-p", "0.5:0.9"], "FROM:TO:COUNT"),
        (["-p", "nan"], "not nan"),
        (["-p", ""], "empty"),
        (["-p", "0.5:0.9:1e15"], "GB"),
        (["--swap", "A"], "two teams"),
        (["--swap", "A,Z"], "unknown team 'Z'"),
        (["--summary", "--in-top", "3"], "choose one"),
        (["--set", "damping=1"], "half_life"),
        (["--flip", "A,F"], "never met"),
        (["--device", "cuda"], "give steps"),
    ],
)
def test_the_command_refuses(cli, file, options, message):
    done = cli("sweep", file, *options)
    assert (done.returncode, done.stdout) == (1, "")
    assert message in done.stderr


def test_the_true_season_of_2003(season_2003):
    found = fr.sweep(season_2003, p=GRID)
    np.testing.assert_allclose(found.ratings[-2], reference.shares(season_2003, GRID[-2]), 1e-9)
    ((p, below, above),) = found.swaps("LSU", "USC").to_polars().rows()
    assert (0.68 < p < 0.70, below, above) == (True, "USC", "LSU")
    assert (found.rank("LSU")[GRID >= 0.95] == 1).all()


def test_2003_with_three_more_unbeaten_teams(season_2003):
    games = season_2003
    for pair in UNBEATEN:
        games = games.flip(*pair)
    found = fr.sweep(games, p=np.arange(50, 100) / 100)
    assert found.rank("TCU").max() <= 11
    assert {found.rank(team)[-1] for team, _ in UNBEATEN} == {1, 2, 3}


@pytest.mark.parametrize("load", [acc5, barbell, lambda: shapes.games_of(shapes.ladder(150))])
def test_a_fine_grid_in_any_order_matches_exact_solves(load):
    games, grid = load(), np.random.default_rng(0).uniform(0.3, 0.999, 30_000)
    found = fr.sweep(games, p=grid)
    exact = np.exp(found.curves.exact(grid[:300]))
    np.testing.assert_allclose(found.ratings[:300], exact, rtol=3e-10, atol=1e-300)
