"""The consistent weighted ranking's fixed point, on ratings scaled to a mean of 1 in each group."""

import numpy as np

from ..core.jit import kernel
from ..linear.anderson import FixedPoint, iterate
from ..linear.pairs import SparseRows, row_product

# u = table y + offset; then each team's group, each group's size, and the count of ranked teams.
CwrSystem = tuple[SparseRows, np.ndarray, np.ndarray, np.ndarray, int]


@kernel
def surplus(system: CwrSystem, y: np.ndarray, out: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Sets `out` to u - min u. Returns, by group, its sum and how hard y can swing that sum."""
    table, offset, groups, sizes, ranked = system
    start, _, value = table
    least, lowest = np.full(len(sizes), np.inf), np.zeros(len(sizes), np.int64)
    total, swing = np.zeros(len(sizes)), np.zeros(len(sizes))
    for team in range(len(y)):
        group = groups[team]
        earned = row_product(table, team, y)
        swing[group] += abs(earned)
        out[team] = earned + offset[team]
        if out[team] < least[group] and team < ranked:
            least[group], lowest[group] = out[team], team
    for team in range(len(y)):
        out[team] = max(out[team] - least[groups[team]], 0.0)
        total[groups[team]] += out[team]
    for group in range(len(sizes)):
        for entry in range(start[lowest[group]], start[lowest[group] + 1]):
            swing[group] += sizes[group] * value[entry]
    return total, swing


@kernel
def _damped_step(system: CwrSystem, y: np.ndarray, out: np.ndarray) -> None:
    """Keeping some of y stops the swings, and leaves the step defined where all u are equal."""
    _, _, groups, sizes, _ = system
    total, swing = surplus(system, y, out)
    for group in range(len(sizes)):
        kept = swing[group] / 2 + total[group] / 8 + 1e-100
        whole = total[group] + kept
        total[group], swing[group] = sizes[group] / whole, kept / whole
    for team in range(len(y)):
        out[team] = total[groups[team]] * out[team] + swing[groups[team]] * y[team]


@kernel
def settle_cwr(
    system: CwrSystem, y: np.ndarray, tolerance: float, most: int, mix: bool
) -> FixedPoint:
    return iterate(_damped_step, system, y, tolerance, most, mix)
