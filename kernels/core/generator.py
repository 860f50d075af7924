"""SplitMix64 (Steele, Lea and Flood 2014), used by counter: draw `index` of stream `key`.

It passes BigCrush, and having no state, a draw is the same on any thread, worker or device.
"""

import numpy as np

from .jit import inline

GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_FIRST, _SECOND = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)


@inline
def mix64(x: np.uint64) -> np.uint64:
    x = (x ^ (x >> np.uint64(30))) * _FIRST
    x = (x ^ (x >> np.uint64(27))) * _SECOND
    return x ^ (x >> np.uint64(31))


@inline
def bits(key: np.uint64, index: int | np.uint64) -> np.uint64:
    return mix64(np.uint64(key) + (np.uint64(index) + np.uint64(1)) * GOLDEN)


@inline
def stream_key(seed: np.uint64, stream: int) -> np.uint64:
    return bits(mix64(np.uint64(seed)), stream)


@inline
def uniform(key: np.uint64, index: int) -> float:
    """A draw in [0, 1)."""
    return np.int64(bits(key, index) >> np.uint64(11)) * 2.0**-53
