"""Sizes of vectors, for tests of convergence."""

import numpy as np

from .jit import kernel


@kernel
def largest_size(values: np.ndarray) -> float:
    """The largest absolute value, or infinity if any is NaN.

    Without their sign bit floats order as integers do, NaN last, and that maximum vectorises.
    """
    largest = np.int64(0)
    for i in range(len(values)):
        bits = np.float64(values[i]).view(np.int64) & 0x7FFFFFFFFFFFFFFF
        largest = bits if bits > largest else largest
    size = float(np.int64(largest).view(np.float64))
    return size if size < np.inf else np.inf
