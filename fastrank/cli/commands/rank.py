from typing import Annotated

import typer

from ..settings import Settings
from ..shared import command
from ..sink import Sink
from ..source import Source


@command
def rank(
    source: Source,
    settings: Settings,
    sink: Sink,
    method: Annotated[
        str, typer.Option("--method", "-m", metavar="NAME", help="See `fastrank methods`.")
    ] = "random-walk",
) -> None:
    """Rank the teams in files of games."""
    from ...registry import find_method

    chosen = find_method(method)
    games = source.load()
    sink.check(games)
    ranking = chosen.run(games, settings.options())
    sink.emit(ranking, sink.drawing_top(ranking.plot))
