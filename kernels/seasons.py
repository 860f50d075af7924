"""Playing out seasons, `LANES` at a time, and counting how they end."""

from typing import NamedTuple

import numpy as np

from .generator import stream_key
from .jit import inline, kernel
from .networks import HOME_EDGE, SPREAD, Block, Network, forget_new_games, new_block
from .playoffs import Bracket, final_order, play_brackets, seed_fields
from .rerating import rate
from .tiebreaks import Conferences, Tables, finalists
from .vectors import LANES, load, new_table, store
from .weeks import Fixtures, Results, play_title_games, play_week, result_of

# In standard deviations of the league's ratings. Ratings that decide a place get the finer one.
WEEKLY_TOLERANCE, FINAL_TOLERANCE = 2e-3, 2e-4
# The columns of `Counts.events`. Swings are kept for the first four.
EVENTS = ("first", "conference_title", "playoff", "champion", "title_game", "playoff_with_title")
_FIRST, _TITLE, _PLAYOFF, _CHAMPION, _TITLE_GAME, _PLAYOFF_WITH_TITLE = range(len(EVENTS))
SWING_EVENTS = 4


class Counts(NamedTuple):
    ranks: np.ndarray  # by team and final place
    events: np.ndarray
    seeds: np.ndarray
    records: np.ndarray  # by team: new wins, their squares, and new losses
    next_results: np.ndarray  # for each of next week's games, its away wins and then its home wins
    swings: np.ndarray  # by team and event: `next_results` in the seasons with that event


class Trace(NamedTuple):
    """What happened in the last block, for those who want to see a season."""

    outcome: np.ndarray
    finalists: np.ndarray
    order: np.ndarray
    seeds: np.ndarray
    winners: np.ndarray
    strength: np.ndarray  # by stage and team; it may have no rows


@inline
def _copy(source: np.ndarray, target: np.ndarray, offset: int) -> None:
    for row in range(len(source)):
        store(target, offset + row, load(source, row))


@kernel
def play_seasons(
    network: Network,
    fixtures: Fixtures,
    conferences: Conferences,
    bracket: Bracket,
    ranked: np.ndarray,
    seed: np.uint64,
    start: int,
    stop: int,
    counts: Counts,
    trace: Trace,
) -> bool:
    """Count seasons `start`, a multiple of LANES, to `stop`; false if some rating failed."""
    size, weeks = len(network.room) - 1, len(fixtures.week_start) - 1
    block, keys = new_block(network), np.empty(LANES, np.uint64)
    results = Results(
        trace.outcome,
        new_table(size),
        new_table(size),
        new_table(len(conferences.meetings)),
        new_table(size),
        new_table(np.int64(4)),
        new_table(np.int64(4)),
    )
    tables = Tables(results.pair_wins, results.record, block.strength)
    champions = np.empty((len(conferences.title_game), LANES), np.int32)
    is_champion = np.empty((LANES, size), np.bool_)
    any_title_game = False
    for played in conferences.title_game:
        any_title_game |= played

    at_cut_off = new_table(2 * size + len(block.league))
    for team in range(size):
        store(block.x, team, 1.0)
    store(block.league, HOME_EDGE, 0.0)
    store(block.league, SPREAD, network.unit)
    forget_new_games(network, block)
    for _ in range(2):  # the first finds the spread that the tolerance is measured in
        if not rate(network, block, np.int64(0), FINAL_TOLERANCE):
            return False
    _copy(block.x, at_cut_off, 0)
    _copy(block.strength, at_cut_off, size)
    _copy(block.league, at_cut_off, 2 * size)

    for first in range(start, stop, LANES):
        for lane in range(LANES):
            keys[lane] = stream_key(seed, first + lane)
        _rewind(network, conferences, at_cut_off, block, results)
        for stage in range(weeks + 2):
            if stage > weeks:
                for team in range(size):
                    share = load(results.record, team) / max(conferences.games[team], 1)
                    store(results.record, team, share)
                finalists(conferences, tables, keys, FINAL_TOLERANCE, trace.finalists)
                play_title_games(
                    fixtures,
                    conferences,
                    network.room,
                    block,
                    results,
                    keys,
                    trace.finalists,
                    champions,
                )
            elif stage:
                play_week(fixtures, network.room, block, results, keys, stage - 1)
            tolerance = WEEKLY_TOLERANCE if stage < weeks else FINAL_TOLERANCE
            changed = any_title_game if stage > weeks else stage > 0
            if changed and not rate(network, block, stage, tolerance):
                return False
            if len(trace.strength):
                _copy(block.strength, trace.strength, stage * size)
        final_order(
            block.strength, ranked, keys, FINAL_TOLERANCE, block.right, block.inverse, trace.order
        )
        for lane in range(LANES):
            for team in range(size):
                is_champion[lane, team] = False
            for conference in range(len(champions)):
                is_champion[lane, champions[conference, lane]] = True
        if bracket.size:
            seed_fields(bracket, trace.order, is_champion, trace.seeds)
            slope, home_edge = fixtures.slope[-1], fixtures.home_edge
            play_brackets(
                bracket, trace.seeds, block.strength, slope, home_edge, keys, trace.winners
            )
        _count(results, trace, champions, is_champion, min(LANES, stop - first), counts)
    return True


@kernel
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
    for row in range(len(block.league)):
        store(block.league, row, load(saved, 2 * size + row))
    for slot in range(len(conferences.meetings)):
        store(results.pair_wins, slot, conferences.past_wins[slot])
    forget_new_games(network, block)


@kernel
def _count(
    results: Results,
    trace: Trace,
    champions: np.ndarray,
    is_champion: np.ndarray,
    lanes: int,
    counts: Counts,
) -> None:
    for team in range(len(counts.records)):
        wins = squares = losses = np.int64(0)
        for lane in range(lanes):
            won = np.int32(results.wins[team, lane])
            wins, squares = wins + won, squares + won * won
            losses += np.int32(results.losses[team, lane])
        counts.records[team, 0] += wins
        counts.records[team, 1] += squares
        counts.records[team, 2] += losses
    happened = np.empty(len(counts.next_results), np.int32)
    field = trace.seeds.shape[1]
    for lane in range(lanes):
        for place in range(trace.order.shape[1]):
            counts.ranks[np.uint32(trace.order[lane, place]), place] += 1
        for game in range(len(happened) // 2):
            result = result_of(results.outcome[game, lane])
            happened[2 * game], happened[2 * game + 1] = result == 0, result == 2
        for at in range(len(happened)):
            counts.next_results[at] += happened[at]
        _note(counts, happened, trace.order[lane, 0], _FIRST)
        for conference in range(len(champions)):
            _note(counts, happened, champions[conference, lane], _TITLE)
            if trace.finalists[conference, 1, lane] >= 0:
                for place in range(2):
                    counts.events[trace.finalists[conference, place, lane], _TITLE_GAME] += 1
        for seed in range(field):
            team = trace.seeds[lane, seed]
            _note(counts, happened, team, _PLAYOFF)
            counts.seeds[team, seed] += 1
            counts.events[team, _PLAYOFF_WITH_TITLE] += is_champion[lane, team]
        if field:
            _note(counts, happened, trace.winners[lane], _CHAMPION)


@inline
def _note(counts: Counts, happened: np.ndarray, team: int, event: int) -> None:
    counts.events[team, event] += 1
    for at in range(len(happened)):
        counts.swings[np.uint32(team), event, at] += happened[at]
