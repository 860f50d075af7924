"""What every plot shares: the figure, safe labels, and saving."""

import io
import textwrap
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from fastrank.base.files import atomic_file
from fastrank.base.wording import printable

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
