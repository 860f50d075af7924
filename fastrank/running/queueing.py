"""Keeping a few chunks going at once, wherever they run."""

import collections
import contextlib
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any


def in_order(
    submit: Callable[[Any], Any],
    chunks: Iterable[Any],
    ahead: int,
    result_of: Callable[[Any], Any] = lambda future: future.result(),
) -> Iterator[Any]:
    """Results of the futures that `submit` makes, keeping `ahead` of them going."""
    waiting = iter(chunks)
    running = collections.deque(map(submit, islice(waiting, ahead)))
    try:
        while running:
            result = result_of(running[0])
            running.popleft()
            running.extend(map(submit, islice(waiting, 1)))
            yield result
    finally:
        for future in running:
            with contextlib.suppress(Exception):  # a lost cluster must not hide the first error
                future.cancel()
