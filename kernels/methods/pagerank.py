"""PageRank as the linear system y = 1 + d P y, whose solution is proportional to the votes."""

import numpy as np

from ..core.jit import kernel
from ..linear.anderson import FixedPoint, iterate
from ..linear.pairs import SparseRows, row_product


@kernel
def split_votes(wins: SparseRows, damping: float) -> None:
    """Turns a table of wins into d P in place, by dividing each by its loser's losses."""
    start, loser, weight = wins
    losses = np.zeros(len(start) - 1)
    for entry in range(len(loser)):
        losses[loser[entry]] += weight[entry]
    for entry in range(len(loser)):
        weight[entry] *= damping / losses[loser[entry]]


@kernel
def _sweep(votes: SparseRows, y: np.ndarray, out: np.ndarray) -> None:
    for team in range(len(y)):
        out[team] = y[team]
    for team in range(len(y)):
        out[team] = 1 + row_product(votes, team, out)


@kernel
def settle_pagerank(
    votes: SparseRows, y: np.ndarray, tolerance: float, most: int, mix: bool
) -> FixedPoint:
    """`votes` holds d P: the damped share of each opponent's vote that goes to the row's team."""
    return iterate(_sweep, votes, y, tolerance, most, mix)
