"""The Perron vector of each group's block of a non-negative matrix, in logarithms.

Logarithms keep every entry positive, and make small ones as accurate as large ones.
"""

import numpy as np

from ..core.jit import kernel
from ..linear.anderson import FixedPoint, iterate
from ..linear.pairs import SparseRows, row_product

Blocks = tuple[SparseRows, np.ndarray, np.ndarray]  # the matrix, each team's group, their sizes
_DAMPING = 0.8  # a full power step would swing for ever on a bipartite schedule


@kernel
def _power_step(blocks: Blocks, logs: np.ndarray, out: np.ndarray) -> None:
    table, groups, sizes = blocks
    x = np.empty(len(logs))
    before, after = np.zeros(len(sizes)), np.zeros(len(sizes))
    for team in range(len(x)):
        x[team] = np.exp(logs[team])
        before[groups[team]] += x[team]
    for team in range(len(x)):
        out[team] = row_product(table, team, x)
        after[groups[team]] += out[team]
    for group in range(len(sizes)):
        growth = np.log(after[group] / before[group])
        after[group] = _DAMPING * growth + np.log(before[group] / sizes[group])
    for team in range(len(x)):
        out[team] = logs[team] + _DAMPING * np.log(out[team] / x[team]) - after[groups[team]]


@kernel
def settle_perron(
    blocks: Blocks, logs: np.ndarray, tolerance: float, most: int, mix: bool
) -> FixedPoint:
    return iterate(_power_step, blocks, logs, tolerance, most, mix)
