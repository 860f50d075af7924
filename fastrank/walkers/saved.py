"""A simulation as the command saves it."""

from dataclasses import dataclass

from fastrank.base.frames import Frame
from fastrank.results.report import Report

from .simulation import Simulation


@dataclass(frozen=True, eq=False)
class WithSpeed(Report):
    """A run whose saved table, which has no title or notes, also says how it was made."""

    run: Simulation
    threads: int | None  # None on a GPU or a cluster
    seed: int

    @property
    def notes(self) -> tuple[str, ...]:
        return self.run.notes

    def text(self, top: int | None = None) -> str:
        return self.run.text(top)

    def to_polars(self) -> Frame:
        import polars as pl

        table = self.run.to_polars()
        made = (
            ("steps_per_second", self.run.steps_per_second, pl.Float64),
            ("threads", self.threads, pl.Int64),
            ("seed", self.seed, pl.UInt64),
        )
        return table.hstack([pl.Series(name, [one] * len(table), kind) for name, one, kind in made])
