"""One team's standing with each game reversed."""

import numpy as np

from ..core.jit import vector_kernel

_ROUNDING = 2e-15  # relative, in numbers that were found without subtracting
_ERROR = 1e-10


@vector_kernel
def reversals(
    shares: np.ndarray,
    times: np.ndarray,
    games: tuple[np.ndarray, np.ndarray],
    shift: np.ndarray,
    clock: np.ndarray,
    ranked: np.ndarray,
    team: int,
    accuracy: float,
) -> tuple[np.ndarray, np.ndarray]:
    """The team's share and rank after moving `shift` of each game's vote from away to home.

    `times[s, i]` is the time that a voter from s spends with i before it reaches node 0. The
    share is NaN where cancellation could have spoiled any team's.
    """
    ratings, ranks = np.empty(len(shift)), np.empty(len(shift), np.int64)
    for game in range(len(shift)):
        home, away, moved = games[0][game], games[1][game], shift[game]
        up, down = times[home], times[away]
        # Sherman-Morrison: the change is an extra flow of votes from away to home.
        rest = 1 - moved * (up[home] + up[away] - down[home] - down[away])
        flow = moved * (shares[home] + shares[away]) / rest
        doubt = 1 + (1 + abs(moved) * (up[home] + up[away] + down[home] + down[away])) / abs(rest)
        own = (shares[team] + flow * (up[team] - down[team])) * clock[team]
        total, ahead, sound = 0.0, 0, 0
        for other in range(len(shares)):
            change = up[other] - down[other]
            share = shares[other] + flow * change
            error = shares[other] + abs(flow) * (up[other] + down[other] + doubt * abs(change))
            sound += error * (_ROUNDING / _ERROR) < share
            total += share * clock[other]
            ahead += ranked[other] & (share * clock[other] > own * (1 + accuracy))
        ratings[game] = own / total if sound == len(shares) else np.nan
        ranks[game] = ahead + 1
    return ratings, ranks
