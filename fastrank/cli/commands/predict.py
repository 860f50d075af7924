from typing import Annotated

import typer

import fastrank as fr
from fastrank.cli.method_flags import MethodFlags
from fastrank.cli.shared import command
from fastrank.cli.sink import Sink
from fastrank.cli.source import Source


@command
def predict(
    source: Source,
    flags: MethodFlags,
    sink: Sink,
    team: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="Predict this team's game. Repeat the option for more games."
        ),
    ] = None,
    opponent: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Name one opponent for all the teams, or one for each."),
    ] = None,
    at: Annotated[
        list[str] | None,
        typer.Option(
            metavar="home|away|neutral", help="Say where the team plays.  [default: neutral]"
        ),
    ] = None,
    method: Annotated[
        str | None,
        typer.Option(
            "--method",
            "-m",
            metavar="NAME",
            help="Use this method; `fastrank methods` lists them.  [default: dynamic]",
        ),
    ] = None,
) -> None:
    """Give the chances and margins of next week's games, or of games between named teams."""
    from fastrank.methods.registry import find_method

    sink.refuse_plot("a prediction")
    options, chosen = flags.options(), find_method(method or "dynamic")
    walkers = find_method("random_walk")
    if method is None and options.keys() & {*walkers.options} - {*chosen.options}:
        chosen = walkers  # such as --p, which can only mean them
    games = source.load()
    sink.check(games, options)
    sink.emit(fr.predict(chosen.run(games, options), team, opponent, venue=at))
