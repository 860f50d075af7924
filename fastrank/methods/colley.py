"""Colley's matrix method."""

import numpy as np

from fastrank.games import Games
from fastrank.results.ranking import Ranking
from fastrank.solvers.laplacian import Laplacian
from fastrank.solvers.pairs import by_pair, centred

from .registry import method


@method()
def colley(games: Games, *, half_life: float | None = None) -> Ranking:
    """Win fractions adjusted for the schedule, from wins and losses alone.

    Solves C r = 1 + (wins - losses)/2, where C_ii = 2 + n_i and C_ij = -(games between i and j).
    The answer is always unique, and its mean is 1/2 in every group. `half_life` is in days.
    """
    weight = games.weights(half_life)
    surplus = weight * (games.played.result - 0.5)
    system = Laplacian(games, by_pair(games, weight, weight), np.full(len(games.teams), 2.0))
    above_half = system.solve(games.totals(surplus, -surplus), 1e-14)
    return Ranking(
        games,
        0.5 + centred(above_half, games.groups),
        iterations=system.passes,
        residual=system.residual,
        idle_rating=0.5,
    )
