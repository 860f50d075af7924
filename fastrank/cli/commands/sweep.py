from typing import Annotated, Any

import typer

import fastrank as fr
from fastrank.base.errors import InputError
from fastrank.cli.method_flags import MethodFlags, parse_grid
from fastrank.cli.shared import Device, Threads, command, parse_count, split_names
from fastrank.cli.sink import Sink
from fastrank.cli.source import Source


@command
def sweep(
    source: Source,
    sink: Sink,
    p: Annotated[
        str,
        typer.Option(
            "--p",
            "-p",
            metavar="FROM:TO:COUNT",
            help="Use this grid of p, or a list such as 0.6,0.9.",
        ),
    ] = "0.501:0.999:499",
    method: Annotated[
        str, typer.Option("--method", "-m", metavar="random-walk|rwfl", help="Sweep this method.")
    ] = "random-walk",
    clock: Annotated[
        str,
        typer.Option(
            metavar="rate|step",
            help="Move the walkers in continuous time (rate), or once a step (step).",
        ),
    ] = "rate",
    venue: Annotated[
        bool, typer.Option("--venue", help="Make the walkers value road wins more.")
    ] = False,
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="Set the option margin or half_life."),
    ] = None,
    by_season: Annotated[
        bool, typer.Option("--by-season", help="Rate each season on its own.")
    ] = False,
    fit: Annotated[
        bool,
        typer.Option("--fit", help="Count the results that the ranking contradicts at each p."),
    ] = False,
    summary: Annotated[
        bool,
        typer.Option("--summary", help="Write the summary table, even as CSV, JSON or Parquet."),
    ] = False,
    in_top: Annotated[
        int | None,
        typer.Option(
            metavar="K", min=1, help="Show the ranges of p in which each team is in the top K."
        ),
    ] = None,
    swap: Annotated[
        str | None,
        typer.Option(metavar="A,B", help="Show the values of p at which two teams change places."),
    ] = None,
    team: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Plot this team. Repeat the option for more teams."),
    ] = None,
    steps: Annotated[
        str | None, typer.Option(metavar="N", help="Simulate this many steps at each p.")
    ] = None,
    seed: Annotated[
        int | None,
        typer.Option(help="With --steps, the same seed gives the same output.  [default: 0]"),
    ] = None,
    threads: Threads = None,
    device: Device = "cpu",
) -> None:
    """Rank by random walkers at every p of a grid.

    The table shows each team's best and worst rank; with --by-season, each season's leaders and
    the p that contradicts the fewest results. CSV, JSON and Parquet hold every p and team.
    """
    from fastrank.sweeps.ratings import require_room
    from fastrank.sweeps.table import find_team, vote_settings

    if summary + fit + (in_top is not None) + (swap is not None) > 1:
        raise InputError("choose one of --summary, --fit, --in-top and --swap")
    if by_season and (team or swap is not None):
        raise InputError("--team and --swap are for one sweep; choose a season with --season")
    if team and sink.plot is None:
        raise InputError("--team chooses what --plot draws; add --plot FILE")
    pair = [] if swap is None else split_names(swap)
    if swap is not None and len(pair) != 2:
        raise InputError(f"--swap takes two teams, as A,B, not {swap!r}")
    options = MethodFlags(None, clock, venue, assignments).options()
    if "p" in options:
        raise InputError("give the grid with --p, not --set")
    games = source.load()
    sink.check(games)
    named = [*pair, *(team or ())]
    for name in named:
        find_team(games, name)
    grid = parse_grid("p", p, lambda count: require_room(count, len(games.teams)))
    if isinstance(grid, str):
        raise InputError(f"--p takes FROM:TO:COUNT or a list such as 0.6,0.9, not {p!r}")
    result: Any = fr.sweep(  # type: ignore[call-overload]
        games,
        p=grid,
        method=method,
        by_season=by_season,
        steps=None if steps is None else parse_count("--steps", steps),
        seed=seed,
        threads=threads,
        device=device,
        **vote_settings(options),
    )
    report = result
    if pair:
        report = result.swaps(*pair)
    elif in_top:
        report = result.in_top(in_top)
    elif fit:
        report = result.fit()
    elif summary:
        report = result.summary()
    draw = result.plot if by_season else sink.drawing_top(result.plot)
    sink.emit(report, (lambda: result.plot(teams=named)) if named else draw)
