"""Walking on a CUDA device."""

import importlib.util
import warnings
from collections.abc import Iterator

import numpy as np

from fastrank.base.errors import InputError

from .plan import WalkPlan
from .tables import Transitions

_BLOCK = 512
_MOST_WIDTH = 4096  # times 64 batches: about the threads that an H100 holds at once
_MOST_WALKERS = 2**24
_LEAST_WALK = 2**16  # shorter walks would be mostly warm-up
_LAUNCH_STEPS = 2**13  # for one thread; a block's 32-bit counts stay far from overflow


def require_gpu() -> None:
    # Numba has a frozen CUDA target of its own, which must not stand in for the package.
    if importlib.util.find_spec("numba_cuda") is None:
        raise InputError(
            "device 'cuda' needs numba-cuda: install fastrank with its extra, pip install '.[cuda]'"
        )
    from numba import cuda

    if not cuda.is_available():
        raise InputError(
            "device 'cuda' found no usable GPU: it needs an NVIDIA card with the NVIDIA driver "
            "installed (check with nvidia-smi), and fastrank's [cuda] extra"
        )


class GpuWalkers:
    def __init__(self, transitions: Transitions, steps: np.ndarray) -> None:
        from numba import cuda

        from fastrank.kernels.walk import cuda as kernels

        size, slots = len(transitions.first) - 1, len(transitions.target)
        fits = size <= kernels.SHARED_TEAMS and slots <= kernels.SHARED_SLOTS
        self.kernel = kernels.walk_in_shared_memory if fits else kernels.walk_in_global_memory
        self.tables = cuda.to_device(transitions.first), cuda.to_device(transitions.alias_slots())
        most = min(int(steps[0, 0]) // _LEAST_WALK, _MOST_WALKERS // steps.size, _MOST_WIDTH)
        self.width = 2 ** (max(most, 1).bit_length() - 1)
        # A launch of no steps, so that compiling is not timed as walking.
        walkers = cuda.to_device(np.zeros((1, 1, self.width), np.uint32))
        visits = cuda.to_device(np.zeros((1, size), np.int64))
        self._launch(walkers, np.zeros((2, 1, 1), np.int64), np.zeros((1, 2), np.uint64), visits)

    def walk(self, plan: WalkPlan, visits: np.ndarray) -> Iterator[int]:
        """Fills `visits[batch, team]`, and yields the steps counted as it goes."""
        from numba import cuda

        walkers, totals = cuda.to_device(plan.starts()), cuda.to_device(visits)
        for leg in plan.legs(_LAUNCH_STEPS * self.width):
            self._launch(walkers, np.stack([leg.warm_up, leg.counted]), leg.keys, totals)
            yield int(leg.counted.sum())
        totals.copy_to_host(visits)

    def _launch(
        self, walkers: np.ndarray, steps: np.ndarray, keys: np.ndarray, visits: np.ndarray
    ) -> None:
        from numba import cuda

        block = min(self.width, _BLOCK)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", message=".*Grid size")  # short runs are small
            launch = self.kernel[(self.width // block, len(keys)), block]
        launch(*self.tables, walkers, cuda.to_device(steps), cuda.to_device(keys), visits)
        cuda.synchronize()
