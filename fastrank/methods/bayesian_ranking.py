"""A ranking with each team's posterior."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from fastrank.base.frames import Figure
from fastrank.games import Name
from fastrank.odds.model import Odds
from fastrank.odds.replay import with_draws
from fastrank.solvers.beliefs.model import Grid
from fastrank.solvers.beliefs.solve import Solution

from .priors import PointsRanking


@dataclass(frozen=True, eq=False, repr=False)
class BayesianRanking(PointsRanking):
    """Ratings are posterior means, in points."""

    grid: Grid = field(kw_only=True)
    solution: Solution = field(kw_only=True)

    @property
    def bins(self) -> np.ndarray:
        """The rating at each of the 401 bins."""
        return self.grid.bins

    @cached_property
    def sd(self) -> np.ndarray:
        """Each posterior's standard deviation."""
        return self.arranged(self.solution.sd, np.sqrt(self.grid.prior() @ self.bins**2))

    @cached_property
    def posteriors(self) -> np.ndarray:
        """[team, bin]; each row sums to 1."""
        idle = map(self.grid.prior, self.prior.of(self.games.field.idle))
        return self.arranged(self.solution.posteriors, list(idle))

    @cached_property
    def cumulative_posteriors(self) -> np.ndarray:
        """All the posteriors end to end, summed: team i's runs from i to i + 1."""
        running = self.solution.posteriors.cumsum(axis=1)
        return (running / running[:, -1:] + np.arange(len(running))[:, None]).ravel()

    def posterior(self, team: Name) -> np.ndarray:
        node = self.standings.order[self.directory[team]]
        played = node < len(self.values)
        return self.solution.posteriors[node].copy() if played else self.grid.prior(self[team])

    @cached_property
    def odds(self) -> Odds:
        """The model's own, with each posterior taken as normal."""
        grid, variance = self.grid, self.solution.sd**2
        odds = Odds(self.strengths, grid.home, grid.noise, variance, self.prior, in_points=True)
        return with_draws(self.games, odds, blind=False)

    def columns(self) -> Mapping[str, np.ndarray]:
        return {"sd": self.sd}

    def plot(self, top: int = 25) -> Figure:
        """The leading teams' means, with one deviation each way."""
        from fastrank.plots.ratings import plot_ratings

        return plot_ratings(
            self.title,
            self.labels(top),
            self.ratings,
            self.sd,
            "rating in points, with one standard deviation",
        )

    def plot_posteriors(self, top: int = 10) -> Figure:
        from fastrank.plots.ratings import plot_posteriors

        labels = self.labels(top)
        curves = np.array([self.posterior(team) for team in self.teams[: len(labels)]])
        return plot_posteriors(self.title, labels, self.bins, curves, self.ratings)
