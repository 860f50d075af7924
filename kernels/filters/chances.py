"""The chances of a win, a draw and a loss."""

import math

import numpy as np

from ..core.jit import vector_kernel
from .evidence import normal_below

# Gauss-Hermite points and weights for a standard normal.
_POINTS, _WEIGHTS = np.polynomial.hermite_e.hermegauss(5)
_MOST_GOALS = 200.0  # expected of one side


@vector_kernel
def goal_chances(
    gap: np.ndarray, variance: np.ndarray, pace: np.ndarray, draw: float
) -> np.ndarray:
    """[game, (win, draw, loss)], for means exp(pace +- d / 2) and a normal d around the gap.

    The chance of a draw is multiplied by `draw`, and then the three are scaled to sum to 1.
    """
    chances = np.empty((len(gap), 3))
    for game in range(len(gap)):
        win = level = loss = 0.0
        for point in range(len(_POINTS)):
            lead = gap[game] + _POINTS[point] * math.sqrt(variance[game])
            first = min(math.exp(pace[game] + lead / 2), _MOST_GOALS)
            second = min(math.exp(pace[game] - lead / 2), _MOST_GOALS)
            # Each side's chance of exactly so many goals, and of fewer.
            first_at, second_at = _WEIGHTS[point] * math.exp(-first), math.exp(-second)
            first_below = second_below = goals = 0.0
            while goals < max(first, second) or first_at + second_at > 1e-13:
                win += first_at * second_below
                level += first_at * second_at
                loss += first_below * second_at
                first_below, second_below = first_below + first_at, second_below + second_at
                goals += 1
                first_at, second_at = first_at * first / goals, second_at * second / goals
        total = win + draw * level + loss
        chances[game, 0], chances[game, 2] = win / total, loss / total
        chances[game, 1] = draw * level / total
    return chances


@vector_kernel
def normal_chances(gap: np.ndarray, variance: np.ndarray, draw: float) -> np.ndarray:
    """[game, (win, draw, loss)], for a normal result that is a draw within `draw` of 0."""
    chances = np.empty((len(gap), 3))
    for game in range(len(gap)):
        spread = math.sqrt(variance[game])
        win = normal_below((gap[game] - draw) / spread)
        loss = normal_below((-gap[game] - draw) / spread)
        chances[game, 0], chances[game, 2] = win, loss
        chances[game, 1] = max(1 - win - loss, 0.0) if draw else 0.0
    return chances
