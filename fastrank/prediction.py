"""From ratings and a venue to a win probability."""

import weakref
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from .errors import ConvergenceError
from .games import Games, Name
from .games.field import repeats
from .games.names import name_key
from .ranking import Ranking

_LEAST_CHANCE = 1e-12
_LEAST_SLOPE = 0.01  # so that the better rating is always the favourite on a neutral field
# The share of a result's variance that one team's strength explains: before any games, how many
# pairs of games that guess is worth, and its limits.
_USUAL_SHARE, _USUAL_SHARE_PAIRS, _SHARE_RANGE = 0.2, 30.0, (0.002, 0.4)
_HOME_PULL = 25.0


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
        from scipy.special import expit, ndtr

        link = expit if self.link == "logistic" else ndtr
        return np.clip(link(self.edge(first, second, venue)), _LEAST_CHANCE, 1 - _LEAST_CHANCE)

    def strengths_before_playing(self, teams: Iterable[Name]) -> np.ndarray:
        return np.array([self.absent.get(name_key(team), self.newcomer) for team in teams], float)

    def including(self, teams: Iterable[Name]) -> "Odds":
        """The same odds with these teams, which have no games, numbered after the others."""
        added = self.strengths_before_playing(teams)
        variance = self.variance
        if variance is not None:
            variance = np.append(variance, np.full(len(added), self.newcomer_variance))
        return replace(self, strength=np.append(self.strength, added), variance=variance)


@dataclass(frozen=True, eq=False, repr=False)
class OddsRanking(Ranking):
    """Ratings whose ratio is the odds on a neutral field, so that only a home edge is fitted."""


def strengths(ranking: Ranking) -> np.ndarray:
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


def odds_of(ranking: Ranking) -> Odds:
    """The method's own model of a game, or else a logistic in its ratings, fitted once."""
    if ranking.odds is not None:
        return ranking.odds
    remembered = vars(ranking)
    if "_fitted_odds" not in remembered:
        remembered["_fitted_odds"] = _fitted_odds(ranking)
    return remembered["_fitted_odds"]


def _fitted_odds(ranking: Ranking) -> Odds:
    """Fitted to the chances in a replay of each game, and not to the results.

    The ratings were made from the results, so they explain them far better than any future game.
    """
    games, strength = ranking.games, strengths(ranking)
    rows = games.played
    if isinstance(ranking, OddsRanking):
        prior_mean, prior_sd = np.array([1.0, 0.0]), np.array([1e-6, 1.0])
    else:
        spread = strength.std()
        noise = ranking.accuracy
        strength = strength / spread if spread > noise else np.zeros(len(strength))
        prior_mean, prior_sd = np.array([0.5, 0.0]), np.ones(2)
    features = np.stack([strength[rows.home] - strength[rows.away], ~rows.neutral], axis=1)
    slope, home = fit_logistic(features, replay_chances(games), repeats(rows), prior_mean, prior_sd)
    slope = 1.0 if isinstance(ranking, OddsRanking) else max(slope, _LEAST_SLOPE)
    return Odds(slope * strength, float(home))


_REPLAYS: weakref.WeakKeyDictionary[Games, np.ndarray] = weakref.WeakKeyDictionary()


def replay_chances(games: Games) -> np.ndarray:
    """For each game, the home team's chance if it were played again.

    It comes from a least-squares fit that is shrunk by as much as luck would explain: to margins,
    or without scores to the results as 1, 0 and -1.
    """
    from scipy.special import ndtr

    from .solvers.margins import Belief, fit_margins

    if (known := _REPLAYS.get(games)) is not None:
        return known
    rows = games.played
    outcome, count, venue = rows.margin, repeats(rows), 1.0 - rows.neutral
    if np.isnan(outcome).any():
        outcome = 2 * rows.result - 1
    home = (count * venue * outcome).sum() / ((count * venue).sum() + _HOME_PULL)
    share = _share_of_strength(games, outcome - home * venue, count)
    fit = fit_margins(games, outcome, count, Belief(None, 1 / share - 2, 0.0, _HOME_PULL))
    chances = ndtr((fit.ratings[rows.home] - fit.ratings[rows.away] + fit.home * venue) / fit.sigma)
    _REPLAYS[games] = chances
    return chances


def _share_of_strength(games: Games, outcome: np.ndarray, count: np.ndarray) -> float:
    """The correlation between two games of one team, which only its strength can cause."""
    weighted = count * outcome
    squared = weighted * outcome
    variance = squared.sum() / count.sum()
    if not variance:
        return _USUAL_SHARE
    played = games.totals(count, count)
    products = games.totals(weighted, -weighted) ** 2 - games.totals(squared, squared)
    seen = (products / played).sum() / variance + _USUAL_SHARE * _USUAL_SHARE_PAIRS
    return float(np.clip(seen / ((played - 1).sum() + _USUAL_SHARE_PAIRS), *_SHARE_RANGE))


def win_probability(ranking: Ranking, team: Name, opponent: Name, venue: str) -> float:
    from .matchups import one_game

    return float(one_game(ranking, team, opponent, venue).chances[0])
