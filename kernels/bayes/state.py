"""What the Bayesian update reads and writes. Ratings are measured in steps of a fine lattice.

A posterior is smooth, so a few evenly spaced points of the lattice, its nodes, integrate it almost
exactly. Each team has its own window of nodes, which follows its posterior.
"""

from typing import NamedTuple

import numpy as np

BEFORE, AFTER, ELSEWHERE = range(3)  # earlier in a team's chunk, later in it, or in another

# A team's window for its next update, and what its last update found.
TEAM = np.dtype(
    [
        ("start", "i8"),  # the first node: a multiple of the spacing
        ("level", "i2"),  # an index to `Model.spacing`
        ("coarsenings", "i2"),
        ("nodes", "i4"),  # how many it needs, which may be more than there is room for
        ("mean", "f8"),
        ("sd", "f8"),
        ("mean_change", "f8"),
        ("sd_change", "f8"),
        ("leap", "f8"),  # how far the mean has been moved since
        ("doubt", "f4"),  # the share of the posterior that rests on opponents' omitted tails
        ("resolved", "?"),  # whether the last window was wide and fine enough
    ],
    align=True,
)
# How to read the rows that a team wrote.
WINDOW = np.dtype(
    [
        ("start", "i8"),
        ("spacing", "i8"),
        ("low", "i4"),  # the first node that matters,
        ("count", "i4"),  # and how many do
        ("moved", "f8"),  # the part of the team's leap that moved `start`
        ("tilt", "f8"),  # the rest, as a slope to add to the rows' logarithms
    ],
    align=True,
)


class Graph(NamedTuple):
    """One edge for each team, opponent and kind of game; a team's edges are adjacent.

    The teams of a chunk update in turn, and see each other's newest beliefs. They see other
    chunks as the last pass left them, so chunks can update at once, in any order.
    """

    first: np.ndarray
    opponent: np.ndarray
    reverse: np.ndarray  # the same games, from the opponent's side
    kind: np.ndarray  # the result and venue
    repeats: np.ndarray
    order: np.ndarray  # when the opponent updates: BEFORE, AFTER or ELSEWHERE
    rows: np.ndarray  # [pass % 2, edge]: where a cavity is read, and the reply is written
    leave_out: bool  # if not, opponents read whole posteriors, from two rows for each team


class Model(NamedTuple):
    likelihood: np.ndarray  # [kind, level, difference], flat; differences a spacing apart adjoin
    places: np.ndarray  # [level, difference + reach]: where in a kind's part to find each
    spacing: np.ndarray  # [level]
    tail: np.ndarray  # [level]: a window holds every node with this share of the peak
    most_curvature: np.ndarray  # [level]: of a posterior's logarithm, from node to node
    end_weights: np.ndarray  # [level, node from an end]: what to add to a weight of 1
    end: int  # the priors are cut off this far from 0
    bin_width: int  # and then summed on bins this far apart
    kind_size: int
    prior_mean: np.ndarray
    prior_precision: float
    noise_precision: float


class Beliefs(NamedTuple):
    cavities: np.ndarray  # [row, node], flat: a posterior without one game
    density: np.ndarray  # [team, node]: each posterior, up to a factor
    teams: np.ndarray  # of TEAM
    windows: np.ndarray  # [pass % 2, team] of WINDOW
    stiffness: np.ndarray  # [edge]: the curvature of its message's logarithm, at the team's mean
    anchor: np.ndarray  # [team]: the precision that comes from its prior and the prior's ends
