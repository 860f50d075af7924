"""Walking by cell tables: one load a step and no branch, for a league that fits in cache.

Each team has a row of equally likely cells, each holding where the next row starts. What rounding
leaves over goes to extra rows that refine it; passing through one is not a step.

A cell's low bits, which the next draw scrambles anyway, say which team the walker has just left.
Counting every second cell therefore counts every team visited, at half the cost.
"""

import numpy as np

from ..core.generator import bits
from ..core.jit import inline, kernel, subroutine
from .xoshiro import OUTPUT_WORDS, STATE_WORDS, fill_words

_U = np.uint64
Five = tuple[np.uint64, np.uint64, np.uint64, np.uint64, np.uint64]

WALKERS = 10  # as many as fit in registers; they hide the latency of each other's loads
_NEGLIGIBLE = 2.0**-40  # a row is refined until less probability than this is misplaced
MOST_ROWS_EACH = 43  # every extra row but the first at least halves what is left


@inline
def _cell(row: int, mark: int, width: int) -> int:
    # Rotating the marks spreads their counters over the cache's sets.
    return row * width + ((mark + 16 * row) & (width - 1))


@kernel
def cell_table(
    teams: int,
    first: np.ndarray,
    target: np.ndarray,
    chance: np.ndarray,
    cells: np.ndarray,
    events: np.ndarray,
) -> tuple[int, int]:
    """Fill `cells[row, cell]` and `events`, and return how many rows of each were used.

    Sparse rows from `teams` up are not teams, and none has more entries than half the cells. An
    event is (cell, the team left, the team reached), with `teams` for none.
    """
    rows, width = len(first) - 1, cells.shape[1]
    share, marks = np.empty(len(chance)), np.zeros(len(cells), np.int64)
    for event in range(teams):
        events[event, 0], events[event, 1], events[event, 2] = _cell(event, 0, width), teams, event
    listed = teams
    for node in range(len(first) - 1):
        start, stop = first[node], first[node + 1]
        for entry in range(start, stop):
            share[entry] = chance[entry]
        row, reach, total = node, 1.0, 1.0
        while reach >= _NEGLIGIBLE:
            filled, scale, total = 0, width / total, 0.0
            for entry in range(start, stop + 1):
                if entry < stop:
                    share[entry] *= scale
                    to, count = target[entry], min(int(share[entry]), width - filled)
                    # A much visited team runs out of marks, and is reached by the extra row.
                    count *= row >= teams or marks[to] < width - 1
                    share[entry] -= count
                    total += share[entry]
                else:
                    count = width - filled
                    reach *= count / width
                    to = rows if reach >= _NEGLIGIBLE else target[start]
                cell = _cell(to, 0, width)
                if row < teams and count:
                    marks[to] += 1
                    cell = _cell(to, marks[to], width)
                    events[listed, 0], events[listed, 1] = cell, row
                    events[listed, 2] = min(to, teams)
                    listed += 1
                for at in range(filled, filled + count):
                    cells[row, at] = cell
                filled += count
            row = rows
            rows += reach >= _NEGLIGIBLE
    return rows, listed


@subroutine
def _look(cells: np.ndarray, at: Five, draws: np.ndarray, draw: int) -> Five:
    return (
        _U(cells[at[0] ^ _U(draws[_U(draw)])]),
        _U(cells[at[1] ^ _U(draws[_U(draw + 1)])]),
        _U(cells[at[2] ^ _U(draws[_U(draw + 2)])]),
        _U(cells[at[3] ^ _U(draws[_U(draw + 3)])]),
        _U(cells[at[4] ^ _U(draws[_U(draw + 4)])]),
    )


@kernel
def look_up(cells: np.ndarray, counts: np.ndarray, at: np.ndarray, draws: np.ndarray) -> None:
    """The walkers use up the draws in turn. Tuples keep them in registers."""
    a, b = (at[0], at[1], at[2], at[3], at[4]), (at[5], at[6], at[7], at[8], at[9])
    for turn in range(len(draws) // (2 * WALKERS)):
        draw = turn * 2 * WALKERS
        a, b = _look(cells, a, draws, draw), _look(cells, b, draws, draw + 5)
        a, b = _look(cells, a, draws, draw + 10), _look(cells, b, draws, draw + 15)
        for cell in a + b:
            counts[cell] += np.uint32(1)
    for walker, cell in enumerate(a + b):
        at[walker] = cell


@kernel
def walk_cells(
    cells: np.ndarray,
    width: int,
    events: np.ndarray,
    walkers: np.ndarray,
    steps: int,
    key: np.uint64,
    visits: np.ndarray,
) -> int:
    """Take nearly `steps` (under 2^32) steps, never more, and return how many are left."""
    generators, words = np.empty(STATE_WORDS, np.uint64), np.empty(OUTPUT_WORDS, np.uint64)
    for word in range(STATE_WORDS):
        generators[word] = bits(key, word)
    draws, mask = words.view(np.uint8), _U(width - 1) * _U(0x0101010101010101)
    at, counts = np.empty(WALKERS, np.uint64), np.empty(len(cells), np.uint32)
    for walker in range(WALKERS):
        at[walker] = walkers[walker] * width
    while steps >= len(draws) + WALKERS:
        for event in range(len(events)):  # no other count is ever read
            counts[events[event, 0]] = 0
        for _ in range((steps - WALKERS) // len(draws)):
            fill_words(generators, mask, words)
            look_up(cells, counts, at, draws)
        for event in range(len(events)):
            for side in range(1, 3):
                if events[event, side] < len(visits):
                    visits[events[event, side]] += counts[events[event, 0]]
                    steps -= int(np.int64(counts[events[event, 0]]))
    # A walker on an extra row is part-way through a step, and finishes it.
    drawn = STATE_WORDS
    for walker in range(WALKERS):
        cell = np.int64(at[walker])
        while cell // width >= len(visits):
            cell = cells[cell ^ np.int64(bits(key, drawn) & _U(width - 1))]
            drawn += 1
            if cell // width < len(visits):
                visits[cell // width] += 1
                steps -= 1
        walkers[walker] = cell // width
    return steps
