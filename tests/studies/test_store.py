"""`store=`: going on from finished pieces, and never from outdated ones."""

import dataclasses
import importlib
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import fastrank as fr
from fastrank.studies import backtest, store
from fastrank.studies.predictions import Predictions
from fastrank.studies.scores import Scores
from tests.leagues import seasons

GAMES = seasons(3)
OPTIONS = {"methods": ["least_squares", "random_walk", "elo"], "grid": {"p": [0.6, 0.9]}}
FIRST_FORMAT = Path(__file__).with_name("store-format-1")


@pytest.fixture
def worked(monkeypatch):
    """The season of each trial that is worked out."""
    years, attempt = [], backtest._attempt

    def counted(shared, trial):
        years.append(trial.year)
        return attempt(shared, trial)

    monkeypatch.setattr(backtest, "_attempt", counted)
    return years


def tables(folder, games=GAMES, **options):
    found = fr.study(games, **(OPTIONS | options), store=folder, threads=1)
    made = found.grid(by_season=True), found.predictions(), found.ratings(), found.contradictions()
    return [table.rows() for table in made]


def test_a_finished_study_loads(tmp_path, worked):
    expected = tables(None)
    assert tables(tmp_path / "new") == expected
    worked.clear()
    assert tables(tmp_path / "new") == expected
    assert not worked


def test_an_interrupted_study_goes_on(tmp_path, worked, monkeypatch):
    def interrupted(shared, trial, attempt=backtest._attempt):
        if trial.year == 2003:
            raise KeyboardInterrupt
        return attempt(shared, trial)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(backtest, "_attempt", interrupted)
        fr.study(GAMES, store=tmp_path, threads=1)
    assert fr.study(GAMES, store=tmp_path).summary().equals(fr.study(GAMES).summary())
    assert worked[:3] == [2001, 2002, 2003] and len(worked) == 3 + 3


def test_a_damaged_piece_is_worked_out_again(tmp_path, worked):
    expected = fr.study(GAMES, store=tmp_path).predictions()
    (piece,) = tmp_path.glob("2002-*")
    piece.write_bytes(piece.read_bytes()[:200])
    assert fr.study(GAMES, store=tmp_path).predictions().equals(expected)
    assert worked[3:] == [2002]


FLIPPED = dataclasses.replace(GAMES, rows=GAMES.rows.reversed(GAMES.rows.row == 40))


@pytest.mark.parametrize(
    "change",
    [
        {"games": FLIPPED},
        {"games": GAMES.select(min_games=6, outsiders="keep")},
        {"grid": {"p": [0.6, 0.8]}},
        {"methods": ["colley", "random_walk", ("elo", {"k": 10})]},
        {"cutoffs": "09-20"},
    ],
)
def test_a_change_is_never_answered_from_old_pieces(tmp_path, change):
    old = tables(tmp_path)
    assert tables(tmp_path, **change) == tables(None, **change) != old


def test_only_the_seasons_that_a_result_reaches_are_redone(tmp_path, worked):
    for method, redone in [("colley", [2002]), ("elo", [2002, 2003])]:
        fr.study(GAMES, methods=method, store=tmp_path, threads=1)
        worked.clear()
        fr.study(FLIPPED, methods=method, store=tmp_path, threads=1)
        assert worked == redone


def test_another_release_works_everything_out_again(tmp_path, worked, monkeypatch):
    fr.study(GAMES, store=tmp_path)
    monkeypatch.setattr(store, "release", lambda: "another")
    fr.study(GAMES, store=tmp_path)
    assert len(worked) == 6


USERS = {
    "body": "def mine(g): return {} * g.records[:, 0]",
    "default": "def mine(g, k={}): return k * g.records[:, 0]",
    "global": "K = np.array([{}])\ndef mine(g): return K[0] * g.records[:, 0]",
    "helper": "@functools.cache\ndef k(): return {}\ndef mine(g): return k() * g.records[:, 0]",
    "closure": "mine = fr.method((lambda k: lambda g: k * g.records[:, 0])({}))",
    "partial": "mine = functools.partial(lambda k, g: k * g.records[:, 0], {})",
    "object": "class M:\n k = {}\n def go(s, g): return s.k * g.records[:, 0]\nmine = M().go",
    "frame": "T = pl.DataFrame(dict(k=[{}]))\ndef mine(g): return T['k'][0] * g.records[:, 0]",
    "module": "import helpers\ndef mine(g): return helpers.k() * g.records[:, 0]",
    "import": "def mine(g):\n from helpers import k\n return k() * g.records[:, 0]",
    "file": "def mine(g): return np.loadtxt('k.txt') * g.records[:, 0]",
}


@pytest.mark.parametrize("source", USERS.values(), ids=USERS)
def test_an_edit_to_a_users_method_is_noticed(tmp_path, monkeypatch, worked, source):
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.chdir(tmp_path)
    losses = []
    for k in (1, 1, -1):
        Path("helpers.py").write_text(f"def k(): return {k}")
        Path("k.txt").write_text(str(k))
        sys.modules.pop("helpers", None)
        importlib.invalidate_caches()
        names = {"__name__": "__main__"}
        exec(
            "import functools, numpy as np, polars as pl, fastrank as fr\n" + source.format(k),
            names,
        )
        found = fr.study(GAMES, methods=names["mine"], store="kept", threads=1)
        losses.append(found.summary()["log_loss"][0])
    sys.modules.pop("helpers", None)
    assert losses[0] == losses[1] < losses[2]
    assert len(worked) == 6


def test_a_method_that_cannot_be_fingerprinted_is_not_stored(tmp_path):
    lock = threading.Lock()

    def locked(games):
        with lock:
            return games.records[:, 0]

    assert "Not stored: locked" in str(fr.study(GAMES, methods=locked, store=tmp_path, threads=1))
    assert not list(tmp_path.glob("*.parquet"))


def test_a_new_process_finds_the_same_pieces(tmp_path):
    script = (
        "import fastrank as fr\n"
        "def mine(games): return games.records[:, 0] * len({'a', 'b', 'c'} & set(SOME))\n"
        "SOME = {'a', 'b', 'x', 'y'}\n"
        f"fr.study(fr.synthetic(8, 4), methods=[mine, 'colley'], store={str(tmp_path)!r})"
    )
    for _ in range(2):
        subprocess.run([sys.executable, "-c", script], check=True)
    assert len(list(tmp_path.glob("*.parquet"))) == 1


def test_a_folder_of_the_first_format_opens(tmp_path, cli):
    """`study games.csv --p 0.6,0.9 --store .` wrote it, once for each --table."""
    folder = shutil.copytree(FIRST_FORMAT, tmp_path / "kept")
    pieces = {path.name.split("-")[1]: store.load(path) for path in folder.glob("*.parquet")}
    printed = pl.read_csv(folder / "predictions.csv")
    predicted = Predictions.of([pieces["predictions"]])
    assert predicted.chance.ravel().tolist() == printed["home_chance"].to_list()
    figures = Scores(**pieces["scores"]).figures()[:, 0]
    assert figures[:, 2].tolist() == pl.read_csv(folder / "grid.csv")["log_loss"].to_list()
    assert (
        pieces["ratings"]["rank"].tolist() == pl.read_csv(folder / "ratings.csv")["rank"].to_list()
    )

    command = ["study", folder / "games.csv", "--p", "0.6,0.9", "--table", "predictions"]
    for name, extra in [("a.csv", ["--store", folder]), ("b.csv", [])]:
        assert cli(*command, *extra, "-o", tmp_path / name).returncode == 0
    assert_frame_equal(pl.read_csv(tmp_path / "a.csv"), pl.read_csv(tmp_path / "b.csv"))


@pytest.mark.parametrize(
    ("label", "message"), [('{"format": 2}', "later release"), ("{", "is damaged")]
)
def test_an_unknown_format_is_refused(tmp_path, label, message):
    (tmp_path / "fastrank-study.json").write_text(label)
    with pytest.raises(fr.InputError, match=message):
        fr.study(GAMES, store=tmp_path)
    with pytest.raises(fr.InputError, match="cannot keep a study in"):
        fr.study(GAMES, store=tmp_path / "fastrank-study.json")
