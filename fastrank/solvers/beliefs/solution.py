"""Each team's posterior, held at its own nodes and read at any bins."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fastrank.kernels.bayes.bins import interpolated

_SHOWN = 1e-8  # of a posterior's peak; the solve may have followed its tails much further
_PARTS = 128  # of a posterior, where it is needed more finely than common bins can show it


@dataclass(frozen=True, eq=False)
class Solution:
    """The fixed point of the Bayesian update, in points and in the order of `games.teams`."""

    mean: np.ndarray
    sd: np.ndarray
    density: np.ndarray  # [team, node], peaking at 1
    start: np.ndarray  # the first node
    spacing: np.ndarray
    low: np.ndarray  # the first and the last node that matter
    high: np.ndarray
    span: float  # no rating is further than this from 0
    passes: int
    error: float  # an estimate of the means' distance from the fixed point
    seconds: float

    @cached_property
    def extent(self) -> np.ndarray:
        """The lowest and highest rating that each posterior reaches."""
        node = np.arange(self.density.shape[1])
        shown = (self.low[:, None] <= node) & (node <= self.high[:, None]) & (self.density > _SHOWN)
        nodes = np.array([shown.argmax(axis=1) - 1, len(node) - shown[:, ::-1].argmax(axis=1)])
        return np.clip(self.start + self.spacing * nodes, -self.span, self.span)

    def on(self, bins: np.ndarray, teams: np.ndarray) -> np.ndarray:
        """Some teams' posteriors on evenly spaced bins, as rows that sum to 1."""
        step = (bins[-1] - bins[0]) / (len(bins) - 1)
        mass = self._sampled(teams, bins[0], step, len(bins))
        if (narrow := np.flatnonzero(self.sd[teams] < step)).size:
            # These would fall between the bins. Sharing each part between two keeps the mean.
            ratings, parts = self._in_parts(teams[narrow])
            place = np.clip((ratings - bins[0]) / step, 0, len(bins) - 1.000001)
            mass[narrow], below = 0, place.astype(int)
            np.add.at(mass, (narrow[:, None], below), parts * (below + 1 - place))
            np.add.at(mass, (narrow[:, None], below + 1), parts * (place - below))
        mass /= mass.sum(axis=1, keepdims=True)
        return mass

    def draws(self, rng: np.random.Generator, count: int) -> np.ndarray:
        """Ratings as [draw, team], each from its team's posterior."""
        teams, (lowest, highest) = np.arange(len(self.mean)), self.extent
        # Team by team, the search stays in cache.
        chances = teams[:, None] + rng.random((len(teams), count))
        part = self._running.searchsorted(chances).T - _PARTS * teams
        return lowest + (highest - lowest) / _PARTS * (part + rng.random(part.shape))

    @cached_property
    def _running(self) -> np.ndarray:
        """All the posteriors end to end, summed: team i's runs from i to i + 1."""
        teams = np.arange(len(self.mean))
        running = self._in_parts(teams)[1].cumsum(axis=1)
        return (running / running[:, -1:] + teams[:, None]).ravel()

    def _in_parts(self, teams: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The middles of equal parts of each team's extent, and the densities there."""
        lowest, highest = self.extent[:, teams]
        width = (highest - lowest) / _PARTS
        middles = lowest[:, None] + width[:, None] * (np.arange(_PARTS) + 0.5)
        return middles, self._sampled(teams, middles[:, 0], width, _PARTS)

    def _sampled(
        self, teams: np.ndarray, first: np.ndarray | float, step: np.ndarray | float, count: int
    ) -> np.ndarray:
        spacing = self.spacing[teams]
        places = (first - self.start[teams]) / spacing, step / spacing
        return interpolated(self.density[teams], self.low[teams], self.high[teams], *places, count)
