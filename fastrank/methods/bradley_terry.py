"""The Bradley-Terry model, by Newton's method on the shared Laplacian solver."""

import math

import numpy as np

from fastrank.base import checks
from fastrank.base.errors import ConvergenceError, InputError
from fastrank.games import Games
from fastrank.kernels.linear.pairs import SparseRows, reached
from fastrank.kernels.methods.bradley_terry import derivatives, widest_change
from fastrank.results.ranking import Ranking
from fastrank.solvers.laplacian import Laplacian
from fastrank.solvers.pairs import by_pair, centred, won_and_lost

from .contract import method

_TOLERANCE = 1e-10  # on a Newton step, whose own error is far smaller
_NOISE = 1e-6  # steps below this that stop shrinking are rounding, from very uneven weights
_MOST_STEPS = 500
_SAFE_CHANGE = 1.5  # a step that changes no game's log odds by more always gains likelihood
_WIDEST_LOG = 700.0


@method(takes_weights=True)
def bradley_terry(
    games: Games, *, prior_games: float = 1.0, half_life: float | None = None
) -> Ranking:
    """The most likely strengths, if i beats j with the chance r_i/(r_i + r_j).

    Parameters
    ----------
    games : Games
        The results to rate.
    prior_games : float
        Each team also gets this many wins, and as many losses, against a team of strength 1,
        which keeps an unbeaten team finite. With 0, each group has a geometric mean of 1, and
        wins must lead from every team in it to every other.
    half_life : float, optional
        Days after which a game's weight has halved, counted back from the last game.

    Returns
    -------
    Ranking
        The strengths r.

    Examples
    --------
    >>> import fastrank as fr
    >>> games = fr.Games.from_results(["Ash", "Elm"], ["Elm", "Oak"])
    >>> fr.bradley_terry(games).ratings.round(3).tolist()
    [2.0, 1.0, 0.5]
    """
    prior = 0.0 if prior_games == 0 else checks.within("prior_games", prior_games, 1e-6, 1e9)
    games = games.faded(half_life)
    won, lost = won_and_lost(games.played, games.weights)
    wins, losses = by_pair(games, won, lost), by_pair(games, lost, won)
    if not prior:
        _require_finite_ratings(games, wins, losses)
    logs, passes, residual = _newton(games, wins, losses[2], prior)
    return Ranking(
        games,
        np.exp(logs),
        iterations=passes,
        residual=residual,
        accuracy=10 * max(residual, _TOLERANCE),
        multiplicative=True,
        by_group=not prior,
        idle_rating=1.0,
    )


def _newton(
    games: Games, wins: SparseRows, losses: np.ndarray, prior: float
) -> tuple[np.ndarray, int, float]:
    logs, passes, change = np.zeros(len(games.teams)), 0, 1.0
    groups = games.groups
    for _ in range(_MOST_STEPS):
        strength = np.exp(logs)
        slope, weight, ground = derivatives(wins, losses, strength, prior)
        system = Laplacian(games, (wins[0], wins[1], weight), ground)
        # Early steps are far from the answer, so there is no gain in solving them exactly.
        step = system.solve(slope, 1e-14, reduction=min(0.05, max(change, 1e-4)))
        passes += system.passes
        if prior:
            # The games' terms cancel in a group's level, so it is found without their rounding.
            pull = prior * (1 - strength) / (1 + strength) - ground * step
            step += (np.bincount(groups, pull) / np.bincount(groups, ground))[groups]
        else:
            step = centred(step, groups)
        before, change = change, widest_change(wins, step, prior > 0)
        if change > _SAFE_CHANGE:
            step *= max(_SAFE_CHANGE, math.log1p(change)) / change
        logs += step
        if change <= _TOLERANCE or before <= change <= _NOISE:
            return logs, passes, change
        if not np.abs(logs).max() < _WIDEST_LOG:
            raise ConvergenceError(
                "bradley_terry's ratings span more than a float can hold; raise prior_games"
            )
    raise ConvergenceError(
        f"bradley_terry did not converge in {_MOST_STEPS} steps (residual {change:.1e})"
    )


def _require_finite_ratings(games: Games, wins: SparseRows, losses: SparseRows) -> None:
    groups = games.groups
    for table, verb in ((wins, "from"), (losses, "to")):
        if not (seen := reached(table, groups)).all():
            team = seen.argmin()
            pair = games.teams[(groups == groups[team]).argmax()], games.teams[team]
            first, second = pair if verb == "from" else pair[::-1]
            raise InputError(
                f"with prior_games=0 the ratings are infinite, as no chain of wins leads from "
                f"{first} to {second}; use prior_games above 0"
            )
