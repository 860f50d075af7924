"""From strengths and a venue to the chances of a win, a draw and a loss."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from fastrank.base.names import Name, name_key

_LEAST_CHANCE = 1e-12
Number = float | np.ndarray  # an array has a row for each of several rankings


@dataclass(frozen=True, eq=False)
class Prior:
    """The strengths of teams before they have played."""

    points: Mapping[str, float] = field(default_factory=dict)  # by `name_key`
    newcomer: float = 0.0  # for a team that it does not name
    variance: float = 0.0

    def of(self, teams: Sequence[Name]) -> np.ndarray:
        if not self.points:
            return np.full(len(teams), self.newcomer)
        return np.array([self.points.get(name_key(team), self.newcomer) for team in teams], float)


@dataclass(frozen=True, eq=False)
class Odds:
    """i beats j with the chance Phi((s_i - s_j + home) / sqrt(noise^2 + var_i + var_j)).

    That chance counts a draw as half a win. Teams are on the arrays' last axis. In each method,
    `venue` is 1, 0 or -1 as the first team is at home, on a neutral field or away.
    """

    strength: np.ndarray
    home: Number = 0.0
    noise: Number = 1.0
    variance: np.ndarray | None = None
    prior: Prior = field(default_factory=Prior)
    close_draws: float = 0.0  # the chance of a draw between equals
    blind_draws: float = 0.0  # the share of games that are drawn whoever plays
    in_points: bool = False  # `gap` predicts the margin

    def among(self, nodes: np.ndarray, names: Sequence[Name]) -> Self:
        """The odds of these teams, in this order. One whose node is -1 plays at its prior."""
        strength, absent = self.strength.take(nodes, axis=-1), np.flatnonzero(nodes < 0)
        strength[..., absent] = self.prior.of([names[at] for at in absent.tolist()])
        if self.variance is None:
            return replace(self, strength=strength)
        variance = np.where(nodes < 0, self.prior.variance, self.variance[nodes])
        return replace(self, strength=strength, variance=variance)

    def gap(self, first: np.ndarray, second: np.ndarray, venue: np.ndarray) -> np.ndarray:
        """The first team's advantage."""
        return self.strength.take(first, -1) - self.strength.take(second, -1) + self.home * venue

    def edge(self, first: np.ndarray, second: np.ndarray, venue: np.ndarray) -> np.ndarray:
        """The advantage in standard deviations of the result."""
        doubt = 0 if self.variance is None else self.variance[first] + self.variance[second]
        return self.gap(first, second, venue) / np.sqrt(self.noise**2 + doubt)

    def chance(self, first: np.ndarray, second: np.ndarray, venue: np.ndarray) -> np.ndarray:
        """The first team's chance of a win, plus half that of a draw."""
        return expected_result(self.edge(first, second, venue), self.blind_draws)

    def draw(self, first: np.ndarray, second: np.ndarray, venue: np.ndarray) -> np.ndarray:
        """The chance of a draw."""
        if not self.close_draws:
            return np.full(np.shape(self.gap(first, second, venue)), self.blind_draws)
        chance = expected_result(self.edge(first, second, venue))
        close = np.minimum(self.close_draws * closeness(chance), 2 * np.minimum(chance, 1 - chance))
        return self.blind_draws + (1 - self.blind_draws) * close


def expected_result(edge: np.ndarray, blind_draws: float = 0.0) -> np.ndarray:
    from scipy.special import ndtr

    chance = blind_draws / 2 + (1 - blind_draws) * ndtr(edge) if blind_draws else ndtr(edge)
    return np.minimum(np.maximum(chance, _LEAST_CHANCE), 1 - _LEAST_CHANCE)


def closeness(chance: np.ndarray) -> np.ndarray:
    """1 for an even game, and 0 for a sure one."""
    return 4 * chance * (1 - chance)
