import io
import itertools
import os
import signal
import subprocess
import sys
import tracemalloc

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastrank as fr
from fastrank.running import progress
from fastrank.walkers import cpu, forgetting, walk_chains
from tests.leagues import ACC5_TEAMS, acc5, barbell, league, ratings_of, results, scored
from tests.reference.walkers import walk_shares

LONE_STEPS, CROWD_STEPS = 10_001, 20_000_003  # one for each kernel, and odd on purpose


def z_scores(run):
    return (run.values - run.exact.values) / run.walk.errors


@pytest.mark.parametrize("steps", [LONE_STEPS, CROWD_STEPS])
@pytest.mark.parametrize(
    ("clock", "shares"), [("rate", np.array([9, 3, 1]) / 13), ("step", np.array([9, 6, 1]) / 16)]
)
def test_three_teams_reach_the_known_shares(clock, shares, steps):
    run = fr.simulate(league("A>B, B>C"), steps=steps, clock=clock)
    assert run.teams == ("A", "B", "C")
    assert (np.abs(run.ratings - shares) < 4 * run.errors).all()
    assert run.errors.max() < 2 / np.sqrt(steps)
    assert run.steps == run.visits.sum() == steps
    assert run.distance == pytest.approx(np.abs(run.ratings - shares).max())


def test_agrees_with_one_plain_walker():
    games = [("A", "B"), ("B", "C"), ("C", "A"), ("A", "D"), ("A", "B"), ("D", "C")]
    slow = walk_shares(games, 0.8, 100_000, seed=0)
    run = fr.simulate(
        fr.Games.from_results(*zip(*games, strict=True)), p=0.8, clock="step", steps=1e7
    )
    assert ratings_of(run, slow) == pytest.approx(list(slow.values()), abs=0.01)


@given(results(connected=False), st.integers(10**5, 4 * 10**6), st.integers(0, 2**64 - 1))
def test_takes_exactly_the_steps_asked_and_finds_the_exact_shares(games, steps, seed):
    run = fr.simulate(scored(games), steps=steps, seed=seed, threads=1)
    assert run.visits.sum() == steps
    assert np.abs(z_scores(run)).max() < 5.5
    np.testing.assert_allclose(np.bincount(run.games.groups, run.values), 1)


@pytest.mark.parametrize("steps", [500_001, CROWD_STEPS])
@pytest.mark.parametrize(
    "options", [{"venue": True}, {"margin": 14}, {"half_life": 30, "clock": "step"}, {"p": 0.3}]
)
def test_every_variant_is_walked(options, steps):
    games = fr.synthetic(30)
    run = fr.simulate(games, steps=steps, **options)
    assert run.mixed
    assert (
        np.abs((run.values - fr.random_walk(games, **options).values) / run.walk.errors).max() < 5
    )
    assert np.abs((run.values - fr.random_walk(games).values) / run.walk.errors).max() > 10


@pytest.mark.parametrize(
    ("teams", "p", "steps", "runs"),
    [
        (60, 0.75, 10**5, 60),
        (60, 0.75, 4 * 10**6, 60),
        (60, 0.95, 10**7, 60),
        (6000, 0.75, 1e7, 2),
        (6000, 0.75, 1e8, 1),
    ],
)
def test_95_percent_intervals_cover_95_percent_of_the_time(teams, p, steps, runs):
    games = fr.synthetic(teams, seed=1)
    simulations = [fr.simulate(games, p=p, steps=steps, seed=seed) for seed in range(runs)]
    covered = np.mean([np.abs(z_scores(run)) < 1.96 for run in simulations])
    assert 0.925 < covered < 0.965
    assert all(run.mixed for run in simulations)


@pytest.mark.parametrize("steps", [10**4, 10**6, 10**8])
def test_says_when_the_walk_has_not_mixed(steps):
    run = fr.simulate(barbell(), p=0.999, steps=steps)
    assert not run.mixed
    assert "has not mixed" in str(run)


@pytest.mark.parametrize("steps", [10**3, 10**7])
def test_a_slow_chain_is_caught_without_the_exact_answer(steps):
    slow, quick = (fr.random_walk(barbell(), p=p).chain for p in (0.999, 0.5))
    assert [walk.mixed for walk in walk_chains([slow, quick], steps=steps)] == [False, True]


def test_the_batches_tell_when_following_the_flow_would_cost_too_much(monkeypatch):
    monkeypatch.setattr(forgetting, "_MOST_WORK", 0)
    slow, quick = (fr.random_walk(barbell(), p=p).chain for p in (0.97, 0.5))
    assert [walk.mixed for walk in walk_chains([slow, quick], steps=3e7)] == [False, True]


@pytest.mark.parametrize("steps", [LONE_STEPS, CROWD_STEPS])
def test_the_seed_decides_the_output_and_the_threads_do_not(steps):
    games = fr.synthetic(40)
    one, two, five = (fr.simulate(games, steps=steps, seed=7, threads=n) for n in (1, 2, 5))
    assert one.to_polars().equals(two.to_polars())
    assert one.to_polars().equals(five.to_polars())
    assert not np.array_equal(one.values, fr.simulate(games, steps=steps, seed=8).values)


@pytest.mark.parametrize("steps", [100_000, 5_000_000])
def test_walkers_carry_on_from_leg_to_leg(monkeypatch, steps):
    """Legs far shorter than the chain's memory would otherwise show the starting points."""
    monkeypatch.setattr(cpu, "_LONE_LEG", 100)
    monkeypatch.setattr(cpu, "_CROWD_LEG", 30_000)
    run = fr.simulate(fr.synthetic(20), p=0.9, steps=steps, threads=1)
    assert run.walk.visits.sum() == steps
    assert np.abs(z_scores(run)).max() < 4.5


def test_chains_of_a_sweep_are_independent_and_repeat():
    chain = fr.random_walk(acc5()).chain
    one, two = (list(walk_chains([chain] * 3, steps=1e5, threads=n)) for n in (1, 2))
    assert [walk.shares.tolist() for walk in one] == [walk.shares.tolist() for walk in two]
    assert len({tuple(walk.shares) for walk in one}) == 3


def test_equal_teams_share_a_rank_and_each_group_is_walked():
    run = fr.simulate(league("A>B, B>A, C>D, D>C"), steps=1e6)
    assert run.ranks.tolist() == [1, 1, 1, 1]
    assert run.ratings == pytest.approx([0.5] * 4, abs=0.005)
    assert "2 separate groups" in str(run)


def test_a_team_that_is_never_visited_still_has_an_error():
    ladder = league(", ".join(f"T{a}>T{b}" for a, b in itertools.pairwise(range(8))))
    run = fr.simulate(ladder, p=0.99, steps=1e5)
    assert run["T7"] == 0
    assert run.exact["T7"] < run.errors[run.teams.index("T7")] < 1e-4


def test_memory_does_not_grow_with_steps():
    games = fr.synthetic()

    def peak(steps):
        tracemalloc.start()
        fr.simulate(games, steps=steps, threads=1)
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(1e8)
    assert peak(3e9) < 1.1 * peak(1e8)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        *(({"p": p}, "p must be a number strictly") for p in (0, 1, 1.5, float("nan"))),
        *(({"steps": n}, "steps must be") for n in (0, -5, 10, 1.5, 1e16, float("nan"), "many")),
        ({"seed": -1}, "seed must be"),
        ({"threads": 0}, "threads must be"),
        ({"device": "tpu"}, "device must be one of cpu, cuda"),
        ({"method": "bayes"}, "not a chain"),
        ({"p": 0.6, "options": {"p": 0.7}}, "given twice"),
        ({"options": {"speed": 1}}, "no option 'speed'"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(fr.InputError, match=message):
        fr.simulate(acc5(), **options)


def test_a_long_run_shows_a_progress_bar(monkeypatch, capsys):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    fr.simulate(acc5(), steps=1e6, progress=True)
    assert "100%" in capsys.readouterr().err


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_stops_a_run_that_would_take_days(threads):
    script = f"""
import fastrank as fr, signal, threading
signal.signal(signal.SIGINT, signal.default_int_handler)
games = fr.synthetic()
fr.simulate(games, steps=1e8)
threading.Timer(0.3, print, ["walking"], dict(flush=True)).start()
fr.simulate(games, steps=1e15, threads={threads})
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as process:
        try:
            assert process.stdout.readline() == "walking\n"
            process.send_signal(signal.SIGINT)
            assert "KeyboardInterrupt" in process.communicate(timeout=60)[1]
        finally:
            process.kill()


def test_the_command_ranks_2010(cli, data, tmp_path):
    arguments = ["simulate", data / "howell/cf2010gms.txt", "--steps", "2e8", "--format", "csv"]
    done = cli(*arguments, "--plot", tmp_path / "error.png", "--view", "error")
    table = pl.read_csv(io.StringIO(done.stdout))
    assert table.columns[:5] == ["rank", "team", "rating", "error", "exact"]
    assert table["team"][:3].to_list() == ["Auburn", "Texas Christian", "Oregon"]
    assert ((table["rating"] - table["exact"]) / table["error"]).abs().max() < 4.5
    assert "200,000,000 steps" in done.stderr
    assert "not mixed" not in done.stderr
    assert (tmp_path / "error.png").read_bytes().startswith(b"\x89PNG")
    again = pl.read_csv(io.StringIO(cli(*arguments, "--threads", 1).stdout))
    assert again.drop("steps_per_second", "threads").equals(
        table.drop("steps_per_second", "threads")
    )


@pytest.mark.parametrize("suffix", ["csv", "json", "parquet"])
def test_saved_output_carries_the_speed_the_threads_and_the_seed(cli, tmp_path, suffix):
    (tmp_path / "games.csv").write_text("winner,loser\nA,B\nB,C\n")
    arguments = "simulate", tmp_path / "games.csv", "--steps=1e6", "--threads=3", "--seed=7"
    done = cli(*arguments, "-o", tmp_path / f"run.{suffix}")
    table = getattr(pl, f"read_{suffix}")(tmp_path / f"run.{suffix}")
    assert table["threads", "seed"].rows() == [(3, 7)] * 3
    assert f"{table['steps_per_second'][0] / 1e6:,.0f} million steps a second" in done.stderr
    assert "steps_per_second" not in cli(*arguments).stdout


def test_the_plots_draw_the_result():
    run = fr.simulate(acc5(), steps=1e6)
    dots = run.plot().axes[0].containers[0].lines[0]
    assert sorted(dots.get_xdata()) == sorted(ratings_of(run, ACC5_TEAMS))
    steps, errors = run.plot_error().axes[0].lines[0].get_data()
    assert steps[-1] == 10**6
    assert errors[-1] == pytest.approx(np.sqrt(np.mean((run.values - run.exact.values) ** 2)))


@pytest.mark.slow
def test_no_bias_at_a_hundred_billion_steps(data):
    run = fr.simulate(fr.read(data / "cfbd/2015.csv"), p=0.83, steps=1e11)
    assert run.mixed
    assert 0.75 < np.sqrt(np.mean(z_scores(run) ** 2)) < 1.3


def test_a_count_past_32_bits():
    run = fr.simulate(league("A>B"), p=0.9, steps=6e9)
    assert run.visits[0] > 2**32
    assert run.visits.sum() == 6 * 10**9
    assert abs(run["A"] - 0.9) < 4 * run.errors[0] < 2e-5


def test_a_faded_team_ties_no_others():
    dates = ["2020-01-01"] * 3 + ["1980-01-01"]
    games = fr.Games.from_results(list("ABAC"), list("BCCD"), date=dates)
    run = fr.simulate(games, steps=10**6, half_life=365)
    assert [run.rank(team) for team in "ABC"] == [1, 2, 3]
    assert run.errors.max() <= 1
    assert (np.abs(z_scores(run)) < 4).all()
