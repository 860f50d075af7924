"""Rating simulated seasons by a method's terms, each time starting from the ratings before."""

from typing import NamedTuple

import numpy as np

from ..core.jit import inline, subroutine, vector_kernel
from ..core.vectors import (
    LANES,
    Lanes,
    absolute,
    add,
    all_within,
    every,
    if_above,
    larger,
    load,
    logarithm,
    multiply_add,
    root,
    smaller,
    store,
)
from .block_solvers import LARGEST, LEAST_SPREAD, diagonal, eliminate, relax, settle
from .games import WIDEST_MARGIN, play_games
from .networks import (
    CONSISTENT,
    HOME_EDGE,
    HOSTED_SUM,
    PLAIN,
    SHARE,
    SPREAD,
    STEPS,
    VOTES,
    Block,
    Network,
    add_game,
    forget_new_games,
)

_MOST_HOME_STEPS = 50
# In standard deviations of the league's ratings. Ratings that decide a place get the finer one.
WEEKLY_TOLERANCE, FINAL_TOLERANCE = 2e-3, 2e-4


class Schedule(NamedTuple):
    """The games to come, week by week, and then the title games."""

    fixtures: np.ndarray  # without the title games
    week_start: np.ndarray
    hosted: np.ndarray
    weight: np.ndarray
    terms: np.ndarray  # by [hosted, margin + WIDEST_MARGIN]: what `add_game` takes


@vector_kernel
def rate_seasons(
    network: Network,
    schedule: Schedule,
    block: Block,
    first: int,
    last: int,
    luck: np.ndarray,
    margin: np.ndarray,
    pairings: np.ndarray,
    states: np.ndarray,
    strengths: np.ndarray,
) -> bool:
    """Rate each block after the stages `first` to `last`; false if some rating failed.

    A week that follows a rating is played with that rating; other margins are given. `pairings`
    has home * teams + away for each title game. `states` holds `block.x` and `block.scalars`.
    """
    size, weeks, games = len(block.end), len(schedule.week_start) - 2, len(schedule.fixtures)
    for at in range(len(states)):
        state, strength, margins = states[at], strengths[at], margin[at]
        for row in range(len(state)):
            store(block.state, row, load(state, row))
        forget_new_games(network, block)
        for stage in range(last + 1):
            start, stop = schedule.week_start[max(stage - 1, 0)], schedule.week_start[stage]
            if first < stage <= weeks:
                play_games(schedule.fixtures, start, stop, block.strength, luck[at], margins)
            for game in range(start, stop):
                hosted, terms = schedule.hosted[game], block.terms
                for lane in range(LANES):
                    outcome = np.uint32(margins[game, lane] + WIDEST_MARGIN)
                    for term in range(4):
                        terms[term, lane] = schedule.terms[hosted, outcome, term]
                # A title game's teams differ between lanes, so each pair weighs nothing elsewhere.
                if game < games:
                    fixture = schedule.fixtures[game]
                    store(terms, 4, fixture["home"] * size + fixture["away"])
                else:
                    store(terms, 4, load(pairings[at], game - games))
                for lane in range(1 if game < games else LANES):
                    pairing = np.int64(terms[4, lane])
                    if pairing >= 0:
                        apart = absolute(load(terms, 4) - pairing)
                        store(terms, 4, if_above(apart, 0.5, load(terms, 4), -1.0))
                        weight = if_above(apart, 0.5, 0.0, schedule.weight[game])
                        home, away = pairing // size, pairing % size
                        add_game(network.room, block, home, away, weight, terms)
                        weight *= hosted
                        add(block.scalars, HOSTED_SUM, load(terms, 2) * weight)
                        add(block.net_home, home, weight)
                        add(block.net_home, away, 0.0 - weight)
            tolerance = WEEKLY_TOLERANCE if 0 < stage < weeks else FINAL_TOLERANCE
            if stage >= first and not rate(network, block, stage, tolerance):
                return False
        for row in range(len(state)):
            store(state, row, load(block.state, row))
        for team in range(size):
            store(strength, team, load(block.strength, team))
    return True


@subroutine
def rate(network: Network, block: Block, stage: int, tolerance: float) -> bool:
    """Set `block.strength` to within `tolerance`; false if that cannot be done."""
    if network.form == CONSISTENT:
        solved = settle(network, block, stage, tolerance)
    else:
        solved = _solve(network, block, stage, load(block.scalars, SPREAD) * tolerance)
    return solved and _standardise(network, block, stage)


@inline
def _solve(network: Network, block: Block, stage: int, error: Lanes) -> bool:
    """Solve the linear equations, and with them least squares' home edge by Newton's method."""
    size, evidence = len(block.end), network.home_evidence[stage]
    edge = load(block.scalars, HOME_EDGE) * (evidence > 0)
    step, before = every(0.0), every(0.0)
    for turn in range(_MOST_HOME_STEPS):
        for team in range(size):
            right = load(block.source, team) - edge * load(block.net_home, team)
            right += network.ridge[stage] * network.anchor[team]
            idle = network.group[stage, team] < 0
            store(block.right, team, every(1.0) if idle and network.form != PLAIN else right)
        if not (network.omega[stage] and relax(network, block, stage, error)):
            eliminate(network, block, stage)
        if evidence == 0:
            return True
        unexplained = load(block.scalars, HOSTED_SUM)
        unexplained -= edge * network.hosted[stage]
        for team in range(size):
            unexplained -= load(block.x, team) * load(block.net_home, team)
        curvature = every(evidence)
        if turn:  # title games add evidence that differs by lane, so the secant measures it
            secant = larger((before - unexplained) / step, evidence)
            curvature = smaller(secant, network.hosted[stage])
        step, before = unexplained / curvature, unexplained
        edge += step
        store(block.scalars, HOME_EDGE, edge)
        if all_within(absolute(step), error * 0.5):
            return True
    return False


@subroutine
def _standardise(network: Network, block: Block, stage: int) -> bool:
    size, group, form = len(block.end), network.group[stage], network.form
    sums, members = block.right, block.lists[0]
    for team in range(size):
        members[team] = 0
        store(sums, team, 0.0)
    in_range = True
    for team in range(size):
        if group[team] < 0:
            continue
        value = load(block.x, team)
        if form == STEPS:
            value *= load(block.activity, team)
        elif form == VOTES:
            value *= diagonal(network, block, stage, team)
        in_range &= all_within(absolute(value), LARGEST)
        if SHARE <= form <= VOTES:
            in_range &= all_within(1 / LARGEST, value)
            value = logarithm(value)
        store(block.strength, team, value)
        add(sums, group[team], value)
        members[group[team]] += 1
    squares, rated = every(0.0), 0
    for team in range(size):
        value = every(0.0)
        if group[team] >= 0:
            mean = load(sums, group[team]) * (1 / members[group[team]])
            value = load(block.strength, team) - mean
            rated += 1
        store(block.strength, team, value)
        squares = multiply_add(value, value, squares)
    spread = larger(root(squares / rated), LEAST_SPREAD * network.unit)
    store(block.scalars, SPREAD, spread)
    scale = 1.0 / spread
    for team in range(size):
        store(block.strength, team, load(block.strength, team) * scale)
    return in_range
