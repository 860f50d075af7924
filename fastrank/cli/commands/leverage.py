from typing import Annotated

import typer

from ..settings import Settings
from ..shared import command
from ..sink import Sink
from ..source import Source


@command
def leverage(
    source: Source,
    team: Annotated[str, typer.Option(metavar="NAME", help="The team.")],
    settings: Settings,
    sink: Sink,
) -> None:
    """Show how reversing each game would move one team."""
    from ...sweeps.leverage import leverage as run
    from ...sweeps.table import walker_options

    options = walker_options(settings.options())
    games = source.load()
    sink.check(games)
    result = run(games, team, **options)
    sink.emit(result, sink.drawing_top(result.plot))
