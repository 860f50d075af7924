"""Random walkers (Callaghan, Mucha and Porter)."""

import numpy as np

from .. import checks
from ..chains.chain import Chain
from ..chains.exact import ChainRanking, rank_chain
from ..games import Games
from ..registry import method

_LEAST_SHARE = 1e-12


@method()
def random_walk(
    games: Games,
    *,
    p: float = 0.75,
    clock: str = "rate",
    venue: bool = False,
    margin: float | bool = False,
    half_life: float | None = None,
) -> ChainRanking:
    """The exact long-run share of voters who each side with a game's winner with probability p.

    With w_ij the wins of i over j, the rate from j to i is D_ij = p w_ij + (1 - p) w_ji. The shares
    solve D v = 0 and sum to 1 in each connected group, where they are unique for 0 < p < 1.

    `clock="step"` counts steps instead of time, which favours teams that played more. `venue`
    makes a road win worth (p + 1)/2 and a home win (p + 1/2)/2. `margin` is the winning margin
    that is worth p (True: the median one); wider wins approach 1. `half_life` is in days.
    """
    return rank_chain(
        walker_chain(games, p=p, clock=clock, venue=venue, margin=margin, half_life=half_life)
    )


def walker_chain(
    games: Games,
    *,
    p: float,
    clock: str = "rate",
    venue: bool = False,
    margin: float | bool = False,
    half_life: float | None = None,
) -> Chain:
    rows = games.played
    p = checks.number("p", p, 0, 1)
    to_winner: float | np.ndarray = p
    to_loser: float | np.ndarray = 1 - p
    if margin is not False:
        upset = _upset_chance(games, min(p, 1 - p), margin)
        to_winner, to_loser = (1 - upset, upset) if p >= 0.5 else (upset, 1 - upset)
    if checks.flag("venue", venue):
        # A win's p moves half-way to 1 on the road, and half-way to 1/2 at home.
        anchor = np.where(rows.result == 1, 0.5, 1.0)
        to_winner = np.where(rows.neutral, to_winner, (to_winner + anchor) / 2)
        to_loser = np.where(rows.neutral, to_loser, (to_loser + (1 - anchor)) / 2)
    weight = games.weights(half_life)
    won, lost = weight * rows.result, weight * (1 - rows.result)
    return Chain(games, won * to_winner + lost * to_loser, won * to_loser + lost * to_winner, clock)


def _upset_chance(games: Games, at_scale: float, margin: float | bool) -> np.ndarray:
    """1/2 at a margin of 0, `at_scale` at the given margin, and on toward 0 geometrically."""
    games.require_scores("the margin variant")
    points = np.abs(games.played.margin)
    if margin is not True:
        scale = checks.number("margin", margin, 0)
    elif points.any():
        wins = points > 0
        weights = games.played.weight[wins]
        scale = float(np.quantile(points[wins], 0.5, weights=weights, method="inverted_cdf"))
    else:
        scale = 1.0
    return np.maximum(0.5 * (2 * at_scale) ** (points / scale), _LEAST_SHARE)
