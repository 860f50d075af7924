"""Any method's ratings as odds.

Ratings explain the games that made them far better than they will explain the next one, so a fit
to those results is overconfident. The fit here is to the strengths of a replay.
"""

from dataclasses import replace

import numpy as np

from fastrank.games import Games
from fastrank.kernels.linear.regression import fit_lines
from fastrank.solvers.pairs import centred

from .model import Odds
from .replay import replay_of


def fitted_odds(games: Games, values: np.ndarray, by_group: bool) -> Odds:
    """The odds for `values[..., team]`, whose differences matter, in one or many rankings."""
    if by_group and games.groups.any():
        values = centred(values, games.groups)
    replay = replay_of(games)
    strength, _, noise = regression(games, values, replay)
    return replace(replay, strength=strength, noise=noise)


def regression(games: Games, values: np.ndarray, replay: Odds) -> tuple[np.ndarray, ...]:
    """The replay's strengths as a line in these values, its slope, and a game's noise about it.

    One upset can top a ranking, so the unranked are left as the replay has them.
    """
    ranked = ~games.field.provisional
    ranked[len(ranked) - games.field.pooled :] = False
    weight = games.totals(games.evidence, games.evidence) * (ranked | ~ranked.any())
    rows = np.require(values.reshape(-1, len(weight)), float, ("C", "W"))
    line, slope, unexplained = fit_lines(rows, replay.strength, weight, float(replay.noise))
    each = (*values.shape[:-1], 1)
    noise = np.sqrt(replay.noise**2 + 2 * unexplained)
    return line.reshape(values.shape), slope.reshape(each), noise.reshape(each)
