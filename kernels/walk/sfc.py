"""Random bits in bulk: SFC64 generators (Doty-Humphrey; NumPy has one too) side by side.

A draw takes 9 instructions on AVX2, which cannot rotate, where xoshiro256++ would take 14.
"""

import numpy as np

from ..core.generator import bits
from ..core.jit import inline

_U = np.uint64
GENERATORS, _TURNS = 128, 8
OUTPUT_WORDS = _TURNS * GENERATORS
# The state follows the output in one array, so the compiler can see that they do not overlap.
_A, _B, _C, _COUNTER = range(OUTPUT_WORDS, OUTPUT_WORDS + 4 * GENERATORS, GENERATORS)


@inline
def new_generators(key: np.uint64) -> np.ndarray:
    """Room for the output, then each generator's three words, and a counter that they share."""
    words = np.empty(_COUNTER + 1, np.uint64)
    for word in range(_A, _COUNTER + 1):
        words[word] = bits(key, word - _A)
    return words


@inline
def fill_words(words: np.ndarray) -> None:
    """Draw the first `OUTPUT_WORDS` afresh. The loop over generators vectorises."""
    counter = words[_COUNTER]
    for lane in range(GENERATORS):
        a, b, c = words[_A + lane], words[_B + lane], words[_C + lane]
        for turn in range(_TURNS):
            word = a + b + (counter + _U(turn))
            a, b, c = b ^ (b >> _U(11)), c + (c << _U(3)), ((c << _U(24)) | (c >> _U(40))) + word
            words[turn * GENERATORS + lane] = word
        words[_A + lane], words[_B + lane], words[_C + lane] = a, b, c
    words[_COUNTER] = counter + _U(_TURNS)
