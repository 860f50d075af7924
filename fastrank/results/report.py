"""Results as tables and text."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import ClassVar

from fastrank.base.errors import InputError
from fastrank.base.frames import Figure, Frame, PandasFrame, as_pandas
from fastrank.base.wording import printable

DEFAULT_TOP = 25


class Report:
    """A result that is a table. Subclasses give `to_polars`, and the rest where they have it."""

    formats: ClassVar[Mapping[str, str]] = {}  # how the text table shows a column's numbers

    @property
    def title(self) -> str:
        return ""

    @property
    def notes(self) -> tuple[str, ...]:
        return ()

    def to_polars(self) -> Frame:
        """Every row, at full precision."""
        raise NotImplementedError

    def to_pandas(self) -> PandasFrame:
        """`to_polars`, as a pandas frame."""
        return as_pandas(self.to_polars())

    def plot(self) -> Figure:
        raise InputError("this result has no plot")

    def for_reading(self, top: int) -> Frame:
        """The rows and columns of the text table."""
        return self.to_polars().head(top)

    def text(self, top: int | None = None) -> str:
        """The title and the first `top` rows."""
        shown = self.for_reading(top or DEFAULT_TOP)
        lines = [printable(self.title)] if self.title else []
        lines.append(text_table(shown, self.formats))
        if (hidden := self._row_count() - len(shown)) > 0:
            lines.append(f"... and {hidden:,} more")
        return "\n".join(lines)

    def _row_count(self) -> int:
        return len(self.to_polars())

    def __str__(self) -> str:
        return "\n".join([self.text(), *map(printable, self.notes)])

    def __repr__(self) -> str:
        return str(self)


@dataclass(frozen=True, eq=False, repr=False)
class Table(Report):
    """Any frame, as a result."""

    frame: Frame
    title: str = ""
    notes: tuple[str, ...] = ()
    formats: Mapping[str, str] = field(default_factory=dict)  # type: ignore[misc]

    def __len__(self) -> int:
        return len(self.frame)

    def to_polars(self) -> Frame:
        return self.frame.clone()


def text_table(frame: Frame, formats: Mapping[str, str] | None = None) -> str:
    """Aligned plain text: numbers to the right, words to the left, nulls blank."""
    from rich.cells import cell_len

    columns = []
    for series in frame.iter_columns():
        style = (formats or {}).get(series.name)
        if style is None:
            style = _float_format(series) if series.dtype.is_float() else ""
        cells = [series.name, *("" if value is None else format(value, style) for value in series)]
        cells = [printable(cell) for cell in cells]
        width = max(map(cell_len, cells))
        pads = [" " * (width - cell_len(cell)) for cell in cells]
        pairs = (pads, cells) if series.dtype.is_numeric() else (cells, pads)
        columns.append([a + b for a, b in zip(*pairs, strict=True)])
    return "\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True))


def _float_format(series: Iterable[float]) -> str:
    """One number of decimals for a column, giving its largest value four or five digits."""
    largest = max((abs(value) for value in series if value and math.isfinite(value)), default=0)
    if not largest:
        return ".1f"
    exponent = int(f"{largest:e}".split("e")[1])
    return f".{max(0, 3 - exponent)}f" if -7 < exponent < 9 else ".3e"
