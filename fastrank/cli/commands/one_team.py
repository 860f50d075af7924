"""The commands that look at one team of the walkers' ranking."""

from collections.abc import Callable
from typing import Annotated, Any

import typer

import fastrank as fr
from fastrank.cli.method_flags import MethodFlags
from fastrank.cli.shared import command
from fastrank.cli.sink import Sink
from fastrank.cli.source import Source

Team = Annotated[str, typer.Option(metavar="NAME", help="Report on this team.")]


@command
def explain(source: Source, team: Team, flags: MethodFlags, sink: Sink) -> None:
    """Show the votes that a team wins and loses in each game."""
    _report(fr.explain, source, team, flags, sink)


@command
def leverage(source: Source, team: Team, flags: MethodFlags, sink: Sink) -> None:
    """Show how reversing each game would move one team."""
    _report(fr.leverage, source, team, flags, sink)


def _report(
    run: Callable[..., Any], source: Source, team: str, flags: MethodFlags, sink: Sink
) -> None:
    from fastrank.methods.registry import find_method

    options = find_method("random_walk").settings(flags.options())
    games = source.load()
    sink.check(games)
    result = run(games, team, **options)
    sink.emit(result, sink.drawing_top(result.plot))
