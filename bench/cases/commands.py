"""Each feature through the command: a new process, which reads the file and prints a table."""

import compileall
import functools
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import polars as pl

import fastrank as fr

from ..harness import Sides, case, data

_FOLDER = tempfile.TemporaryDirectory(prefix="fastrank-bench-")
_PACKAGE = Path(fr.__file__).parent
_COMMAND = [sys.executable, "-m", "fastrank"]
# A child's peak starts from its parent's size, so a small parent must stand between.
_PEAK = (
    "import resource, subprocess, sys;"
    "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def _run(command, cold=False):
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | ({"NUMBA_CACHE_DIR": cache} if cold else {})
        done = subprocess.run(command, capture_output=True, env=environment, text=True)
    assert done.returncode == 0, done.stderr
    return done


def _sides(*words, peer=None, cold=False):
    for folder in (_PACKAGE, _PACKAGE / "kernels"):
        compileall.compile_dir(folder, quiet=1)  # as installing does, and has done for the peer
    command, peaks = [*_COMMAND, *map(str, words)], []

    def ours():
        if peaks:
            _run(command, cold)
        else:
            peaks.append(int(_run([sys.executable, "-S", "-c", _PEAK, *command], cold).stdout))

    return Sides(ours, peer, peak=lambda: peaks[0])


def _synthetic(teams):
    rows, path = fr.synthetic(teams).played, Path(_FOLDER.name, f"{teams}.csv")
    names = ("date", "home", "away", "home_score", "away_score")
    pl.DataFrame({name: getattr(rows, name) for name in names}).write_csv(path)
    return path


# Each league's file, one of its teams, and a day part-way through.
LEAGUES = {
    "five teams": (lambda: _synthetic(5), "0", "2000-10-01"),
    "a season": (lambda: data("cfbd/2015.csv"), "Iowa", "2015-10-24"),
    "basketball": (lambda: data("massey/2019games.txt"), "Duke", "2019-02-15"),
    "tennis": (lambda: data("tennis/atp_matches_2023.csv"), "Novak Djokovic", None),
    "soccer since 1872": (lambda: data("soccer/results.csv"), "Brazil", None),
    "24 years of tennis": (lambda: data("history/atp_2000_2023.csv"), "Novak Djokovic", None),
    "college since 1869": (lambda: data("cfb_1869_2020.csv"), "Iowa", "2020-10-30"),
    "100,000 teams": (lambda: _synthetic(100_000), "0", None),
}
_USUAL = ("a season", "100,000 teams")
JOBS = {
    "rank": ("five teams", "basketball", "soccer since 1872", "100,000 teams"),
    "inspect": ("soccer since 1872",),
    "rank --method bayes": _USUAL,
    "rank --method dynamic": ("a season", "soccer since 1872", "100,000 teams"),
    "rank --method elo": ("soccer since 1872",),
    "rank --method glicko2": ("tennis",),
    "rank --weekly": ("a season", "college since 1869", "100,000 teams"),
    "predict --until {day}": ("a season", "college since 1869"),
    "rank --intervals --draws 20": ("a season",),
    "simulate --steps 1e8": ("a season",),
    "sweep --p 0.55:0.95:101": ("a season",),
    "sweep --by-season --season 2015-2019": ("soccer since 1872",),
    "compare": _USUAL,
    "explain --team {team}": ("a season",),
    "leverage --team {team}": ("tennis",),
    "forecast --until {day}": ("a season", "basketball"),
    "study --method dynamic": ("a season", "24 years of tennis", "college since 1869"),
    "study --method colley": ("a season", "soccer since 1872"),
}


def _job(job, league, cold=False):
    path, team, day = LEAGUES[league]
    return _sides(*shlex.split(job.format(team=shlex.quote(team), day=day)), path(), cold=cold)


case("--help", limit=0.3)(functools.partial(_sides, "--help"))
case("bench", limit=15, threads=2)(functools.partial(_sides, "bench"))
case("demo", threads=2)(functools.partial(_sides, "demo"))


@case("rank, start-up on a season", peer="importing its libraries", target=1 / 1.5, threads=2)
def beside_imports():
    libraries = "charset_normalizer, numba, numpy, polars, typer"
    imports = [sys.executable, "-c", f"import {libraries}"]
    return _sides("rank", data("cfbd/2015.csv"), peer=lambda: _run(imports))


@case("bracket, the women's tournament of 2024", threads=2)
def bracket():
    games, tournament, seeds, slots = (
        data(f"kaggle/W{name}.csv")
        for name in (
            "RegularSeasonCompactResults",
            "NCAATourneyCompactResults",
            "NCAATourneySeeds",
            "NCAATourneySlots",
        )
    )
    when = ("--season", "2021-2024", "--until", "2024-03-19")
    return _sides("bracket", games, tournament, *when, "--seeds", seeds, "--slots", slots)


for job, leagues in JOBS.items():
    for league in leagues:
        title = job.partition(" --team")[0].partition(" --until")[0]
        case(f"{title}, {league}", threads=2)(functools.partial(_job, job, league))

for job in (
    "demo",
    "rank",
    "rank --method bayes --intervals",
    "simulate",
    "predict --until {day}",
    "compare",
    "forecast --until {day}",
    "forecast --method lrmc --until {day}",
    "study --p 0.6:0.9:31",
    "study --method all",
    "bench",
):
    case(f"the first {job.partition(' --until')[0]}, compiling included", limit=11, threads=2)(
        functools.partial(_sides, job, cold=True)
        if job in ("demo", "bench")
        else functools.partial(_job, job, "a season", cold=True)
    )
