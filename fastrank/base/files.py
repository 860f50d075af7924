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

_MOST_LINKS = 40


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
    with _writing(path), _stream_at(path) or _draft_of(path.resolve()) as file:
        yield file


@contextlib.contextmanager
def standard_output() -> Iterator[IO[bytes]]:
    """Standard output, always buffered: under `python -u` a write may stop short in silence."""
    if sys.stdout is None:
        raise InputError("cannot write standard output: it is closed")
    with _writing("standard output"), open(sys.stdout.fileno(), "wb", closefd=False) as stream:
        sys.stdout.flush()
        yield stream


def _stream_at(path: Path) -> IO[bytes] | None:
    """What cannot be replaced: a pipe, a device, or a file that the shell has opened for us."""
    if (descriptor := _descriptor_at(path)) is not None:
        for printed in filter(None, (sys.stdout, sys.stderr)):
            printed.flush()
        return open(descriptor, "wb", closefd=False)  # opening it by name would empty it
    return path.open("wb") if path.exists() and not path.is_file() else None


def _descriptor_at(path: Path) -> int | None:
    """1 for /dev/stdout, or 3 for /dev/fd/3."""
    for _ in range(_MOST_LINKS):
        if path.name.isdecimal() and path.parent.resolve() == Path("/dev/fd").resolve():
            return int(path.name) if path.exists() else None
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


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
