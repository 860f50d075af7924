"""Walking by alias tables: one look-up a step, for a league of any size."""

import numpy as np

from ..core.jit import inline, kernel
from .sfc import OUTPUT_WORDS, fill_words, new_generators

_U = np.uint64
_BLOCK = 2 * OUTPUT_WORDS  # draws made at a time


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
    keys: np.ndarray,
    visits: np.ndarray,
) -> None:
    """`walkers[batch, group]` take `steps[batch, group]` steps in turn, counting each visit."""
    width = walkers.shape[2]
    trail = np.empty(width + _BLOCK, np.uint32)
    reached = trail[width:]  # a walker's next team stands `width` places on
    for batch in range(len(steps)):
        words, seen = new_generators(keys[batch]), visits[batch]
        draws = words.view(np.uint32)
        for group in range(steps.shape[1]):
            # Counting the team left need not wait for the look-up. The two ends are put right.
            for walker in range(width):
                trail[walker] = walkers[batch, group, walker]
                seen[trail[walker]] -= 1
            for left in range(steps[batch, group], 0, -_BLOCK):
                count = min(left, _BLOCK)
                fill_words(words)
                for step in range(count):
                    team = trail[step]
                    seen[team] += 1
                    reached[step] = alias_step(first, slots, team, draws[step])
                for walker in range(width):
                    trail[walker] = trail[count + walker]
            for walker in range(width):
                walkers[batch, group, walker] = trail[walker]
                seen[trail[walker]] += 1
