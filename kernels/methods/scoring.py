"""How good predictions were. A tie is half a win, and a toss-up is half right."""

import math

import numpy as np

from ..core.jit import inline, kernel

_TOSS_UP = 1e-9


@inline
def _losses(chance: float, result: float) -> tuple[float, float, float]:
    """How right the favourite was, the log loss and the Brier score."""
    lean = chance - 0.5
    right = 0.5 if abs(lean) <= _TOSS_UP else result if lean > 0 else 1 - result
    if result == 0.5:
        log_loss = -math.log(chance * (1 - chance)) / 2
    else:
        log_loss = -math.log(chance if result == 1 else 1 - chance)
    return right, log_loss, (chance - result) ** 2


@kernel
def losses(chances: np.ndarray, result: np.ndarray) -> np.ndarray:
    """[(right, log loss, Brier), candidate, game] for `chances[candidate, game]`."""
    each = np.empty((3, *chances.shape))
    for row in range(len(chances)):
        for game in range(len(result)):
            for kind, loss in enumerate(_losses(chances[row, game], result[game])):
                each[kind, row, game] = loss
    return each


@kernel
def add_scores(
    chances: np.ndarray,
    result: np.ndarray,
    count: np.ndarray,
    slots: np.ndarray,
    sums: np.ndarray,
    bins: np.ndarray,
) -> None:
    """Add to `sums[candidate, slot, (log loss, Brier)]`, and by the favourite's chance to
    `bins[candidate, slot, (games, expected wins, wins), bin]`."""
    width = bins.shape[3]
    for row in range(len(chances)):
        for game in range(len(result)):
            right, log_loss, brier = _losses(chances[row, game], result[game])
            slot = slots[game]
            sums[row, slot, 0] += count[game] * log_loss
            sums[row, slot, 1] += count[game] * brier
            lean = abs(chances[row, game] - 0.5)
            band = int(2 * width * lean) if lean < 0.5 else width - 1
            bins[row, slot, 0, band] += count[game]
            bins[row, slot, 1, band] += count[game] * (0.5 + lean)
            bins[row, slot, 2, band] += count[game] * right
