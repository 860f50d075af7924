"""The commands that look at one team of the walkers' ranking."""

from collections.abc import Callable
from typing import Annotated, Any

import typer

from ..settings import Settings
from ..shared import command
from ..sink import Sink
from ..source import Source

Team = Annotated[str, typer.Option(metavar="NAME", help="The team.")]


@command
def explain(source: Source, team: Team, settings: Settings, sink: Sink) -> None:
    """Show the votes that a team wins and loses in each game."""
    from ...sweeps.explain import explain

    _report(explain, source, team, settings, sink)


@command
def leverage(source: Source, team: Team, settings: Settings, sink: Sink) -> None:
    """Show how reversing each game would move one team."""
    from ...sweeps.leverage import leverage

    _report(leverage, source, team, settings, sink)


def _report(
    run: Callable[..., Any], source: Source, team: str, settings: Settings, sink: Sink
) -> None:
    from ...sweeps.table import walker_options

    options = walker_options(settings.options())
    games = source.load()
    sink.check(games)
    result = run(games, team, **options)
    sink.emit(result, sink.drawing_top(result.plot))
