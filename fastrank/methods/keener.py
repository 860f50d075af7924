"""Keener's eigenvector method, and Keller's form of it."""

import numpy as np

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.base.wording import counted
from fastrank.games import Games
from fastrank.results.ranking import Ranking
from fastrank.solvers.chains.chain import normalised
from fastrank.solvers.pairs import by_pair, one_way_groups
from fastrank.solvers.perron import log_perron_vector

from .contract import Options, method

SHARES = ("skewed", "smoothed", "score", "wins")
LOSER_SHARE = 1e-6
_LEAST_LOG = -700.0


def _by_scores(settings: Options) -> bool:
    return settings["share"] != "wins"


@method(needs_scores=_by_scores, takes_weights=True)
def keener(games: Games, *, share: str = "skewed", half_life: float | None = None) -> Ranking:
    """Ratings in proportion to the shares of games taken, each weighted by the opponent's rating.

    The Perron vector of a_ij / n_i, where a_ij adds up i's shares of its games with j.

    Parameters
    ----------
    games : Games
        The results to rate.
    share : {"skewed", "smoothed", "score", "wins"}
        With x = (S_i + 1)/(S_i + S_j + 2) for scores S, these are 1/2 + sgn(x - 1/2) sqrt|2x
        - 1|/2; x; S_i/(S_i + S_j); and the result, as in `keller`.
    half_life : float, optional
        Days after which a game's weight has halved, counted back from the last game.

    Returns
    -------
    Ranking
        Ratings that sum to 1 in each group.

    Examples
    --------
    >>> import fastrank as fr
    >>> games = fr.Games.from_results(
    ...     ["Ash", "Elm"], ["Elm", "Oak"], winner_score=[21, 17], loser_score=[7, 10]
    ... )
    >>> fr.keener(games).ratings.round(3).tolist()
    [0.562, 0.268, 0.17]
    """
    checks.choice("share", share, SHARES)
    return _perron_ranking("keener", games.faded(half_life), *_shares(games, share))


@method(takes_weights=True)
def keller(games: Games, *, half_life: float | None = None) -> Ranking:
    """Keener's method on wins alone: a win is worth the rating of the team beaten.

    The Perron vector of w_ij / n_i. It is not unique, or has zeros, unless wins lead from every
    team to every other; in such a group each loser gets a share of 1e-6.

    Parameters
    ----------
    games : Games
        The results to rate.
    half_life : float, optional
        Days after which a game's weight has halved, counted back from the last game.

    Returns
    -------
    Ranking
        Ratings that sum to 1 in each group.

    Examples
    --------
    >>> import fastrank as fr
    >>> games = fr.Games.from_results(["Ash", "Elm"], ["Elm", "Oak"])
    >>> fr.keller(games).ratings.round(3).tolist()
    [0.999, 0.001, 0.0]
    """
    return _perron_ranking("keller", games.faded(half_life), *_shares(games, "wins"))


def _shares(games: Games, share: str) -> tuple[np.ndarray, np.ndarray]:
    rows = games.played
    if share == "wins":
        return rows.result, 1 - rows.result
    if (lowest := np.minimum(rows.home_score, rows.away_score)).min() < 0:
        row = lowest.argmin()
        game = f"{games.teams[rows.home[row]]} v {games.teams[rows.away[row]]}"
        raise InputError(f"keener needs scores of 0 or more, not {lowest[row]:g} in {game}")
    points = rows.home_score + rows.away_score
    lead = rows.margin / (np.maximum(points, 1e-300) if share == "score" else points + 2)
    if share == "skewed":
        lead = np.copysign(np.sqrt(np.abs(lead)), lead)
    return (1 + lead) / 2, (1 - lead) / 2


def _perron_ranking(name: str, games: Games, to_home: np.ndarray, to_away: np.ndarray) -> Ranking:
    rows, groups, weight = games.played, games.groups, games.weights
    remarks = []
    if not (to_home.all() and to_away.all()):
        tables = (
            by_pair(games, *sides, keep_zeros=False)
            for sides in [(to_home, to_away), (to_away, to_home)]
        )
        if (one_way := one_way_groups(games, *tables)).any():
            least = LOSER_SHARE * one_way[groups][rows.home]
            to_home, to_away = (np.clip(side, least, 1 - least) for side in (to_home, to_away))
            remarks.append(
                "Shares of 0 would leave some teams with no rating, "
                f"so they are raised to {LOSER_SHARE:g}."
            )
    per_game = 1 / games.totals(weight, weight)
    to_home, to_away = to_home * per_game.take(rows.home), to_away * per_game.take(rows.away)
    table = by_pair(games, weight * to_home, weight * to_away, keep_zeros=False)
    logs, passes, residual = log_perron_vector(name, table, groups)

    top = np.full(groups.max() + 1, -np.inf)
    np.maximum.at(top, groups, logs)
    logs = logs - top[groups]
    if lost := np.count_nonzero(logs < _LEAST_LOG):
        remarks.append(f"{counted(lost, 'rating')} too small to hold in a float share last place.")
    return Ranking(
        games,
        normalised(np.exp(np.maximum(logs, _LEAST_LOG)), groups),
        iterations=passes,
        residual=residual,
        accuracy=1e-9,
        multiplicative=True,
        by_group=True,
        remarks=tuple(remarks),
    )
