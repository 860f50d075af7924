"""Between passes of the Bayesian update: where the means are heading, and taking them there.

Near its fixed point a game acts as a spring between two means, and a prior as an anchor. A pass
moves a league's common level very slowly; solving for the springs moves it at once.
"""

import numpy as np

from ..core.jit import kernel, vector_kernel
from .state import BEFORE, Beliefs, Graph, Model


@vector_kernel
def springs(
    begin: int, end: int, graph: Graph, beliefs: Beliefs, spring: np.ndarray, pull: np.ndarray
) -> None:
    """Fill in each edge's spring, and each team's pull from the changes that it has not seen."""
    stiffness = beliefs.stiffness
    for index in range(begin, end):
        team, total = beliefs.teams[index], 0.0
        for edge in range(graph.first[index], graph.first[index + 1]):
            opponent, repeats = beliefs.teams[graph.opponent[edge]], graph.repeats[edge]
            curvature = (stiffness[edge] + stiffness[graph.reverse[edge]]) / 2
            # The share of a pull that would come back, were it not left out of the cavity.
            echo = curvature * min(repeats, 1.0) * graph.leave_out * opponent.sd
            spring[edge] = repeats * curvature / (1 - min(echo * team.sd, 0.5))
            change = opponent.mean_change * (graph.order[edge] != BEFORE)
            total += spring[edge] * (change - min(echo * opponent.sd, 0.5) * team.mean_change)
        pull[index] = total


@kernel
def leap(by: np.ndarray, turn: int, model: Model, beliefs: Beliefs) -> None:
    """Move each mean: by whole nodes with its window, and the rest of the way with a tilt."""
    for index in range(len(by)):
        team, window = beliefs.teams[index], beliefs.windows[turn & 1, index]
        lowest = window.start + window.low * window.spacing
        highest = lowest + (window.count - 1) * window.spacing
        move = min(max(by[index], -model.end - lowest), model.end - highest)
        if -model.end < lowest and highest < model.end:
            window.moved = round(move / window.spacing) * window.spacing
            window.start += int(window.moved)
            team.start += round(move / model.spacing[team.level]) * model.spacing[team.level]
        sd = max(team.sd, 0.3 * window.spacing)
        rest = min(max(by[index] - window.moved, -sd), sd)
        window.tilt, team.leap = rest / (sd * sd), window.moved + rest
        team.mean += team.leap
