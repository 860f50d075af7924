"""The exact solve, sweeps over p, and leverage."""

import functools

import numpy as np

import fastrank as fr
from fastrank.benchmarks.peers import eigen_sweep, win_matrix

from ..harness import Sides, case, data, fresh, real_season

LEAGUES = {
    "5 teams": lambda: fr.synthetic(5, 5),
    "a real season": real_season,
    "a basketball season": lambda: fr.read(data("massey/2019games.txt")),
    "a year of tennis": lambda: fr.read(next(data("tennis").glob("*2023*"))),
    "150 years of football": lambda: fr.read(data("cfb_1869_2020.csv")),
}


def close(ours, theirs, rtol=1e-9):
    np.testing.assert_allclose(ours, theirs, rtol=rtol)


def wins(games):
    """wins[i, j]: of i over j."""
    rows, size = games.played, len(games.teams)
    won = np.bincount(rows.home * size + rows.away, rows.result, size * size)
    lost = np.bincount(rows.away * size + rows.home, 1 - rows.result, size * size)
    return (won + lost).reshape(size, size)


def exact_solve(load):
    games = load()

    def ours():
        ranking = fr.random_walk(fresh(games))
        return ranking.ratings, ranking.values

    def peer():
        from quantecon import gth_solve

        won = wins(games)
        return gth_solve(0.75 * won.T + 0.25 * won, overwrite=False)

    return Sides(ours, peer, agree=lambda found, theirs: close(found[1], theirs))


case("exact solve, a real season", peer="QuantEcon gth_solve", target=2)(
    functools.partial(exact_solve, real_season)
)


def dense_solve(load):
    games = load()
    largest = np.flatnonzero(games.groups == 0)

    def peer():
        balance = generator(wins(games)[np.ix_(largest, largest)], 0.75)
        balance[-1] = 1
        return np.linalg.solve(balance, np.arange(len(largest)) == len(largest) - 1)

    return Sides(
        lambda: fr.random_walk(fresh(games)).values,
        peer,
        agree=lambda ours, theirs: close(ours[largest], theirs, 1e-7),
    )


for name, load in LEAGUES.items():
    register = case(f"exact solve, {name}", peer="numpy.linalg.solve, error unchecked")
    register(functools.partial(dense_solve, load))


@case("exact solve, 100,000 teams", peer="SciPy bicgstab, error unchecked")
def large_solve():
    games = fr.synthetic(100_000)

    def peer():
        return iterated(generator(win_matrix(games), 0.75), np.ones(len(games.teams)))

    return Sides(lambda: fr.random_walk(fresh(games)).values, peer, agree=close)


@case("exact solve, 100,000 teams", peer="SciPy bicgstab, with our check")
def large_checked_solve():
    games = fr.synthetic(100_000)

    def peer():
        balance, size = generator(win_matrix(games), 0.75), len(games.teams)
        shares = iterated(balance, np.ones(size))
        shaken = shares * np.random.default_rng(0).uniform(0.99, 1.01, size)
        assert np.ptp(iterated(balance, shaken) / shares) < 1e-7
        return shares

    return Sides(lambda: fr.random_walk(fresh(games)).values, peer, agree=close)


def iterated(balance, start):
    from scipy.sparse import diags_array
    from scipy.sparse.linalg import bicgstab

    jacobi, scale = diags_array(1 / balance.diagonal()), np.linalg.norm(start)
    shares = start + bicgstab(balance, -(balance @ start), rtol=0, atol=1e-11 * scale, M=jacobi)[0]
    return shares / shares.sum()


def generator(won, p):
    """The matrix D of D v = 0, dense or sparse as `won` is."""
    rates = p * won + (1 - p) * won.T
    if isinstance(won, np.ndarray):
        return rates - np.diag(rates.sum(axis=0))
    from scipy.sparse import diags_array

    return rates - diags_array(rates.sum(axis=0))


def sweep(load):
    games, grid = load(), np.linspace(0.5, 0.999, 10_001)
    return Sides(
        lambda: fr.sweep(fresh(games), p=grid, threads=1).ratings,
        lambda: eigen_sweep(games, grid),
        agree=functools.partial(close, rtol=1e-7),
    )


for name, target in [("5 teams", None), ("a real season", 10), ("a basketball season", None)]:
    register = case(
        f"10,001 values of p, {name}", peer="one NumPy eigendecomposition", target=target
    )
    register(functools.partial(sweep, LEAGUES[name]))


@case(
    "results contradicted at 499 values of p, 10 seasons", peer="one NumPy eigendecomposition each"
)
def best_fit():
    games = fr.read([data(f"cfbd/{year}.csv") for year in range(2010, 2020)])
    grid = np.arange(501, 1000) / 1000

    def ours():
        sweeps = fr.sweep(fresh(games), p=grid, by_season=True, threads=1).sweeps
        return [each.contradicted for each in sweeps.values()]

    def peer():
        counts = []
        for season in (games.select(season=year) for year in games.seasons):
            rows, shares = season.played, eigen_sweep(season, grid).T.copy()
            ranked = ~season.field.provisional
            ranked[-1] &= not season.field.pooled
            pairs = np.where(rows.result == 1, [rows.home, rows.away], [rows.away, rows.home])
            winner, loser = pairs[:, ranked[pairs].all(axis=0)]
            counts.append((shares[winner] < shares[loser]).sum(axis=0))
        return counts

    return Sides(ours, peer, agree=np.testing.assert_array_equal)


@case("1,001 values of p from 0.6 to 0.9, 10,000 teams", peer="SciPy bicgstab, each from the last")
def large_sweep():
    games, grid = fr.synthetic(10_000), np.linspace(0.6, 0.9, 1001)
    won = win_matrix(games)
    base, slope = generator(won, 0), generator(won, 1) - generator(won, 0)
    first = [fr.random_walk(games, p=p).values for p in grid[497:500]]

    def peer():
        found = list(first)
        for p in grid[500:520]:
            found.append(iterated(base + p * slope, 3 * (found[-1] - found[-2]) + found[-3]))
        return found[-1]

    return Sides(
        lambda: fr.sweep(fresh(games), p=grid, threads=1).ratings[519].copy(),
        peer,
        our_work=len(grid),
        peer_work=20,
        agree=functools.partial(close, rtol=1e-7),
    )


def leverage(load):
    games = load()
    rows, team = games.played, games.directory[fr.random_walk(games).teams[1]]

    def ours():
        found = fr.leverage(fresh(games), games.teams[team])
        return found.ratings, found.ranks

    def peer():
        """Reversing a game changes D by a matrix of rank one: Sherman and Morrison's formula."""
        inverse = np.linalg.inv(generator(wins(games), 0.75) + 1).T.copy()
        shares, moved, game = inverse.sum(axis=0), 0.5 - rows.result, np.arange(len(rows))
        change = inverse[rows.home] - inverse[rows.away]
        rest = 1 + moved * (change[game, rows.home] + change[game, rows.away])
        change *= (-moved * (shares[rows.home] + shares[rows.away]) / rest)[:, None]
        change += shares
        return change[:, team], 1 + (change > change[:, [team]] * (1 + 1e-10)).sum(axis=1)

    return Sides(ours, peer, agree=close)


for name in ["5 teams", "a real season", "a basketball season"]:
    register = case(f"leverage, {name}", peer="one NumPy inverse and rank-one updates")
    register(functools.partial(leverage, LEAGUES[name]))
