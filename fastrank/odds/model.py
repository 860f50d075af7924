"""From ratings and a venue to a win probability."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from fastrank.base.errors import ConvergenceError
from fastrank.base.names import name_key
from fastrank.games import Name
from fastrank.results.ranking import Ranking
from fastrank.solvers.pairs import centred

_LEAST_CHANCE = 1e-12


@dataclass(frozen=True, eq=False)
class Odds:
    """P(i beats j) = link((strength_i - strength_j + home) / sqrt(noise^2 + var_i + var_j)).

    The arrays follow `games.teams`. Index -1 is a team with no games, of strength `newcomer`.
    """

    strength: np.ndarray
    home: float = 0.0
    noise: float = 1.0
    link: Literal["logistic", "normal"] = "logistic"
    variance: np.ndarray | None = None
    newcomer_variance: float = 0.0
    newcomer: float = 0.0
    absent: Mapping[str, float] = field(default_factory=dict)  # prior strengths, by `name_key`
    in_points: bool = False  # `gap` predicts the margin

    def gap(self, first: np.ndarray, second: np.ndarray, venue: np.ndarray) -> np.ndarray:
        """The first team's advantage; `venue` is 1, 0 or -1 as it is at home, neutral or away."""
        strength = np.append(self.strength, self.newcomer)
        return strength[first] - strength[second] + self.home * venue

    def edge(self, first: np.ndarray, second: np.ndarray, venue: np.ndarray) -> np.ndarray:
        """The link's argument."""
        spread = self.noise**2
        if self.variance is not None:
            variance = np.append(self.variance, self.newcomer_variance)
            spread = spread + variance[first] + variance[second]
        return self.gap(first, second, venue) / np.sqrt(spread)

    def chance(self, first: np.ndarray, second: np.ndarray, venue: np.ndarray) -> np.ndarray:
        edge = self.edge(first, second, venue)
        if self.link == "logistic":
            return logistic_chance(edge)
        from scipy.special import ndtr

        return np.clip(ndtr(edge), _LEAST_CHANCE, 1 - _LEAST_CHANCE)

    def strengths_before_playing(self, teams: Iterable[Name]) -> np.ndarray:
        return np.array([self.absent.get(name_key(team), self.newcomer) for team in teams], float)

    def including(self, teams: Iterable[Name]) -> "Odds":
        """The same odds with these teams, which have no games, numbered after the others."""
        added = self.strengths_before_playing(teams)
        variance = self.variance
        if variance is not None:
            variance = np.append(variance, np.full(len(added), self.newcomer_variance))
        return replace(self, strength=np.append(self.strength, added), variance=variance)


def logistic_chance(edge: np.ndarray) -> np.ndarray:
    reach = -np.log(_LEAST_CHANCE)
    return 1 / (1 + np.exp(-np.clip(edge, -reach, reach)))


def strengths(ranking: Ranking) -> np.ndarray:
    """Ratings on a scale where differences matter, centred in each group that is ranked apart."""
    values = _additive(ranking)
    return centred(values, ranking.games.groups * ranking.by_group)


def _additive(ranking: Ranking) -> np.ndarray:
    values = ranking.values
    if ranking.multiplicative:
        values = np.log(np.maximum(values, np.finfo(float).tiny))
    return -values if ranking.lowest_first else values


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


def odds_of(ranking: Ranking) -> Odds:
    """The method's own model of a game, or else a logistic in its ratings, fitted once."""
    remembered = vars(ranking)
    if "_odds" not in remembered:
        remembered["_odds"] = _fitted_odds(ranking) if ranking.odds is None else _own_odds(ranking)
    return remembered["_odds"]


def _own_odds(ranking: Ranking) -> Odds:
    """Teams that share a rank are an even match, whatever rounding says."""
    assert ranking.odds is not None
    return replace(ranking.odds, strength=ranking.odds.strength[ranking.standings.equal_to])


def _fitted_odds(ranking: Ranking) -> Odds:
    from .replay import fitted_strengths

    values = _additive(ranking)
    (strength,), (home,) = fitted_strengths(ranking.games, values[None], ranking.by_group)
    return Odds(strength, float(home))


def win_probability(ranking: Ranking, team: Name, opponent: Name, venue: str) -> float:
    from fastrank.results.matchups import one_game

    return float(one_game(ranking, team, opponent, venue).chances[0])
