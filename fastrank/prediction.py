"""From ratings and a venue to a win probability."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

import numpy as np

from . import checks
from .errors import ConvergenceError, InputError
from .games import Name
from .games.names import name_key

if TYPE_CHECKING:
    from .ranking import Ranking

_VENUE_SIGNS = {"home": 1, "neutral": 0, "away": -1}
_LEAST_CHANCE = 1e-12


@dataclass(frozen=True, eq=False)
class Odds:
    """P(i beats j) = link((strength_i - strength_j + home) / sqrt(noise^2 + var_i + var_j)).

    The arrays follow `games.teams`. Index -1 is a team with no games, of strength 0.
    """

    strength: np.ndarray
    home: float = 0.0
    noise: float = 1.0
    link: Literal["logistic", "normal"] = "logistic"
    variance: np.ndarray | None = None
    newcomer_variance: float = 0.0
    newcomer: float = 0.0
    absent: Mapping[str, float] = field(default_factory=dict)  # other teams, by `name_key`
    in_points: bool = False  # strengths and `home` predict a margin

    def strengths_before_playing(self, teams: Iterable[Name]) -> np.ndarray:
        return np.array([self.absent.get(name_key(team), self.newcomer) for team in teams], float)

    def edge(self, first: np.ndarray, second: np.ndarray, venue: np.ndarray) -> np.ndarray:
        """The link's argument; `venue` is 1, 0 or -1 as `first` is at home, neutral or away."""
        strength = np.append(self.strength, 0.0)
        spread = self.noise**2
        if self.variance is not None:
            variance = np.append(self.variance, self.newcomer_variance)
            spread = spread + variance[first] + variance[second]
        return (strength[first] - strength[second] + self.home * venue) / np.sqrt(spread)

    def chance(self, first: np.ndarray, second: np.ndarray, venue: np.ndarray) -> np.ndarray:
        from scipy.special import expit, ndtr

        link = expit if self.link == "logistic" else ndtr
        return np.clip(link(self.edge(first, second, venue)), _LEAST_CHANCE, 1 - _LEAST_CHANCE)


def strengths(ranking: "Ranking") -> np.ndarray:
    """Ratings on a scale where differences matter, centred in each group that is ranked apart."""
    values = ranking.values
    if ranking.multiplicative:
        values = np.log(np.maximum(values, np.finfo(float).tiny))
    if ranking.lowest_first:
        values = -values
    groups = ranking.games.groups if ranking.by_group else np.zeros(len(values), int)
    return values - (np.bincount(groups, values) / np.bincount(groups))[groups]


def fit_logistic(
    features: np.ndarray,
    outcome: np.ndarray,
    weight: np.ndarray,
    prior_mean: np.ndarray,
    prior_sd: np.ndarray,
) -> np.ndarray:
    """The most probable coefficients of a logistic regression under independent normal priors."""
    from scipy.special import expit

    precision = prior_sd**-2.0

    def cost(beta: np.ndarray) -> float:
        edge = features @ beta
        misfit = weight @ (np.logaddexp(0, edge) - outcome * edge)
        return float(misfit + precision @ (beta - prior_mean) ** 2 / 2)

    beta = prior_mean.astype(float)
    for _ in range(100):
        chance = expit(features @ beta)
        slope = features.T @ (weight * (chance - outcome)) + precision * (beta - prior_mean)
        curvature = (features.T * (weight * chance * (1 - chance))) @ features + np.diag(precision)
        step = np.linalg.solve(curvature, slope)
        before = cost(beta)
        if slope @ step < 1e-12 * (1 + before):
            return beta - step
        while cost(beta - step) > before:
            step /= 2
        beta = beta - step
    raise ConvergenceError("the logistic regression did not converge in 100 steps")


def odds_of(ranking: "Ranking") -> Odds:
    """The method's own model of a game, or a logistic fitted to the ranking's games."""
    if ranking.odds is not None:
        return ranking.odds
    rows, strength = ranking.games.played, strengths(ranking)
    strength = strength / (strength.std() or 1.0)
    features = np.stack([strength[rows.home] - strength[rows.away], ~rows.neutral], axis=1)
    slope, home = fit_logistic(features, rows.result, rows.weight, np.array([1.0, 0.0]), np.ones(2))
    return Odds(slope * strength, home)


def win_probability(ranking: "Ranking", team: Name, opponent: Name, venue: str) -> float:
    sign = _VENUE_SIGNS[checks.choice("venue", venue, _VENUE_SIGNS)]
    places = [ranking.directory[name] for name in (team, opponent)]
    if places[0] == places[1]:
        raise InputError(f"{team!r} cannot play itself")
    nodes = ranking.standings.order[places]
    first, second = np.where(nodes < len(ranking.values), nodes, -1)
    return float(odds_of(ranking).chance(first, second, np.array(sign)))
