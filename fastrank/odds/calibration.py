"""Any method's ratings as odds.

Ratings explain the games that made them far better than they will explain the next one, so a fit
to those results is overconfident. The fit here is to the strengths of a replay.
"""

from dataclasses import replace

import numpy as np

from fastrank.games import Games
from fastrank.solvers.pairs import centred

from .model import Odds
from .replay import game_counts, replay_of

_LEAST_SLOPE = 0.01  # per deviation of the ratings, so that the better one is always the favourite
_ROUNDING = 1e-9  # smaller deviations, beside the ratings' size, are ties


def fitted_odds(games: Games, values: np.ndarray, by_group: bool) -> Odds:
    """The odds for `values[..., team]`, whose differences matter, in one or many rankings."""
    replay, played = replay_of(games), _played(games)
    values = centred(values, games.groups * by_group)
    slope, noise = regression(games, values, replay)
    line = _mean(replay.strength, played) + slope * (values - _mean(values, played))
    # One upset can top a ranking, so the unranked play as the replay has them.
    return replace(replay, strength=np.where(played > 0, line, replay.strength), noise=noise)


def regression(games: Games, values: np.ndarray, replay: Odds) -> tuple[np.ndarray, np.ndarray]:
    """The slope of the replay's strengths on these values, and a game's noise about that line."""
    played = _played(games)
    x, y = values - _mean(values, played), replay.strength - _mean(replay.strength, played)
    variance, covariance = _mean(x * x, played), _mean(x * y, played)
    tied = variance <= (_ROUNDING * (np.abs(values[..., :1]) + 1e-3)) ** 2
    divisor = np.where(tied, 1, variance)
    slope = np.where(
        tied, 1, np.maximum(covariance / divisor, _LEAST_SLOPE * replay.noise / np.sqrt(divisor))
    )
    # What the ratings fail to explain is more noise.
    unexplained = _mean(y * y, played) - slope * (2 * covariance - slope * variance)
    return slope, np.sqrt(replay.noise**2 + 2 * unexplained)


def _played(games: Games) -> np.ndarray:
    """Each team's weight in the fit: its games, if it is ranked."""
    count, ranked = game_counts(games), ~games.field.provisional
    ranked[len(ranked) - games.field.pooled :] = False
    return games.totals(count, count) * (ranked | ~ranked.any())


def _mean(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Over teams. einsum, unlike BLAS, starts no threads under a caller's own."""
    return np.einsum("...i,i", values, weights / weights.sum())[..., None]
