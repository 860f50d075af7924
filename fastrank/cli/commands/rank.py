from typing import Annotated, Any

import typer

import fastrank as fr
from fastrank.base.errors import InputError
from fastrank.cli.method_flags import MethodFlags
from fastrank.cli.shared import MethodName, command
from fastrank.cli.sink import Sink
from fastrank.cli.source import Source


@command
def rank(
    source: Source,
    flags: MethodFlags,
    sink: Sink,
    method: MethodName = "random-walk",
    weekly: Annotated[
        bool,
        typer.Option(
            "--weekly",
            help="Add each team's movement since last week, strength of schedule and strength "
            "of record.",
        ),
    ] = False,
    intervals: Annotated[
        bool,
        typer.Option(
            "--intervals",
            help="Add intervals for each rank and rating, and the odds of being in the top K.",
        ),
    ] = False,
    in_top: Annotated[
        int | None,
        typer.Option(
            metavar="K", help="With --intervals, give the odds of being in the top K.  [default: 4]"
        ),
    ] = None,
    level: Annotated[
        float | None,
        typer.Option(
            help="With --intervals, make each hold the truth this often.  [default: 0.95]"
        ),
    ] = None,
    draws: Annotated[
        int | None,
        typer.Option(help="With --intervals, take this many random draws.  [default: 1000]"),
    ] = None,
    seed: Annotated[
        int | None,
        typer.Option(help="With --intervals, the same seed gives the same output.  [default: 0]"),
    ] = None,
    view: Annotated[
        str | None, typer.Option(metavar="ratings|posteriors", help="Choose what --plot draws.")
    ] = None,
) -> None:
    """Rank the teams in files of games."""
    from fastrank.methods.registry import find_method

    chosen, options = find_method(method), flags.options()
    sink.view(view, ("ratings", "posteriors"))
    games = source.load()
    sink.check(games, options)
    if weekly:
        if intervals or view or (in_top, level, draws, seed) != (None,) * 4:
            raise InputError("--weekly is a table of its own, without intervals or --view")
        table = fr.weekly(games, method=method, options=options)
        sink.emit(table, sink.drawing_top(table.plot))
        return
    report: Any = chosen.run(games, options)
    plot = getattr(report, "plot_posteriors", None) if view == "posteriors" else report.plot
    if plot is None:
        raise InputError(f"{chosen.name} has no posteriors; bayes and sortacus do")
    sampling = {"top": in_top, "level": level, "draws": draws, "seed": seed}
    given: dict[str, Any] = {name: value for name, value in sampling.items() if value is not None}
    if intervals or given:
        report = fr.rank_intervals(report, **given)
    sink.emit(report, sink.drawing_top(plot if view else report.plot))
