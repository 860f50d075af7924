"""Compiling ahead in other processes, and loading what is compiled."""

import os

import fastrank as fr
from fastrank.forecasts.run import _rehearse_the_rules
from fastrank.kernels.season.standings import place_teams
from fastrank.methods.registry import all_methods, find_method, rehearsals
from tests.running.test_hosts import python

AHEAD = """
import pathlib, sys, time
import numpy as np
from fastrank.kernels.core.graph import components, team_totals
from fastrank.running.compiling import compiling_ahead

ends, mark = np.arange(2), pathlib.Path(sys.argv[1])

def later():
    from fastrank.kernels.core.graph import team_totals
    return team_totals(2, ends, ends, np.ones(2), np.ones(2))

with compiling_ahead([lambda: (later(), mark.touch()), lambda: 1 / 0], threads=2):
    components(2, ends, ends)
    deadline = time.monotonic() + 300
    while "loky" in sys.modules and not mark.exists() and time.monotonic() < deadline:
        time.sleep(0.05)
    later()
print("loky" in sys.modules, len(team_totals.stats.cache_hits), "scipy.linalg" in sys.modules)
"""


def test_a_worker_fills_the_cache_and_a_warm_run_loads_neither_workers_nor_scipy(tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    cold, warm = (python("-c", AHEAD, tmp_path / "mark", env=environment) for _ in range(2))
    assert cold.stdout.split()[:2] == ["True", "1"] and not cold.stderr
    assert warm.stdout.split() == ["False", "1", "False"]


def test_every_method_of_ours_without_required_options_can_be_rehearsed():
    calls = rehearsals([*all_methods().values(), find_method(lambda games: None)])
    assert len(calls) == sum(not each.required for each in all_methods().values())
    for call in calls:
        call()


def test_a_forecasts_rehearsal_compiles_what_a_forecast_needs():
    _rehearse_the_rules()
    rehearsed = list(place_teams.signatures)
    fr.forecast(fr.synthetic(teams=40), until="2000-10-21", sims=32)
    assert place_teams.signatures == rehearsed != []
