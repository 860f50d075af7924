"""What intervals need many of: merged games, random weights, and ranges of drawn ranks."""

import math

import numpy as np

from ..core.jit import kernel

WORD_DRAWS = 32  # two random bits for each
_ROOT_3 = math.sqrt(3)


@kernel
def identical_games(
    size: int,
    home: np.ndarray,
    away: np.ndarray,
    result: np.ndarray,
    neutral: np.ndarray,
    weight: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """The first game of each kind (the teams, the venue and the result), and the kind's weight."""
    seen = np.zeros(6 * size * size, np.int32)  # one more than the kind's number
    first, total, kinds = np.empty(len(seen), np.int64), np.zeros(len(seen)), 0
    for game in range(len(home)):
        i, j, halves = np.int64(home[game]), np.int64(away[game]), np.int64(2 * result[game])
        given, swapped = 3 * (i * size + j) + halves, 3 * (j * size + i) + 2 - halves
        key = 2 * min(given, swapped) if neutral[game] else 2 * given + 1
        if not seen[key]:
            first[kinds] = game
            kinds += 1
            seen[key] = kinds
        total[seen[key] - 1] += weight[game]
    return first[:kinds], total[:kinds]


@kernel
def random_factors(counts: np.ndarray, words: np.ndarray, draws: int) -> np.ndarray:
    """Factors[game, draw] with the mean 1 and the variance 1/count, from a random word a game.

    One in four is high and the rest are low, so that all are positive.
    """
    factors = np.empty((len(counts), draws))
    for game in range(len(counts)):
        spread, word = 1 / math.sqrt(counts[game]), words[game]
        low, high = 1 - spread / _ROOT_3, 1 + spread * _ROOT_3
        for draw in range(draws):
            factors[game, draw] = low if (word >> np.uint64(2 * draw)) & np.uint64(3) else high
    return factors


@kernel
def nearest_ranges(drawn: np.ndarray, own: np.ndarray, level: float) -> np.ndarray:
    """The two ends of each team's range, from its sorted `drawn[team, draw]` ranks.

    A range grows from the team's own rank toward the side that has more draws beyond it, for as
    long as that brings its share of the draws nearer to `level`.
    """
    ends, draws = np.empty((2, len(own)), np.int32), drawn.shape[1]
    for team in range(len(own)):
        ranks, low, high = drawn[team], own[team], own[team]
        begin = end = 0  # the draws within the range
        for rank in ranks:
            begin += rank < low
            end += rank <= high
        while end - begin < level * draws:
            wider_begin, wider_end = begin, end
            if begin > draws - end:
                while wider_begin and ranks[wider_begin - 1] == ranks[begin - 1]:
                    wider_begin -= 1
            else:
                while wider_end < draws and ranks[wider_end] == ranks[end]:
                    wider_end += 1
            if (end - begin) + (wider_end - wider_begin) > 2 * level * draws:
                break
            begin, end = wider_begin, wider_end
            low, high = min(low, ranks[begin]), max(high, ranks[end - 1])
        ends[0, team], ends[1, team] = low, high
    return ends
