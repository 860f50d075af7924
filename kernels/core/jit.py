"""The one place where compile options are set.

Kernels are serial and release the GIL; the API runs them in chunks on a thread pool. Numba's own
`parallel=True` aborts when two threads call it, and kills forked children.
"""

import contextlib
import functools
import hashlib
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

from .cache import CheckedCache

F = TypeVar("F", bound=Callable[..., Any])

# Never `nnan` or `ninf`: they make the convergence checks pass on garbage.
_REORDERING = {"reassoc", "contract", "nsz", "arcp"}
# A callee that is left as a call exists twice, alone and optimised again inside its caller. The
# process that compiled runs one copy and those that load the cache the other, and they round apart.
_ALWAYS = {"error_model": "numpy", "no_cfunc_wrapper": True, "forceinline": True}
_RELATIVE_IMPORT = re.compile(r"^from (\.+)([\w.]*) import (\([^)]*|.*)", re.MULTILINE)


def kernel(function: F) -> F:
    """Compile on first call, with strict IEEE arithmetic."""
    return _compile(function, fastmath=False)


def vector_kernel(function: F) -> F:
    """A kernel whose sums may be reordered and fused, so that they vectorise."""
    return _compile(function, fastmath=_REORDERING)


def inline(function: F) -> F:
    """A small helper that is merged into its callers and takes their options."""
    return cast(F, numba.njit(function, inline="always", error_model="numpy"))


def subroutine(function: F) -> F:
    """A `vector_kernel` that only other kernels call, and that allocates nothing.

    It compiles sooner with no Python wrapper, and runs sooner with no reference counts.
    """
    options = {"no_cpython_wrapper": True, "_nrt": False, **_ALWAYS}
    return cast(F, numba.njit(function, fastmath=_REORDERING, **options))


def _compile(function: F, fastmath: set[str] | bool) -> F:
    # Numba names cache files after the function and notices edits to its own file only.
    function.__qualname__ += "_" + _fingerprint(Path(function.__code__.co_filename))
    compiled = numba.njit(function, nogil=True, fastmath=fastmath, **_ALWAYS)
    with contextlib.suppress(RuntimeError):  # no writable folder for the cache
        compiled._cache = CheckedCache(function)  # in place of `cache=True`
    return cast(F, compiled)


@functools.cache
def _fingerprint(path: Path) -> str:
    """A hash of a kernel file, the kernel files that it imports, and the bounds-check setting."""
    source = path.read_text(encoding="utf-8")
    parts = [source, str(numba.config.BOUNDSCHECK), *map(_fingerprint, _imported(path, source))]
    return hashlib.sha256("".join(parts).encode()).hexdigest()[:8]


def _imported(path: Path, source: str) -> Iterator[Path]:
    """The files behind its relative imports, which is how kernels must import each other."""
    for dots, module, names in _RELATIVE_IMPORT.findall(source):
        origin = path.parents[len(dots) - 1].joinpath(*module.split("."))
        modules = (
            [origin / name for name in re.findall(r"\w+", names)] if origin.is_dir() else [origin]
        )
        yield from filter(Path.is_file, (each.with_suffix(".py") for each in modules))
