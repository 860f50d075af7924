"""Polars' threads do not survive a fork, and a query in the child waits for them for ever."""

import os
import sys

_forked = False


def is_forked() -> bool:
    # The parent of a pool's worker may have used Polars without ever importing this module.
    pools = sys.modules.get("multiprocessing")
    worker = pools and pools.parent_process() and pools.get_start_method() == "fork"
    return _forked or bool(worker)


def _remember_fork() -> None:
    global _forked
    _forked = True


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_remember_fork)
