from typing import Annotated

import typer

import fastrank as fr
from fastrank.base.errors import InputError
from fastrank.cli.method_flags import MethodFlags
from fastrank.cli.shared import MethodName, command
from fastrank.cli.sink import Sink
from fastrank.cli.source import Source


@command
def predict(
    source: Source,
    team: Annotated[list[str], typer.Option(metavar="NAME", help="Repeat it for more games.")],
    opponent: Annotated[list[str], typer.Option(metavar="NAME", help="One, or one for each team.")],
    flags: MethodFlags,
    sink: Sink,
    at: Annotated[
        list[str] | None,
        typer.Option(metavar="home|away|neutral", help="Where the team plays.  [default: neutral]"),
    ] = None,
    method: MethodName = "random-walk",
) -> None:
    """Give a game's win probability, and its margin if the method has one."""
    from fastrank.methods.registry import find_method

    if sink.plot is not None:
        raise InputError("a prediction has no plot")
    chosen = find_method(method)
    games = source.load()
    options = flags.options()
    sink.check(games, options)
    sink.emit(fr.predict(chosen.run(games, options), team, opponent, venue=at or "neutral"))
