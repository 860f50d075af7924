"""The games as the edges that the Bayesian update sends its messages along."""

import numpy as np

from ..core.jit import kernel
from ..core.ordering import sorted_by
from .state import AFTER, BEFORE, ELSEWHERE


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
    edge_of, reverse, kind_of = sides, np.empty(count, np.uint32), np.empty(count, np.uint8)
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
def schedule(
    first: np.ndarray, opponent: np.ndarray, reverse: np.ndarray, chunks: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """A `Graph`'s order and rows, for chunks of teams that start at `chunks`.

    A team's reply overwrites the cavity that it has read. So two teams of one chunk take turns
    with one row, and teams of two chunks swap two rows each pass.
    """
    order, rows = np.empty(len(opponent), np.uint8), np.empty((2, len(opponent)), np.uint32)
    used = 0
    for chunk in range(len(chunks) - 1):
        for team in range(chunks[chunk], chunks[chunk + 1]):
            for edge in range(first[team], first[team + 1]):
                other = opponent[edge]
                near = chunks[chunk] <= other < chunks[chunk + 1]
                order[edge] = ELSEWHERE if not near else BEFORE if other < team else AFTER
                if other > team:
                    rows[0, edge] = rows[1, reverse[edge]] = used + 1
                    used += 2 - near
                    rows[1, edge] = rows[0, reverse[edge]] = used
    return order, rows
