"""Counting how the first so many seasons of a batch ended."""

import numpy as np

from ..core.jit import vector_kernel
from ..core.vectors import LANES


@vector_kernel
def count_values(table: np.ndarray, seasons: int, counts: np.ndarray) -> None:
    """counts[row, value] counts the seasons in which that row of the table has that value."""
    for block in range(len(table)):
        for row in range(len(counts)):
            for lane in range(min(LANES, seasons - block * LANES)):
                counts[row, table[block, row, lane]] += 1


@vector_kernel
def count_swings(
    teams: np.ndarray,
    event: np.ndarray,
    margin: np.ndarray,
    seasons: int,
    happened: np.ndarray,
    swings: np.ndarray,
) -> None:
    """In each season, the team in each row has that row's event.

    swings[event, team] counts, for each of the first games, its away wins and then its home wins in
    the seasons with that event. `happened` is scratch for one season's.
    """
    for season in range(seasons):
        block, lane = season // LANES, season % LANES
        for game in range(len(happened) // 2):
            lead = margin[block, game, lane]
            happened[2 * game], happened[2 * game + 1] = lead < 0, lead > 0
        for row in range(len(event)):
            counts = swings[event[row], teams[block, row, lane]]
            for at in range(len(happened)):
                counts[at] += happened[at]
