"""Chunks that are mostly Python, which threads cannot run side by side, on worker processes."""

import multiprocessing
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from fastrank.base.errors import InputError

from .chunks import Chunk, Result, Shared, run_chunks, thread_count
from .queueing import in_order

_SECONDS_TO_REPAY = 4.0  # a worker takes over a second to load its libraries and kernels
_ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "POLARS_MAX_THREADS"), "1")


def run_python_chunks(
    work: Callable[[Shared, Chunk], Result],
    shared: Shared,
    batches: Sequence[Callable[[], Iterable[Chunk]]],
    *,
    threads: int | None,
    client: Any,
) -> Iterator[Result]:
    """`run_chunks` over similar batches of chunks, moving to processes if the rest looks long."""
    count = thread_count(threads)
    # A worker of the user's own pool has its share of the cores, and may not have children.
    stay = client is not None or count == 1 or multiprocessing.parent_process() is not None
    if stay:
        yield from run_chunks(work, shared, _joined(batches), threads=threads, client=client)
        return
    earlier = 0.0
    for done, batch in enumerate(batches, 1):
        started = time.perf_counter()
        yield from run_chunks(work, shared, batch(), threads=threads)
        # The quicker of two batches, since one may have included compiling.
        seconds = time.perf_counter() - started
        remaining, earlier = min(seconds, earlier) * (len(batches) - done), seconds
        if remaining > _SECONDS_TO_REPAY:
            workers = min(count, 2 + int(remaining))
            yield from _on_processes(work, shared, _joined(batches[done:]), workers)
            return


def process_pool(workers: int) -> Any:
    """Loky's workers need no `if __name__ == "__main__"` guard, and leave when idle."""
    import loky

    return loky.get_reusable_executor(workers, env=_ONE_THREAD, initializer=_ignore_ctrl_c)


def _on_processes(
    work: Callable[[Shared, Chunk], Result], shared: Shared, chunks: Iterable[Chunk], workers: int
) -> Iterator[Result]:
    from loky import BrokenProcessPool

    try:
        submit = lambda chunk: process_pool(workers).submit(work, shared, chunk)  # noqa: E731
        yield from in_order(submit, chunks, 2 * workers)
    except BrokenProcessPool:
        raise InputError(
            "a worker process was killed, perhaps for memory; use fewer threads"
        ) from None


def _joined(batches: Iterable[Callable[[], Iterable[Chunk]]]) -> Iterator[Chunk]:
    return (chunk for batch in batches for chunk in batch())


def _ignore_ctrl_c() -> None:
    import signal

    signal.signal(signal.SIGINT, signal.SIG_IGN)
