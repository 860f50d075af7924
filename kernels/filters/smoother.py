"""Strengths in hindsight, by belief propagation between the teams' own chains of games.

Each game stands as the normal factor that the filter found for it. A team's part in one game is
an entry: 2 * game, plus 1 for the away side.
"""

from typing import NamedTuple

import numpy as np

from ..core.jit import vector_kernel


class Chains(NamedTuple):
    """Arrays follow the entries, team by team and each team's in order."""

    starts: np.ndarray  # of each team's entries
    opponent: np.ndarray  # the other entry of the same game
    moves: np.ndarray  # [entry, `Move`]
    precision: np.ndarray  # of the game's factor on this team's strength less its opponent's
    pull: np.ndarray  # the factor's mean times its precision


@vector_kernel
def sweep(chains: Chains, apart: np.ndarray, doubt: np.ndarray, path: np.ndarray) -> None:
    """Smooth each team in turn, by a Kalman filter and Bryson and Frazier's backward pass.

    `apart` and `doubt` are each entry's mean and variance without its own game, which is what the
    opponent may learn from. `path` gets them with that game.
    """
    starts, opponent, moves, precision, pull = chains
    forward = np.empty((np.diff(starts).max(), 5))
    for team in range(len(starts) - 1):
        first, last = starts[team], starts[team + 1]
        level = form = level_variance = shared = form_variance = 0.0
        for entry in range(first, last):
            level_kept, form_kept = moves[entry, 0], moves[entry, 3]
            level, form = level_kept * level + moves[entry, 1], form_kept * form + moves[entry, 4]
            level_variance = level_kept**2 * level_variance + moves[entry, 2]
            form_variance = form_kept**2 * form_variance + moves[entry, 5]
            shared *= level_kept * form_kept
            a, b, other = level_variance + shared, form_variance + shared, opponent[entry]
            damping = 1 / (1 + precision[entry] * (a + b + doubt[other]))
            slope = (pull[entry] + precision[entry] * (apart[other] - level - form)) * damping
            curvature = precision[entry] * damping
            kept = forward[entry - first]
            kept[0], kept[1], kept[2], kept[3], kept[4] = level + form, a, b, slope, curvature
            level, form = level + a * slope, form + b * slope
            level_variance -= curvature * a * a
            shared -= curvature * a * b
            form_variance -= curvature * b * b

        # The slope (r) and curvature (n) of the later games' log likelihood in level and form.
        r_level = r_form = n_level = n_shared = n_form = 0.0
        for entry in range(last - 1, first - 1, -1):
            kept = forward[entry - first]
            mean, a, b, slope, curvature = kept[0], kept[1], kept[2], kept[3], kept[4]
            later = a * r_level + b * r_form
            bent_level, bent_form = n_level * a + n_shared * b, n_shared * a + n_form * b
            bent, left = a * bent_level + b * bent_form, 1 - curvature * (a + b)
            surprise, weight = slope - curvature * later, curvature + curvature**2 * bent
            variance = max((a + b) * left - left**2 * bent, 0.0)
            path[entry, 0], path[entry, 1] = mean + later + (a + b) * surprise, variance
            doubt[entry] = variance / (1 - curvature * variance / left)
            apart[entry] = path[entry, 0] - doubt[entry] * surprise
            level_kept, form_kept = moves[entry, 0], moves[entry, 3]
            r_level, r_form = level_kept * (r_level + surprise), form_kept * (r_form + surprise)
            n_level = level_kept**2 * (n_level - 2 * curvature * bent_level + weight)
            n_form = form_kept**2 * (n_form - 2 * curvature * bent_form + weight)
            n_shared += weight - curvature * (bent_level + bent_form)
            n_shared *= level_kept * form_kept
