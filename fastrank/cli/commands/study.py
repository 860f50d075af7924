import re
from pathlib import Path
from typing import Annotated, Any

import typer

import fastrank as fr
from fastrank.base.errors import InputError
from fastrank.cli.method_flags import (
    MethodList,
    parse_grid,
    parse_methods,
    parse_options,
    split_assignment,
)
from fastrank.cli.shared import Scheduler, Threads, command
from fastrank.cli.sink import Sink
from fastrank.cli.source import Source, parse_years

# Each table, the method of `Study` that gives it, and its heading.
_TABLES = {
    "summary": ("to_polars", ""),
    "seasons": ("by_season", "Scores in each season"),
    "grid": ("grid", "Scores of each choice of options"),
    "differences": ("differences", "Each method against each other"),
    "calibration": ("calibration", "How often favourites won"),
    "predictions": ("predictions", "Every prediction"),
    "ratings": ("ratings", "Ratings"),
    "contradictions": ("contradictions", "Results contradicted"),
    "fits": ("best_fits", "The options that fit best"),
}


@command
def study(
    source: Source,
    sink: Sink,
    methods: MethodList = None,
    p: Annotated[
        str | None,
        typer.Option(
            "--p", "-p", metavar="FROM:TO:COUNT", help="Search this grid of the walkers' bias p."
        ),
    ] = None,
    assignments: Annotated[
        list[str] | None,
        typer.Option(
            "--set",
            metavar="NAME=VALUES",
            help="Give an option one value, or a list or a grid FROM:TO:COUNT to search.",
        ),
    ] = None,
    predict: Annotated[
        str,
        typer.Option(
            metavar="week|postseason|rest|none",
            help="Predict each next week, the postseason, the rest of the season, or nothing.",
        ),
    ] = "week",
    cutoff: Annotated[
        list[str] | None,
        typer.Option(
            metavar="MM-DD", help="Predict from these days of each season, or from these dates."
        ),
    ] = None,
    tune: Annotated[
        list[str] | None,
        typer.Option(
            metavar="YEARS",
            help="Choose the options on these seasons, and report on those of --season.",
        ),
    ] = None,
    rival: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME[=FILE] [ROLE=HEADER...]",
            help='Score other predictions too: "line=lines.csv", or from the games\' own files, '
            '"line margin=spread_line".',
        ),
    ] = None,
    table: Annotated[
        str | None,
        typer.Option(metavar="NAME", help=f"Show one of these tables: {', '.join(_TABLES)}."),
    ] = None,
    view: Annotated[
        str | None, typer.Option(metavar="methods|OPTION", help="Choose what --plot draws.")
    ] = None,
    team: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Plot this team's ranks through time.")
    ] = None,
    store: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER", help="Keep finished work in this folder, and resume from it."
        ),
    ] = None,
    threads: Threads = None,
    scheduler: Scheduler = None,
) -> None:
    """Backtest methods and tune their options over many seasons."""
    from dataclasses import replace

    from fastrank.base import checks
    from fastrank.results.headings import supposing
    from fastrank.results.report import Table
    from fastrank.running.chunks import connected

    checks.choice("--table", table or "summary", _TABLES)
    if (view or team) and sink.plot is None:
        raise InputError("--view and --team choose what --plot draws; add --plot FILE")
    if view and team:
        raise InputError("choose one of --view and --team")
    entrants = [
        entrant
        for text in methods or ["random-walk"]
        for entrant in parse_methods(text, parse_grid)
    ]
    grid = parse_options([*(assignments or ()), *([f"p={p}"] if p else ())], parse_grid)
    # Other seasons stay in, since a method may start from the one before.
    games = replace(source, season=None).load()
    rivals = _rivals(rival or [], source.files or [])
    sink.check(games, grid, rivals, *(options for _, options in entrants))
    for name in team or ():
        games.listing[name]
    with connected(scheduler) as client:
        result = fr.study(
            games,
            methods=entrants,
            grid=grid,
            predict=None if predict == "none" else predict,
            cutoffs=",".join(cutoff).split(",") if cutoff else None,
            seasons=parse_years(source.season) if source.season else None,
            tune=parse_years(tune) if tune else None,
            rivals=rivals,
            store=store,
            threads=threads,
            client=client,
        )
        if table == "ratings" or team:
            result.ratings(client=client)
        if fits := table in ("contradictions", "fits"):
            result.contradictions(client=client)

    def draw() -> Any:
        if team:
            return result.plot_history(*team)
        if view == "methods":
            return result.plot_methods()
        if fits:
            return result.plot_fits(view)
        return result.plot_grid(view) if view else result.plot()

    if table is None or table == "summary":
        sink.emit(result, draw)
    else:
        maker, subject = _TABLES[table]
        frame = getattr(result, maker)()
        title, notes = result.title, result.notes
        if fits:  # nothing in these tables was predicted
            title = f"Results that each season's ranking contradicts{supposing(games)}"
            notes = result.source_notes
        sink.emit(Table(frame, title, notes, result.formats, result.titled(subject)), draw)


def _rivals(texts: list[str], files: list[str]) -> dict[str, Any]:
    """Each is a name, perhaps with its file, and then its columns. Any of them may hold spaces."""
    rivals: dict[str, Any] = {}
    for text in texts:
        head, *columns = re.split(r"\s+(?=\w+=)", text.strip())
        name, _, path = head.partition("=")
        if name in rivals:
            raise InputError(f"--rival {name} is given twice")
        rivals[name] = path or files, dict(split_assignment("--rival", each) for each in columns)
    return rivals
