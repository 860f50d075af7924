from functools import partial
from pathlib import Path
from typing import Annotated

import typer

import fastrank as fr
from fastrank.base.errors import InputError
from fastrank.cli.method_flags import MethodFlags
from fastrank.cli.shared import Scheduler, Seed, Threads, command, parse_count
from fastrank.cli.sink import Sink
from fastrank.cli.source import Source

_SYNTHETIC_CUT_OFF = "2000-10-14"  # seven of its twelve weeks
# Importing the forecasts for their list would slow every command's start.
_COMPETITIONS = sorted(
    path.stem for path in Path(fr.__file__).parent.glob("forecasts/rules/*.json")
)


@command
def forecast(
    source: Source,
    flags: MethodFlags,
    sink: Sink,
    teams: Annotated[
        str | None,
        typer.Option(
            metavar="FILE",
            help="Read the league from this table, with the column team and perhaps "
            "conference, division and title_game.",
        ),
    ] = None,
    competition: Annotated[
        str | None,
        typer.Option(
            metavar="NAME|FILE",
            help=f"Follow the rules of {', '.join(_COMPETITIONS)} or a JSON file.  "
            "[default: chosen from the games]",
        ),
    ] = None,
    method: Annotated[
        str | None,
        typer.Option(
            "--method",
            "-m",
            metavar="NAME",
            help="Rate the teams by this method after every simulated week. It also picks the "
            "playoff teams.  [default: draw each team's strength from dynamic]",
        ),
    ] = None,
    select: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Pick the playoff teams by this method's ranking.  [default: committee]",
        ),
    ] = None,
    playoff: Annotated[
        str,
        typer.Option(
            metavar="FORMAT",
            help="Choose the playoff: college football's of 2014-2023, 2024, 2025 or 2026; a "
            "number of teams; none; or a JSON file.",
        ),
    ] = "auto",
    fix: Annotated[
        list[str] | None,
        typer.Option(
            metavar="RESULT",
            help='Assume a result, such as "Iowa wins out" or "Iowa beats Nebraska".',
        ),
    ] = None,
    swings: Annotated[
        str | None,
        typer.Option(metavar="TEAM|all", help="Show how next week's games move the odds."),
    ] = None,
    event: Annotated[
        str | None,
        typer.Option(
            metavar="COLUMN",
            help="With --swings, follow these odds, such as playoff, first or relegated.",
        ),
    ] = None,
    sims: Annotated[
        str, typer.Option(metavar="N", help="Simulate this many seasons, such as 1e6.")
    ] = "10000",
    synthetic: Annotated[
        bool, typer.Option("--synthetic", help="Forecast a made-up league, in place of files.")
    ] = False,
    seed: Seed = 0,
    threads: Threads = None,
    scheduler: Scheduler = None,
) -> None:
    """Forecast the rest of a season, and the playoff."""
    if synthetic and source.files:
        raise InputError("give files or --synthetic, not both")
    if event is not None and swings is None:
        raise InputError("--event needs --swings")
    if synthetic:
        games = source.select(fr.synthetic().select(until=source.until or _SYNTHETIC_CUT_OFF))
    else:
        games = source.load()
    options = flags.options()
    sink.check(games, teams, competition, playoff, options)
    rated = partial(fr.forecast, games, teams=teams, method=method, options=options, select=select)
    play = partial(rated, competition=competition, playoff=playoff, fix=fix or (), seed=seed)
    count = parse_count("--sims", sims)
    asked = (None if swings == "all" else swings, event and event.replace("-", "_"))
    if swings is not None:
        play(sims=1).swings(*asked)  # a misspelt name must not cost a long run
    odds = play(sims=count, threads=threads, client=scheduler)
    result = odds if swings is None else odds.swings(*asked)
    sink.emit(result, sink.drawing_top(result.plot))
