"""The shared solvers on schedules that defeat plain iteration."""

import numpy as np
import pytest

import fastrank as fr
from fastrank.solvers import fixed_point, laplacian, perron
from tests.reference import methods as plain


def schedule(shape, size=150):
    rng, teams = np.random.default_rng(3), np.arange(size)
    anyone = rng.integers(0, size, 4 * size)
    first, second = {
        "ladder": (teams[:-1], teams[1:]),
        "ring": (teams, np.roll(teams, 1)),
        "hub": (np.zeros(size - 1, int), teams[1:]),
        "tree": (teams[1:], rng.integers(0, teams[1:])),
        "bipartite": (anyone // 2 * 2, rng.permutation(anyone) | 1),
        "uneven weights": (anyone, (anyone + rng.integers(1, size, 4 * size)) % size),
        "rematches": (anyone % 6, (anyone + rng.integers(1, 6, 4 * size)) % 6),
    }[shape]
    count, swap = len(first), rng.random(len(first)) < 0.5
    return fr.Games.from_results(
        np.where(swap, first, second),
        np.where(swap, second, first),
        winner_score=rng.integers(15, 40, count),
        loser_score=rng.integers(0, 15, count),
        weight=10 ** rng.uniform(-4, 3, count) if shape == "uneven weights" else None,
    )


SHAPES = ["ladder", "ring", "hub", "tree", "bipartite", "uneven weights", "rematches"]


@pytest.mark.parametrize("shape", SHAPES)
def test_hard_shapes_satisfy_their_equations(shape):
    games = schedule(shape)
    assert not games.groups.any()
    for name in ("colley", "pagerank", "rpi"):
        assert getattr(fr, name)(games).values == pytest.approx(
            getattr(plain, name)(games), abs=1e-9
        )
    assert fr.least_squares(games).values == pytest.approx(plain.least_squares(games)[0], abs=1e-7)
    z = fr.cwr(games).values
    assert plain.cwr_map(games)(z) == pytest.approx(z, abs=1e-9)

    wins, r = plain.win_matrix(games), fr.bradley_terry(games).values
    expected = ((wins + wins.T) * r[:, None] / np.add.outer(r, r)).sum(1) + 2 * r / (r + 1)
    assert expected == pytest.approx(wins.sum(1) + 1, rel=1e-9)

    share = np.clip(games.played.result, *((1e-6, 1 - 1e-6) if shape != "rematches" else (0, 1)))
    x = fr.keller(games).values
    growth = plain.matrix(games, share, 1 - share) @ x / (wins + wins.T).sum(1) / x
    assert growth == pytest.approx(growth[0], rel=1e-9, abs=0)


def test_a_long_ladder_takes_few_passes():
    size = 20_000
    games = fr.Games.from_results(range(size - 1), range(1, size), winner_score=1, loser_score=0)
    ranking = fr.least_squares(games)
    assert ranking.values == pytest.approx((size - 1) / 2 - np.arange(size), abs=1e-6)
    assert ranking.iterations < 500


def test_a_very_light_link_still_sets_the_gap():
    games = fr.Games.from_results(
        list("ABCDEFA"),
        list("BCAEFDD"),
        winner_score=[1] * 6 + [30],
        loser_score=0,
        weight=[1] * 6 + [1e-8],
    )
    assert fr.least_squares(games).margin("B", "E") == pytest.approx(30, abs=1e-5)


def test_ratings_too_small_to_hold_are_reported():
    ranking = fr.keller(fr.Games.from_results(range(149), range(1, 150)))
    assert ranking.teams[:100] == tuple(range(100)) and ranking.ratings.min() > 0
    assert "too small to hold" in ranking.remarks[-1]


@pytest.mark.parametrize(
    "name", ["colley", "least_squares", "bradley_terry", "pagerank", "cwr", "keener"]
)
def test_failing_to_converge_raises(name, monkeypatch):
    for limit in ("_PLAIN_PASSES", "_FACTORED_PASSES"):
        monkeypatch.setattr(laplacian, limit, 1)
    monkeypatch.setattr(fixed_point, "_FIRST_ROUND", 2)
    monkeypatch.setattr(fixed_point, "_MOST_PASSES", 8)
    monkeypatch.setattr(perron, "_MOST_STEPS", 1)
    with pytest.raises(fr.ConvergenceError, match="did not converge"):
        getattr(fr, name)(fr.synthetic(200, 6))


@pytest.mark.parametrize("season", [1890, 1923, 1968, 2020])
def test_every_week_of_a_real_season(season, data):
    games = fr.read(data / "cfb_1869_2020.csv").select(season=season)
    for day in np.arange(games.played.date.min(), games.played.date.max(), np.timedelta64(7, "D")):
        so_far = games.select(until=day)
        for name in ("least_squares", "bradley_terry", "pagerank", "cwr", "keener", "keller"):
            ranking = getattr(fr, name)(so_far)
            assert np.isfinite(ranking.values).all() and ranking.residual < 1e-9
