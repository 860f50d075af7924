"""Playing out seasons, `LANES` at a time."""

from typing import NamedTuple

import numpy as np

from ..core.generator import stream_key
from ..core.jit import kernel, subroutine
from ..core.vectors import LANES, load, new_tables, store
from .networks import HOME_EDGE, SPREAD, Block, Network, forget_new_games, new_block
from .playoffs import Bracket, final_order, play_brackets, seed_fields
from .rerating import rate
from .tallies import EVENTS, SWING_EVENTS, Counts, Ending, count_block
from .tiebreaks import ConferenceRecords, Conferences, finalists
from .weeks import Fixtures, Results, play_title_games, play_week

# In standard deviations of the league's ratings. Ratings that decide a place get the finer one.
WEEKLY_TOLERANCE, FINAL_TOLERANCE = 2e-3, 2e-4


class Workspace(NamedTuple):
    """All the memory that playing needs. Afterwards it holds the last block of seasons."""

    block: Block
    results: Results
    standings: ConferenceRecords
    ending: Ending
    keys: np.ndarray
    taken: np.ndarray
    alive: np.ndarray
    happened: np.ndarray
    at_cut_off: np.ndarray
    strengths: np.ndarray  # by stage and team, for those who want to see them; or no rows


class SeasonPlan(NamedTuple):
    network: Network
    fixtures: Fixtures
    conferences: Conferences
    bracket: Bracket
    ranked: np.ndarray
    followed: int  # the games whose swings are counted: the first so many
    seed: np.uint64


def new_counts(plan: SeasonPlan) -> Counts:
    size = len(plan.conferences.pair)
    return Counts(
        np.zeros((size, len(plan.ranked)), np.int32),
        np.zeros((size, len(EVENTS)), np.int32),
        np.zeros((size, plan.bracket.size), np.int32),
        np.zeros((size, 3), np.int64),
        np.zeros(2 * plan.followed, np.int32),
        np.zeros((size, SWING_EVENTS, 2 * plan.followed), np.int32),
    )


def new_workspace(plan: SeasonPlan, stages_kept: int) -> Workspace:
    size, conferences = len(plan.conferences.pair), len(plan.conferences.title_game)
    block, games = new_block(plan.network), len(plan.fixtures.home) + conferences
    results = Results(*new_tables(games, size, size, len(plan.conferences.meetings), size, 4, 4))
    lists, score = np.empty((4, size), np.int64), np.empty(size)
    ending = Ending(
        np.empty((conferences, 2, LANES), np.int64),
        np.empty((conferences, LANES), np.int64),
        np.empty((LANES, size), np.bool_),
        np.empty((LANES, len(plan.ranked)), np.uint32),
        np.empty((LANES, plan.bracket.size), np.uint32),
        np.empty(LANES, np.uint32),
    )
    return Workspace(
        block,
        results,
        ConferenceRecords(results.pair_wins, results.record, block.strength, lists, score),
        ending,
        np.empty(LANES, np.uint64),
        np.zeros(size, np.bool_),
        np.empty(len(plan.bracket.lines), np.int64),
        np.empty(2 * plan.followed, np.int32),
        *new_tables(2 * size + len(block.scalars), stages_kept * size),
    )


@subroutine
def _copy(source: np.ndarray, target: np.ndarray, offset: int) -> None:
    for row in range(len(source)):
        store(target, offset + row, load(source, row))


@kernel
def play_seasons(plan: SeasonPlan, space: Workspace, start: int, stop: int, counts: Counts) -> bool:
    """Count seasons `start`, a multiple of LANES, to `stop`; false if some rating failed."""
    network, block, at_cut_off = plan.network, space.block, space.at_cut_off
    size, weeks = len(block.end), len(plan.fixtures.week_start) - 1
    any_title_game = False
    for held in plan.conferences.title_game:
        any_title_game |= held

    for team in range(size):
        store(block.x, team, 1.0)
    store(block.scalars, HOME_EDGE, 0.0)
    store(block.scalars, SPREAD, network.unit)
    forget_new_games(network, block)
    cut_off = int(np.int64(0))  # not a literal, for which Numba would compile `rate` again
    for _ in range(2):  # the first finds the spread that the tolerance is measured in
        if not rate(network, block, cut_off, FINAL_TOLERANCE):
            return False
    _copy(block.x, at_cut_off, cut_off)
    _copy(block.strength, at_cut_off, size)
    _copy(block.scalars, at_cut_off, 2 * size)

    for first in range(start, stop, LANES):
        for stage in range(weeks + 3):
            _advance(plan, space, first, stop, stage, counts)
            tolerance = WEEKLY_TOLERANCE if stage < weeks else FINAL_TOLERANCE
            if 0 < stage <= weeks + any_title_game and not rate(network, block, stage, tolerance):
                return False
            if stage * size < len(space.strengths):
                _copy(block.strength, space.strengths, stage * size)
    return True


@kernel
def play_stage(
    plan: SeasonPlan, space: Workspace, first: int, stop: int, stage: int, counts: Counts
) -> None:
    """One stage of one block, for a caller that sets `block.strength` between stages."""
    _advance(plan, space, first, stop, stage, counts)


@subroutine
def _advance(
    plan: SeasonPlan, space: Workspace, first: int, stop: int, stage: int, counts: Counts
) -> None:
    """Stage 0 starts a block. Then come the weeks, the title games, and last the playoff."""
    network, fixtures, conferences, bracket, ranked, _followed, seed = plan
    block, results, standings, ending, keys, taken, alive, happened, at_cut_off, _kept = space
    size, weeks = len(block.end), len(fixtures.week_start) - 1
    if stage == 0:
        for lane in range(LANES):
            keys[lane] = stream_key(seed, first + lane)
        _rewind(network, conferences, at_cut_off, block, results)
    elif stage <= weeks:
        play_week(fixtures, network.room, block, results, keys, stage - 1)
    elif stage == weeks + 1:
        for team in range(size):
            share = load(results.record, team) / max(conferences.games[team], 1)
            store(results.record, team, share)
        finalists(conferences, standings, keys, FINAL_TOLERANCE, ending.finalists)
        play_title_games(
            fixtures,
            conferences.title_game,
            network.room,
            block,
            results,
            keys,
            ending.finalists,
            ending.champions,
        )
    else:
        strength = block.strength
        final_order(
            strength, ranked, keys, FINAL_TOLERANCE, block.right, block.inverse, ending.order
        )
        for lane in range(LANES):
            for team in range(size):
                ending.is_champion[lane, team] = False
            for conference in range(len(ending.champions)):
                ending.is_champion[lane, ending.champions[conference, lane]] = True
        if bracket.size:
            seed_fields(bracket, ending.order, ending.is_champion, taken, ending.seeds)
            slope, home = fixtures.slope[-1], fixtures.home_edge
            play_brackets(bracket, ending.seeds, strength, slope, home, keys, alive, ending.winners)
        count_block(results, ending, min(LANES, stop - first), happened, counts)


@subroutine
def _rewind(
    network: Network, conferences: Conferences, saved: np.ndarray, block: Block, results: Results
) -> None:
    size = len(block.end)
    for team in range(size):
        store(block.x, team, load(saved, team))
        store(block.strength, team, load(saved, size + team))
        store(results.wins, team, 0.0)
        store(results.losses, team, 0.0)
        store(results.record, team, conferences.past_team_wins[team])
    for row in range(len(block.scalars)):
        store(block.scalars, row, load(saved, 2 * size + row))
    for slot in range(len(conferences.meetings)):
        store(results.pair_wins, slot, conferences.past_wins[slot])
    forget_new_games(network, block)
