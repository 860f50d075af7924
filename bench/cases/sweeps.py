"""The exact solve, sweeps over p, and leverage."""

import functools

import numpy as np

import fastrank as fr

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
    largest = np.flatnonzero(games.groups == 0)
    part = np.ix_(largest, largest) if games.groups.any() else ...

    def ours():
        ranking = fr.random_walk(fresh(games))
        return ranking.ratings, ranking.values

    def peer():
        from quantecon import gth_solve

        won = wins(games)[part]
        return gth_solve(0.75 * won.T + 0.25 * won, overwrite=False)

    return Sides(ours, peer, agree=lambda found, theirs: close(found[1][largest], theirs))


for name, load in LEAGUES.items():
    target = 2 if load is real_season else None
    register = case(f"exact solve, {name}", peer="QuantEcon gth_solve", target=target)
    register(functools.partial(exact_solve, load))


@case("exact solve, 100,000 teams", peer="SciPy bicgstab, error unchecked")
def large_solve():
    games = fr.synthetic(100_000)

    def peer():
        from scipy.sparse import diags_array
        from scipy.sparse.linalg import bicgstab

        balance = generator(sparse_wins(games), 0.75)
        even = np.full(len(games.teams), 1 / len(games.teams))
        jacobi = diags_array(1 / balance.diagonal())
        shares = even + bicgstab(balance, -(balance @ even), rtol=1e-12, M=jacobi)[0]
        return shares / shares.sum()

    return Sides(lambda: fr.random_walk(fresh(games)).values, peer, agree=close)


def sparse_wins(games):
    from scipy.sparse import csr_array

    rows = games.played
    cells = np.append(rows.home, rows.away), np.append(rows.away, rows.home)
    return csr_array((np.append(rows.result, 1 - rows.result), cells))


def generator(won, p):
    """The matrix D of D v = 0, dense or sparse as `won` is."""
    rates = p * won + (1 - p) * won.T
    if isinstance(won, np.ndarray):
        return rates - np.diag(rates.sum(axis=0))
    from scipy.sparse import diags_array

    return rates - diags_array(rates.sum(axis=0))


def solved(balance, solve=np.linalg.solve):
    """Shares from D without its last row and column, and that column."""
    shares = np.append(solve(*balance), 1)
    return shares / shares.sum()


def sweep(load, sparse, sample):
    games, grid = load(), np.linspace(0.5, 0.999, 10_001)

    def peer():
        from scipy.sparse.linalg import spsolve

        # D is linear in p, so the loop need only mix two matrices.
        start, end = generator(wins(games), 0), generator(wins(games), 1)
        base, slope = start[:-1, :-1], (end - start)[:-1, :-1]
        column = lambda p: -(start[:-1, -1] * (1 - p) + end[:-1, -1] * p)  # noqa: E731
        if not sparse:
            return [solved((base + p * slope, column(p))) for p in grid[::sample]]
        from scipy.sparse import csc_array

        base, slope = csc_array(base), csc_array(slope)
        return [solved((base + p * slope, column(p)), spsolve) for p in grid[::sample]]

    return Sides(
        lambda: fr.sweep(fresh(games), p=grid, threads=1).ratings,
        peer,
        our_work=len(grid),
        peer_work=len(grid[::sample]),
        agree=lambda ours, theirs: close(ours[::sample], theirs, 1e-7),
    )


for name, peer, target, sample in [
    ("5 teams", "numpy.linalg.solve", None, 10),
    ("a real season", "numpy.linalg.solve", 60, 20),
    ("a real season", "spsolve", 300, 100),
    ("a basketball season", "numpy.linalg.solve", None, 200),
]:
    register = case(f"10,001 values of p, {name}", peer=f"a loop of {peer}", target=target)
    register(functools.partial(sweep, LEAGUES[name], peer == "spsolve", sample))


@case("1,001 values of p from 0.6 to 0.9, 10,000 teams", peer="a loop of random_walk")
def large_sweep():
    games, grid = fr.synthetic(10_000), np.linspace(0.6, 0.9, 1001)
    return Sides(
        lambda: fr.sweep(fresh(games), p=grid, threads=1).ratings[333].copy(),
        lambda: fr.random_walk(fresh(games), p=grid[333]).values,
        our_work=len(grid),
        agree=close,
    )


def leverage(load, sample):
    games = load()
    rows, team = games.played, games.directory[fr.random_walk(games).teams[1]]

    def ours():
        found = fr.leverage(fresh(games), games.teams[team])
        return found.ratings, found.ranks

    def peer():
        balance, found = generator(wins(games), 0.75), []
        for game in range(0, len(rows), sample):
            home, away, moved = rows.home[game], rows.away[game], 0.5 - rows.result[game]
            changed = balance.copy()
            changed[home, [home, away]] += moved
            changed[away, [home, away]] -= moved
            shares = solved((changed[:-1, :-1], -changed[:-1, -1]))
            found.append((shares[team], 1 + np.count_nonzero(shares > shares[team] * (1 + 1e-10))))
        return found

    return Sides(
        ours,
        peer,
        our_work=len(rows),
        peer_work=len(range(0, len(rows), sample)),
        agree=lambda ours, theirs: close(np.transpose(ours)[::sample], theirs),
    )


for name, target, sample in [
    ("5 teams", None, 1),
    ("a real season", 50, 1),
    ("a basketball season", None, 100),
]:
    register = case(f"leverage, {name}", peer="numpy.linalg.solve for each game", target=target)
    register(functools.partial(leverage, LEAGUES[name], sample))
