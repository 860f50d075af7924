"""What the dynamic model knows after some games."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from fastrank.kernels.filters.covariance import PENDING, Covariance
from fastrank.kernels.filters.forward import STEP, Trace, move_all, run_filter
from fastrank.kernels.filters.model import GOALS, LEAGUE, TEAM, Constants, Move, entry
from fastrank.kernels.filters.timeline import Timeline

from .calendar import NO_PATH, PIECE_GAMES, pieces
from .tiers import NO_TIERS

MOST_COVARIED_TEAMS = 2000
# The home edge before any game, in units of the geometric mean of the noise and the teams' spread.
_HOME, _HOME_SD = 0.25, 0.15
_PACE, _PACE_SD = 0.4, 0.4  # the logarithm of a side's goals, likewise before any game
_PIECE_ENTRIES = 4 * 10**9  # of the covariance, over the games of one call of the kernel
NO_STEPS, _NO_MOVES = np.empty(0, STEP), np.empty((0, 2, len(Move._fields)))
_NO_CHANCES = np.empty(0)


class Model(NamedTuple):
    observation: int
    constants: Constants
    home: float | None = None  # a fixed home edge


@dataclass(frozen=True, eq=False)
class State:
    """Each team as of its own last game. `take` changes the arrays; nothing else does."""

    model: Model
    pooled: bool  # the last team stands for all outsiders
    teams: np.ndarray
    leagues: np.ndarray  # one record
    whole: Covariance
    tiers: np.ndarray  # what each team's first level adds, in units of the noise; or empty

    @classmethod
    def start(
        cls, model: Model, size: int, pooled: bool, covariance: bool, tiers: np.ndarray = NO_TIERS
    ) -> Self:
        league, c = np.zeros(1, LEAGUE), model.constants
        unit = np.sqrt(c.noise * np.hypot(c.level_sd, c.form_sd))
        if model.home is None:
            league["home"], league["home_variance"] = _HOME * unit, (_HOME_SD * unit) ** 2
        else:
            league["home"] = model.home
        if model.observation == GOALS:
            league["pace"], league["pace_variance"] = _PACE, _PACE_SD**2
        whole = _blank_covariance(size if covariance else 0)
        whole.upper[:1, :1] = league["home_variance"]
        teams = np.zeros(size, TEAM)
        teams["level"][: len(tiers)] = c.noise * tiers
        return cls(model, pooled, teams, league, whole, tiers)

    @property
    def covaried(self) -> bool:
        return len(self.whole.scale) > 0

    @property
    def home(self) -> float:
        return float(self.leagues["home"][0])

    @property
    def pace(self) -> float:
        return float(self.leagues["pace"][0])

    @property
    def founded(self) -> bool:
        return bool(self.leagues["founded"][0])

    def take(
        self,
        games: Timeline,
        *,
        steps: np.ndarray = NO_STEPS,
        log_chances: np.ndarray = _NO_CHANCES,
        path: np.ndarray = NO_PATH,
        moves: np.ndarray = _NO_MOVES,
    ) -> None:
        """Take in more games, and fill those records of a `Trace` that are given."""
        pool = len(self.teams) - 1 if self.pooled else -1
        known = self.model.constants, self.model.observation, pool, self.teams, self.leagues
        length = min(PIECE_GAMES, _PIECE_ENTRIES // (self.whole.upper.size + 1))
        for span, piece in pieces(games, length):
            trace = Trace(steps[span], log_chances[span], path[span], moves[span])
            run_filter(*known, self.whole, piece, trace)

    def restarted(self, size: int, pooled: bool) -> Self:
        covariance = self.covaried and size <= MOST_COVARIED_TEAMS
        return self.start(self.model, size, pooled, covariance, self.tiers)

    def renumbered(self, index: np.ndarray, size: int, pooled: bool) -> Self:
        """A copy with team i as team index[i] of `size`."""
        teams = np.zeros(size, TEAM)
        teams[index] = self.teams
        whole = _blank_covariance(size if self.covaried and size <= MOST_COVARIED_TEAMS else 0)
        if len(whole.scale):
            old = slice(len(self.whole.scale))
            whole.upper[old, old], whole.scale[old], whole.pending[:, old] = self.whole
        tiers = np.bincount(index, self.tiers, size) if len(self.tiers) else NO_TIERS
        return type(self)(self.model, pooled, teams, self.leagues.copy(), whole, tiers)

    def on(self, week: int, season: int) -> "Moment":
        """Every team in one week, which is not before any of their games."""
        teams = self.teams.copy()
        return Moment(self, teams, move_all(self.model.constants, teams, week, season))


@dataclass(frozen=True, eq=False)
class Moment:
    state: State
    teams: np.ndarray
    kept: np.ndarray  # [team, (level, form)]: the shares left of those in `state`

    @property
    def strength(self) -> np.ndarray:
        return self.teams["level"] + self.teams["form"]

    @property
    def variance(self) -> np.ndarray:
        teams = self.teams
        return (teams["level_variance"] + 2 * teams["covariance"] + teams["form_variance"]).clip(0)

    @property
    def newcomer(self) -> Move:
        """How a team that has not played would enter, against an opponent of strength 0."""
        return entry(self.state.model.constants, self.state.founded, 0.0)

    def covariance(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Between the strengths of different teams, pair by pair; 0 where either is -1."""
        total = np.zeros(np.broadcast_shapes(first.shape, second.shape))
        if not self.state.covaried:
            return total
        upper, scale, pending = self.state.whole
        place = self.teams["place"]
        for a, b in ((0, 0), (0, 1), (1, 0), (1, 1)):
            i, j = place[first] + a, place[second] + b
            entry = upper[np.minimum(i, j), np.maximum(i, j)]
            entry = entry - sum(row[i] * row[j] for row in pending)
            total += entry * (scale[i] * self.kept[first, a]) * (scale[j] * self.kept[second, b])
        return np.where((first < 0) | (second < 0), 0.0, total)


def _blank_covariance(teams: int) -> Covariance:
    size = 2 * teams + 1 if teams else 0
    return Covariance(np.zeros((size, size)), np.ones(size), np.zeros((PENDING, size)))
