"""The slope and curvature of the Bradley-Terry likelihood, and many fits at once."""

import numpy as np

from ..core.jit import kernel, vector_kernel
from ..linear.pairs import SparseRows


@kernel
def derivatives(
    wins: SparseRows, losses: np.ndarray, strength: np.ndarray, prior: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """In log strengths: the slope, then the curvature as a Laplacian's weights and its excess."""
    start, opponent, won = wins
    slope, excess, weight = np.empty(len(strength)), np.empty(len(strength)), np.empty(len(won))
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
        excess[team] = 2 * prior * (own / (1 + own)) / (1 + own)
    return slope, weight, excess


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


@vector_kernel
def weighted_wins(
    entries: np.ndarray, shares: np.ndarray, factors: np.ndarray, count: int
) -> np.ndarray:
    """Wins[entry, draw] of a table of pairs, from the entry and the wins of each [side, game]."""
    wins = np.zeros((count, factors.shape[1]))
    for game in range(len(factors)):
        for side in range(2):
            entry, share = entries[side, game], shares[side, game]
            for draw in range(factors.shape[1]):
                wins[entry, draw] += share * factors[game, draw]
    return wins


@vector_kernel
def sweep(
    table: SparseRows, wins: np.ndarray, groups: np.ndarray, prior: float, strength: np.ndarray
) -> float:
    """One pass of Newman's iteration on strength[team, draw], whose draws vectorise.

    The table's values are the entries of the same pairs the other way round. The result is the most
    that any team's expected wins missed its wins by.
    """
    start, opponent, mirror = table
    draws = strength.shape[1]
    up, down, missed = np.empty(draws), np.empty(draws), np.zeros(draws)
    beaten = np.zeros((groups.max() + 1, draws))  # by the prior's team
    beating = np.zeros(beaten.shape)
    for team in range(len(strength)):
        for draw in range(draws):
            up[draw] = down[draw] = prior / (1 + strength[team, draw])
        for entry in range(start[team], start[team + 1]):
            other, back = opponent[entry], mirror[entry]
            for draw in range(draws):
                scale = 1 / (strength[team, draw] + strength[other, draw])
                up[draw] += wins[entry, draw] * strength[other, draw] * scale
                down[draw] += wins[back, draw] * scale
        for draw in range(draws):
            missed[draw] = max(missed[draw], abs(up[draw] - down[draw] * strength[team, draw]))
            strength[team, draw] = up[draw] / down[draw]
            risk = 1 / (1 + strength[team, draw])
            beaten[groups[team], draw] += risk
            beating[groups[team], draw] += 1 - risk
    if prior:  # only the prior holds a group's level, which would otherwise creep
        for team in range(len(strength)):
            for draw in range(draws):
                strength[team, draw] *= beaten[groups[team], draw] / beating[groups[team], draw]
    return missed.max()
