"""Random bits in bulk: 32 xoshiro256++ generators (Blackman and Vigna 2021) side by side."""

import numpy as np

from ..core.jit import inline, kernel

_U = np.uint64
LANES, _ROUNDS = 32, 10
LANE_STATE, LANE_WORDS = 4 * LANES, _ROUNDS * LANES


@inline
def _rotated(x: np.uint64, left: int) -> np.uint64:
    return (x << _U(left)) | (x >> _U(64 - left))


@kernel
def fill_words(state: np.ndarray, mask: np.uint64, words: np.ndarray) -> None:
    """Advance every lane and keep the masked outputs. The loop over lanes vectorises."""
    # A bound that is not a constant keeps the compiler from unrolling the loop instead.
    for lane in range(len(words) // _ROUNDS):
        a, b = state[lane], state[LANES + lane]
        c, d = state[2 * LANES + lane], state[3 * LANES + lane]
        for turn in range(_ROUNDS):
            words[turn * LANES + lane] = (_rotated(a + d, 23) + a) & mask
            c ^= a
            d ^= b
            a, b, c, d = a ^ d, b ^ c, c ^ (b << _U(17)), _rotated(d, 45)
        state[lane], state[LANES + lane] = a, b
        state[2 * LANES + lane], state[3 * LANES + lane] = c, d
