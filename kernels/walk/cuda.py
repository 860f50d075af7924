"""The alias walk on a GPU, one walker to a thread. Importing this needs numba-cuda."""

import numpy as np
from numba import cuda, uint32

from ..core.generator import bits
from .alias import alias_step

_U = np.uint64

_step = cuda.jit(device=True)(alias_step.py_func)  # type: ignore[attr-defined]


@cuda.jit(device=True)
def _walk(
    first: np.ndarray,
    slots: np.ndarray,
    walkers: np.ndarray,
    steps: np.ndarray,
    keys: np.ndarray,
    counts: np.ndarray,
) -> None:
    """This thread's share of `steps[part, batch, group]`. Part 0 is the uncounted warm-up."""
    batch, width = cuda.blockIdx.y, walkers.shape[2]
    walker = cuda.blockIdx.x * cuda.blockDim.x + cuda.threadIdx.x
    for part in range(2):
        key, drawn = keys[batch, part], _U(walker) << _U(32)
        for group in range(walkers.shape[1]):
            team = walkers[batch, group, walker]
            own = np.int32((steps[part, batch, group] + width - 1 - walker) // width)
            for taken in range(0, own, 2):
                word = _U(bits(key, drawn))
                drawn += _U(1)
                team = _step(first, slots, team, np.uint32(word >> _U(32)))
                if part:
                    cuda.atomic.add(counts, team, 1)
                if taken + 1 < own:
                    team = _step(first, slots, team, np.uint32(word))
                    if part:
                        cuda.atomic.add(counts, team, 1)
            walkers[batch, group, walker] = team


@cuda.jit
def walk_in_shared_memory(
    first: np.ndarray,
    slots: np.ndarray,
    walkers: np.ndarray,
    steps: np.ndarray,
    keys: np.ndarray,
    visits: np.ndarray,
) -> None:
    """The launch must give a block shared memory for `slots` and twice `first`.

    A block counts in 32 bits, so it must take fewer than 2^32 steps.
    """
    thread, threads, size = cuda.threadIdx.x, cuda.blockDim.x, visits.shape[1]
    shared = cuda.shared.array(0, uint32)
    counts, near_first, near_slots = shared, shared[size:], shared[2 * size + 1 :]
    for at in range(thread, size + 1, threads):
        near_first[at] = first[at]
    for at in range(thread, slots.shape[0], threads):
        near_slots[at] = slots[at]
    for at in range(thread, size, threads):
        counts[at] = 0
    cuda.syncthreads()
    _walk(near_first, near_slots, walkers, steps, keys, counts)
    cuda.syncthreads()
    for at in range(thread, size, threads):
        cuda.atomic.add(visits, (cuda.blockIdx.y, at), counts[at])


@cuda.jit
def walk_in_global_memory(
    first: np.ndarray,
    slots: np.ndarray,
    walkers: np.ndarray,
    steps: np.ndarray,
    keys: np.ndarray,
    visits: np.ndarray,
) -> None:
    _walk(first, slots, walkers, steps, keys, visits[cuda.blockIdx.y])
