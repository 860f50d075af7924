"""A ranking with each team's posterior."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from fastrank.base.frames import Figure
from fastrank.games import Name
from fastrank.odds.model import Odds
from fastrank.odds.replay import with_draws
from fastrank.solvers.beliefs.model import BINS, Probit
from fastrank.solvers.beliefs.solution import Solution

from .priors import PointsRanking

_PRIOR_REACH = 5.5  # in deviations: as far as a posterior's window reaches


@dataclass(frozen=True, eq=False, repr=False)
class BayesianRanking(PointsRanking):
    """Ratings are posterior means, in points.

    Examples
    --------
    >>> import fastrank as fr
    >>> ranking = fr.bayes(fr.Games.from_results(["Ash", "Elm"], ["Elm", "Oak"]))
    >>> ranking.posteriors.shape, float((ranking.posterior("Ash") @ ranking.bins).round(1))
    ((3, 401), 8.5)
    """

    probit: Probit = field(kw_only=True)
    solution: Solution = field(kw_only=True)

    @cached_property
    def bins(self) -> np.ndarray:
        """The rating at each of 401 evenly spaced bins, which just cover all the posteriors."""
        if span := self.probit.span:
            ends = np.array([-span, span])
        else:
            idle, reach = self.prior.of(self.games.field.idle), _PRIOR_REACH * self.probit.prior_sd
            ends = np.concatenate([*self.solution.extent, idle - reach, idle + reach])
        bins = np.linspace(ends.min(), ends.max(), BINS)
        bins.flags.writeable = False
        return bins

    @cached_property
    def sd(self) -> np.ndarray:
        """Each posterior's standard deviation."""
        idle = self.probit.prior_sd
        if self.probit.span:
            idle = np.sqrt(self._prior(0.0) @ self.bins**2)
        return self.arranged(self.solution.sd, idle)

    @cached_property
    def posteriors(self) -> np.ndarray:
        """Each team's chance of being at each bin, as [team, bin]; each row sums to 1."""
        idle = map(self._prior, self.prior.of(self.games.field.idle))
        return self.arranged(self.solution.on(self.bins, np.arange(len(self.values))), list(idle))

    def posterior(self, team: Name) -> np.ndarray:
        """One team's row of `posteriors`."""
        node = self.standings.order[self.directory[team]]
        if node >= len(self.values):
            return self._prior(self[team])
        return self.solution.on(self.bins, np.array([node]))[0]

    def _prior(self, mean: float) -> np.ndarray:
        density = np.exp(-(((self.bins - mean) / self.probit.prior_sd) ** 2) / 2)
        return density / density.sum()

    def draws(self, rng: np.random.Generator, count: int) -> np.ndarray:
        """Ratings as [draw, team], each from its own posterior, in the order of `games.teams`."""
        return self.solution.draws(rng, count)

    @property
    def updates(self) -> int:
        """How many times a team's posterior was updated: once for each team in each pass."""
        return self.solution.passes * len(self.values)

    @property
    def updates_per_second(self) -> float:
        """`updates` over the whole solve's time, which in a first call includes loading it."""
        return self.updates / self.solution.seconds

    @cached_property
    def odds(self) -> Odds:
        """The model's own, with each posterior taken as normal."""
        model, variance = self.probit, self.solution.sd**2
        odds = Odds(self.strengths, model.home, model.noise, variance, self.prior, in_points=True)
        return with_draws(self.games, odds, blind=False)

    def columns(self) -> Mapping[str, np.ndarray]:
        return {"sd": self.sd}

    def plot(self, top: int = 25) -> Figure:
        """The leading teams' means, with one deviation each way."""
        from fastrank.plots.ratings import plot_ratings

        return plot_ratings(
            self.caption,
            self.labels(top),
            self.ratings,
            self.sd,
            "rating in points, with one standard deviation",
        )

    def plot_posteriors(self, top: int = 10) -> Figure:
        from fastrank.plots.ratings import plot_posteriors

        labels = self.labels(top)
        curves = np.array([self.posterior(team) for team in self.teams[: len(labels)]])
        return plot_posteriors(self.caption, labels, self.bins, curves, self.ratings)
