"""The package in the places where users run it: threads, workers and a read-only install."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import fastrank as fr

WORKERS = """
import concurrent.futures, multiprocessing, sys
import fastrank as fr

def job(_):
    games = fr.read(sys.argv[2])
    results = [
        fr.random_walk(games).ratings,
        fr.bayes(games).ratings,
        fr.simulate(games, steps=2e7, threads=2).visits,
        fr.sweep(games, p=[0.6, 0.9]).ratings,
    ]
    print(fr.colley(games), file=sys.stderr)
    results.append(fr.forecast(games, until="2000-09-30", sims=500).to_polars()["wins"].to_numpy())
    results.append(fr.study(games, methods=["colley", "lrmc"]).summary()["log_loss"].to_numpy())
    return [result.tolist() for result in results]

if __name__ == "__main__":
    expected = job(0)
    if sys.argv[1] == "threads":
        pool = concurrent.futures.ThreadPoolExecutor(3)
    else:
        pool = multiprocessing.get_context(sys.argv[1]).Pool(2)
    with pool:
        print(list(pool.map(job, range(3))) == [expected] * 3)
"""


def python(*arguments, **options):
    done = subprocess.run(
        [sys.executable, *map(str, arguments)],
        capture_output=True,
        text=True,
        timeout=300,
        **options,
    )
    assert done.returncode == 0, done.stderr
    return done


@pytest.mark.parametrize("pool", ["threads", "fork", "spawn"])
def test_users_own_workers_get_the_same_answers(pool, tmp_path):
    games = fr.synthetic(16, 8)
    rows = games.played
    table = zip(rows.date, rows.home, rows.away, rows.home_score, rows.away_score, strict=True)
    lines = ["date,home,away,home_score,away_score", *(",".join(map(str, row)) for row in table)]
    (tmp_path / "games.csv").write_text("\n".join(lines))
    (tmp_path / "script.py").write_text(WORKERS)
    assert python(tmp_path / "script.py", pool, tmp_path / "games.csv").stdout == "True\n"


def test_with_nowhere_to_cache_it_compiles_and_says_so(tmp_path):
    package = tmp_path / "fastrank"
    shutil.copytree(Path(fr.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
    # A file where each folder should be stops root too, which permissions would not.
    (package / "kernels" / "__pycache__").touch()
    (tmp_path / "home").touch()
    (tmp_path / "games.csv").write_text("winner,loser\nA,B\nB,C\n")
    kept = {k: v for k, v in os.environ.items() if k not in ("NUMBA_CACHE_DIR", "XDG_CACHE_HOME")}
    environment = kept | {"HOME": str(tmp_path / "home")}
    done = python("-m", "fastrank", "rank", "games.csv", cwd=tmp_path, env=environment)
    assert "0.6923" in done.stdout and "Compiling" in done.stderr
    assert not list(tmp_path.rglob("*.nbi"))


def test_help_loads_no_heavy_library():
    done = python("-X", "importtime", "-m", "fastrank", "--help")
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"numpy", "numba", "polars", "scipy", "matplotlib"}
