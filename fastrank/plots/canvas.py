"""What every plot shares: the figure, safe labels, and saving."""

import io
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from fastrank.base.files import atomic_file
from fastrank.base.wording import printable

MOST_ROWS = 400
_LONGEST_LABEL = 48


class Plot(Figure):
    """A figure that shows itself in a notebook without pyplot."""

    def _repr_png_(self) -> bytes:
        image = io.BytesIO()
        self.savefig(image, format="png")
        return image.getvalue()


def new_plot(title: str, width: float = 8, height: float = 6) -> tuple[Figure, Axes]:
    figure = Plot(figsize=(width, height), dpi=120, layout="constrained")
    axes = figure.subplots()
    figure.suptitle(textwrap.fill(plain(title), int(width * 11)), fontsize=11)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25, linewidth=0.6)
    axes.set_axisbelow(True)
    return figure, axes


def new_rows(
    title: str, labels: Sequence[str], width: float = 8, row_height: float = 0.25
) -> tuple[Figure, Axes]:
    """Axes with a row for each label, the first on top."""
    figure, axes = new_plot(title, width, 1.9 + row_height * len(labels))
    axes.set_yticks(range(len(labels)), labels, fontsize=9)
    axes.set_ylim(len(labels) - 0.3, -0.7)
    return figure, axes


def row_labels(
    teams: Sequence[object], records: Sequence[str], ranks: Any, groups: Any = None
) -> list[str]:
    """A label for each of `teams`. The other columns may be longer, and a rank of 0 is none."""
    return [
        ("" if groups is None else f"group {groups[row]}: ")
        + (f"{ranks[row]}. " if ranks[row] else "")
        + team_label(team, records[row])
        for row, team in enumerate(teams)
    ]


def rank_axis(axes: Axes, worst: float) -> None:
    """Ranks on a logarithmic vertical axis, first place on top."""
    axes.set(yscale="log", ylim=(max(worst, 2) * 1.15, 0.9), ylabel="rank")
    steps = [step * 10**power for power in range(8) for step in (1, 2, 3, 5)]
    ticks = [tick for tick in sorted({4, 7, *steps}) if tick <= max(worst, 2)]
    axes.set_yticks(ticks, [str(tick) for tick in ticks])
    axes.yaxis.set_minor_locator(NullLocator())


def plain(text: object) -> str:
    """Text that Matplotlib will not read as mathematics."""
    return printable(text).replace("$", r"\$")


def team_label(team: object, record: str = "") -> str:
    name = str(team)
    if len(name) > _LONGEST_LABEL:
        name = name[: _LONGEST_LABEL - 3] + "..."
    return plain(f"{name} ({record})" if record else name)


def save_plot(figure: Figure, path: Path) -> None:
    with atomic_file(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower())
