"""The `fastrank` command. Heavy imports wait until a command runs, so `--help` is instant."""

import importlib
import os
import pkgutil
import sys

from fastrank.base.errors import FastrankError, UnknownNames

from . import commands
from .shared import app, tell


def main() -> None:
    for module in pkgutil.iter_modules(commands.__path__):
        importlib.import_module(f"{commands.__name__}.{module.name}")
    try:
        try:
            app(prog_name="fastrank")
        finally:
            _flush_output()
    except UnknownNames as error:
        for line in f"error: {error}".splitlines():
            tell(line)
        sys.exit(1)
    except FastrankError as error:
        tell(f"error: {error}")
        sys.exit(1)
    except MemoryError:
        tell("error: out of memory")
        sys.exit(1)
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        sys.exit(0)
    except OSError as error:
        tell(f"error: {error}")
        sys.exit(1)


def _flush_output() -> None:
    """Meet a failed write now, and not again with a traceback as Python exits."""
    try:
        print(end="", flush=True)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise
