"""The dynamic model's chances of a win, a draw and a loss."""

import numpy as np

from fastrank.kernels.filters.chances import goal_chances, normal_chances
from fastrank.kernels.filters.model import GOALS

from .state import Model


def three_way(
    model: Model, gap: np.ndarray, variance: np.ndarray, pace: np.ndarray, venue: np.ndarray
) -> np.ndarray:
    """[game, (win, draw, loss)], from each gap's mean and variance; `pace` counts for goals."""
    c = model.constants
    gap, variance = c.sharpness * (gap + c.home_bonus * venue), c.sharpness**2 * variance
    if model.observation == GOALS:
        return goal_chances(gap, variance, np.array(pace), c.draw)
    return normal_chances(gap, variance + c.noise**2, c.draw)
