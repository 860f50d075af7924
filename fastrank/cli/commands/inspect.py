from fastrank.cli.shared import command
from fastrank.cli.sink import Sink
from fastrank.cli.source import Source


@command
def inspect(source: Source, sink: Sink) -> None:
    """Show how files of games were understood."""
    from fastrank.reading.reader import read_in_full
    from fastrank.results.inspection import Inspection

    sink.refuse_plot("an inspection")
    reading = read_in_full(source.files or [], **source.reading_options())
    games = source.select(reading.games)
    sink.check(games)
    sink.emit(Inspection(reading, games))
