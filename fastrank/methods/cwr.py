"""A consistent weighted ranking, after Fainmesser, Fershtman and Gandal. The form is ours."""

from typing import NamedTuple

import numpy as np

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.games import Games, Rows
from fastrank.games.field import games_played
from fastrank.kernels.linear.pairs import SparseRows
from fastrank.kernels.methods.cwr import settle_cwr, surplus
from fastrank.results.ranking import Ranking
from fastrank.results.standings import unranked_status
from fastrank.solvers.fixed_point import TOLERANCE, fixed_point
from fastrank.solvers.pairs import by_pair, won_and_lost

from .contract import method
from .terms import Terms


class CwrConstants(NamedTuple):
    b: float  # what losses count for, against wins
    gamma: float  # in units of the mean rating, 1/teams
    home_win: float
    home_loss: float


# From scripts/fit_defaults.py, on the bowls of 1999-2003.
VARIANTS = {
    "wins": CwrConstants(0.0, 0.0, 1.0, 1.0),
    "losses": CwrConstants(1.0, 3.5, 1.0, 1.0),
    "full": CwrConstants(1.0, 6.0, 1.0, 1.5),
}
_OPTIONS = {"wins": (), "losses": ("b", "gamma"), "full": CwrConstants._fields}
# With b = 0, results with no circle of wins have no consistent ratings at all. So where circles
# are scarce, a win counts as if the loser had this much more, in units of the mean rating.
LEAST_WIN = 1e-4
_DOUBLE_ROOT = 1e-5  # a tiny group may creep toward a rating of 0, and stop this short of it
_WARM_UP, _TINY_GROUP = 300, 30


def _terms(ranking: Ranking) -> Terms | None:
    """On wins alone they are too unstable until circles of wins link most teams."""
    games, constants = ranking.games, cwr_constants(**ranking.settings)
    if constants.b:
        return Terms("consistent", lambda rows: cwr_terms(rows, constants))
    wins = by_pair(games, *cwr_terms(games.played, constants)[:2], keep_zeros=False)
    if games.groups.any() or few_circles(wins, games.groups).any():
        return None
    return Terms("consistent", lambda rows: (*cwr_terms(rows, constants)[:2], 0, 0))


@method(takes_weights=True, terms=_terms)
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
    to u - min u. h is `home_win` or `home_loss` at home, and otherwise 1.

    Parameters
    ----------
    games : Games
        The results to rate.
    variant : {"full", "losses", "wins"}
        "losses" has h = 1, and "wins" also has b = 0.
    b, gamma, home_win, home_loss : float, optional
        The constants. Those left out take values that were fitted to college football.

    Returns
    -------
    Ranking
        The ratings z, which sum to 1 in each group.

    Examples
    --------
    >>> import fastrank as fr
    >>> games = fr.Games.from_results(["Ash", "Elm"], ["Elm", "Oak"])
    >>> fr.cwr(games).ratings.round(3).tolist()
    [0.781, 0.219, 0.0]
    """
    constants = cwr_constants(variant, b=b, gamma=gamma, home_win=home_win, home_loss=home_loss)
    groups = games.groups
    to_home, to_away, home_offset, away_offset = cwr_terms(games.played, constants)
    table = by_pair(games, to_home, to_away, keep_zeros=False)
    offset = games.totals(home_offset, away_offset)
    if not constants.b:
        offset *= few_circles(table, groups)

    # A pooled node has so many losses that it would always be the minimum and flatten the rest.
    ranked = len(groups) - games.field.pooled
    sizes = np.bincount(groups[:ranked]).astype(float)
    system = (table, offset, groups, sizes, ranked)
    even = np.ones(len(groups))
    even[ranked:] = 0
    # Tiny groups have several fixed points, one of them with all u equal. Acceleration may jump to
    # any, so in doubt plain passes go first, and find the one that equal ratings lead to.
    doubtful = sizes[-1] <= _TINY_GROUP or (not constants.b and offset.any())
    start = settle_cwr(system, even, TOLERANCE, _WARM_UP, False)[0] if doubtful else even
    y, passes, residual = fixed_point("cwr", settle_cwr, system, start, len(table[2]))
    if doubtful and constants.b:
        y[(y < _DOUBLE_ROOT) & (sizes[groups] <= _TINY_GROUP)] = 0
        y *= (sizes / np.bincount(groups, y))[groups]
    above = np.empty(len(y))
    total, swing = surplus(system, y, above)
    # In a close round robin only all u equal is consistent, and the y that does it is the answer.
    level = (total <= 1e-3 * swing)[groups]
    z = np.where(level, np.maximum(y, 0) / sizes[groups], above / np.maximum(total, 1e-300)[groups])
    return Ranking(
        games,
        z,
        iterations=passes,
        residual=residual,
        accuracy=1e-9 / sizes[0],
        by_group=True,
        remarks=_uneven_note(games),
    )


def _uneven_note(games: Games) -> tuple[str, ...]:
    played = np.sort(games_played(games.played, len(games.teams))[unranked_status(games) == 0])
    few, many = (played[len(played) * tenth // 10] if len(played) else 0 for tenth in (1, 9))
    if many < 2 * few + 3:
        return ()
    return (
        f"cwr adds up wins and losses, so it misranks teams that play from {few:g} to {many:g} "
        "games; choose another method for such a schedule.",
    )


def cwr_terms(rows: Rows, constants: CwrConstants) -> tuple[np.ndarray, ...]:
    """What each game adds to the home and away team's u: factors on the other's z, then offsets.

    z is scaled to a mean of 1 here.
    """
    won, lost = won_and_lost(rows, rows.weight)
    home_wins = np.where(rows.neutral, won, constants.home_win * won)
    if not constants.b:
        return home_wins, lost, LEAST_WIN * home_wins, LEAST_WIN * lost
    home_losses = constants.b * np.where(rows.neutral, lost, constants.home_loss * lost)
    away_losses = constants.b * won
    offsets = -constants.gamma * home_losses, -constants.gamma * away_losses
    return home_wins + home_losses, lost + away_losses, *offsets


def cwr_constants(variant: str = "full", **given: float | None) -> CwrConstants:
    """A variant's fitted constants, with those that are given in their place."""
    constants = VARIANTS[checks.choice("variant", variant, VARIANTS)]
    for name, value in given.items():
        if value is not None:
            if name not in _OPTIONS[variant]:
                raise InputError(f"cwr's variant {variant!r} does not use {name}")
            constants = constants._replace(**{name: checks.within(name, value, 0, 1000)})
    return constants


def few_circles(wins: SparseRows, groups: np.ndarray) -> np.ndarray:
    """For each team, whether no circle of wins takes in over ten teams and half of its group."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    start, loser, weight = wins
    graph = csr_array((weight, loser.astype(np.int32), start.astype(np.int32)), (len(groups),) * 2)
    _, circle = connected_components(graph, connection="strong")
    in_most = np.bincount(circle)[circle] > np.maximum(np.bincount(groups) / 2, 10)[groups]
    return (np.bincount(groups, in_most) == 0)[groups]
