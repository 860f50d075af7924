"""A consistent weighted ranking, after Fainmesser, Fershtman and Gandal. The form is ours."""

from typing import NamedTuple

import numpy as np

from .. import checks
from ..errors import InputError
from ..games import Games
from ..kernels.cwr import settle_cwr, surplus
from ..ranking import Ranking
from ..registry import method
from ..solvers.fixed_point import fixed_point
from ..solvers.pairs import by_pair, won_and_lost


class Constants(NamedTuple):
    b: float  # what losses count for, against wins
    gamma: float  # in units of the mean rating, 1/teams
    home_win: float
    home_loss: float


# From scripts/fit_defaults.py, on the bowls of 1999-2003.
VARIANTS = {
    "wins": Constants(0.0, 0.0, 1.0, 1.0),
    "losses": Constants(3.6, 2.57, 1.0, 1.0),
    "full": Constants(3.6, 2.57, 2.7, 1.9),
}
_OPTIONS = {"wins": (), "losses": ("b", "gamma"), "full": Constants._fields}
# With b = 0, a win counts as if the loser had this much more, in units of the mean rating.
# Otherwise results with no circle of wins would have no consistent ratings at all.
LEAST_WIN = 1e-9


@method()
def cwr(
    games: Games,
    *,
    variant: str = "full",
    b: float | None = None,
    gamma: float | None = None,
    home_win: float | None = None,
    home_loss: float | None = None,
) -> Ranking:
    """Ratings that are also the weights given to wins over, and losses to, each team.

    u_i = sum over wins of h z_j - b sum over losses of h (gamma/teams - z_j), and z is proportional
    to u - min u, summing to 1 in each group. h is `home_win` or `home_loss` at home, else 1.
    `variant` is "wins" (b = 0), "losses" (h = 1) or "full"; constants left out take fitted values.
    """
    constants = cwr_constants(variant, b=b, gamma=gamma, home_win=home_win, home_loss=home_loss)
    rows, groups = games.played, games.groups
    won, lost = won_and_lost(games, rows.weight)
    home_wins = np.where(rows.neutral, won, constants.home_win * won)
    home_losses = constants.b * np.where(rows.neutral, lost, constants.home_loss * lost)
    away_losses = constants.b * won
    table = by_pair(games, home_wins + home_losses, lost + away_losses, keep_zeros=False)
    if constants.b:
        offset = -constants.gamma * games.totals(home_losses, away_losses)
    else:
        offset = LEAST_WIN * games.totals(home_wins, lost)

    # A pooled node has so many losses that it would always be the minimum and flatten the rest.
    ranked = len(groups) - games.field.pooled
    sizes = np.bincount(groups[:ranked]).astype(float)
    league = (table, offset, groups, sizes, ranked)
    even = np.ones(len(groups))
    even[ranked:] = 0
    y, passes, residual = fixed_point("cwr", settle_cwr, league, even, len(table[2]))
    above = np.empty(len(y))
    total, swing = surplus(league, y, above)
    level = (total <= 1e-10 * swing)[groups]
    z = np.where(level, even / sizes[groups], above / np.maximum(total, 1e-300)[groups])
    return Ranking(
        games, z, iterations=passes, residual=residual, accuracy=1e-9 / sizes[0], by_group=True
    )


def cwr_constants(variant: str = "full", **given: float | None) -> Constants:
    """A variant's fitted constants, with those that are given in their place."""
    constants = VARIANTS[checks.choice("variant", variant, VARIANTS)]
    for name, value in given.items():
        if value is not None:
            if name not in _OPTIONS[variant]:
                raise InputError(f"cwr's variant {variant!r} does not use {name}")
            constants = constants._replace(**{name: checks.within(name, value, 0, 1000)})
    return constants
