"""A progress bar on standard error, for runs that turn out to be long."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator

from fastrank.base import checks

_QUIET_SECONDS = 0.5


@contextlib.contextmanager
def progress_bar(
    label: str, total: float | None, show: bool | None
) -> Iterator[Callable[[float], None]]:
    """Yields `advance(amount)`. With `show=None` the bar appears only on a terminal."""
    wanted = sys.stderr.isatty() if show is None else checks.flag("progress", show)
    started = time.perf_counter()
    done = 0.0
    update: Callable[[float], None] | None = None

    with contextlib.ExitStack() as stack:

        def advance(amount: float) -> None:
            nonlocal done, update
            done += amount
            if wanted and update is None and time.perf_counter() - started > _QUIET_SECONDS:
                from rich.console import Console
                from rich.progress import Progress

                bar = Progress(console=Console(stderr=True), transient=not show)
                task = stack.enter_context(bar).add_task(label, total=total)
                update = lambda completed: bar.update(task, completed=completed)  # noqa: E731
            if update is not None:
                update(done)

        yield advance
