"""The Bradley-Terry model, by Newton's method on the shared Laplacian solver."""

import math
from typing import Any

import numpy as np

from fastrank.base import checks
from fastrank.base.errors import ConvergenceError, InputError
from fastrank.games import Games
from fastrank.games.merged import merged
from fastrank.kernels.linear.pairs import SparseRows, reached
from fastrank.kernels.methods.bradley_terry import derivatives, sweep, weighted_wins, widest_change
from fastrank.results.ranking import Ranking
from fastrank.solvers.laplacian import Laplacian
from fastrank.solvers.pairs import by_pair, centred, won_and_lost

from .contract import Reweigher, method

_TOLERANCE = 1e-10  # on a Newton step, whose own error is far smaller
_NOISE = 1e-6  # steps below this that stop shrinking are rounding, from very uneven weights
_MOST_STEPS = 500
_SAFE_CHANGE = 1.5  # a step that changes no game's log odds by more always gains likelihood
_WIDEST_LOG = 700.0
_ELO_CENTRE, _ELO_POINTS = 1000.0, 400 / math.log(10)  # the points for a unit of log odds
_MISSED_WINS, _MOST_SWEEPS = 1e-4, 100  # for resampled games


def _reweigher(ranking: Ranking, games: Games) -> Reweigher:
    """Fits that start from the ranking. A thin schedule settles too slowly, and gets Newton's."""
    rows, size, weights = games.played, len(games.teams), games.weights
    home, away = rows.home.astype(np.int64), rows.away.astype(np.int64)
    pairs, entries = np.unique([home * size + away, away * size + home], return_inverse=True)
    team, opponent = np.divmod(pairs, size)
    parts = (
        team.searchsorted(np.arange(size + 1)),
        opponent,
        pairs.searchsorted(opponent * size + team),
    )
    table: Any = tuple(part.astype(np.uint32) for part in parts)
    entries, shares = entries.reshape(2, -1), np.array(won_and_lost(rows, weights))
    prior, tolerance = float(ranking.settings["prior_games"]), _MISSED_WINS * min(weights.max(), 1)
    centre, points = (0.0, 1.0) if ranking.multiplicative else (_ELO_CENTRE, _ELO_POINTS)
    fitted = np.exp((ranking.strengths - centre) / points)

    def fit(factors: np.ndarray) -> np.ndarray | None:
        wins = weighted_wins(entries, shares, factors, len(pairs))
        strength = fitted[:, None].repeat(factors.shape[1], axis=1)
        for _ in range(_MOST_SWEEPS):
            if sweep(table, wins, games.groups, prior, strength) <= tolerance:
                logs = np.log(strength.T)
                return centre + points * (logs if prior else centred(logs, games.groups))
        return None

    return fit


@method(takes_weights=True, reweigher=_reweigher)
def bradley_terry(
    games: Games,
    *,
    prior_games: float = 1.0,
    half_life: float | None = None,
    scale: str = "ratio",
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
    scale : {"ratio", "elo"}
        "elo" shows 1000 + 400 log10(r), as model leaderboards do. Ranks and odds are the same.

    Returns
    -------
    Ranking
        The strengths r, on that scale.

    Examples
    --------
    >>> import fastrank as fr
    >>> games = fr.Games.from_results(["Ash", "Elm"], ["Elm", "Oak"])
    >>> fr.bradley_terry(games).ratings.round(3).tolist()
    [2.0, 1.0, 0.5]
    >>> fr.bradley_terry(games, scale="elo").ratings.round().tolist()
    [1120.0, 1000.0, 880.0]
    """
    prior = 0.0 if prior_games == 0 else checks.within("prior_games", prior_games, 1e-6, 1e9)
    elo = checks.choice("scale", scale, ("ratio", "elo")) == "elo"
    games = games.faded(half_life)
    compact = merged(games)
    won, lost = won_and_lost(compact.played, compact.weights)
    wins, losses = by_pair(compact, won, lost), by_pair(compact, lost, won)
    if not prior:
        _require_finite_ratings(games, wins, losses)
    logs, passes, residual = _newton(games, wins, losses[2], prior)
    return Ranking(
        games,
        _ELO_CENTRE + _ELO_POINTS * logs if elo else np.exp(logs),
        iterations=passes,
        residual=residual,
        accuracy=10 * max(residual, _TOLERANCE) * (_ELO_POINTS if elo else 1),
        multiplicative=not elo,
        by_group=not prior,
        idle_rating=_ELO_CENTRE if elo else 1.0,
    )


def _newton(
    games: Games, wins: SparseRows, losses: np.ndarray, prior: float
) -> tuple[np.ndarray, int, float]:
    logs, passes, change = np.zeros(len(games.teams)), 0, 1.0
    groups = games.groups
    for _ in range(_MOST_STEPS):
        strength = np.exp(logs)
        slope, weight, excess = derivatives(wins, losses, strength, prior)
        system = Laplacian(games, (wins[0], wins[1], weight), excess)
        # Early steps are far from the answer, so there is no gain in solving them exactly.
        step = system.solve(slope, 1e-14, reduction=min(0.05, max(change, 1e-4)))
        passes += system.passes
        if prior:
            # The games' terms cancel in a group's level, so it is found without their rounding.
            pull = prior * (1 - strength) / (1 + strength) - excess * step
            step += (np.bincount(groups, pull) / np.bincount(groups, excess))[groups]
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
