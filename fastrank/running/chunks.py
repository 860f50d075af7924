"""Running chunks of work on local threads or a Dask cluster, with results in order."""

import contextlib
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from fastrank.base import checks
from fastrank.base.errors import InputError

from .queueing import in_order

if TYPE_CHECKING:
    from distributed import Client

Cluster: TypeAlias = "Client | str | None"  # a Dask client, or a scheduler's address
Shared = TypeVar("Shared")
Chunk = TypeVar("Chunk")
Result = TypeVar("Result")

MAX_THREADS = 1024


def thread_count(threads: int | None) -> int:
    """The threads asked for, or every core that this process may use."""
    if threads is not None:
        return checks.whole("threads", threads, 1, MAX_THREADS)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def connected(client: Any) -> contextlib.AbstractContextManager[Any]:
    """One connection for several calls of `run_chunks`, if `client` is an address."""
    if client is None:
        return contextlib.nullcontext()
    from .cluster import open_cluster

    return open_cluster(client)


def run_chunks(
    work: Callable[[Shared, Chunk], Result],
    shared: Shared,
    chunks: Iterable[Chunk],
    *,
    threads: int | None = None,
    client: Any = None,
) -> Iterator[Result]:
    """`work(shared, chunk)` for each chunk, in order, with only a few results held at once.

    `work` is a module-level function of its arguments alone, so a chunk gives the same result
    wherever and however often it runs. Chunks should take well under a second: Ctrl-C waits for
    those that have started. `client` is a Dask client or a scheduler's address.
    """
    count = thread_count(threads)
    if client is not None:
        from .cluster import run_on_cluster

        if threads is not None:
            raise InputError("threads is for a local run; a cluster's workers set their own")
        yield from run_on_cluster(work, shared, chunks, client)
    elif count == 1:
        yield from (work(shared, chunk) for chunk in chunks)
    else:
        pool = ThreadPoolExecutor(count, thread_name_prefix="fastrank")
        try:
            yield from in_order(lambda chunk: pool.submit(work, shared, chunk), chunks, 2 * count)
        finally:
            pool.shutdown(cancel_futures=True)
