"""Walking by the crowd: walkers are kept as a count for each team, and move side by side.

Fork i is where the walkers on team i choose. A team with more outcomes than a fork has ways sends
its least likely ones on to further forks, which are numbered after the teams. A way that leads to
`forks + i` ends the step on team i.
"""

import numpy as np

from ..core.generator import bits
from ..core.jit import kernel
from .fork import MOST_WALKERS, SHARED_BYTES, THRESHOLDS, WAYS, split
from .sfc import OUTPUT_WORDS, fill_words, new_generators

_DRAWS = 8 * OUTPUT_WORDS


@kernel
def fill_forks(
    first: np.ndarray,
    target: np.ndarray,
    chance: np.ndarray,
    thresholds: np.ndarray,
    onward: np.ndarray,
) -> None:
    """Huffman's tree for each sparse row, whose entries must be in rising order of chance.

    Forks are made from the last number down, so that each comes after the one that leads to it.
    """
    forks = len(thresholds)
    reach, unused = np.empty(forks), forks
    for team in range(len(first) - 2, -1, -1):
        entry, stop = int(np.int64(first[team])), int(np.int64(first[team + 1]))
        branch = unused - 1
        loose = stop - entry  # outcomes and forks that nothing leads to yet
        while loose > 0:
            ways = (loose - 2) % THRESHOLDS + 2 if loose > WAYS else loose
            loose = loose - ways + 1 if loose > WAYS else 0
            fork, total = unused - 1 if loose else team, 0.0
            sums = np.empty(WAYS)
            for way in range(WAYS):
                if way < WAYS - ways:
                    onward[fork, way] = forks + team  # never taken
                elif branch < unused or (entry < stop and chance[entry] <= reach[branch]):
                    onward[fork, way] = forks + target[entry]
                    total += chance[entry]
                    entry += 1
                else:
                    onward[fork, way] = branch
                    total += reach[branch]
                    branch -= 1
                sums[way] = total
            for way in range(THRESHOLDS):
                thresholds[fork, way] = np.int64(sums[way] / total * 2.0**32 + 0.5) - 2**31
            reach[fork] = total
            unused -= 1 if loose else 0


@kernel
def walk_crowd(
    thresholds: np.ndarray,
    onward: np.ndarray,
    crowd: np.ndarray,
    steps: np.ndarray,
    key: np.uint64,
    visits: np.ndarray,
) -> None:
    """Take exactly `steps[span]` steps for each span in turn, and count them in `visits[span]`.

    `crowd[team]` holds fewer than 2^31 walkers in all, and each takes one step in a round. A span
    may end on a round for only some of them, evenly spaced from a random start.
    """
    forks, teams, size = len(thresholds), len(crowd), 0
    for team in range(teams):
        size += int(np.int64(crowd[team]))
    words = new_generators(key)
    draws, at = words.view(np.int8), _DRAWS
    waiting = np.zeros(forks + teams, np.uint32)
    arrived = waiting[forks:]
    for span in range(len(steps)):
        for to_take in range(steps[span], 0, -size):
            if to_take >= size:
                for team in range(teams):
                    waiting[team], crowd[team] = crowd[team], 0
            else:
                spare = np.int64(bits(~key, span) % np.uint64(size))
                for team in range(teams):
                    spare += np.int64(crowd[team]) * to_take
                    moving = np.int64(np.uint64(spare) // np.uint64(size))
                    spare -= moving * size
                    waiting[team] = moving
                    crowd[team] -= moving
            for fork in range(forks):
                left = int(np.int64(waiting[fork]))
                waiting[fork] = 0
                while left > 0:
                    if at + SHARED_BYTES >= _DRAWS:
                        fill_words(words)
                        at = 0
                    walkers = min(left, MOST_WALKERS, _DRAWS - SHARED_BYTES - at)
                    counts = split(thresholds, fork, draws, at, walkers)
                    for way in range(WAYS):
                        waiting[onward[fork, way]] += counts[way]
                    at += SHARED_BYTES + walkers
                    left -= walkers
            for team in range(teams):
                crowd[team] += arrived[team]
                visits[span, team] += arrived[team]
                arrived[team] = 0
