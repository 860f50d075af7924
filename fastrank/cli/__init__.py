"""The `fastrank` command. Heavy imports wait until a command runs, so `--help` is instant."""

import importlib
import os
import pkgutil
import sys

from fastrank.base.errors import FastrankError

from . import commands
from .shared import app, tell


def main() -> None:
    for module in pkgutil.iter_modules(commands.__path__):
        importlib.import_module(f"{commands.__name__}.{module.name}")
    try:
        app(prog_name="fastrank")
    except FastrankError as error:
        tell(f"error: {error}")
        sys.exit(1)
    except MemoryError:
        tell("error: out of memory")
        sys.exit(1)
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
