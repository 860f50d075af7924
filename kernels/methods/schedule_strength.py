"""Opponents' records."""

import numpy as np

from ..core.jit import kernel
from ..linear.pairs import SparseRows


@kernel
def opponents_fractions(
    wins: SparseRows, losses: np.ndarray, pool: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Each team's opponents' win fraction without their games against it, and their opponents'.

    Fractions are averaged over games, or with `pool` the records are added up first. A record that
    is left empty counts as 1/2.
    """
    start, opponent, won = wins
    size = len(start) - 1
    all_won, all_played = np.zeros(size), np.zeros(size)
    for team in range(size):
        for entry in range(start[team], start[team + 1]):
            all_won[team] += won[entry]
            all_played[team] += won[entry] + losses[entry]
    top, bottom = np.zeros(size), np.zeros(size)
    for team in range(size):
        for entry in range(start[team], start[team + 1]):
            other, met = opponent[entry], won[entry] + losses[entry]
            rest_won, rest = all_won[other] - losses[entry], all_played[other] - met
            if rest < 1e-3 * met:  # subtraction would leave only rounding, so add the others up
                rest_won = rest = 0.0
                for game in range(start[other], start[other + 1]):
                    if opponent[game] != team:
                        rest_won += won[game]
                        rest += won[game] + losses[game]
            if pool:
                top[team] += met * rest_won
                bottom[team] += met * rest
            else:
                top[team] += met * (rest_won / rest if rest > 0 else 0.5)
                bottom[team] += met
    first, second = np.empty(size), np.empty(size)
    for team in range(size):
        first[team] = top[team] / bottom[team] if bottom[team] > 0 else 0.5
    for team in range(size):
        above = below = 0.0
        for entry in range(start[team], start[team + 1]):
            other, met = opponent[entry], won[entry] + losses[entry]
            above += met * (top[other] if pool else first[other])
            below += met * (bottom[other] if pool else 1.0)
        second[team] = above / below if below > 0 else 0.5
    return first, second
