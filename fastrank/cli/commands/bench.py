from typing import Annotated

import typer

from fastrank.base.errors import InputError
from fastrank.cli.shared import command, parse_count
from fastrank.cli.sink import Sink
from fastrank.cli.source import Source


@command
def bench(
    source: Source,
    sink: Sink,
    threads: Annotated[
        str | None,
        typer.Option(
            metavar="N,N...",
            help="Time these numbers of threads.  [default: 1, 2, 4... up to every core]",
        ),
    ] = None,
    teams: Annotated[
        str | None,
        typer.Option(metavar="N,N...", help="Time synthetic leagues with these numbers of teams."),
    ] = None,
    jobs: Annotated[
        str | None,
        typer.Option(
            metavar="NAME,NAME...",
            help="Time these jobs.  [default: simulate,bayes,sweep,forecast]",
        ),
    ] = None,
    scale: Annotated[
        float | None, typer.Option(help="Multiply the work in each timed call by this.")
    ] = None,
    peers: Annotated[
        bool,
        typer.Option(
            help="Also time the other libraries that do these jobs, if they are installed."
        ),
    ] = True,
) -> None:
    """Measure this machine's speed, on synthetic leagues or your files."""
    from fastrank.benchmarks import run

    if not source.files and source != Source():
        raise InputError("the options that read and choose games need a file")
    games = source.load() if source.files else None
    sink.check(games)
    found = run.bench(
        games,
        threads=_counts("--threads", threads),
        teams=_counts("--teams", teams),
        jobs=None if jobs is None else [job.strip() for job in jobs.split(",")],
        scale=scale,
        peers=peers,
    )
    sink.emit(found)


def _counts(name: str, text: str | None) -> list[int] | None:
    return None if text is None else [parse_count(name, part) for part in text.split(",")]
