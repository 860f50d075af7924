"""A folder that keeps each finished piece of a study, under a digest of all that it came from."""

import contextlib
import io
import itertools
import json
import os
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from fastrank.base.errors import InputError
from fastrank.base.files import atomic_file
from fastrank.sources.forks import is_forked

from .fingerprint import fingerprint, release
from .trials import Outcome, Piece, Trial

FORMAT = 1
_LABEL = "fastrank-study.json"


class Store:
    def __init__(self, folder: str | os.PathLike[str]) -> None:
        if not isinstance(folder, str | os.PathLike):
            raise InputError(f"store must be the path of a folder, not {folder!r}")
        if is_forked():
            raise InputError("Polars cannot use a store's files in a forked process; spawn it")
        self.folder = Path(folder).expanduser().absolute()
        self.unstored: set[str] = set()  # the methods in which an edit could go unnoticed
        label = self.folder / _LABEL
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            if not label.exists():
                with atomic_file(label) as file:
                    file.write(json.dumps({"format": FORMAT}).encode())
            written = label.read_bytes()
        except OSError as error:
            raise InputError(f"cannot keep a study in {folder}: {error.strerror}") from None
        try:
            known = json.loads(written)["format"] <= FORMAT
        except (ValueError, KeyError, TypeError):
            raise InputError(f"{label} is damaged; delete it to go on") from None
        if not known:
            raise InputError(f"the store {folder} is from a later release; upgrade fastrank")

    def resumed(
        self,
        kind: str,
        setting: object,
        trials: Callable[[], Iterable[Trial]],
        run: Callable[[Iterable[Trial], float], Generator[Outcome, None, None]],
    ) -> Iterator[Outcome]:
        """Every trial's outcome in order. `run` gets those that are not here, and their cost."""
        plan, calls, known = [], 0.0, dict[object, str | None]()
        for trial in trials():
            path = self._path(kind, setting, trial, known)
            missing = path is None or load(path) is None
            plan.append((trial.year, len(trial.candidates), path, missing))
            calls += missing * sum(candidate.cost for candidate in trial.candidates)
        wanted = itertools.compress(trials(), (missing for *_, missing in plan))
        with contextlib.closing(run(wanted, calls)) as done:
            for year, count, path, missing in plan:
                if missing:
                    outcome = next(done)
                    if path is not None and not isinstance(outcome.piece, str):
                        _save(path, outcome.piece)
                    yield outcome
                elif path is None or (piece := load(path)) is None:
                    raise InputError(f"{path} was removed while the study ran; run it again")
                else:
                    yield Outcome(year, count, piece)

    def _path(
        self, kind: str, setting: object, trial: Trial, known: dict[object, str | None]
    ) -> Path | None:
        """`known` holds the digests that the seasons share."""
        place = trial.first, len(trial.candidates)
        if place not in known:
            known[place] = self._digest(trial)
        if known[place] is None:
            return None
        games = replace(trial, candidates=(), run=None)
        key = fingerprint((release(), known[place], setting, games))
        return self.folder / f"{trial.year}-{kind}-{key[:32]}.parquet"

    def _digest(self, trial: Trial) -> str | None:
        try:
            methods = [candidate.method for candidate in trial.candidates]
            options = [dict(candidate.options) for candidate in trial.candidates]
            return fingerprint((methods, options), files=True)
        except Exception:  # a user's object may raise anything when it is taken apart
            self.unstored.update(candidate.entrant for candidate in trial.candidates)
            return None


def load(path: Path) -> Piece | None:
    """None if it is absent or damaged."""
    try:
        frame = pl.read_parquet(path.read_bytes())
    except (OSError, pl.exceptions.PolarsError, pl.exceptions.PanicException):
        return None
    return {column.name: column.to_numpy() for column in frame}


def _save(path: Path, piece: Piece) -> None:
    columns = [pl.Series(name, np.ascontiguousarray(each)) for name, each in piece.items()]
    pl.DataFrame(columns).write_parquet(written := io.BytesIO())
    with atomic_file(path) as file:
        file.write(written.getbuffer())
