"""Chunks that are mostly Python, which threads cannot run side by side, on worker processes."""

import contextlib
import multiprocessing
import os
import pickle
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from types import ModuleType
from typing import Any

from fastrank.base.errors import InputError

from .chunks import Chunk, Result, Shared, run_chunks, thread_count
from .queueing import in_order

_ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "POLARS_MAX_THREADS"), "1")
_WATCH_SECONDS = 0.2
# Ratings of a season, at a millisecond each. A worker takes over a second to load its libraries.
_CALLS_TO_REPAY = 4000


def run_python_chunks(
    work: Callable[[Shared, Chunk], Result],
    shared: Shared,
    chunks: Iterable[Chunk],
    *,
    calls: float,
    fresh: bool,
    threads: int | None,
    client: Any,
) -> Iterator[Result]:
    """`run_chunks`, on processes if the chunks make enough `calls` of methods between them.

    `fresh` starts new workers, since old ones remember a user's modules as they once were.
    """
    count = thread_count(threads)
    # A worker of the user's own pool has its share of the cores, and may not have children.
    stay = client is not None or count == 1 or multiprocessing.parent_process() is not None
    if stay or calls < _CALLS_TO_REPAY:
        yield from run_chunks(work, shared, chunks, threads=threads, client=client)
        return
    import loky  # its workers need no `if __name__ == "__main__"` guard, and leave when idle

    workers = min(count, 2 + int(calls / 1000))
    pool = loky.get_reusable_executor(
        workers,
        env=_ONE_THREAD,
        initializer=_serve,
        initargs=(os.getpid(),),
        reuse=False if fresh else "auto",
    )
    try:
        yield from in_order(lambda chunk: pool.submit(work, shared, chunk), chunks, 2 * workers)
    except loky.BrokenProcessPool:
        raise InputError(
            "a worker process was killed, perhaps for memory; use fewer threads"
        ) from None
    except pickle.PicklingError:
        raise InputError(
            "a method holds something that cannot be sent to a worker; use threads=1"
        ) from None


def send_by_value(module: ModuleType | None) -> None:
    """Workers get a user's functions as they are defined now, not by importing a file."""
    if module is not None and "-packages" not in getattr(module, "__file__", "-packages"):
        import cloudpickle

        cloudpickle.register_pickle_by_value(module)


def _serve(parent: int) -> None:
    """A worker leaves Ctrl-C to its parent, and ends with it even if that is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_after, args=(parent,), daemon=True).start()


def _exit_after(pid: int) -> None:
    import psutil

    with contextlib.suppress(psutil.NoSuchProcess):
        process = psutil.Process(pid)
        while process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_WATCH_SECONDS)
    os._exit(1)
