"""A fixed-point iteration with Anderson's acceleration."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..core.jit import inline, vector_kernel
from ..core.norms import largest_size

_MEMORY = 6
Step = Callable[[Any, np.ndarray, np.ndarray], None]  # step(data, x, out) writes x's image
FixedPoint = tuple[np.ndarray, int, float]  # the last image, the passes made and the residual


@inline
def iterate(
    step: Step, data: Any, x: np.ndarray, tolerance: float, most: int, mix: bool
) -> FixedPoint:
    """Iterate from x until no entry moves by more than `tolerance` (relative, above 1)."""
    x, image, work = x.copy(), np.empty(len(x)), np.empty(len(x))
    # Differences between passes, of the move and of the image. A last row holds the pass before.
    moves, images = np.empty((_MEMORY + 1, len(x))), np.empty((_MEMORY + 1, len(x)))
    gram = np.zeros((_MEMORY, _MEMORY))
    passes = 0
    while True:
        step(data, x, image)
        passes += 1
        residual = _distance(x, image, work)
        if residual <= tolerance or passes == most or residual == np.inf:
            break
        if mix:
            _extrapolate(x, image, moves, images, gram, passes - 1)
        else:
            x, image = image, x
    return image, passes, residual


@vector_kernel
def _distance(x: np.ndarray, image: np.ndarray, work: np.ndarray) -> float:
    for i in range(len(x)):
        work[i] = (image[i] - x[i]) / max(1.0, abs(image[i]))
    return largest_size(work)


@vector_kernel
def _extrapolate(
    x: np.ndarray,
    image: np.ndarray,
    moves: np.ndarray,
    images: np.ndarray,
    gram: np.ndarray,
    earlier: int,
) -> None:
    """Replace x by the mixture of recent images whose mixed move is least."""
    newest, count = (earlier - 1) % _MEMORY, min(earlier, _MEMORY)
    move, last_image = moves[_MEMORY], images[_MEMORY]
    move_change, image_change = moves[newest], images[newest]
    for i in range(len(x)):
        latest = image[i] - x[i]
        move_change[i], move[i] = latest - move[i], latest
    for i in range(len(x)):
        image_change[i] = image[i] - last_image[i]
        x[i] = last_image[i] = image[i]

    system = np.empty((_MEMORY, _MEMORY + 1))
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
