"""How good predictions were. A tie is half a win, and a toss-up is half right."""

import math

import numpy as np

from ..core.jit import inline, kernel

_TOSS_UP = 1e-9
_LEAST_PRODUCT = 1e-200


@inline
def _outcome(chance: float, result: float) -> tuple[float, float, float]:
    """How right the favourite was, the chance given to the result, and the Brier score."""
    lean = chance - 0.5
    right = 0.5 + (result - 0.5) * ((lean > _TOSS_UP) - (lean < -_TOSS_UP))
    given = math.sqrt(chance * (1 - chance)) if result == 0.5 else abs(1 - result - chance)
    return right, given, (chance - result) ** 2


@kernel
def losses(chances: np.ndarray, result: np.ndarray) -> np.ndarray:
    """[(right, log loss, Brier), candidate, game] for `chances[candidate, game]`."""
    each = np.empty((3, *chances.shape))
    for row in range(len(chances)):
        for game in range(len(result)):
            right, given, brier = _outcome(chances[row, game], result[game])
            each[0, row, game], each[2, row, game] = right, brier
            each[1, row, game] = -math.log(given)
    return each


@kernel
def summed_scores(
    chances: np.ndarray, result: np.ndarray, count: np.ndarray, width: int
) -> tuple[np.ndarray, np.ndarray]:
    """[candidate, (log loss, Brier)]; and by the favourite's chance, in `width` bins,
    [candidate, (games, expected wins, wins), bin]."""
    sums, bins = np.empty((len(chances), 2)), np.zeros((len(chances), 3, width))
    for row in range(len(chances)):
        log_loss, squares, product, own = 0.0, 0.0, 1.0, bins[row]
        for game in range(len(result)):
            chance, times = chances[row, game], count[game]
            right, given, brier = _outcome(chance, result[game])
            squares += times * brier
            if times == 1:  # one logarithm serves many games
                product *= given
            else:
                log_loss -= times * math.log(given)
            if product < _LEAST_PRODUCT:
                log_loss, product = log_loss - math.log(product), 1.0
            lean = abs(chance - 0.5)
            band = np.uint32(2 * width * lean if lean < 0.5 else width - 1)
            own[0, band] += times
            own[1, band] += times * (0.5 + lean)
            own[2, band] += times * right
        sums[row, 0], sums[row, 1] = log_loss - math.log(product), squares
    return sums, bins
