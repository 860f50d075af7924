"""Rank teams from game results. Names load on first use, so importing this is instant."""

from importlib.util import find_spec
from typing import Any

import lazy_loader

_load, _, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> Any:
    if name in __all__:
        found = _load(name)
    # `from . import module` asks here first, and must not start loading the registry.
    elif name[:1].isalpha() and not find_spec(f".{name}", __name__) and name in _methods():
        found = _methods()[name].function
    else:
        raise AttributeError(f"module 'fastrank' has no attribute {name!r}")
    globals()[name] = found
    return found


def __dir__() -> list[str]:
    return sorted({*__all__, *_methods()})


def _methods() -> Any:
    from .methods.methods.registry import all_methods

    return all_methods()
