"""Sparse elimination in numbers that neither overflow nor underflow.

Along a ladder of teams the shares, and the rates across it, soon leave a double's range. So a
positive "wide" number is held as complex(m, e), meaning m * 2**(256 e) with m within 2**128 of 1.
"""

import numpy as np

from ..core.jit import inline, kernel

STEP_BITS = 256
_STEP, _HIGH = 2.0**STEP_BITS, 2.0 ** (STEP_BITS // 2)
WIDE_ZERO = complex(0.0, -1e18)


@inline
def _wide(mantissa: float, exponent: float) -> complex:
    if mantissa > _HIGH:
        return complex(mantissa / _STEP, exponent + 1)
    if mantissa < 1 / _HIGH:
        return complex(mantissa * _STEP, exponent - 1)
    return complex(mantissa, exponent)


@kernel
def _times(a: complex, b: complex) -> complex:
    return _wide(a.real * b.real, a.imag + b.imag)


@kernel
def _plus(a: complex, b: complex) -> complex:
    if a.imag < b.imag:
        a, b = b, a
    gap = a.imag - b.imag
    return _wide(a.real + (b.real if gap == 0 else b.real / _STEP if gap == 1 else 0.0), a.imag)


@kernel
def independent(starts: np.ndarray, targets: np.ndarray, candidates: np.ndarray) -> np.ndarray:
    """Which candidates, taken in order, have no neighbour among those taken before."""
    chosen = np.zeros(len(starts) - 1, np.bool_)
    for node in candidates:
        free = True
        for at in range(starts[node], starts[node + 1]):
            free &= not chosen[targets[at]]
        chosen[node] = free
    return chosen


@kernel
def bypass(
    rates: tuple[np.ndarray, ...],
    gone: np.ndarray,
    renumbered: np.ndarray,
    reduced: tuple[np.ndarray, ...],
    feeds: tuple[np.ndarray, ...],
) -> None:
    """Fill `reduced` with the chain that skips the `gone` nodes, of which no two are neighbours.

    Both chains are sparse rows: (starts, targets, wide rates). `feeds` is filled with (kept node,
    gone node, the gone node's share for each unit of the kept node's).
    """
    starts, targets, values = rates
    new_starts, new_targets, new_values = reduced
    stay = np.empty(len(gone), np.complex128)
    for node in range(len(gone)):
        if gone[node]:
            leaving = WIDE_ZERO
            for at in range(starts[node], starts[node + 1]):
                leaving = _plus(leaving, values[at])
            stay[node] = complex(1 / leaving.real, -leaving.imag)
    slot = np.zeros(len(gone), np.int64)  # one past where a target was last written
    filled = fed = new_starts[0] = 0
    for node in range(len(gone)):
        if gone[node]:
            continue
        first = filled
        for at in range(starts[node], starts[node + 1]):
            if not gone[targets[at]]:
                new_targets[filled], new_values[filled] = renumbered[targets[at]], values[at]
                filled = slot[targets[at]] = filled + 1
        for at in range(starts[node], starts[node + 1]):
            via = targets[at]
            if not gone[via]:
                continue
            through = _times(values[at], stay[via])
            feeds[0][fed], feeds[1][fed], feeds[2][fed] = node, via, through
            fed += 1
            for onward in range(starts[via], starts[via + 1]):
                target, rate = targets[onward], _times(through, values[onward])
                if slot[target] > first:
                    new_values[slot[target] - 1] = _plus(new_values[slot[target] - 1], rate)
                elif target != node:
                    new_targets[filled], new_values[filled] = renumbered[target], rate
                    filled = slot[target] = filled + 1
        new_starts[renumbered[node] + 1] = filled


@kernel
def restore(shares: np.ndarray, feeds: tuple[np.ndarray, ...]) -> None:
    """Add to the wide shares of eliminated nodes what the kept nodes feed them."""
    kept, gone, through = feeds
    for at in range(len(kept)):
        shares[gone[at]] = _plus(shares[gone[at]], _times(shares[kept[at]], through[at]))
