"""A real scheduler with two worker processes, on the loopback address."""

import contextlib
import os
import socket
import threading

import numpy as np
import polars as pl
import pytest

import fastrank as fr
from fastrank.running.chunks import run_chunks
from tests.leagues import seasons

distributed = pytest.importorskip("distributed")

LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
JOBS = {
    "simulate": lambda **where: fr.simulate(fr.synthetic(40), steps=4e9, **where).to_polars(),
    "forecast": lambda **where: fr.forecast(
        fr.synthetic(42), until="2000-10-15", sims=600_000, **where
    ).to_polars(),
    "study": lambda **where: fr.study(
        seasons(12),
        methods=["random_walk", "keener", ("least_squares", {"carry": 0.7}), "bayes"],
        grid={"p": np.linspace(0.6, 0.9, 40)},
        **where,
    ).grid(by_season=True),
}


@contextlib.contextmanager
def two_workers():
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **LOOPBACK) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture(scope="module")
def client():
    with two_workers() as client:
        yield client


class DiesMidway(distributed.WorkerPlugin):
    """Ends one worker's process, with no goodbye, while it holds results and more work."""

    name = "dies"

    def __init__(self, grave):
        self.grave, self.started = grave, 0

    def transition(self, key, start, finish, **_):
        self.started += finish == "executing"
        if self.started == 3:
            with contextlib.suppress(FileExistsError):  # only the first to get this far
                self.grave.mkdir()
                os._exit(1)


@pytest.mark.parametrize("job", JOBS)
def test_the_result_is_the_local_one_even_if_a_worker_is_killed_midway(job, tmp_path):
    local = JOBS[job]()
    with two_workers() as client:  # its own, since Dask does not always replace a dead worker
        assert JOBS[job](client=client).equals(local)
        client.register_plugin(DiesMidway(tmp_path / "died"))
        assert JOBS[job](client=client).equals(local)
    assert (tmp_path / "died").exists()


@pytest.mark.parametrize(
    "command",
    [
        ["simulate", "--steps", "1e7"],
        ["study", "-m", "colley,lrmc"],
        ["forecast", "--sims", "3000"],
    ],
)
def test_commands_take_the_schedulers_address(client, cli, data, command):
    arguments = [*command, data / "league/2015_games.csv", "--until", "2015-10-24", "--format=csv"]
    with distributed.get_task_stream(client) as tasks:
        remote = cli(*arguments, "--scheduler", client.scheduler.address)
    assert remote.returncode == 0, remote.stderr
    tables = (pl.read_csv(done.stdout.encode()) for done in (remote, cli(*arguments)))
    there, here = (table.drop("steps_per_second", "threads", strict=False) for table in tables)
    assert there.equals(here)
    assert tasks.data


def test_an_unreachable_scheduler_is_a_clear_error():
    with socket.socket() as unused:  # ours, and not listening
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(fr.InputError, match=f"cannot reach a Dask scheduler at {address}"):
            fr.study(seasons(1), client=address)


def test_a_cluster_that_loses_its_scheduler_is_a_clear_error():
    with distributed.LocalCluster(
        n_workers=1, processes=False, protocol="tcp", **LOOPBACK
    ) as cluster:
        threading.Timer(2, cluster.close).start()
        with pytest.raises(fr.InputError, match="Dask"):
            fr.simulate(fr.synthetic(8), steps=1e13, client=cluster.scheduler_address)


def test_a_cluster_that_loses_its_last_worker_is_a_clear_error(monkeypatch):
    monkeypatch.setattr("fastrank.running.cluster._WORKER_SECONDS", 1)
    with distributed.LocalCluster(
        n_workers=1, processes=False, protocol="tcp", **LOOPBACK
    ) as cluster:
        results = run_chunks(pow, 2, range(100), client=cluster.scheduler_address)
        assert next(results) == 1
        cluster.sync(cluster.workers[0].close)
        with pytest.raises(fr.InputError, match="lost its last worker"):
            list(results)


def test_threads_cannot_be_set_for_a_cluster(client):
    with pytest.raises(fr.InputError, match="threads is for a local run"):
        fr.simulate(fr.synthetic(8), steps=1000, threads=1, client=client)
