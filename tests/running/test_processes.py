"""Worker processes end with the run that started them."""

import signal
import subprocess
import sys

import psutil
import pytest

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
