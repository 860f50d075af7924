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
import fastrank as fr, polars

def job(_):
    games = fr.read(sys.argv[2])
    ranking, swept = fr.random_walk(games), fr.sweep(games, p=[0.6, 0.9])
    forecast = fr.forecast(games, until="2000-09-30", teams=sys.argv[3], sims=500)
    study = fr.study(games, methods=["colley", "random_walk"], grid={"p": [0.6, 0.8]})
    reports = [
        *(ranking, fr.bayes(games), fr.compare(games), fr.predict(ranking, "0", "1")),
        *(fr.simulate(games, steps=2e7, threads=2), fr.rank_intervals(ranking, draws=20)),
        *(swept, swept.in_top(2), swept.swaps("0", "1"), fr.inspect(sys.argv[2])),
        *(fr.leverage(games, "0"), fr.explain(games, "0"), forecast, forecast.swings(), study),
    ]
    for plot in (ranking.plot, swept.plot, forecast.plot, study.plot, study.plot_methods):
        plot()
    tables = [study.by_season(), study.calibration(), study.predictions(), study.ratings()]
    tables += [report.to_polars() for report in reports]
    return [table.rows() for table in tables], [report.text(3) for report in reports]

if __name__ == "__main__":
    expected = job(0)
    polars.DataFrame({"a": [2, 1], "b": 0}).sort("a")  # its threads do not survive a fork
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
        timeout=600,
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
    (tmp_path / "teams.csv").write_text(
        "team,conference\n" + "".join(f"{n},X\n" for n in range(15))
    )
    assert python("script.py", pool, "games.csv", "teams.csv", cwd=tmp_path).stdout == "True\n"


def test_fresh_and_cached_kernels_round_alike(tmp_path):
    script = "import fastrank as fr; print(fr.pagerank(fr.synthetic()).values.tolist())"
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    fresh, cached = (python("-c", script, env=environment).stdout for _ in range(2))
    assert list(tmp_path.rglob("*.nbi"))
    assert fresh == cached


def test_with_nowhere_to_cache_it_compiles_and_says_so(tmp_path):
    package = tmp_path / "fastrank"
    shutil.copytree(Path(fr.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
    # A file where each folder should be stops root too, which permissions would not.
    for folder in (package / "kernels").glob("*/"):
        (folder / "__pycache__").touch()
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


def test_the_pandas_extra_converts_any_table():
    pytest.importorskip("pandas")
    table = fr.study(fr.synthetic(16), methods="colley").summary()
    assert table.to_pandas()["method"].tolist() == ["colley"]
