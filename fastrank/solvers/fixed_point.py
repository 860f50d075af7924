"""Driving an iteration to its fixed point."""

from collections.abc import Callable
from typing import Any

import numpy as np

from fastrank.base.errors import ConvergenceError
from fastrank.kernels.linear.anderson import FixedPoint

TOLERANCE = 1e-13
_FIRST_ROUND = 250
_MOST_WORK = 4e9  # passes times the entries that a pass reads: about ten seconds
_MOST_PASSES = 2_000_000

Settle = Callable[[Any, np.ndarray, float, int, bool], FixedPoint]


def fixed_point(
    name: str,
    settle: Settle,
    data: Any,
    start: np.ndarray,
    entries: int,
    rescue: Callable[[np.ndarray, float], FixedPoint | None] | None = None,
) -> FixedPoint:
    """The fixed point, the passes made and the residual, by a kernel built on `anderson.iterate`.

    Acceleration nearly always succeeds at once, but has no guarantee. So each failed attempt is
    followed by twice as many plain passes, and the next attempt starts from where those ended.
    `rescue(x, work)` is a dearer solver, which declines until that work would have paid for it.
    """
    cost = entries + 20 * len(start)
    budget = min(max(_MOST_WORK / cost, 8 * _FIRST_ROUND), _MOST_PASSES)
    made, length, residual = 0, _FIRST_ROUND, 1.0
    while made < budget and np.isfinite(residual):
        for mix, most in (True, length), (False, 2 * length):
            x, passes, residual = settle(data, start, TOLERANCE, most, mix)
            made += passes
            if residual <= TOLERANCE:
                return x, made, residual
            work = made * cost if mix or np.isfinite(residual) else _MOST_WORK  # out of range
            if rescue and (rescued := rescue(start, work)):
                return rescued[0], made + rescued[1], rescued[2]
        start, length = x, min(2 * length, int(budget / 8))
    raise ConvergenceError(f"{name} did not converge in {made:,} passes (residual {residual:.1e})")
