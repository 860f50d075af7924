"""The chunks of `run_chunks`, on a Dask cluster."""

import contextlib
import pickle
import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

from fastrank.base.errors import InputError

from .queueing import in_order

_CONNECT_SECONDS = 4
_WORKER_SECONDS = 20
_CHECK_SECONDS = 0.5
_LEAST_AHEAD = 8


@contextlib.contextmanager
def open_cluster(client: Any) -> Iterator[Any]:
    """The client itself, or one that is connected to that address for as long as it is needed."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError("a scheduler needs Dask: install fastrank with its [dask] extra") from None
    if isinstance(client, Client):
        if client.status != "running":
            raise InputError(f"the Dask client is {client.status}")
        yield client
        return
    if not isinstance(client, str):
        raise InputError(f"client must be a Dask client or a scheduler's address, not {client!r}")
    try:
        opened = Client(client, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {client}: {error}") from None
    with opened:
        yield opened


def run_on_cluster(
    work: Callable[[Any, Any], Any], shared: Any, chunks: Iterable[Any], client: Any
) -> Iterator[Any]:
    with open_cluster(client) as cluster, ThreadPoolExecutor(1) as fetcher:
        from distributed import KilledWorker
        from distributed.client import FutureCancelledError

        def result_of(future: Any) -> Any:
            """Dask would wait for ever for a new worker, so another thread does the waiting."""
            fetched = fetcher.submit(future.result)
            while not wait([fetched], _CHECK_SECONDS).done:
                _await_a_worker(cluster, "the Dask cluster lost its last worker")
            return fetched.result()

        _await_a_worker(cluster, "the Dask scheduler has no workers")
        ahead = max(_LEAST_AHEAD, 2 * sum(cluster.nthreads().values()))
        # A task's result, unlike scattered data, is made again if its worker dies.
        held = cluster.submit(_Sealed(shared).open, key=f"shared-{uuid.uuid4().hex}")
        try:
            yield from in_order(
                lambda chunk: cluster.submit(_run, work, held, _Sealed(chunk), pure=False),
                chunks,
                ahead,
                result_of,
            )
        except (KilledWorker, FutureCancelledError) as error:
            raise InputError(f"the Dask cluster could not finish the run: {error}") from None


def _await_a_worker(cluster: Any, trouble: str) -> None:
    deadline = time.monotonic() + _WORKER_SECONDS
    while not _has_workers(cluster):
        if time.monotonic() > deadline:
            raise InputError(f"{trouble}, and none came in {_WORKER_SECONDS} seconds")
        time.sleep(_CHECK_SECONDS)


def _has_workers(cluster: Any) -> bool:
    with contextlib.suppress(OSError):
        if cluster.status == "running":
            return bool(cluster.nthreads())
    raise InputError("the Dask scheduler was lost")


class _Sealed:
    """Hides a value from Dask, which would otherwise search it for tasks and keys."""

    def __init__(self, value: Any) -> None:
        self._value = value

    def __reduce__(self) -> tuple[Any, ...]:
        """Dask tries plain pickle first, which would only name a user's function."""
        import cloudpickle

        return _unpickled, (cloudpickle.dumps(self._value),)

    def open(self) -> Any:
        return self._value


def _unpickled(data: bytes) -> _Sealed:
    return _Sealed(pickle.loads(data))


def _run(work: Callable[[Any, Any], Any], shared: Any, chunk: _Sealed) -> Any:
    return work(shared, chunk.open())
