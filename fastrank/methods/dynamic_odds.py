"""The dynamic model's odds for games in one week."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from fastrank.games import Name
from fastrank.kernels.filters.model import GOALS, WINS, Constants
from fastrank.odds.model import Odds, Prior
from fastrank.solvers.filters.chances import three_way
from fastrank.solvers.filters.state import Moment

_LEAST_CHANCE = 1e-12


@dataclass(frozen=True, eq=False)
class DynamicOdds(Odds):
    """Odds that know how two strengths vary together, and that count goals where there are any."""

    moment: Moment = field(kw_only=True)
    nodes: np.ndarray = field(kw_only=True)  # each team's number in `moment`; -1 for a new one

    @classmethod
    def of(cls, moment: Moment) -> Self:
        model = moment.state.model
        new = moment.newcomer
        return cls(
            moment.strength,
            moment.state.home,
            model.constants.noise / model.constants.sharpness,
            moment.variance,
            Prior(newcomer=new.level_shift, variance=new.level_variance + new.form_variance),
            in_points=model.observation != WINS,
            moment=moment,
            nodes=np.arange(len(moment.teams)),
        )

    def among(self, nodes: np.ndarray, names: Sequence[Name]) -> Self:
        return replace(
            super().among(nodes, names), nodes=np.where(nodes < 0, -1, self.nodes[nodes])
        )

    def lead(self, first: np.ndarray, second: np.ndarray, venue: np.ndarray) -> np.ndarray:
        """The first team's advantage in strength. A newcomer is taken to be near its opponent."""
        state, new = self.moment.state, self.nodes < 0
        lead = super().gap(first, second, venue)
        matched = state.model.constants.matching * state.founded * np.where(new, 0, self.strength)
        return lead + new[first] * matched[second] - new[second] * matched[first]

    def doubt(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """The variance of `lead`, with the added noise of a game against the pooled outsiders."""
        assert self.variance is not None
        state = self.moment.state
        shared = self.moment.covariance(self.nodes[first], self.nodes[second])
        pool = state.pooled & (self.nodes == len(state.teams) - 1)
        added = (pool[first] | pool[second]) * state.model.constants.outsider_noise**2
        return (self.variance[first] + self.variance[second] - 2 * shared).clip(0) + added

    def pace(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """The mean of the logarithms of the two sides' expected goals."""
        own = np.where(self.nodes < 0, 0, self.moment.teams["pace"][self.nodes])
        return self.moment.state.pace + own[first] + own[second]

    def outcomes(self, first: np.ndarray, second: np.ndarray, venue: np.ndarray) -> np.ndarray:
        """The first team's chances of a win, a draw and a loss, on a last axis."""
        lead = self.lead(first, second, venue)
        columns = np.broadcast_arrays(
            lead, self.doubt(first, second), self.pace(first, second), venue
        )
        chances = three_way(self.moment.state.model, *(column.flatten() for column in columns))
        return chances.reshape(*lead.shape, 3)

    def gap(self, first: np.ndarray, second: np.ndarray, venue: np.ndarray) -> np.ndarray:
        lead = self.lead(first, second, venue)
        if self.moment.state.model.observation != GOALS:
            return lead
        return (
            2 * np.exp(self.pace(first, second) + self.doubt(first, second) / 8) * np.sinh(lead / 2)
        )

    def edge(self, first: np.ndarray, second: np.ndarray, venue: np.ndarray) -> np.ndarray:
        from scipy.special import ndtri

        return ndtri(self.chance(first, second, venue))

    def chance(self, first: np.ndarray, second: np.ndarray, venue: np.ndarray) -> np.ndarray:
        chances = self.outcomes(first, second, venue)
        return (chances[..., 0] + chances[..., 1] / 2).clip(_LEAST_CHANCE, 1 - _LEAST_CHANCE)

    def draw(self, first: np.ndarray, second: np.ndarray, venue: np.ndarray) -> np.ndarray:
        return self.outcomes(first, second, venue)[..., 1]


class Outlook(NamedTuple):
    """The posterior for some teams in one week. Arrays follow those teams.

    With goals, a side expects exp(league_pace + its pace + its opponent's + gap / 2) of them, so
    a team's attack is its strength / 2 + pace, and its defence is its strength / 2 - pace.
    """

    odds: DynamicOdds  # among these teams
    strength: np.ndarray
    covariance: np.ndarray  # [team, team], of the strengths
    parts: np.ndarray  # [team, 2, 2]: the covariance of each team's level and form
    pace: np.ndarray
    league_pace: float
    home: float
    observation: str
    constants: Constants


def outlook_of(odds: DynamicOdds, observation: str) -> Outlook:
    assert odds.variance is not None
    moment, nodes, new = odds.moment, odds.nodes, odds.moment.newcomer
    covariance = moment.covariance(nodes[:, None], nodes)
    covariance = np.where((nodes[:, None] == nodes) & (nodes >= 0), odds.variance, covariance)
    np.fill_diagonal(covariance, odds.variance)
    teams = moment.teams[nodes]
    level, shared, form = teams["level_variance"], teams["covariance"], teams["form_variance"]
    parts = np.stack([level, shared, shared, form], axis=1).reshape(-1, 2, 2)
    parts[nodes < 0] = np.diag([new.level_variance, new.form_variance])
    state, pace = moment.state, np.where(nodes < 0, 0, teams["pace"])
    league = state.pace, state.home, observation, state.model.constants
    return Outlook(odds, odds.strength, covariance, parts, pace, *league)
