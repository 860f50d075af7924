"""Worker processes end with the run that started them."""

import signal
import subprocess
import sys
import threading

import psutil
import pytest

from fastrank.running.processes import run_python_chunks

BUSY = """
import os, time
from fastrank.running.processes import run_python_chunks

def work(_, chunk):
    os.write(1, b"working\\n")
    time.sleep(100)

list(run_python_chunks(work, None, range(4), calls=1e6, fresh=True, threads=2, client=None))
"""


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL], ids=lambda how: how.name)
def test_no_worker_outlives_a_killed_run_or_holds_its_output_open(how):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", BUSY], **pipes) as run:
        for _ in ("the caller", "its worker"):
            assert run.stdout.readline() == "working\n"
        children = psutil.Process(run.pid).children(recursive=True)
        run.send_signal(how)
        try:
            _, errors = run.communicate(timeout=60)  # until every child has closed the pipes
        finally:
            for child in filter(psutil.Process.is_running, children):
                child.terminate()
    assert len(children) >= 2
    assert run.returncode == -how and "Traceback" not in errors


SHARED = """
import functools, os, sys, threading, time
from fastrank.running.processes import run_python_chunks

def work(held, chunk):
    time.sleep(0.02)
    return chunk, os.getpid()

def run(held, count, **options):
    options |= {"calls": 1e6, "fresh": False, "threads": 2, "client": None}
    return run_python_chunks(work, held, range(count), **options)

seen = set()
for place, (chunk, pid) in enumerate(run(None, 10**5)):
    assert chunk == place
    if len(seen := seen | {pid}) == 2:
        break
assert os.getpid() in seen
assert {pid for _, pid in run(threading.Lock(), 20)} == {os.getpid()}
assert len(list(run(None, 5, warm_up=functools.partial(time.sleep, 1000)))) == 5
"""


def test_the_caller_shares_the_chunks_and_never_waits_for_a_worker_to_load():
    done = subprocess.run([sys.executable, "-c", SHARED], capture_output=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, b"")


def test_chunks_that_call_no_method_run_side_by_side():
    def meet(barrier, _):
        return barrier.wait(timeout=20)

    options = {"calls": 0, "fresh": False, "threads": 2, "client": None}
    assert sorted(run_python_chunks(meet, threading.Barrier(2), range(2), **options)) == [0, 1]
