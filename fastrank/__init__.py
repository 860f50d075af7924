"""Rank teams from game results. Names load on first use, so importing this is instant."""

import importlib.util as _importing

import lazy_loader

__version__ = "0.2.0"
_from_stub, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    """A name in the stub, or else a method that has only its own file so far."""
    is_plain = name.isidentifier() and not name.startswith("_")
    if name not in __all__ and is_plain and not _importing.find_spec(f"{__name__}.{name}"):
        from .methods.registry import all_methods

        if name in all_methods():
            return all_methods()[name].function
    return _from_stub(name)
