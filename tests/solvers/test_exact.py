"""The exact solver on schedules that are hard for it."""

import math

import numpy as np
import pytest

import fastrank as fr
from fastrank.kernels.chains.elimination import gth
from fastrank.solvers.chains import sparse
from fastrank.solvers.chains.iteration import by_lumping, by_relaxation
from tests import shapes
from tests.leagues import barbell
from tests.reference import stationary as reference

SHAPES = {
    "conferences": lambda: fr.synthetic(700),
    "thin": lambda: shapes.games_of(shapes.decided(*shapes.mixed(1200, 3))),
    "grid": lambda: shapes.games_of(shapes.decided(*shapes.grid(10, 90))),
    "halves": lambda: shapes.games_of(shapes.joined(2, 400, 12)),
    "eighths": lambda: shapes.games_of(shapes.joined(8, 100, 10)),
}


@pytest.mark.parametrize("size", [*range(1, 12), 32, 33, 34, 37, 66, 101])
def test_dense_kernel_at_every_block_boundary(size):
    rng = np.random.default_rng(size)
    rates = rng.lognormal(0, 5, (size, size)) * (rng.random((size, size)) < 0.2)
    rates[np.arange(size), np.arange(size) - 1] = 1
    found = np.empty(size)
    assert gth(rates.copy(), found)
    np.testing.assert_allclose(found, reference.gth(rates), rtol=1e-12)


@pytest.mark.parametrize("p", [0.75, 0.999, 0.99999])
@pytest.mark.parametrize("shape", SHAPES)
def test_sparse_paths_match_gth(shape, p, monkeypatch):
    games = SHAPES[shape]()
    expected = reference.shares(games, p)
    np.testing.assert_allclose(fr.random_walk(games, p=p).values, expected, rtol=1e-10)
    if p < 0.9999:  # as if the league were too large for a dense solve to come to the rescue
        monkeypatch.setattr(sparse, "_LATE_DENSE", 1)
        np.testing.assert_allclose(fr.random_walk(games, p=p).values, expected, rtol=1e-10)


def test_a_small_residual_does_not_pass_for_an_answer():
    from scipy.sparse import csr_array

    pairs = shapes.joined(2, 300, 12)
    games = shapes.games_of(pairs, weight=np.append(np.ones(len(pairs[0]) - 1), 1e-12))
    rates = reference.rate_matrix(games, 0.75)
    assert by_relaxation(csr_array(rates.T)) is None
    found, _ = by_lumping(csr_array(rates.T))
    np.testing.assert_allclose(found, reference.gth(rates), rtol=1e-10)


def test_an_unreached_accuracy_is_an_error(monkeypatch):
    monkeypatch.setattr("fastrank.solvers.chains.iteration._ERROR", 0)
    monkeypatch.setattr(sparse, "_MOST_RATES", 0)
    with pytest.raises(fr.ConvergenceError, match="6,000 teams"):
        fr.random_walk(fr.synthetic(6000))


@pytest.mark.parametrize("p", [0.999, 1 - 1e-12, 1e-300])
def test_two_round_robins_joined_by_one_game(p):
    games = barbell()
    ranking = fr.random_walk(games, p=p)
    logs = ranking.details["log_rating"] if ranking.details else np.log(ranking.values)
    np.testing.assert_allclose(logs, reference.log_shares(games, p), atol=1e-11)


@pytest.mark.parametrize("clock", ["rate", "step"])
@pytest.mark.parametrize("size", [300, 20_000])
def test_a_ladder_is_ranked_past_the_range_of_a_double(size, clock):
    ranking = fr.random_walk(shapes.games_of(shapes.ladder(size)), p=0.999, clock=clock)
    assert ranking.teams == tuple(range(size))
    assert ranking.ranks.tolist() == list(range(1, size + 1))
    assert ranking.ratings.sum() == pytest.approx(1)
    gaps = np.diff(ranking.to_polars()["log_rating"])[1:-1]
    np.testing.assert_allclose(gaps, -math.log(999), rtol=1e-10)
    assert "log_rating" in ranking.notes[-1]


def test_two_peaks_share_the_votes_across_a_valley_that_underflows():
    team = np.arange(4000)
    height = np.abs(team % 2000 - 1000)
    games = shapes.games_of(shapes.downhill(team, (team + 1) % 4000, height))
    ranking = fr.random_walk(games, p=0.9)
    assert ranking.teams[:2] == (0, 2000)
    assert ranking.ranks[:7].tolist() == [1, 1, 3, 3, 3, 3, 7]
    assert ranking.ranks[-2:].tolist() == [3999, 3999]
    assert ranking[0] == pytest.approx(0.4, rel=1e-12)


def test_a_band_that_underflows_matches_decimals():
    games = shapes.games_of(shapes.ladder(500, 3))
    logs = fr.random_walk(games, p=0.9999).details["log_rating"]
    np.testing.assert_allclose(logs, reference.log_shares(games, 0.9999), atol=1e-10)


@pytest.mark.parametrize("p", [0.75, 0.999])
@pytest.mark.parametrize("shape", ["mixed", "grid", "hubs"])
def test_large_leagues_with_a_known_answer(shape, p):
    size = 16_900
    first, second = {
        "mixed": lambda: shapes.mixed(size, 8),
        "grid": lambda: shapes.grid(130, 130),
        "hubs": lambda: (np.arange(1, size, 2).repeat(4), np.tile([0, 2, 4, 6], size // 2)),
    }[shape]()
    teams = np.unique([first, second])
    odd = np.add(*np.divmod(np.arange(size), 130 if shape == "grid" else size)) % 2
    height = np.where(odd, 1, np.random.default_rng(0).choice([0, 2], size))
    ranking = fr.random_walk(shapes.games_of(shapes.downhill(first, second, height)), p=p)
    expected = (p / (1 - p)) ** height[teams]
    np.testing.assert_allclose(ranking.values, expected / expected.sum(), rtol=1e-10)


def test_tens_of_thousands_of_groups():
    first = np.arange(0, 60_000, 3)
    games = shapes.games_of((np.append(first, first + 1), np.append(first + 1, first + 2)))
    expected = np.tile([9, 6, 1], 20_000) / 16
    np.testing.assert_allclose(fr.random_walk(games, clock="step").values, expected, rtol=1e-13)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("cfb_1869_2020.csv", {}),
        ("cfb_1869_2020.csv", {"half_life": 365}),
        ("wolfe/*2010*", {"venue": True}),
        ("tennis/*2023*", {"half_life": 10}),
    ],
)
def test_real_large_files(data, name, options):
    games = fr.read(next(data.glob(name)))
    found = fr.random_walk(games, p=0.999, **options).values
    np.testing.assert_allclose(found, reference.shares(games, 0.999, **options), rtol=1e-10)
