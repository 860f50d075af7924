"""The games as the edges that the Bayesian update sends its messages along."""

import numpy as np

from ..core.jit import kernel
from ..core.ordering import sorted_by


@kernel
def merged_edges(
    home: np.ndarray, away: np.ndarray, kind: np.ndarray, kinds: int, weight: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The arrays of a `Graph`. Side 2 g is game g at home, and side 2 g + 1 its mirror image."""
    count = 2 * len(home)
    sides, team, key = np.empty((3, count), np.int64)
    for game in range(len(home)):
        at = 2 * game
        sides[at], team[at], key[at] = at, home[game], away[game] * kinds + kind[game]
        at += 1
        sides[at], team[at], key[at] = at, away[game], home[game] * kinds + kinds - 1 - kind[game]
    order, starts = sorted_by(sorted_by(sides, key)[0], team)
    first, opponent = np.empty(len(starts), np.uint32), np.empty(count, np.uint32)
    edge_of, reverse, kind_of = sides, np.empty(count, np.int64), np.empty(count, np.int64)
    repeats, edges = np.zeros(count), 0
    for owner in range(len(starts) - 1):
        first[owner] = edges
        for at in range(starts[owner], starts[owner + 1]):
            side = order[at]
            edges += at == starts[owner] or key[side] != key[order[at - 1]]
            opponent[edges - 1] = team[side ^ 1]
            edge_of[side], kind_of[edges - 1] = edges - 1, key[side] - team[side ^ 1] * kinds
            repeats[edges - 1] += weight[side >> 1]
    first[-1] = edges
    for side in range(count):
        reverse[edge_of[side]] = edge_of[side ^ 1]
    return first, opponent[:edges], reverse[:edges], kind_of[:edges], repeats[:edges]


@kernel
def colours(first: np.ndarray, opponent: np.ndarray) -> np.ndarray:
    """Numbers such that no two opponents share one; teams of one colour can update together."""
    size = len(first) - 1
    colour, taken_for = np.zeros(size, np.int64), np.zeros(size + 1, np.int64)
    for team in range(size):
        for edge in range(first[team], first[team + 1]):
            if opponent[edge] < team:
                taken_for[colour[opponent[edge]]] = team + 1
        while taken_for[colour[team]] == team + 1:
            colour[team] += 1
    return colour
