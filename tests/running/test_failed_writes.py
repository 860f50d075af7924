"""A closed pipe ends a command quietly, and a full disk with one line."""

import contextlib
import os
import resource
import subprocess
import sys
from pathlib import Path

import pytest

needs_full_disk = pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
TABLES = [
    *(["rank", "games.csv", "--format", format] for format in ("table", "csv", "json")),
    ["sweep", "games.csv", "--p", "0.6,0.7", "--format", "csv"],
    ["study", "games.csv", "--format", "json"],
]
TEXTS = [["--version"], ["--help"], ["methods"], ["demo", "--steps", "1e5"]]


@pytest.fixture(autouse=True)
def games(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = (f"{1 + n // 100},T{n % 200},T{(n + 1 + n // 200) % 200}\n" for n in range(600))
    Path("games.csv").write_text("week,winner,loser\n" + "".join(rows))


@contextlib.contextmanager
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as stream:
        yield stream


def run(words, stdout, *flags, **options):
    command = [sys.executable, *flags, "-m", "fastrank", *words]
    done = subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, text=True, **options)
    assert "Traceback" not in done.stderr and "Exception" not in done.stderr, done.stderr
    return done


@pytest.mark.parametrize("words", TABLES + TEXTS, ids=" ".join)
def test_a_reader_that_has_gone_is_no_error(words):
    with closed_pipe() as pipe:
        assert "error" not in run(words, pipe).stderr


def test_the_plot_is_drawn_though_the_reader_has_gone():
    with closed_pipe() as pipe:
        assert run(["rank", "games.csv", "--plot", "plot.svg"], pipe).returncode == 0
    assert "</svg>" in Path("plot.svg").read_text()


@needs_full_disk
@pytest.mark.parametrize("words", [TABLES[1], *TEXTS[:3]], ids=" ".join)
def test_standard_output_on_a_full_disk(words):
    with open("/dev/full", "wb") as full:
        done = run(words, full)
    assert done.returncode == 1 and done.stderr.count("No space left") == 1


@needs_full_disk
@pytest.mark.parametrize("suffix", ["txt", "csv", "json", "parquet", "png", "svg", "pdf"])
def test_a_file_on_a_full_disk(cli, suffix):
    Path(f"full.{suffix}").symlink_to("/dev/full")
    flag = "--plot" if suffix in ("png", "svg", "pdf") else "--output"
    done = cli("rank", "games.csv", "--top", 3, flag, f"full.{suffix}")
    assert done.returncode == 1
    assert done.stderr.endswith(f"error: cannot write full.{suffix}: No space left on device\n")


def small_disk():
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))


def test_a_disk_that_fills_midway_leaves_the_old_file():
    Path("out.parquet").write_text("old")
    done = run(["rank", "games.csv", "-o", "out.parquet"], None, "-B", preexec_fn=small_disk)
    assert done.returncode == 1 and "cannot write out.parquet" in done.stderr
    assert sorted(os.listdir()) == ["games.csv", "out.parquet"]
    assert Path("out.parquet").read_text() == "old"


def test_unbuffered_output_is_not_cut_short_in_silence():
    with open("out.csv", "wb") as file:
        done = run(TABLES[1], file, "-B", "-u", preexec_fn=small_disk)
    assert done.returncode == 1 and "cannot write standard output" in done.stderr


@pytest.mark.skipif(not Path("/dev/fd").exists(), reason="needs /dev/fd")
@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1", "link"])
def test_output_that_names_standard_output_is_appended_to_its_file(name):
    Path("link").symlink_to("/dev/stdout")
    Path("log").write_text("before\n")
    with open("log", "a") as log:
        done = run(["rank", "games.csv", "--top", "1", "--format", "csv", "-o", name], log)
        log.write("after\n")
    before, header, _, after = Path("log").read_text().splitlines()
    assert (done.returncode, before, header[:9], after) == (0, "before", "rank,team", "after")
