"""Fitting ratings and a home edge to margins by weighted least squares."""

from dataclasses import dataclass

import numpy as np

from fastrank.games import Games

from .laplacian import Laplacian
from .pairs import by_pair, centred

_RELATIVE_TOLERANCE = 1e-13
_USUAL_LUCK = 0.8  # the noise, as a share of the typical margin, until the games show it


@dataclass(frozen=True, eq=False)
class Belief:
    """What is assumed before the games. Each pull is a number of games; the default is nothing."""

    ratings: np.ndarray | None = None
    rating_pull: float = 0.0
    home: float = 0.0
    home_pull: float = 0.0  # infinite for a fixed home edge
    noise: float | None = None  # left out, it is guessed from the typical margin
    noise_pull: float = 5.0
    least_guess: float = 0.0  # for a few games that happen to go just as expected


@dataclass(frozen=True, eq=False)
class MarginFit:
    ratings: np.ndarray
    home: float
    home_unknown: bool  # there are home games, but the ratings could explain any edge
    noise: float  # the deviation of one game's margin about the true ratings
    scale: float  # the typical margin
    passes: int
    residual: float


def fit_margins(games: Games, margin: np.ndarray, weight: np.ndarray, belief: Belief) -> MarginFit:
    """Minimise sum w (margin - r_home + r_away - H)^2, plus each pull times its squared change."""
    rows, size = games.played, len(games.teams)
    venue = 1.0 - rows.neutral
    system = Laplacian(games, by_pair(games, weight, weight), np.full(size, belief.rating_pull))

    def explain(values: np.ndarray, scale: float) -> tuple[np.ndarray, np.ndarray]:
        """The ratings that best give these values, and what they leave of each."""
        weighted = weight * values
        solution = system.solve(games.totals(weighted, -weighted), _RELATIVE_TOLERANCE * scale)
        solution = centred(solution, games.groups)
        return solution, values - solution.take(rows.home) + solution.take(rows.away)

    surprise = margin - belief.home * venue
    if belief.ratings is not None:
        surprise += belief.ratings.take(rows.away) - belief.ratings.take(rows.home)
    total = float(weight.sum())
    scale = np.sqrt(_dot(weight * surprise, surprise) / total) or 1.0
    change, left = explain(surprise, scale)

    # The edge is fitted to the parts of the margins and of the venues that ratings cannot explain.
    home_change, home_unknown, free = 0.0, False, 0.0
    if belief.home_pull < np.inf and (at_home := _dot(weight, venue)):
        mimic, unexplained = explain(venue, 1.0)
        weighted = weight * unexplained
        evidence = _dot(weighted, unexplained) + belief.rating_pull * _dot(mimic, mimic)
        home_unknown = bool(evidence + belief.home_pull <= 1e-12 * at_home)
        if not home_unknown:
            shown = _dot(weighted, left) + belief.rating_pull * _dot(mimic, change)
            home_change = shown / (evidence + belief.home_pull)
            change, left = change - home_change * mimic, left - home_change * unexplained
            free = evidence / (evidence + belief.home_pull)

    # Weights that are not counts of games are scaled to one for an average game.
    count = float(games.counts.sum())
    per_game = total / count
    # The degrees of freedom that the ratings use up: all of them, unless a pull holds them back.
    free += (size - int(games.groups.max()) - 1) / (1 + belief.rating_pull * size / (2 * total))
    guess = belief.noise or max(_USUAL_LUCK * scale, belief.least_guess)
    noise = np.sqrt(
        (_dot(weight * left, left) / per_game + belief.noise_pull * guess**2)
        / (count - free + belief.noise_pull)
    )
    return MarginFit(
        change if belief.ratings is None else belief.ratings + change,
        belief.home + home_change,
        home_unknown,
        float(noise),
        float(scale),
        system.passes,
        system.residual,
    )


def _dot(first: np.ndarray, second: np.ndarray) -> float:
    """A dot product that starts no BLAS threads, which would fight with the caller's."""
    return float(np.einsum("i,i", first, second))
