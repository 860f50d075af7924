"""A ranking with each team's posterior."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from fastrank.games import Name
from fastrank.results.ranking import Ranking
from fastrank.solvers.beliefs.model import Grid
from fastrank.solvers.beliefs.solve import Solution

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False, repr=False)
class BayesianRanking(Ranking):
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
        assert self.odds is not None
        idle = map(self.grid.prior, self.odds.strengths_before_playing(self.games.field.idle))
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

    def columns(self) -> Mapping[str, np.ndarray]:
        return {"sd": self.sd}

    def plot(self, top: int = 25) -> "Figure":
        """The leading teams' means, with one deviation each way."""
        from fastrank.plots.ratings import plot_ratings

        return plot_ratings(self, top, self.sd, "rating in points, with one standard deviation")

    def plot_posteriors(self, top: int = 10) -> "Figure":
        from fastrank.plots.posteriors import plot_posteriors

        return plot_posteriors(self, top)
