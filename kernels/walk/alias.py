"""Walking by alias tables: one look-up a step, for a league of any size."""

import numpy as np

from ..core.generator import bits
from ..core.jit import inline, kernel

_U = np.uint64
_BLOCK = 1024  # draws made at a time


@kernel
def alias_table(first: np.ndarray, target: np.ndarray, chance: np.ndarray) -> np.ndarray:
    """Vose's table for sparse rows: each slot is (threshold, team below it, team from it up)."""
    slots = np.empty((len(target), 3), np.uint32)
    load = np.empty(len(target))
    for row in range(len(first) - 1):
        start, stop = int(np.int64(first[row])), int(np.int64(first[row + 1]))
        for slot in range(start, stop):
            load[slot] = chance[slot] * (stop - start)
            slots[slot, 0] = 0
            slots[slot, 1] = slots[slot, 2] = target[slot]
        # Each light slot is topped up from a heavy one, which may become light in turn.
        heavy = start
        for light in range(start, stop):
            slot = light
            while slot <= light and load[slot] < 1.0:
                while heavy < stop and load[heavy] <= 1.0:
                    heavy += 1
                if heavy == stop:  # only rounding is left, so the slot keeps its own team
                    break
                slots[slot, 0] = min(load[slot] * 2.0**32 + 0.5, 2.0**32 - 1)
                slots[slot, 2] = target[heavy]
                load[heavy] -= 1.0 - load[slot]
                load[slot] = 1.0
                slot = heavy
    return slots


@inline
def alias_step(first: np.ndarray, slots: np.ndarray, team: int, draw: np.uint32) -> int:
    """The next team. `slots` is flat. No 32-bit draw can leave the team's own row."""
    start = _U(first[_U(team)])
    scaled = _U(draw) * (_U(first[_U(team) + _U(1)]) - start)
    slot = _U(3) * (start + (scaled >> _U(32)))
    return slots[slot + _U(1) + _U(np.uint32(scaled) >= slots[slot])]


@kernel
def walk_alias(
    first: np.ndarray,
    slots: np.ndarray,
    walkers: np.ndarray,
    steps: np.ndarray,
    key: np.uint64,
    visits: np.ndarray,
) -> None:
    """Group g's `walkers[g]` take `steps[g]` steps between them, in turn, counting each visit."""
    words = np.empty(_BLOCK // 2, np.uint64)
    draws = words.view(np.uint32)
    width = walkers.shape[1]
    drawn = 0
    for group in range(len(steps)):
        teams = walkers[group]
        left = steps[group]
        while left > 0:
            count = min(left, _BLOCK // width * width)
            for word in range((count + 1) // 2):
                words[word] = bits(key, drawn + word)
            drawn += _BLOCK
            left -= count
            for turn in range(0, count, width):
                for walker in range(min(width, count - turn)):
                    team = alias_step(first, slots, teams[walker], draws[_U(turn + walker)])
                    teams[walker] = team
                    visits[team] += 1
