"""The exact solve, sweeps over p, and leverage."""

import functools

import numpy as np

import fastrank as fr

from ..harness import Sides, case, data, fresh, real_season

LEAGUES = {
    "5 teams": lambda: fr.synthetic(5, 5),
    "a real season": real_season,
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
