"""When each edge's message is sent, and where it is kept."""

import numpy as np

from ..core.jit import kernel
from .state import AFTER, BEFORE, ELSEWHERE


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
