"""The dynamic model's constants, and how one team's strength moves between its games."""

import math
from typing import NamedTuple

import numpy as np

from ..core.jit import subroutine, vector_kernel

POINTS, GOALS, WINS = range(3)
_GROWTH_GAMES = 20.0  # a newcomer gains one part in this many of what is left, with each game
_HALF_RUST_WEEKS = 10.0  # an absence this long costs half of what the longest does

# What is known of a team, as of the week of its last game. Its strength is its level plus its form.
TEAM = np.dtype(
    [
        ("level", "f8"),
        ("form", "f8"),
        ("level_variance", "f8"),
        ("covariance", "f8"),
        ("form_variance", "f8"),
        ("pace", "f8"),  # what it adds to the logarithm of both sides' goals
        ("pace_variance", "f8"),
        ("growth", "f8"),  # what a newcomer has yet to gain
        ("week", "i4"),
        ("season", "i4"),
        ("place", "i8"),  # of its level in the whole covariance; 0 before its first game
    ]
)
LEAGUE = np.dtype(
    [
        ("home", "f8"),
        ("home_variance", "f8"),
        ("pace", "f8"),
        ("pace_variance", "f8"),
        ("games", "i8"),
        ("teams", "i8"),
        ("week", "i8"),
        ("founded", "i8"),  # 1 once a team that has not played yet would be a newcomer
    ]
)


class Constants(NamedTuple):
    """The options of `fastrank.dynamic`, which describes them."""

    noise: float
    level_sd: float
    level_drift: float
    level_carry: float
    form_sd: float
    form_half_life: float
    form_carry: float
    home_drift: float
    newcomer: float
    newcomer_sd: float
    matching: float
    growth: float
    absence: float
    comeback: float
    outsider_noise: float
    rout: float
    pace_sd: float
    pace_half_life: float
    draw: float
    sharpness: float
    home_bonus: float


class Move(NamedTuple):
    """Level and form each become kept * part + shift, plus a normal change of this variance."""

    level_kept: float
    level_shift: float
    level_variance: float
    form_kept: float
    form_shift: float
    form_variance: float


@vector_kernel
def entry(c: Constants, founded: bool, opponent: float) -> Move:
    """From nothing to the strength of a team whose first opponent is this strong."""
    if founded:
        start = c.newcomer + c.matching * opponent
        return Move(1.0, start, c.newcomer_sd**2, 1.0, 0.0, c.form_sd**2)
    return Move(1.0, 0.0, c.level_sd**2, 1.0, 0.0, c.form_sd**2)


@subroutine
def passage(c: Constants, team: np.void, week: int, season: int) -> Move:
    """From just after a team's last game to a week in which it may play again."""
    weeks, breaks = week - team["week"], season - team["season"]
    kept, shift, variance = 1.0, team["growth"] / _GROWTH_GAMES, weeks * c.level_drift**2
    form_kept = _left_after(weeks, c.form_half_life)
    if breaks:
        kept = c.level_carry ** float(breaks)
        form_kept *= c.form_carry ** float(breaks)
        variance += (1 - kept**2) * c.level_sd**2
    if breaks > 1:  # it has missed a whole season, and comes back partly as a newcomer
        itself = c.comeback ** float(breaks - 1)
        kept *= itself
        shift += (1 - itself) * c.newcomer
        variance = itself**2 * variance + (1 - itself**2) * c.newcomer_sd**2
    missed = max(weeks - 1, 0)
    rust = c.absence * missed / (missed + _HALF_RUST_WEEKS)
    return Move(kept, shift, variance, form_kept, -rust, (1 - form_kept**2) * c.form_sd**2)


@subroutine
def move_strength(team: np.void, move: Move) -> None:
    team["level"] = move.level_kept * team["level"] + move.level_shift
    team["form"] = move.form_kept * team["form"] + move.form_shift
    team["level_variance"] = move.level_kept**2 * team["level_variance"] + move.level_variance
    team["form_variance"] = move.form_kept**2 * team["form_variance"] + move.form_variance
    team["covariance"] *= move.level_kept * move.form_kept


@subroutine
def move_team(c: Constants, team: np.void, move: Move, week: int, season: int) -> None:
    """Move its strength, and bring all else that is known of it to the same week."""
    move_strength(team, move)
    if c.pace_sd:
        kept = _left_after(week - team["week"], c.pace_half_life) if team["place"] else 0.0
        team["pace"] *= kept
        team["pace_variance"] = kept**2 * team["pace_variance"] + (1 - kept**2) * c.pace_sd**2
    team["growth"] *= 1 - 1 / _GROWTH_GAMES
    team["week"], team["season"] = week, season


@subroutine
def strength(team: np.void) -> tuple[float, float]:
    """Its mean and variance."""
    variance = team["level_variance"] + 2 * team["covariance"] + team["form_variance"]
    return team["level"] + team["form"], max(variance, 0.0)


@subroutine
def learn(team: np.void, level: float, form: float, slope: float, curvature: float) -> None:
    """Take in the evidence on a gap, which has these covariances with a team's level and form."""
    team["level"] += level * slope
    team["form"] += form * slope
    team["level_variance"] -= curvature * level * level
    team["covariance"] -= curvature * level * form
    team["form_variance"] -= curvature * form * form


@subroutine
def learn_alone(team: np.void, slope: float, curvature: float) -> None:
    """Take in evidence on a team's own strength."""
    shared = team["covariance"]
    learn(team, team["level_variance"] + shared, team["form_variance"] + shared, slope, curvature)


@subroutine
def _left_after(weeks: int, half_life: float) -> float:
    return math.exp(-math.log(2.0) * weeks / half_life) if weeks else 1.0
