import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def data():
    """The folder of real game files, which are not part of the project."""
    folder = os.environ.get("FASTRANK_DATA")
    if not folder:
        if os.environ.get("FASTRANK_REQUIRE_DATA"):
            pytest.fail("FASTRANK_DATA is not set")
        pytest.skip("set FASTRANK_DATA to the folder of real game files")
    assert Path(folder).is_dir(), f"FASTRANK_DATA={folder} is not a folder"
    return Path(folder).resolve()


@pytest.fixture
def cli(monkeypatch, capfd):
    """Runs the command in this process and returns its exit code, output and notes."""
    from fastrank.cli import main

    def run(*arguments):
        capfd.readouterr()
        monkeypatch.setattr(sys, "argv", ["fastrank", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capfd.readouterr()
        return subprocess.CompletedProcess(arguments, stop.value.code or 0, out, err)

    return run


def pytest_runtest_setup(item):
    if item.get_closest_marker("slow") and not os.environ.get("FASTRANK_SLOW"):
        pytest.skip("set FASTRANK_SLOW=1 to run the slow tests")
    if item.get_closest_marker("gpu"):
        from fastrank.walkers.gpu import require_gpu

        try:
            require_gpu()
        except ValueError:
            pytest.skip("needs a CUDA device")


@pytest.fixture
def on_workers(monkeypatch):
    """Every chunk of Python goes to a worker process. This lists them."""
    from fastrank.running import processes

    sent = []

    def send(crew, shared, chunk):
        sent.append(chunk)
        return crew._on_a_worker(shared, chunk)

    monkeypatch.setattr(processes._Crew, "_run", send)
    monkeypatch.setattr(processes, "_CALLS_TO_REPAY", 0)
    monkeypatch.setattr(processes, "_CALLS_TO_REPAY_FRESH", 0)
    return sent
