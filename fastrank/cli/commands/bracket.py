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
        typer.Option(
            metavar="FILE",
            help="Read the draw from this table. It has a team column in the bracket's order, "
            "or team and seed columns.",
        ),
    ],
    slots: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Read the pairings from Kaggle's table of slots."),
    ] = None,
    start: Annotated[
        str | None,
        typer.Option(
            metavar="DATE",
            help="Give the knockout's first day, if its games are not marked as postseason.",
        ),
    ] = None,
    hosted_rounds: Annotated[
        int, typer.Option(help="Let the best seeds play this many rounds at home.")
    ] = 0,
    method: Annotated[
        str, typer.Option("--method", "-m", metavar="NAME", help="Rate the teams by this method.")
    ] = "dynamic",
) -> None:
    """Give each team's odds of reaching each round of a knockout."""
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
