"""Where the command's own process starts."""

import atexit
import gc
import threading

_LOADING_SECONDS = 2


def start() -> None:
    # Searching the libraries' objects for garbage, as they load and at exit, would take a third
    # of a short run.
    gc.disable()
    timer = threading.Timer(_LOADING_SECONDS, gc.enable)
    timer.daemon = True
    timer.start()
    atexit.register(gc.freeze)

    from .cli import main

    main()


if __name__ == "__main__":
    start()
