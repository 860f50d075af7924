"""The chunks of `parallel.run_chunks`, on a Dask cluster."""

import contextlib
import pickle
import uuid
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from fastrank.base.errors import InputError

from .queueing import in_order

_CONNECT_SECONDS = 4
_WORKER_SECONDS = 20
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
    with open_cluster(client) as cluster:
        from distributed import KilledWorker
        from distributed.client import FutureCancelledError

        if not cluster.nthreads():
            try:
                cluster.wait_for_workers(1, timeout=_WORKER_SECONDS)
            except TimeoutError:
                raise InputError("the Dask scheduler has no workers") from None
        ahead = max(_LEAST_AHEAD, 2 * sum(cluster.nthreads().values()))
        # A task's result, unlike scattered data, is made again if its worker dies.
        held = cluster.submit(_Sealed(shared).open, key=f"shared-{uuid.uuid4().hex}")
        try:
            yield from in_order(
                lambda chunk: cluster.submit(_run, work, held, _Sealed(chunk), pure=False),
                chunks,
                ahead,
            )
        except (KilledWorker, FutureCancelledError) as error:
            raise InputError(f"the Dask cluster could not finish the run: {error}") from None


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
