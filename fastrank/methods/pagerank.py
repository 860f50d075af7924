"""PageRank on the graph of who beat whom."""

import numpy as np

from fastrank.base import checks
from fastrank.games import Games
from fastrank.kernels.methods.pagerank import settle_pagerank, split_votes
from fastrank.results.ranking import Ranking
from fastrank.solvers.fixed_point import fixed_point
from fastrank.solvers.pairs import by_pair, won_and_lost

from .contract import method
from .terms import Terms

DAMPING = 0.85
_MOST_DAMPING = 0.9999


def _terms(ranking: Ranking) -> Terms:
    d = max(ranking.settings["damping"], 1e-9)
    return Terms("votes", lambda rows: (*won_and_lost(rows, d), 0, 0), damping=d, source=1.0)


@method(takes_weights=True, terms=_terms)
def pagerank(games: Games, *, damping: float = DAMPING, half_life: float | None = None) -> Ranking:
    """Each loser votes for the teams that beat it; a vote counts for its giver's own rating.

    r_i = (1 - d)/teams + d sum_j r_j w_ij / losses_j, where an unbeaten team spreads its vote over
    all teams. The answer is always unique.

    Parameters
    ----------
    games : Games
        The results to rate.
    damping : float
        d, from 0 to 0.9999.
    half_life : float, optional
        Days after which a game's weight has halved, counted back from the last game.

    Returns
    -------
    Ranking
        Ratings that sum to 1.

    Examples
    --------
    >>> import fastrank as fr
    >>> games = fr.Games.from_results(["Ash", "Elm"], ["Elm", "Oak"])
    >>> fr.pagerank(games).ratings.round(3).tolist()
    [0.474, 0.341, 0.184]
    """
    damping = checks.within("damping", damping, 0, _MOST_DAMPING)
    games = games.faded(half_life)
    won, lost = won_and_lost(games.played, games.weights)
    votes = by_pair(games, won, lost, keep_zeros=False)
    split_votes(votes, damping)
    start = np.ones(len(games.teams))
    y, passes, residual = fixed_point("pagerank", settle_pagerank, votes, start, len(games))
    return Ranking(
        games,
        y / y.sum(),
        iterations=passes,
        residual=residual,
        accuracy=1e-11 / (1 - damping),
        multiplicative=True,
    )
