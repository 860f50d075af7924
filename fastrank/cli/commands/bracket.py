from typing import Annotated

import typer

import fastrank as fr
from fastrank.cli.method_flags import MethodFlags
from fastrank.cli.shared import command
from fastrank.cli.sink import Sink
from fastrank.cli.source import Source


@command
def bracket(
    source: Source,
    flags: MethodFlags,
    sink: Sink,
    seeds: Annotated[
        str,
        typer.Option(metavar="FILE", help="A table of team, down the bracket or with a seed."),
    ],
    slots: Annotated[
        str | None, typer.Option(metavar="FILE", help="Kaggle's table of slots.")
    ] = None,
    start: Annotated[
        str | None,
        typer.Option(metavar="DATE", help="The first day, if its games are not marked postseason."),
    ] = None,
    hosted_rounds: Annotated[
        int, typer.Option(help="In this many first rounds the best seeds are at home.")
    ] = 0,
    method: Annotated[
        str, typer.Option("--method", "-m", metavar="NAME", help="What rates the teams.")
    ] = "dynamic",
) -> None:
    """The exact odds of each round of a real draw."""
    games, options = source.load(), flags.options()
    sink.check(games, seeds, slots, options)
    odds = fr.bracket(
        games,
        seeds=seeds,
        slots=slots,
        start=start,
        hosted_rounds=hosted_rounds,
        method=method,
        options=options,
    )
    sink.emit(odds, sink.drawing_top(odds.plot))
