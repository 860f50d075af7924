"""A fixed-point iteration with Anderson's acceleration."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..core.jit import inline, vector_kernel

_MEMORY = 6
History = tuple[np.ndarray, np.ndarray, np.ndarray]
Step = Callable[[Any, np.ndarray, np.ndarray], None]  # step(data, x, out) writes x's image
FixedPoint = tuple[np.ndarray, int, float]  # the last image, the passes made and the residual


@inline
def iterate(
    step: Step, data: Any, x: np.ndarray, tolerance: float, most: int, mix: bool
) -> FixedPoint:
    """Iterate from x until no entry moves by more than `tolerance` (relative, above 1)."""
    x, image, history = x.copy(), np.empty(len(x)), empty_history(len(x), _MEMORY)
    passes = 0
    while True:
        step(data, x, image)
        passes += 1
        residual = total = 0.0
        for i in range(len(x)):
            residual = max(residual, abs(image[i] - x[i]) / max(1.0, abs(image[i])))
            total += image[i]
        if not np.isfinite(total):
            residual = np.inf
        if residual <= tolerance or passes == most or residual == np.inf:
            return image, passes, residual
        if mix:
            extrapolate(x, image, history, passes - 1)
        else:
            x, image = image, x


@vector_kernel
def empty_history(size: int, memory: int) -> History:
    """Changes between passes in the move and in the image, and the first's inner products.

    A last row holds the pass before.
    """
    return np.empty((memory + 1, size)), np.empty((memory + 1, size)), np.empty((memory, memory))


@vector_kernel
def extrapolate(x: np.ndarray, image: np.ndarray, history: History, earlier: int) -> None:
    """Replace x by the mixture of its image and `earlier` ones whose mixed move is least."""
    moves, images, gram = history
    memory = len(gram)
    newest, count = (earlier - 1) % memory, min(earlier, memory)
    move, last_image = moves[memory], images[memory]
    move_change, image_change = moves[newest], images[newest]
    for i in range(len(x)):
        latest = image[i] - x[i]
        move_change[i], move[i] = latest - move[i], latest
    for i in range(len(x)):
        image_change[i] = image[i] - last_image[i]
        x[i] = last_image[i] = image[i]

    system = np.empty((memory, memory + 1))
    for a in range(count):
        overlap = pull = 0.0
        change = moves[a]
        for i in range(len(x)):
            overlap += change[i] * move_change[i]
            pull += change[i] * move[i]
        gram[a, newest] = gram[newest, a] = overlap
        system[a, count] = pull
    for a in range(count):
        for b in range(count):
            system[a, b] = gram[a, b]
        system[a, a] += 1e-12 * gram[a, a] + 1e-100  # nearly equal passes make it singular
    for a in range(count):
        for b in range(count):
            if b != a:
                ratio = system[b, a] / system[a, a]
                for c in range(a, count + 1):
                    system[b, c] -= ratio * system[a, c]
    for a in range(count):
        amount, change = system[a, count] / system[a, a], images[a]
        for i in range(len(x)):
            x[i] -= amount * change[i]
