"""The slope and curvature of the Bradley-Terry likelihood."""

import numpy as np

from ..core.jit import kernel
from ..linear.pairs import SparseRows


@kernel
def derivatives(
    wins: SparseRows, losses: np.ndarray, strength: np.ndarray, prior: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """In log strengths: the slope, then the curvature as a Laplacian's weights and its ground."""
    start, opponent, won = wins
    slope, ground, weight = np.empty(len(strength)), np.empty(len(strength)), np.empty(len(won))
    for team in range(len(strength)):
        own = strength[team]
        total = prior * (1 - own) / (1 + own)
        for entry in range(start[team], start[team + 1]):
            other = strength[opponent[entry]]
            scale = 1 / (own + other)
            chance, risk = own * scale, other * scale
            total += won[entry] * risk - losses[entry] * chance
            weight[entry] = (won[entry] + losses[entry]) * (chance * risk)
        slope[team] = total
        ground[team] = 2 * prior * (own / (1 + own)) / (1 + own)
    return slope, weight, ground


@kernel
def widest_change(table: SparseRows, step: np.ndarray, grounded: bool) -> float:
    """The most that a step changes the log odds of any game, those of the prior included."""
    start, opponent, _ = table
    widest = 0.0
    for team in range(len(step)):
        widest = max(widest, abs(step[team]) * grounded)
        for entry in range(start[team], start[team + 1]):
            widest = max(widest, step[team] - step[opponent[entry]])
    return widest
