"""Random bits in bulk: 32 xoshiro256++ generators (Blackman and Vigna 2021) side by side."""

import numpy as np

from ..core.jit import inline, kernel

_U = np.uint64
GENERATORS, _ROUNDS = 32, 10
STATE_WORDS, OUTPUT_WORDS = 4 * GENERATORS, _ROUNDS * GENERATORS


@inline
def _rotated(x: np.uint64, left: int) -> np.uint64:
    return (x << _U(left)) | (x >> _U(64 - left))


@kernel
def fill_words(state: np.ndarray, mask: np.uint64, words: np.ndarray) -> None:
    """Advance every generator and keep the masked outputs. The loop over generators vectorises."""
    # A bound that is not a constant keeps the compiler from unrolling the loop instead.
    for generator in range(len(words) // _ROUNDS):
        a, b = state[generator], state[GENERATORS + generator]
        c, d = state[2 * GENERATORS + generator], state[3 * GENERATORS + generator]
        for turn in range(_ROUNDS):
            words[turn * GENERATORS + generator] = (_rotated(a + d, 23) + a) & mask
            c ^= a
            d ^= b
            a, b, c, d = a ^ d, b ^ c, c ^ (b << _U(17)), _rotated(d, 45)
        state[generator], state[GENERATORS + generator] = a, b
        state[2 * GENERATORS + generator], state[3 * GENERATORS + generator] = c, d
