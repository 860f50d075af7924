"""Declaring a comparison."""

import dataclasses
import importlib
import os
import pkgutil
from collections.abc import Callable
from pathlib import Path

import fastrank as fr
from fastrank.benchmarks.timing import Sides as Sides
from fastrank.benchmarks.timing import fresh as fresh
from fastrank.games import Games


@dataclasses.dataclass(frozen=True)
class Case:
    section: str
    job: str
    peer: str
    target: float | None  # the ratio aimed for: the peer's time over ours
    limit: float | None  # or the seconds aimed for
    threads: int  # given to both sides, BLAS and Polars included
    prepare: Callable[[], Sides]

    @property
    def name(self) -> str:
        return f"{self.section}: {self.job}" + (f" v {self.peer}" if self.peer else "")


_CASES: list[Case] = []
_FOLDER = Path(__file__).with_name("cases")


def case(
    job: str,
    *,
    peer: str = "",
    target: float | None = None,
    limit: float | None = None,
    threads: int = 1,
) -> Callable[[Callable[[], Sides]], Callable[[], Sides]]:
    """Register a function that prepares a comparison. Import peers inside their call."""

    def register(prepare: Callable[[], Sides]) -> Callable[[], Sides]:
        section = getattr(prepare, "func", prepare).__module__.rpartition(".")[2]
        _CASES.append(Case(section, job, peer, target, limit, threads, prepare))
        return prepare

    return register


def sections() -> list[str]:
    return [module.name for module in pkgutil.iter_modules([str(_FOLDER)])]


def cases_in(section: str) -> dict[str, Case]:
    importlib.import_module(f"bench.cases.{section}")
    return {case.name: case for case in _CASES if case.section == section}


def all_cases() -> dict[str, Case]:
    return {name: case for section in sections() for name, case in cases_in(section).items()}


def data(name: str) -> Path:
    if "FASTRANK_DATA" not in os.environ:
        raise SystemExit("set FASTRANK_DATA to the folder of real game files")
    return Path(os.environ["FASTRANK_DATA"], name).resolve()


def real_season() -> Games:
    """2015 in major college football: 128 teams and the pooled outsiders, 870 games."""
    return fr.read(data("cfbd/2015.csv"))
