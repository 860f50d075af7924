"""What is measured and how it is reported, but never how long it takes."""

import io
import json
import sys

import numba
import polars as pl
import pytest

import fastrank as fr
from fastrank.benchmarks import jobs, run, timing
from tests.leagues import league, seasons

SMALL = {"scale": 0.01, "threads": 1}


@pytest.fixture(autouse=True)
def three_turns(monkeypatch):
    monkeypatch.setattr(run, "_LEAST_SECONDS", 0)


def test_a_row_for_each_job_league_and_number_of_threads():
    found = fr.bench(teams=[16, 32], threads=[2, 1], scale=0.01, peers=False)
    table = found.to_polars()
    assert table["job", "teams", "threads"].rows() == [
        (job, teams, threads) for job in jobs.JOBS for teams in (16, 32) for threads in (1, 2)
    ]
    updates = fr.bayes(fr.synthetic(16)).updates
    assert table["work"][::4].to_list() == [10**7, updates, 101, 100]
    assert table["peer"].is_null().all() and not found.notes
    assert [len(axes.lines) for axes in found.plot().axes] == [2] * 4


@pytest.mark.parametrize("job", jobs.JOBS)
def test_the_work_that_is_counted_is_done(job):
    sides = jobs.JOBS[job].prepare(fr.synthetic(16), 1, 0.01)
    done = {
        "simulate": lambda walked: walked.visits.sum(),
        "bayes": lambda found: found[0].updates,
        "sweep": len,
        "forecast": lambda odds: odds.sims,
    }[job]
    assert done(sides.ours()) == sides.our_work


def test_the_figures_follow_from_the_times(monkeypatch):
    monkeypatch.setattr(run, "median_seconds", lambda calls, budget: [2.0, 0.5, 6.0])
    table = fr.bench(teams=16, threads=[1, 4], jobs="sweep", scale=0.01).to_polars()
    assert table["per_second", "speedup", "peer", "peer_per_second", "ratio"].rows() == [
        (50.5, 1, "numpy", 101 / 6, pytest.approx(3)),
        (202, 4, None, None, None),
    ]


def test_slow_calls_take_three_turns_unless_patience_ends(monkeypatch):
    clock = []
    monkeypatch.setattr(timing.time, "perf_counter", lambda: sum(clock))
    lengths = iter([1, 5, 9, 6, 2, 7, 4])
    calls = [lambda: clock.append(next(lengths))] * 2
    assert timing.median_seconds(calls, 1) == [2, 6]
    assert timing.median_seconds(calls[:1], 1, patience=3) == [4]


@pytest.mark.parametrize("job", ["simulate", "bayes", "sweep"])
def test_an_installed_peer_agrees_and_is_timed(job):
    peer = jobs.JOBS[job].peer
    pytest.importorskip(peer)
    found = fr.bench(teams=32, jobs=job, **SMALL)
    assert found.to_polars()["peer"].to_list() == [peer] and peer in found.machine


def test_a_peer_that_is_not_installed_is_passed_over(monkeypatch):
    monkeypatch.setitem(sys.modules, "choix", None)
    assert fr.bench(teams=16, jobs="bayes", **SMALL).to_polars()["peer"].to_list() == [None]


def test_what_cannot_be_run_on_the_games_gets_a_note():
    found = fr.bench(league("A>B, B>C, D>E"), jobs=["sweep", "forecast"], **SMALL)
    assert found.to_polars()["job", "peer"].rows() == [("sweep", None)]
    assert "numpy gives a different result" in found.notes[0] and "needs dates" in found.notes[1]
    with pytest.raises(fr.InputError, match="needs dates"):
        fr.bench(league("A>B, B>C"), jobs="forecast")


def test_several_seasons_forecast_the_last():
    assert not fr.bench(seasons(2), jobs="forecast", **SMALL).notes


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"threads": [1, 0]}, "threads must be a whole number"),
        ({"threads": []}, "threads must not be empty"),
        ({"jobs": "walk"}, "jobs must be one of simulate"),
        ({"scale": 0}, "scale must be"),
        ({"teams": [8, 1]}, "teams must be"),
        ({"games": fr.synthetic(8), "teams": 8}, "cannot be given with games"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(fr.InputError, match=message):
        fr.bench(**options)


def test_the_command_gives_the_machine_in_every_format(cli, tmp_path):
    words = ["bench", "--teams", "16,32", "--threads", "1,2", "--jobs", "sweep", "--scale", 0.01]
    assert f"numba {numba.__version__}" in cli(*words, "--plot", tmp_path / "speeds.svg").stdout
    assert "values of p a second" in (tmp_path / "speeds.svg").read_text()
    as_csv = pl.read_csv(io.StringIO(cli(*words, "--format", "csv").stdout)).to_dicts()
    for rows in (as_csv, json.loads(cli(*words, "--format", "json").stdout)):
        assert [(row["numba"], row["threads"]) for row in rows] == [
            (numba.__version__, threads) for threads in (1, 2, 1, 2)
        ]
    assert "need a file" in cli("bench", "--season", 2015).stderr
