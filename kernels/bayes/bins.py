"""Posteriors between their nodes."""

import math

import numpy as np

from ..core.jit import vector_kernel
from ..core.simd import BLOCK

_POINTS = 8


@vector_kernel
def interpolated(
    density: np.ndarray,
    low: np.ndarray,
    high: np.ndarray,
    first: np.ndarray,
    step: np.ndarray,
    count: int,
) -> np.ndarray:
    """Each row of `density` at `count` places, `step` apart from `first`, measured in its nodes.

    A polynomial through the nearest logarithms gives each. It is 0 from one node past those that
    matter, which run from `low` to `high`.
    """
    out = np.zeros((len(density), count))
    logs, terms = np.empty(density.shape[1]), np.empty(_POINTS)
    for row in range(len(density)):
        stop = min(high[row] + 3, (high[row] // BLOCK + 1) * BLOCK)  # whole blocks are known
        begin, held = max(low[row] - 2, 0), -1
        points = min(_POINTS, stop - begin)
        for node in range(begin, stop):
            logs[node] = math.log(density[row, node])
        for at in range(count):
            x = first[row] + at * step[row]
            if not low[row] - 1 < x < high[row] + 1:
                continue
            left = min(max(int(x) + 1 - points // 2, begin), stop - points)
            if left != held:  # Newton's divided differences
                held = left
                for k in range(points):
                    terms[k] = logs[left + k]
                for order in range(1, points):
                    for k in range(points - 1, order - 1, -1):
                        terms[k] = (terms[k] - terms[k - 1]) / order
            value = 0.0
            for k in range(points - 1, -1, -1):
                value = value * (x - left - k) + terms[k]
            out[row, at] = math.exp(min(value, 1.0))
    return out
