"""Colley's matrix method."""

import numpy as np

from fastrank.games import Games
from fastrank.results.ranking import Ranking
from fastrank.solvers.laplacian import Laplacian
from fastrank.solvers.margins import Belief
from fastrank.solvers.pairs import by_pair, centred

from .contract import method
from .terms import Terms


def _terms(_: Ranking) -> Terms:
    belief = Belief(rating_pull=2.0, home_pull=np.inf)
    return Terms("plain", lambda rows: (1, 1, rows.result - 0.5, 0.5 - rows.result), belief=belief)


@method(takes_weights=True, terms=_terms)
def colley(games: Games, *, half_life: float | None = None) -> Ranking:
    """Win fractions adjusted for the schedule, from wins and losses alone.

    Solves C r = 1 + (wins - losses)/2, where C_ii = 2 + n_i and C_ij = -(games between i and j).
    The answer is always unique.

    Parameters
    ----------
    games : Games
        The results to rate.
    half_life : float, optional
        Days after which a game's weight has halved, counted back from the last game.

    Returns
    -------
    Ranking
        Ratings with a mean of 1/2 in every group.

    Examples
    --------
    >>> import fastrank as fr
    >>> games = fr.Games.from_results(["Ash", "Elm"], ["Elm", "Oak"])
    >>> fr.colley(games).ratings.round(3).tolist()
    [0.667, 0.5, 0.333]
    """
    games = games.faded(half_life)
    weight = games.weights
    surplus = weight * (games.played.result - 0.5)
    system = Laplacian(games, by_pair(games, weight, weight), np.full(len(games.teams), 2.0))
    above_half = system.solve(games.totals(surplus, -surplus), 1e-14)
    return Ranking(
        games,
        0.5 + centred(above_half, games.groups),
        iterations=system.passes,
        residual=system.residual,
        idle_rating=0.5,
    )
