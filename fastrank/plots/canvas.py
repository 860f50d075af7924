"""What every plot shares: the figure, safe labels, and saving."""

import contextlib
import io
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator, NullLocator
from rich.cells import cell_len

from fastrank.base.files import atomic_file
from fastrank.base.wording import in_reading_order

from .fonts import DEFAULT_FAMILY, fonts_for

MOST_ROWS = 400
_LONGEST_LABEL = 48
_USUAL_LABEL, _LETTER_INCHES = 28, 0.075


class Plot(Figure):
    """A figure that finds fonts for its names, and shows itself in a notebook without pyplot."""

    def draw(self, renderer: RendererBase) -> None:
        with self._any_script():
            super().draw(renderer)

    def savefig(self, *arguments: Any, **options: Any) -> None:
        with self._any_script():
            super().savefig(*arguments, **options)

    @contextlib.contextmanager
    def _any_script(self) -> Iterator[None]:
        texts = self.findobj(Text)
        families, self.undrawn = fonts_for(
            {c for text in texts for c in text.get_text() if not c.isascii()}
        )
        for text in texts if families else ():
            text.set_fontfamily([DEFAULT_FAMILY, *families])
        with warnings.catch_warnings():
            warnings.filterwarnings(
                "ignore", "Glyph .* missing|Matplotlib currently does not support"
            )
            yield

    def _repr_png_(self) -> bytes:
        image = io.BytesIO()
        self.savefig(image, format="png")
        return image.getvalue()


def new_plot(title: str, width: float = 8, height: float = 6) -> tuple[Figure, Axes]:
    """A second line of `title` is set in small type."""
    figure, (axes,) = new_panels(title, 1, width, height)
    return figure, axes


def new_panels(title: str, count: int, width: float, height: float) -> tuple[Figure, list[Axes]]:
    """As `new_plot`, with axes side by side."""
    figure = Plot(figsize=(width, height), dpi=120, layout="constrained")
    panels = list(figure.subplots(1, count, squeeze=False)[0])
    heading, _, details = title.partition("\n")
    small = textwrap.wrap(plain(details), int(width * 11))
    figure.suptitle(textwrap.fill(plain(heading), int(width * 10)), fontsize=12)
    panels[0].set_title("\n".join(small), fontsize=7.5, color="0.4", loc="left")
    for axes in panels:
        style_axes(axes)
    return figure, panels


def style_axes(axes: Axes) -> None:
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25, linewidth=0.6)
    axes.set_axisbelow(True)


def new_rows(
    title: str, labels: Sequence[str], width: float = 8, row_height: float = 0.25
) -> tuple[Figure, Axes]:
    """Axes with a row for each label, the first on top. Long labels widen the figure."""
    figure, axes = new_plot(title, width, 1.9 + row_height * len(labels))
    longest = max(map(cell_len, labels), default=0)
    figure.set_figwidth(width + _LETTER_INCHES * max(longest - _USUAL_LABEL, 0))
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


def ranks_across(axes: Axes, label: str) -> None:
    """Call once the ranks are drawn. The horizontal axis then starts at first place, not at 0."""
    worst = max(axes.dataLim.x1, 2)
    ticks = MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]).tick_values(1, worst)
    axes.set_xticks([1, *(tick for tick in ticks if 1 < tick <= worst)])
    axes.set_xlabel(label)


def plain(text: object) -> str:
    """Text that Matplotlib will not read as mathematics."""
    return in_reading_order(text).replace("$", r"\$")


def team_label(team: object, record: str = "") -> str:
    name = str(team)
    if len(name) > _LONGEST_LABEL:
        name = name[: _LONGEST_LABEL - 3] + "..."
    return plain(f"{name} ({record})" if record else name)


def save_plot(figure: Figure, path: Path) -> list[str]:
    """Returns a note if some characters could not be drawn."""
    with atomic_file(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower())
    undrawn = getattr(figure, "undrawn", "")
    return [f"No installed font has {undrawn[:12]}, so the plot shows boxes."] * bool(undrawn)
