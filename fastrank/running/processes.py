"""Chunks that are mostly Python, which threads cannot run side by side, on worker processes."""

import contextlib
import functools
import multiprocessing
import os
import pickle
import queue
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from types import ModuleType
from typing import Any

from fastrank.base.errors import InputError

from .chunks import Chunk, Result, Shared, run_chunks, thread_count
from .queueing import in_order

_ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "POLARS_MAX_THREADS"), "1")
_WATCH_SECONDS = 0.2
# In ratings of a season, at a millisecond each. A worker takes over a second to load its libraries,
# which one that stays for later runs repays sooner.
_CALLS_TO_REPAY, _CALLS_TO_REPAY_FRESH = 250, 4000
_CHUNKS_A_WORKER = 2  # the second is on its way while the first runs


def run_python_chunks(
    work: Callable[[Shared, Chunk], Result],
    shared: Shared,
    chunks: Iterable[Chunk],
    *,
    calls: float,
    fresh: bool,
    threads: int | None,
    client: Any,
    warm_up: Callable[[], object] = os.getpid,
) -> Iterator[Result]:
    """`run_chunks`, with worker processes if the chunks make enough `calls` of methods.

    This process takes chunks from the start, and each worker once it has run `warm_up`, so no run
    waits for a worker to load. `fresh` starts new workers, since old ones remember a user's modules
    as they once were. Chunks that make no calls are all kernels, and run on threads.
    """
    count = thread_count(threads)
    if not calls or client is not None or count == 1 or is_worker():
        yield from run_chunks(work, shared, chunks, threads=threads, client=client)
    elif calls < (_CALLS_TO_REPAY_FRESH if fresh else _CALLS_TO_REPAY):
        yield from run_chunks(work, shared, chunks, threads=1)
    else:
        crew = _Crew(work, min(count - 1, 2 + int(calls / 1000)), fresh, warm_up)
        yield from crew.results(shared, chunks)


def is_worker() -> bool:
    """A worker of any pool has its share of the cores, and may not have children."""
    return multiprocessing.parent_process() is not None


def new_workers(count: int) -> Any:
    """A pool that is the caller's own to shut down."""
    import loky

    return loky.ProcessPoolExecutor(count, **_worker_settings())


def _worker_settings() -> dict[str, Any]:
    return {"env": _ONE_THREAD, "initializer": _serve, "initargs": (os.getpid(),)}


class _Crew:
    """Gives each chunk to whichever is free first: this process, or a worker."""

    def __init__(
        self, work: Callable[..., Any], workers: int, fresh: bool, warm_up: Callable[[], object]
    ) -> None:
        import loky  # its workers need no `if __name__ == "__main__"` guard, and leave when idle

        self._work, self._free = work, queue.SimpleQueue[Callable[..., Any]]()
        self._pool = loky.get_reusable_executor(
            workers, reuse=False if fresh else "auto", **_worker_settings()
        )
        self._free.put(work)
        for _ in range(workers):
            self._pool.submit(warm_up).add_done_callback(self._enlist)
        self._lanes, self._stopped = 1 + _CHUNKS_A_WORKER * workers, False
        _dismiss_at_exit(self._pool)

    def results(self, shared: Any, chunks: Iterable[Any]) -> Iterator[Any]:
        lanes = ThreadPoolExecutor(self._lanes, thread_name_prefix="fastrank")
        try:
            run = functools.partial(self._run, shared)
            yield from in_order(lambda chunk: lanes.submit(run, chunk), chunks, 2 * self._lanes)
        finally:
            self._stopped = True
            lanes.shutdown(cancel_futures=True)

    def _enlist(self, _: object) -> None:
        for _ in range(_CHUNKS_A_WORKER):
            self._free.put(self._on_a_worker)

    def _run(self, shared: Any, chunk: Any) -> Any:
        runner = self._free.get()
        try:
            return None if self._stopped else runner(shared, chunk)
        finally:
            self._free.put(runner)

    def _on_a_worker(self, shared: Any, chunk: Any) -> Any:
        import loky

        try:
            return self._pool.submit(self._work, shared, chunk).result()
        except loky.BrokenProcessPool:
            raise InputError(
                "a worker process was killed, perhaps for memory; use fewer threads"
            ) from None
        except pickle.PicklingError:  # a user's method holds something that cannot be sent
            return self._work(shared, chunk)


@functools.cache
def _dismiss_at_exit(pool: Any) -> None:
    """Ahead of loky's own hook, which would wait for a worker that is still loading."""
    threading._register_atexit(pool.shutdown, kill_workers=True)  # type: ignore[attr-defined]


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
