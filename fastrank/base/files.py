"""Files that appear whole or not at all, and clear errors where they cannot be written."""

import contextlib
import os
import secrets
import shutil
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

from .errors import InputError


def check_target(path: Path, inputs: Iterable[str | os.PathLike[str]] = ()) -> None:
    """Refuse, before any work is done, a place that cannot or must not be written."""
    if path.is_dir():
        raise InputError(f"cannot write {path}: it is a folder")
    if not path.parent.is_dir():
        raise InputError(f"cannot write {path}: there is no folder {path.parent}")
    if path.exists() and any(os.path.exists(read) and path.samefile(read) for read in inputs):
        raise InputError(f"cannot write {path}: it is one of the input files")


@contextlib.contextmanager
def atomic_file(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` only once it is complete."""
    with _writing(path):
        is_stream = path.exists() and not path.is_file()  # a pipe or a device cannot be replaced
        with path.open("wb") if is_stream else _draft_of(path.resolve()) as file:
            yield file


@contextlib.contextmanager
def standard_output() -> Iterator[IO[bytes]]:
    """Standard output, always buffered: under `python -u` a write may stop short in silence."""
    if sys.stdout is None:
        raise InputError("cannot write standard output: it is closed")
    with _writing("standard output"), open(sys.stdout.fileno(), "wb", closefd=False) as stream:
        sys.stdout.flush()
        yield stream


@contextlib.contextmanager
def _writing(place: Path | str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        pass  # the reader, such as `head`, has seen enough
    except OSError as error:
        raise InputError(f"cannot write {place}: {error.strerror or error}") from None


@contextlib.contextmanager
def _draft_of(target: Path) -> Iterator[IO[bytes]]:
    draft = target.with_name(f".fastrank-{secrets.token_hex(6)}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
