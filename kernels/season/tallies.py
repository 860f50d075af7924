"""Counting how simulated seasons end."""

from typing import NamedTuple

import numpy as np

from ..core.jit import inline, subroutine
from .weeks import Results, result_of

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


class Ending(NamedTuple):
    """How each season of the block ended."""

    finalists: np.ndarray  # by conference, place and lane
    champions: np.ndarray  # by conference and lane
    is_champion: np.ndarray  # by lane and team
    order: np.ndarray  # by lane and place
    seeds: np.ndarray  # by lane and seed
    winners: np.ndarray


@subroutine
def count_block(
    results: Results, ending: Ending, lanes: int, happened: np.ndarray, counts: Counts
) -> None:
    """Add the first `lanes` seasons. `happened` is scratch, like `counts.next_results`."""
    champions, is_champion = ending.champions, ending.is_champion
    for team in range(len(counts.records)):
        wins = squares = losses = np.int64(0)
        for lane in range(lanes):
            won = np.int32(results.wins[team, lane])
            wins, squares = wins + won, squares + won * won
            losses += np.int32(results.losses[team, lane])
        counts.records[team, 0] += wins
        counts.records[team, 1] += squares
        counts.records[team, 2] += losses
    field = ending.seeds.shape[1]
    for lane in range(lanes):
        for place in range(ending.order.shape[1]):
            counts.ranks[ending.order[lane, place], place] += 1
        for game in range(len(happened) // 2):
            result = result_of(results.outcome[game, lane])
            happened[2 * game], happened[2 * game + 1] = result == 0, result == 2
        for at in range(len(happened)):
            counts.next_results[at] += happened[at]
        _note(counts, happened, ending.order[lane, 0], _FIRST)
        for conference in range(len(champions)):
            _note(counts, happened, champions[conference, lane], _TITLE)
            if ending.finalists[conference, 1, lane] >= 0:
                for place in range(2):
                    counts.events[ending.finalists[conference, place, lane], _TITLE_GAME] += 1
        for seed in range(field):
            team = ending.seeds[lane, seed]
            _note(counts, happened, team, _PLAYOFF)
            counts.seeds[team, seed] += 1
            counts.events[team, _PLAYOFF_WITH_TITLE] += is_champion[lane, team]
        if field:
            _note(counts, happened, ending.winners[lane], _CHAMPION)


@inline
def _note(counts: Counts, happened: np.ndarray, team: int, event: int) -> None:
    counts.events[team, event] += 1
    for at in range(len(happened)):
        counts.swings[np.uint32(team), event, at] += happened[at]
