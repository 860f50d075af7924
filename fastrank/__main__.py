"""Where the command's own process starts."""

import atexit
import gc


def start() -> None:
    # Searching the libraries' objects for garbage, as they load and at exit, would take a third
    # of a short run.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    from .cli import main

    main()


if __name__ == "__main__":
    start()
