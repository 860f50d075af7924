"""Walking on a CUDA device."""

import importlib.util
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np

from fastrank.base.errors import InputError

from .plan import LonePlan
from .tables import Transitions

WIDEST = 4096  # times 64 batches: about the threads that an H100 holds at once
_WARP, _BLOCK, _LEAST_BLOCKS = 32, 512, 512
_LAUNCH_STEPS = 2**13  # for one thread; a block's 32-bit counts stay far from overflow
_UNASKED_BYTES = 48 * 1024  # the shared memory that a block may have without opting in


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


def launch_shape(plan: LonePlan) -> tuple[tuple[int, int], int]:
    """The grid and the threads of a block: smaller blocks if there would be too few to go round."""
    block = min(max(plan.width * plan.batches // _LEAST_BLOCKS, _WARP), _BLOCK, plan.width)
    return (plan.width // block, plan.batches), block


def most_shared_bytes() -> int:
    """The shared memory that a block may have on this card, if its kernel opts in."""
    from numba import cuda

    device = cuda.current_context().device  # the simulator's has no attributes
    return getattr(device, "MAX_SHARED_MEMORY_PER_BLOCK_OPTIN", _UNASKED_BYTES)


def opt_in(kernel: Any) -> None:
    """Let a specialised kernel have all the shared memory that the card offers.

    numba-cuda has no call for it, so this asks the driver as its `set_shared_memory_carveout` does.
    """
    from numba.cuda.cudadrv.driver import binding, driver

    (compiled,) = kernel.overloads.values()
    function = compiled.library.get_cufunc()
    limit = binding.CUfunction_attribute.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES
    driver.cuKernelSetAttribute(limit, most_shared_bytes(), function.handle, function.device.id)


class GpuWalkers:
    """Making one compiles its kernel, so that compiling is not timed as walking."""

    def __init__(self, transitions: Transitions, plan: LonePlan) -> None:
        from numba import cuda

        from fastrank.kernels.walk import cuda as kernels

        first, slots, self.plan = transitions.first, transitions.alias_slots(), plan
        self.tables = cuda.to_device(first), cuda.to_device(slots)
        kernel, self.shared = kernels.walk_in_shared_memory, 2 * first.nbytes + slots.nbytes
        if self.shared > most_shared_bytes():
            kernel, self.shared = kernels.walk_in_global_memory, 0
        kinds = (3, np.uint32), (3, np.int64), (2, np.uint64), (2, np.int64)
        samples = (cuda.to_device(np.zeros((1,) * axes, kind)) for axes, kind in kinds)
        self.kernel = kernel.specialize(*self.tables, *samples)
        if self.shared > _UNASKED_BYTES:
            opt_in(self.kernel)

    def walk(self, seed: tuple[int, int], visits: np.ndarray) -> Iterator[int]:
        """Fills `visits[batch, team]`, and yields the steps counted as it goes."""
        from numba import cuda

        walkers, totals = cuda.to_device(self.plan.starts(seed)), cuda.to_device(visits)
        for leg in self.plan.legs(seed, _LAUNCH_STEPS * self.plan.width):
            self._launch(walkers, np.stack([leg.warm_up, leg.counted]), leg.keys, totals)
            yield int(leg.counted.sum())
        totals.copy_to_host(visits)

    def _launch(
        self, walkers: np.ndarray, steps: np.ndarray, keys: np.ndarray, visits: np.ndarray
    ) -> None:
        from numba import cuda

        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", message=".*Grid size")  # short runs are small
            launch = self.kernel[*launch_shape(self.plan), 0, self.shared]
        launch(*self.tables, walkers, cuda.to_device(steps), cuda.to_device(keys), visits)
        cuda.synchronize()
