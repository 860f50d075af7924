"""The dynamic model's filter: one pass through the games, in order."""

import math
from typing import NamedTuple

import numpy as np

from ..core.jit import subroutine, vector_kernel
from .covariance import PENDING, Covariance, gap_column, move_places, subtract
from .evidence import Evidence, of_goals, of_margin, of_result
from .model import (
    POINTS,
    WINS,
    Constants,
    Move,
    entry,
    learn,
    learn_alone,
    move_team,
    passage,
    strength,
)
from .timeline import Timeline

_FOUNDING_GAMES = 4  # for each team so far; whoever starts in a later week is a newcomer
_POOL_LEVEL = -2.0  # where the pooled outsiders start, in deviations of a level
_PACE_DRIFT = 0.003  # a week, in the logarithm of the whole league's goals

# What the filter expected of a game, and what it learned.
STEP = np.dtype(
    [(name, "f8") for name in ("gap", "variance", "pace", "edge", "slope", "curvature")],
)


class Trace(NamedTuple):
    """What to record of each game. An empty array is not filled."""

    steps: np.ndarray
    log_chances: np.ndarray
    path: np.ndarray  # [game, side, (rating, variance)], just after the game
    moves: np.ndarray  # [game, side, `Move`], just before it


@vector_kernel
def run_filter(
    c: Constants,
    observation: int,
    pool: int,
    teams: np.ndarray,
    leagues: np.ndarray,
    whole: Covariance,
    games: Timeline,
    trace: Trace,
) -> None:
    """Take in the games. `pool` is the pooled outsiders' number, or -1; there is one league."""
    league = leagues[0]
    for game in range(len(games.home)):
        sides = games.home[game], games.away[game]
        home, away = teams[sides[0]], teams[sides[1]]
        week, season = games.week[game], games.season[game]
        _move_league(c, league, whole, week, season)
        # A first opponent counts as it stood after its last game, or as 0 if it is new as well.
        opponents = strength(away)[0], strength(home)[0]
        # Two new teams that meet in the first season are not late: their whole group is.
        late = league["founded"] > 0 and season + home["place"] + away["place"] > 0
        for side in range(2):
            team = teams[sides[side]]
            if team["place"]:
                move = passage(c, team, week, season)
            elif sides[side] == pool:
                move = Move(1.0, _POOL_LEVEL * c.level_sd, c.level_sd**2, 1.0, 0.0, c.form_sd**2)
            else:
                move = entry(c, late, opponents[side])
            move_team(c, team, move, week, season)
            if not team["place"]:
                team["place"] = 1 + 2 * league["teams"]
                team["growth"] = c.growth if late and sides[side] != pool else 0.0
                league["teams"] += 1
            if len(whole.scale):
                move_places(whole, team["place"], move)
            if len(trace.moves):
                for part in range(len(move)):
                    trace.moves[game, side, part] = move[part]

        venue = 0.0 if games.neutral[game] else 1.0
        edge, pace = venue * league["home"], league["pace"] + home["pace"] + away["pace"]
        gap = strength(home)[0] - strength(away)[0] + edge
        size, row = 1 + 2 * league["teams"], league["games"] % PENDING
        if len(whole.scale):
            variance = gap_column(whole, size, row, home["place"], away["place"], venue)
        else:
            variance = strength(home)[1] + strength(away)[1] + venue * league["home_variance"]

        noise = math.hypot(c.noise, c.outsider_noise) if pool in sides else c.noise
        scored, conceded, weight = (
            games.home_score[game],
            games.away_score[game],
            games.weight[game],
        )
        if observation == WINS or math.isnan(scored - conceded):
            draw = c.draw if observation == WINS else 0.0
            seen = of_result(gap, variance, noise, draw, games.result[game], weight)
        elif observation == POINTS:
            seen = of_margin(gap, variance, noise, c.rout, scored - conceded, weight)
        else:
            doubt = league["pace_variance"] + home["pace_variance"] + away["pace_variance"]
            seen, of_pace = of_goals(gap, variance, pace, doubt, scored, conceded, weight)
            _learn_pace(league, of_pace)
            _learn_pace(home, of_pace)
            _learn_pace(away, of_pace)

        if len(whole.scale):
            _learn_together(teams, league, whole, row, seen)
            subtract(whole, size, row, seen.curvature)
        else:
            learn_alone(home, seen.slope, seen.curvature)
            learn_alone(away, -seen.slope, seen.curvature)
            _learn_edge(league, venue * league["home_variance"], seen)
        league["games"] += 1

        if len(trace.steps):
            step = trace.steps[game]
            step["gap"], step["variance"], step["pace"], step["edge"] = gap, variance, pace, edge
            step["slope"], step["curvature"] = seen.slope, seen.curvature
        if len(trace.log_chances):
            trace.log_chances[game] = seen.log_chance
        if len(trace.path):
            trace.path[game, 0, 0], trace.path[game, 0, 1] = strength(home)
            trace.path[game, 1, 0], trace.path[game, 1, 1] = strength(away)


@vector_kernel
def move_all(c: Constants, teams: np.ndarray, week: int, season: int) -> np.ndarray:
    """Bring every team to a later week, and return the shares kept of its level and form."""
    kept = np.empty((len(teams), 2))
    for number in range(len(teams)):
        move = passage(c, teams[number], week, season)
        move_team(c, teams[number], move, week, season)
        kept[number, 0], kept[number, 1] = move.level_kept, move.form_kept
    return kept


@subroutine
def _move_league(c: Constants, league: np.void, whole: Covariance, week: int, season: int) -> None:
    weeks, league["week"] = week - league["week"], week
    if weeks > 0 and (season > 0 or 2 * league["games"] >= _FOUNDING_GAMES * league["teams"]):
        league["founded"] = 1
    league["pace_variance"] += weeks * _PACE_DRIFT**2
    league["home_variance"] += weeks * c.home_drift**2
    if len(whole.scale):
        whole.upper[0, 0] += weeks * c.home_drift**2


@subroutine
def _learn_together(
    teams: np.ndarray, league: np.void, whole: Covariance, row: int, seen: Evidence
) -> None:
    column, scale = whole.pending[row], whole.scale
    for number in range(len(teams)):
        team = teams[number]
        place = team["place"]
        if place > 0:
            level, form = scale[place] * column[place], scale[place + 1] * column[place + 1]
            learn(team, level, form, seen.slope, seen.curvature)
    _learn_edge(league, column[0], seen)


@subroutine
def _learn_edge(league: np.void, shared: float, seen: Evidence) -> None:
    league["home"] += shared * seen.slope
    league["home_variance"] -= shared**2 * seen.curvature


@subroutine
def _learn_pace(holder: np.void, seen: Evidence) -> None:
    holder["pace"] += holder["pace_variance"] * seen.slope
    holder["pace_variance"] -= holder["pace_variance"] ** 2 * seen.curvature
