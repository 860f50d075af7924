from typing import Annotated

import typer

from fastrank.cli.method_flags import MethodFlags
from fastrank.cli.shared import command
from fastrank.cli.sink import Sink
from fastrank.cli.source import Source


@command
def compare(
    source: Source,
    flags: MethodFlags,
    sink: Sink,
    methods: Annotated[
        list[str] | None,
        typer.Option(
            "--method",
            "--methods",
            "-m",
            metavar="NAME,...",
            help="Methods to compare. --set lrmc.a=0.03 gives an option to one alone.",
        ),
    ] = None,
    summary: Annotated[
        bool, typer.Option("--summary", help="Only the contradictions and correlations.")
    ] = False,
) -> None:
    """Show several methods' ranks side by side."""
    from fastrank.comparisons import compare as comparison

    games = source.load()
    options = flags.options()
    sink.check(games, options)
    names = ",".join(methods).split(",") if methods else None
    result = comparison.compare(games, methods=names, options=options)
    sink.emit(comparison.Agreement(result) if summary else result, sink.drawing_top(result.plot))
