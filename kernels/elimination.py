"""The stationary vector of a Markov chain by Grassmann-Taksar-Heyman elimination."""

import numpy as np

from .jit import vector_kernel


@vector_kernel
def gth(rates: np.ndarray) -> np.ndarray:
    """Shares that balance `rates[source, target]`, which is overwritten. Nothing is subtracted."""
    size = len(rates)
    for last in range(size - 1, 0, -1):
        leaving = 0.0
        for target in range(last):
            leaving += rates[last, target]
        for source in range(last):
            if rates[source, last] > 0.0:
                through = rates[source, last] / leaving
                rates[source, last] = through
                for target in range(last):
                    rates[source, target] += through * rates[last, target]
    shares = np.zeros(size)
    shares[0] = 1.0
    for target in range(1, size):
        for source in range(target):
            shares[target] += shares[source] * rates[source, target]
    return shares / shares.sum()
