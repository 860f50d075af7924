from dataclasses import replace
from typing import Annotated

import typer

import fastrank as fr
from fastrank.cli.shared import command
from fastrank.cli.sink import Sink
from fastrank.cli.source import Source


@command
def fit_lrmc(
    source: Source,
    sink: Sink,
    method: Annotated[
        str, typer.Option("--method", "-m", metavar="lrmc|mlrmc|ln-mlrmc", help="Fit this method.")
    ] = "lrmc",
    by: Annotated[
        str,
        typer.Option(
            metavar="common-opponents|return-games",
            help="Tell the better team of each game from this evidence.",
        ),
    ] = "common-opponents",
    cap: Annotated[
        float | None, typer.Option(help="For mlrmc, count no margin as wider than this.")
    ] = None,
    win_share: Annotated[
        float | None, typer.Option(help="For mlrmc, give this share of a game for the win alone.")
    ] = None,
) -> None:
    """Fit LRMC's coefficients to your own seasons."""
    from fastrank.results.headings import supposing

    sink.refuse_plot("a fit")
    games = source.load()
    sink.check(games)
    fit = fr.fit_lrmc(games, method=method, by=by, cap=cap, win_share=win_share)
    sink.emit(replace(fit, title=fit.title + supposing(games)))
