"""Conjugate gradients on L + diag(excess), where L is a weighted graph's Laplacian.

`excess` is each row's diagonal excess: its diagonal less its other entries' sizes.
"""

import numpy as np

from ..core.jit import kernel, vector_kernel
from .pairs import SparseRows

# The order of elimination, one over each pivot, and each eliminated team's shares by neighbour.
Factor = tuple[np.ndarray, np.ndarray, SparseRows]


@kernel
def jacobi(table: SparseRows, excess: np.ndarray) -> tuple[Factor, float]:
    """The factor that only divides by the diagonal, and the largest weight over the smallest."""
    start, opponent, weight = table
    inverse = np.empty(len(excess))
    least, most = np.inf, 0.0
    for team in range(len(excess)):
        total = excess[team]
        for entry in range(start[team], start[team + 1]):
            total += weight[entry]
            least, most = min(least, weight[entry]), max(most, weight[entry])
        inverse[team] = 1 / total
    return (opponent[:0], inverse, (start[:0], opponent[:0], weight[:0])), most / least


@kernel
def _multiply(table: SparseRows, excess: np.ndarray, x: np.ndarray, out: np.ndarray) -> float:
    """Sets `out` to the matrix times x and returns x . out. Differences keep light edges exact."""
    start, opponent, weight = table
    energy = 0.0
    for team in range(len(x)):
        own = x[team]
        total = excess[team] * own
        for entry in range(start[team], start[team + 1]):
            total += weight[entry] * (own - x[opponent[entry]])
        out[team] = total
        energy += total * own
    return energy


@kernel
def _substitute(factor: Factor, x: np.ndarray) -> None:
    order, inverse, (start, neighbour, share) = factor
    for turn in range(len(order)):
        own = x[order[turn]]
        for entry in range(start[turn], start[turn + 1]):
            x[neighbour[entry]] += share[entry] * own
    for team in range(len(x)):
        x[team] *= inverse[team]
    for turn in range(len(order) - 1, -1, -1):
        total = 0.0
        for entry in range(start[turn], start[turn + 1]):
            total += share[entry] * x[neighbour[entry]]
        x[order[turn]] += total


@vector_kernel
def conjugate_gradients(
    table: SparseRows,
    excess: np.ndarray,
    factor: Factor,
    rhs: np.ndarray,
    tolerance: float,
    reduction: float,
    most: int,
) -> tuple[np.ndarray, int, float, bool]:
    """The solution, the passes made, the residual, and whether that is small enough.

    The residual is the largest correction that the factor still asks for. It must fall to
    `tolerance`, or to `reduction` times its first value.
    """
    size = len(rhs)
    x, direction, work = np.zeros(size), np.zeros(size), np.empty(size)
    left = rhs.copy()
    before = 1.0
    passes = 0
    while True:
        for team in range(size):
            work[team] = left[team]
        _substitute(factor, work)
        now, residual = 0.0, 0.0
        for team in range(size):
            now += left[team] * work[team]
            residual = max(residual, abs(work[team]))
        if not np.isfinite(now):
            return x, passes, np.inf, False
        if passes == 0:
            tolerance = max(tolerance, reduction * residual)
        if residual <= tolerance or passes == most:
            return x, passes, residual, residual <= tolerance
        for team in range(size):
            direction[team] = work[team] + now / before * direction[team]
        length = now / _multiply(table, excess, direction, work)
        for team in range(size):
            x[team] += length * direction[team]
            left[team] -= length * work[team]
        before = now
        passes += 1
