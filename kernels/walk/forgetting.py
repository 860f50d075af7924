"""Following a chain's expected flow, to learn how soon its walkers forget where they started."""

import numpy as np

from ..core.jit import kernel

_SCARCE = 1e-9  # of a team's even share: fewer walkers than this are too few to matter


@kernel
def spread_marks(
    first: np.ndarray, target: np.ndarray, chance: np.ndarray, held: np.ndarray, steps: int
) -> tuple[float, float]:
    """Move `held[team]`, which is (walkers, the sum of one mark that they bear, that of another).

    Returns the largest mean mark on any team, and the largest change of a team's walkers in the
    last step, over their square root.
    """
    moved = np.zeros(held.shape)
    mark = drift = 0.0
    for step in range(steps):
        for team in range(len(held)):
            walkers, one, other = held[team, 0], held[team, 1], held[team, 2]
            for entry in range(first[team], first[team + 1]):
                to, share = target[entry], chance[entry]
                moved[to, 0] += share * walkers
                moved[to, 1] += share * one
                moved[to, 2] += share * other
        for team in range(len(held)):
            if step == steps - 1:
                walkers = moved[team, 0] + _SCARCE
                mark = max(mark, abs(moved[team, 1]) / walkers, abs(moved[team, 2]) / walkers)
                drift = max(drift, abs(moved[team, 0] - held[team, 0]) / np.sqrt(walkers))
            for column in range(3):
                held[team, column], moved[team, column] = moved[team, column], 0.0
    return mark, drift
