from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

import typer

import fastrank as fr
from fastrank.cli.method_flags import MethodFlags
from fastrank.cli.shared import Device, MethodName, Scheduler, Seed, Threads, command, parse_count
from fastrank.cli.sink import Sink
from fastrank.cli.source import Source
from fastrank.results.report import Report

if TYPE_CHECKING:
    from fastrank.base.frames import Frame


@dataclass(frozen=True, eq=False)
class _WithSpeed(Report):
    """A run whose saved table, which has no title or notes, also says how it was made."""

    run: "fr.Simulation"
    threads: int | None  # None on a GPU or a cluster
    seed: int

    @property
    def notes(self) -> tuple[str, ...]:
        return self.run.notes

    def text(self, top: int | None = None) -> str:
        return self.run.text(top)

    def to_polars(self) -> "Frame":
        import polars as pl

        table = self.run.to_polars()
        made = (
            ("steps_per_second", self.run.steps_per_second, pl.Float64),
            ("threads", self.threads, pl.Int64),
            ("seed", self.seed, pl.UInt64),
        )
        return table.hstack([pl.Series(name, [one] * len(table), kind) for name, one, kind in made])


@command
def simulate(
    source: Source,
    flags: MethodFlags,
    sink: Sink,
    steps: Annotated[str, typer.Option(metavar="N", help="Steps to take.")] = "1e9",
    seed: Seed = 0,
    threads: Threads = None,
    method: MethodName = "random-walk",
    device: Device = "cpu",
    scheduler: Scheduler = None,
    view: Annotated[
        str | None, typer.Option(metavar="shares|error", help="What --plot draws.")
    ] = None,
) -> None:
    """Rank by real random walkers, beside the exact answer."""
    from fastrank.running.chunks import thread_count

    count = parse_count("--steps", steps)
    view = sink.view(view, ("shares", "error"))
    games = source.load()
    sink.check(games)
    result = fr.simulate(
        games,
        steps=count,
        seed=seed,
        threads=threads,
        method=method,
        options=flags.options(),
        device=device,
        client=scheduler,
    )
    local = device == "cpu" and scheduler is None
    saved = _WithSpeed(result, thread_count(threads) if local else None, seed)
    sink.emit(saved, result.plot_error if view == "error" else sink.drawing_top(result.plot))
