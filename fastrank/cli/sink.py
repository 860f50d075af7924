"""The options that say where a command's result goes."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fastrank.base.errors import InputError

from .shared import tell

if TYPE_CHECKING:
    from collections.abc import Callable

    from matplotlib.figure import Figure

    from fastrank.games import Games
    from fastrank.results.report import Report

_PLOT_SUFFIXES = (".png", ".svg", ".pdf")


@dataclass(frozen=True)
class Sink:
    top: Annotated[
        int | None,
        typer.Option(min=1, help="Show this many rows.  [default: 25 in a text table, else all]"),
    ] = None
    format: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Write table, csv, json, parquet, markdown, html or xlsx.  [default: told "
            "from the suffix of --output]",
        ),
    ] = None
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write the result to this file."),
    ] = None
    plot: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Draw a chart in this .png, .svg or .pdf file."),
    ] = None

    def check(self, games: "Games | None", *other_inputs: object) -> None:
        """Call before the work starts, so that a long run is not lost to a bad path.

        `other_inputs` are any other paths that are read, or options that may hold some.
        """
        from fastrank.base import checks
        from fastrank.base.files import check_target
        from fastrank.results.output import FORMATS

        checks.choice("--format", self._format, FORMATS)
        if self._format in ("parquet", "xlsx") and self.output is None:
            raise InputError(f"--format {self._format} needs --output")
        if self.plot is not None and self.plot.suffix.lower() not in _PLOT_SUFFIXES:
            raise InputError(f"--plot must end in {', '.join(_PLOT_SUFFIXES)}, not {self.plot}")
        if self.plot and self.output and self.plot.resolve() == self.output.resolve():
            raise InputError("--plot and --output name the same file")
        for path in filter(None, (self.output, self.plot)):
            check_target(path, _paths_in([() if games is None else games.sources, other_inputs]))

    def emit(self, report: "Report", draw: "Callable[[], Figure] | None" = None) -> None:
        """Data to standard output or the file, notes to standard error, and then the plot."""
        from fastrank.base.files import atomic_file, standard_output

        content = report.to_bytes(self._format, self.top)
        with standard_output() if self.output is None else atomic_file(self.output) as file:
            file.write(content)
        for note in report.notes:
            tell(note)
        if self.plot is not None:
            from fastrank.plots.canvas import save_plot

            for note in save_plot((draw or report.plot)(), self.plot):
                tell(note)

    def view(self, chosen: str | None, views: tuple[str, ...]) -> str:
        """Which of a command's plots to draw; the first by default."""
        from fastrank.base import checks

        if chosen is not None and self.plot is None:
            raise InputError("--view chooses what --plot draws; add --plot FILE")
        return checks.choice("--view", chosen or views[0], views)

    def refuse_plot(self, result: str) -> None:
        if self.plot is not None:
            raise InputError(f"{result} has no plot")

    @property
    def is_bare_data(self) -> bool:
        """Whether the format has no room for a title and notes."""
        return self._format in ("csv", "json", "parquet")

    def drawing_top(self, plot: "Callable[..., Figure]") -> "Callable[[], Figure]":
        """A plot that shows as many teams as --top asks for, if they fit."""

        def draw() -> "Figure":
            from fastrank.plots.canvas import MOST_ROWS

            return plot() if self.top is None else plot(min(self.top, MOST_ROWS))

        return draw

    @property
    def _format(self) -> str:
        from fastrank.results.output import format_of

        if self.format is not None:
            return self.format.lower()
        return "table" if self.output is None else format_of(self.output)


def _paths_in(value: object) -> list[str | Path]:
    if isinstance(value, dict | list | tuple):
        parts = value.values() if isinstance(value, dict) else value
        return [path for part in parts for path in _paths_in(part)]
    return [value] if isinstance(value, str | Path) else []
