"""Walking by path tables: one look-up draws up to two steps, for a league that fits in cache.

Each team has a row of equally likely cells, and each cell names an event:

- `team`: one step, to that team;
- `size + entry`: two steps, to the team whose sparse row holds that entry, then to its target;
- `size + entries + k`: no step yet; go on to extra row k, which refines what rounding left over.

Counting events therefore counts every team visited, and the loop has no branch.
"""

import numpy as np

from .generator import bits
from .jit import inline, kernel, subroutine
from .lanes import LANE_STATE, LANE_WORDS, fill_words

_U = np.uint64
Table = tuple[np.ndarray, np.ndarray]  # the flat cells, and where each event's next row starts
Four = tuple[np.uint64, np.uint64, np.uint64, np.uint64]

WALKERS = 16  # they hide the latency of each other's loads
MOST_EVENTS = 2**16
_NEGLIGIBLE = 2.0**-40  # a row is refined until less probability than this is misplaced


@kernel
def path_table(first: np.ndarray, target: np.ndarray, chance: np.ndarray, cells: np.ndarray) -> int:
    """Fill `cells[row, cell]`. Returns the rows used, or 0 if it has too few.

    No team may have more entries than half a row's cells, so that each refinement gains a bit.
    """
    size, width = len(first) - 1, cells.shape[1]
    event, share = np.empty(width, np.int64), np.empty(width)
    rows = size
    for team in range(size):
        paths = 0
        for entry in range(first[team], first[team + 1]):
            via = target[entry]
            # A second step only where the row has cells to spare, or little would fit in it.
            if 3 * (first[team + 1] - first[team]) * (first[via + 1] - first[via]) <= width:
                for onward in range(first[via], first[via + 1]):
                    event[paths], share[paths] = size + onward, chance[entry] * chance[onward]
                    paths += 1
            else:
                event[paths], share[paths] = via, chance[entry]
                paths += 1
        row, reach, total = team, 1.0, 1.0
        while True:
            filled, scale, total = 0, width / total, 0.0
            for path in range(paths):
                share[path] *= scale
                count = min(int(share[path]), width - filled)
                for cell in range(filled, filled + count):
                    cells[row, cell] = event[path]
                filled += count
                share[path] -= count
                total += share[path]
            reach *= (width - filled) / width
            last = reach < _NEGLIGIBLE
            for cell in range(filled, width):
                cells[row, cell] = event[0] if last else len(target) + rows
            if last:
                break
            if rows == len(cells):
                return 0
            row, rows = rows, rows + 1
    return rows


@inline
def _look(table: Table, counts: np.ndarray, row: np.uint64, draw: np.uint16) -> np.uint64:
    cells, next_row = table
    event = cells[row + _U(draw)]
    onward = _U(next_row[event])
    counts[event] += np.uint32(1)
    return onward


@subroutine
def _look_four(table: Table, counts: np.ndarray, rows: Four, draws: np.ndarray, at: int) -> Four:
    return (
        _look(table, counts, rows[0], draws[_U(at)]),
        _look(table, counts, rows[1], draws[_U(at + 1)]),
        _look(table, counts, rows[2], draws[_U(at + 2)]),
        _look(table, counts, rows[3], draws[_U(at + 3)]),
    )


@kernel
def look_up(table: Table, counts: np.ndarray, rows: np.ndarray, draws: np.ndarray) -> None:
    """The walkers use up the draws in turn. Tuples keep them in registers."""
    a, b = (rows[0], rows[1], rows[2], rows[3]), (rows[4], rows[5], rows[6], rows[7])
    c, d = (rows[8], rows[9], rows[10], rows[11]), (rows[12], rows[13], rows[14], rows[15])
    for turn in range(len(draws) // WALKERS):
        a = _look_four(table, counts, a, draws, turn * WALKERS)
        b = _look_four(table, counts, b, draws, turn * WALKERS + 4)
        c = _look_four(table, counts, c, draws, turn * WALKERS + 8)
        d = _look_four(table, counts, d, draws, turn * WALKERS + 12)
    for walker, row in enumerate(a + b + c + d):
        rows[walker] = row


@kernel
def walk_paths(
    table: Table,
    width: int,
    length: np.ndarray,
    walkers: np.ndarray,
    steps: int,
    key: np.uint64,
    counts: np.ndarray,
) -> int:
    """Take nearly `steps` (under 2^32) steps, never more, and return how many are left.

    `length` is each event's number of steps, and `counts` starts at zero.
    """
    lanes, words = np.empty(LANE_STATE, np.uint64), np.empty(LANE_WORDS, np.uint64)
    for word in range(LANE_STATE):
        lanes[word] = bits(key, word)
    draws = words.view(np.uint16)
    mask = _U(width - 1) * _U(0x0001000100010001)
    rows = np.empty(WALKERS, np.uint64)
    for walker in range(WALKERS):
        rows[walker] = walkers[walker] * width
    left = steps
    while left >= 2 * (len(draws) + WALKERS):
        for _ in range((left - 2 * WALKERS) // (2 * len(draws))):
            fill_words(lanes, mask, words)
            look_up(table, counts, rows, draws)
        left = steps
        for event in range(len(length)):
            left -= np.int64(counts[event]) * length[event]
    # A walker on an extra row is part-way through a draw, and finishes it.
    drawn = LANE_STATE
    for walker in range(WALKERS):
        row = rows[walker]
        while length[row // _U(width)] != 1:
            draw = np.uint16(bits(key, drawn) & mask)
            drawn += 1
            left -= length[table[0][row + _U(draw)]]
            row = _look(table, counts, row, draw)
        walkers[walker] = row // _U(width)
    return left
