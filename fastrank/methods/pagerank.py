"""PageRank on the graph of who beat whom."""

import numpy as np

from fastrank.base import checks
from fastrank.games import Games
from fastrank.kernels.methods.pagerank import settle_pagerank, split_votes
from fastrank.results.ranking import Ranking
from fastrank.solvers.fixed_point import fixed_point
from fastrank.solvers.pairs import by_pair, won_and_lost

from .registry import method

DAMPING = 0.85
_MOST_DAMPING = 0.9999


@method()
def pagerank(games: Games, *, damping: float = DAMPING, half_life: float | None = None) -> Ranking:
    """Each loser votes for the teams that beat it; a vote counts for its giver's own rating.

    r_i = (1 - d)/teams + d sum_j r_j w_ij / losses_j, where an unbeaten team spreads its vote over
    all teams. The ratings are unique and sum to 1. `damping` is d; `half_life` is in days.
    """
    damping = checks.within("damping", damping, 0, _MOST_DAMPING)
    won, lost = won_and_lost(games.played, games.weights(half_life))
    votes = by_pair(games, won, lost, keep_zeros=False)
    split_votes(votes, damping)
    start = np.ones(len(games.teams))
    y, passes, residual = fixed_point("pagerank", settle_pagerank, votes, start, len(games))
    return Ranking(
        games,
        y / y.sum(),
        iterations=passes,
        residual=residual,
        accuracy=1e-11 / (1 - damping),
        multiplicative=True,
    )
