"""What `bench` measured."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from fastrank.base.frames import Figure, Frame, frame_of
from fastrank.results.report import Report

from .machine import described_machine


class Timing(NamedTuple):
    job: str
    teams: int
    games: int
    threads: int
    work: int  # the units in one call
    unit: str
    seconds: float  # of one call
    peer: str | None = None
    peer_per_second: float | None = None

    @property
    def per_second(self) -> float:
        return self.work / self.seconds


@dataclass(frozen=True, eq=False, repr=False)
class Benchmark(Report):
    """Speeds on this machine. Every row of the full table carries the machine and the versions.

    `speedup` is over the fewest threads that were tried, and `ratio` is over the peer.

    Attributes
    ----------
    machine : dict
        The processor, its cores, the system and each library's version.

    Examples
    --------
    >>> import fastrank as fr
    >>> found = fr.bench(teams=16, threads=1, jobs="sweep")
    >>> found.machine["fastrank"] == fr.__version__, found.to_polars()["peer"].to_list()
    (True, ['numpy'])
    """

    timings: tuple[Timing, ...]
    machine: dict[str, str | int]
    remarks: tuple[str, ...] = ()

    formats: ClassVar = {"teams": ",", "per_second": ",.0f", "speedup": ".2f", "ratio": ",.1f"}

    @property
    def title(self) -> str:
        return described_machine(self.machine)

    @property
    def heading(self) -> str:
        return "Speed by threads and league size"

    @property
    def notes(self) -> tuple[str, ...]:
        return self.remarks

    def to_polars(self) -> Frame:
        import polars as pl

        rows = self.timings
        base = {(row.job, row.teams): row.per_second for row in reversed(rows)}
        ratios = [row.peer_per_second and row.per_second / row.peer_per_second for row in rows]
        ours = ("job", "teams", "games", "threads", "work", "seconds", "per_second", "unit")
        return frame_of(
            {name: [getattr(row, name) for row in rows] for name in ours}
            | {
                "speedup": [row.per_second / base[row.job, row.teams] for row in rows],
                "peer": pl.Series([row.peer for row in rows], dtype=pl.String),
                "peer_per_second": pl.Series(
                    [row.peer_per_second for row in rows], dtype=pl.Float64
                ),
                "ratio": pl.Series(ratios, dtype=pl.Float64),
            }
            | {name: [value] * len(rows) for name, value in self.machine.items()}
        )

    def for_reading(self, top: int) -> Frame:
        table = self.to_polars().head(top)
        shown = ("job", "teams", "threads", "per_second", "unit", "speedup", "peer", "ratio")
        return frame_of({name: table[name] for name in shown})

    def plot(self) -> Figure:
        """Each job's speed against the threads, with a line for each league."""
        from fastrank.plots.benchmarks import plot_speeds

        return plot_speeds(self.heading, self.title, self.to_polars().to_dicts())
