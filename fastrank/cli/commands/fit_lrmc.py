from typing import Annotated

import typer

from fastrank.base.errors import InputError
from fastrank.cli.shared import command
from fastrank.cli.sink import Sink
from fastrank.cli.source import Source


@command
def fit_lrmc(
    source: Source,
    sink: Sink,
    method: Annotated[
        str, typer.Option("--method", "-m", metavar="lrmc|mlrmc|ln-mlrmc", help="What to fit.")
    ] = "lrmc",
    by: Annotated[
        str, typer.Option(metavar="common-opponents|return-games", help="What shows who is better.")
    ] = "common-opponents",
    cap: Annotated[float | None, typer.Option(help="mlrmc's widest margin.")] = None,
    win_share: Annotated[float | None, typer.Option(help="mlrmc's share for winning.")] = None,
) -> None:
    """Fit LRMC's coefficients to your own seasons."""
    from fastrank.methods import lrmc_fit

    if sink.plot is not None:
        raise InputError("a fit has no plot")
    games = source.load()
    sink.check(games)
    sink.emit(lrmc_fit.fit_lrmc(games, method=method, by=by, cap=cap, win_share=win_share))
