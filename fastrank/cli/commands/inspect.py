from ..shared import command
from ..sink import Sink
from ..source import Source


@command
def inspect(source: Source, sink: Sink) -> None:
    """Show what was understood of files of games."""
    from ...reading.inspection import Inspection
    from ...reading.reader import read_in_full

    reading = read_in_full(source.files or [], **source.reading_options())
    games = source.select(reading.games)
    sink.check(games)
    sink.emit(Inspection(reading, games))
