"""What a selection committee makes of each game. `forecasts.committee` has the model.

Games are the `played` ones, whose results all seasons share, and then those of `margin`.
"""

import numpy as np

from ..core.jit import vector_kernel
from ..core.vectors import absolute, add, every, larger, load, normal_distribution, smaller, store

GAME = np.dtype([("home", "u4"), ("away", "u4"), ("hosted", "u4"), ("outcome", "f4")])
# A contender is this many deviations above the average team. It beats a team of rating r with the
# chance Phi(_STEEPNESS * (_CONTENDER - r) + _HOME_EDGE * venue).
_CONTENDER, _STEEPNESS, _HOME_EDGE = 1.3, 0.9, 0.18
_CLOSE = 6.0  # teams further apart in merit are not compared head to head


@vector_kernel
def add_resumes(
    games: np.ndarray,
    played: int,
    margin: np.ndarray,
    rating: np.ndarray,
    weights: tuple[float, float, float],
    worth: np.ndarray,
    merit: np.ndarray,
) -> None:
    """Add to `merit` the weighted wins above a contender's, quality wins and losses.

    `worth` is scratch: six rows for each team.
    """
    above, quality, losses = weights
    for block in range(len(merit)):
        ratings, margins, total = rating[block], margin[block], merit[block]
        for team in range(len(ratings)):
            for venue in range(3):  # the contender's: away, neutral, home
                edge = (_CONTENDER - load(ratings, team)) * _STEEPNESS + _HOME_EDGE * (venue - 1)
                expected = normal_distribution(edge)
                for_win = (1.0 - expected) * (1.0 - expected) * quality + (above - losses)
                store(worth, 6 * team + 2 * venue, losses - expected * above)
                store(worth, 6 * team + 2 * venue + 1, for_win)
        for at in range(len(games)):
            game = games[at]
            outcome = every(game["outcome"]) if at < played else load(margins, at - played)
            result = smaller(larger(outcome, -1.0), 1.0) * 0.5 + 0.5
            row = 6 * game["away"] + 2 + 2 * game["hosted"]
            add(total, game["home"], load(worth, row) + result * load(worth, row + 1))
            row = 6 * game["home"] + 2 - 2 * game["hosted"]
            add(total, game["away"], load(worth, row) + (1.0 - result) * load(worth, row + 1))


@vector_kernel
def add_head_to_head(
    games: np.ndarray,
    played: int,
    margin: np.ndarray,
    merit: np.ndarray,
    weight: float,
    out: np.ndarray,
) -> None:
    """Add to `out` the wins less the losses against teams of like merit, the closest in full."""
    for block in range(len(merit)):
        margins, base, total = margin[block], merit[block], out[block]
        for at in range(len(games)):
            game = games[at]
            outcome = every(game["outcome"]) if at < played else load(margins, at - played)
            apart = absolute(load(base, game["home"]) - load(base, game["away"]))
            closeness = larger(1.0 - apart * (1 / _CLOSE), 0.0)
            change = smaller(larger(outcome, -1.0), 1.0) * closeness * weight
            add(total, game["home"], change)
            add(total, game["away"], 0.0 - change)
