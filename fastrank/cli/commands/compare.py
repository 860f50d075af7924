from typing import Annotated

import typer

import fastrank as fr
from fastrank.cli.method_flags import MethodFlags, MethodList, parse_methods, parse_value
from fastrank.cli.shared import command
from fastrank.cli.sink import Sink
from fastrank.cli.source import Source


@command
def compare(
    source: Source,
    flags: MethodFlags,
    sink: Sink,
    methods: MethodList = None,
    summary: Annotated[
        bool,
        typer.Option(
            "--summary",
            help="Show only how many results each method contradicts, and how far the methods "
            "agree.",
        ),
    ] = False,
) -> None:
    """Show several methods' ranks side by side."""
    games = source.load()
    options = flags.options()
    sink.check(games, options)
    names = [
        each for text in methods or () for each in parse_methods(text, lambda _, v: parse_value(v))
    ]
    result = fr.compare(games, methods=names or None, options=options)
    sink.emit(result.agreement() if summary else result, sink.drawing_top(result.plot))
