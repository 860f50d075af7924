"""Noticing when kernels are being compiled, and sharing that work among the cores.

Numba compiles one kernel at a time in a process. But its cache is on disk, so other processes can
compile what this one will need later, by rehearsing those calls on a tiny league.
"""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from numba.core import event

from .chunks import thread_count
from .processes import is_worker, new_workers

_MOST_WORKERS = 4  # more would mostly compile the same kernels


class _FirstCompilation(event.Listener):
    def __init__(self, action: Callable[[], object]) -> None:
        self._pending = [action]

    def on_start(self, started: Any) -> None:
        if self._pending and started.data["dispatcher"].__module__.startswith("fastrank."):
            self._pending.pop()()

    def on_end(self, _: Any) -> None:
        pass


def on_first_compilation(action: Callable[[], object]) -> contextlib.AbstractContextManager[Any]:
    """Within this context, `action` is called as the first kernel that is not cached is met."""
    return event.install_listener("numba:compile", _FirstCompilation(action))


@contextlib.contextmanager
def compiling_ahead(
    rehearsals: Sequence[Callable[[], object]], threads: int | None = None
) -> Iterator[None]:
    """If the work within has to compile, other processes make these calls until it ends.

    They start from the last, so list the calls in the order in which the work needs their kernels.
    Nothing waits for a rehearsal, and one that fails only leaves the compiling to this process.
    """
    workers = 0 if is_worker() else min(thread_count(threads) - 1, len(rehearsals), _MOST_WORKERS)
    with contextlib.ExitStack() as stack:

        def rehearse() -> None:
            pool = new_workers(workers)
            stack.callback(pool.shutdown, kill_workers=True)
            for call in reversed(rehearsals):
                pool.submit(_without_result, call)

        if workers:
            stack.enter_context(on_first_compilation(rehearse))
        yield


def _without_result(call: Callable[[], object]) -> None:
    call()
