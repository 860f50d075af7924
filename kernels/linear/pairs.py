"""Games summed by pair of teams, as compressed sparse rows.

Indices are unsigned, which spares Numba's test for a negative index in every inner loop.
"""

import numpy as np

from ..core.jit import inline, kernel

SparseRows = tuple[np.ndarray, np.ndarray, np.ndarray]  # row starts, opponents, values


@kernel
def pair_table(
    size: int,
    home: np.ndarray,
    away: np.ndarray,
    to_home: np.ndarray,
    to_away: np.ndarray,
    keep_zeros: bool,
) -> SparseRows:
    """Row i holds, for each opponent j, the sum of what their games give to i."""
    free = np.zeros(size + 1, np.uint32)
    for game in range(len(home)):
        free[np.uint32(home[game] + 1)] += keep_zeros | (to_home[game] != 0)
        free[np.uint32(away[game] + 1)] += keep_zeros | (to_away[game] != 0)
    for team in range(size):
        free[team + 1] += free[team]
    opponent, value = np.empty(free[size], np.uint32), np.empty(free[size])
    for game in range(len(home)):
        first, second = np.uint32(home[game]), np.uint32(away[game])
        if keep_zeros or to_home[game] != 0:
            opponent[free[first]], value[free[first]] = second, to_home[game]
            free[first] += 1
        if keep_zeros or to_away[game] != 0:
            opponent[free[second]], value[free[second]] = first, to_away[game]
            free[second] += 1

    start, past = np.zeros(size + 1, np.uint32), np.zeros(size, np.uint32)
    kept, begin = 0, np.int64(0)
    for team in range(size):
        for entry in range(begin, np.int64(free[team])):
            other = opponent[entry]
            if past[other] > start[team]:  # already in this row, just before `past`
                value[past[other] - 1] += value[entry]
            else:
                opponent[kept], value[kept] = other, value[entry]
                kept += 1
                past[other] = kept
        begin = np.int64(free[team])
        start[team + 1] = kept
    return start, opponent[:kept], value[:kept]


@inline
def row_product(table: SparseRows, team: int, vector: np.ndarray) -> float:
    start, opponent, value = table
    total = 0.0
    for entry in range(start[team], start[team + 1]):
        total += value[entry] * vector[opponent[entry]]
    return total


@kernel
def reached(table: SparseRows, groups: np.ndarray) -> np.ndarray:
    """Whether positive entries lead to each team from the first team of its group."""
    start, opponent, value = table
    seen, started = np.zeros(len(groups), np.bool_), np.zeros(len(groups), np.bool_)
    stack = np.empty(len(groups), np.uint32)
    height = 0
    for team in range(len(groups)):
        if not started[groups[team]]:
            started[groups[team]] = seen[team] = True
            stack[height] = team
            height += 1
    while height:
        height -= 1
        top = stack[height]
        for entry in range(start[top], start[top + 1]):
            if value[entry] > 0 and not seen[opponent[entry]]:
                seen[opponent[entry]] = True
                stack[height] = opponent[entry]
                height += 1
    return seen
