"""A digest of values and of code, which changes with anything that could change a result."""

import copyreg
import dis
import functools
import glob
import hashlib
import importlib
import os
import sys
import sysconfig
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

_PACKAGE = str(Path(__file__).parent.parent)
_LIBRARIES = (
    _PACKAGE + os.sep,
    os.path.realpath(_PACKAGE + "/kernels"),
    sysconfig.get_path("stdlib"),
)
_PLAIN = type(None), bool, int, float, complex, bytes, range


@functools.cache
def release() -> str:
    """Of fastrank's own code and constants."""
    files = sorted(glob.glob("**/*.py", root_dir=_PACKAGE, recursive=True))
    files += sorted(glob.glob("**/*.json", root_dir=_PACKAGE, recursive=True))
    return fingerprint([Path(_PACKAGE, name).read_bytes() for name in files])


def fingerprint(value: object, *, files: bool = False) -> str:
    """A user's function counts with all that it refers to, as that is now.

    With `files`, a text that names a file counts with the file's contents. This may raise anything
    for a value that cannot be pickled.
    """
    digest, seen, waiting = hashlib.sha256(), dict[int, tuple[int, object]](), [value]
    while waiting:
        each = waiting.pop()
        if type(each) is bytes or type(each) is str:
            data = each if isinstance(each, bytes) else each.encode(errors="surrogatepass")
            digest.update(b"%d:%b" % (len(data), data))
            if files and isinstance(each, str) and os.path.isfile(os.path.expanduser(each)):
                waiting.append(Path(each).expanduser().read_bytes())
        elif type(each) in _PLAIN:
            digest.update(f"{each!r};".encode())
        elif id(each) in seen:
            digest.update(b"@%d;" % seen[id(each)][0])
        else:
            if not isinstance(each, tuple):  # whether equal tuples are one object is chance
                seen[id(each)] = len(seen), each  # held, so that no other takes its id
            parts = list(_parts(each))
            digest.update(f"{type(each).__name__}/{len(parts)};".encode())
            waiting += parts
    return digest.hexdigest()


def _parts(value: Any) -> Iterator[object]:
    kind = type(value)
    if kind is list or kind is tuple:
        yield from value
    elif kind is dict:
        yield from value.items()
    elif kind is set or kind is frozenset:
        yield from sorted(value, key=repr)
    elif isinstance(value, np.ndarray) and not value.dtype.hasobject:
        yield from (str(value.dtype), value.shape, value.tobytes())
    elif isinstance(value, os.PathLike):
        yield os.fspath(value)
    elif isinstance(value, CodeType):
        yield from (value.co_code, value.co_consts, value.co_names, value.co_varnames)
        yield value.co_exceptiontable
    elif isinstance(value, FunctionType):
        yield from _function_parts(value)
    elif isinstance(value, ModuleType | type):
        yield from _namespace_parts(value)
    elif isinstance(value, property):
        yield value.fget
    elif isinstance(value, functools.cached_property):
        yield value.func
    elif isinstance(value, MethodType):
        yield from (value.__self__, value.__func__)
    elif hasattr(value, "__wrapped__") and _is_library(kind):  # cached, compiled or static
        yield value.__wrapped__
    elif is_dataclass(value) and kind.__module__.startswith("fastrank."):  # not what it has cached
        yield from (kind, *(getattr(value, field.name) for field in fields(value)))
    else:
        recipe = _reduced(value)
        yield from (tuple(part) if isinstance(part, Iterator) else part for part in recipe)


def _reduced(value: Any) -> tuple[Any, ...]:
    """What pickle would make it from."""
    reduce = copyreg.dispatch_table.get(type(value))
    recipe = reduce(value) if reduce else value.__reduce_ex__(4)
    return (recipe,) if isinstance(recipe, str) else recipe


def _function_parts(function: FunctionType) -> Iterator[object]:
    yield from (function.__module__, function.__name__, function.__defaults__)
    yield from (function.__kwdefaults__, vars(function))
    yield from (cell.cell_contents for cell in function.__closure__ or ())
    yield function.__code__
    if _is_installed(function.__code__.co_filename):
        yield _version(function.__globals__["__name__"])
        return
    for step in _instructions(function.__code__):
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            yield function.__globals__.get(step.argval)
        elif step.opname == "IMPORT_NAME":
            yield importlib.import_module(step.argval)


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _instructions(inner)


def _namespace_parts(space: ModuleType | type) -> Iterator[object]:
    """A library's module or class is its name; a user's own is everything in it."""
    name = space.__name__ if isinstance(space, ModuleType) else space.__module__
    yield from (name, space.__name__)
    if _is_library(space):
        yield _version(name)
        return
    yield getattr(space, "__bases__", ())
    for key, value in vars(space).items():
        if not key.startswith(("__", "_abc_")) or isinstance(value, FunctionType):
            yield key, value


def _is_library(space: ModuleType | type) -> bool:
    module = space if isinstance(space, ModuleType) else sys.modules.get(space.__module__)
    if module is None or module.__name__ == "__main__":
        return False
    file = vars(module).get("__file__") or next(iter(vars(module).get("__path__", "")), "")
    return module.__name__ in sys.builtin_module_names or _is_installed(file)


def _is_installed(file: str) -> bool:
    return "-packages" in file or file.startswith((*_LIBRARIES, "<frozen"))


def _version(module: str) -> str:
    """Its package's. For fastrank's own there is `release`."""
    package = module.partition(".")[0]
    return (
        "" if package == "fastrank" else str(getattr(sys.modules.get(package), "__version__", ""))
    )
