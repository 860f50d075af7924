"""`Report`: a result that is a table, and the forms that it can take."""

import io
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.base.files import atomic_file, check_target
from fastrank.base.frames import Figure, Frame, PandasFrame, as_pandas, without_blanks
from fastrank.base.wording import printable

from .output import format_of, frame_bytes
from .pages import Page, text_table
from .workbooks import write_workbook

DEFAULT_TOP = 25


class Report:
    """A result that is a table. Subclasses give `to_polars`, and the rest where they have it."""

    formats: ClassVar[Mapping[str, str]] = {}  # how the text table shows a column's numbers

    @property
    def title(self) -> str:
        return ""

    @property
    def heading(self) -> str:
        """What this is and when, in plain words. `title` has the method and its settings."""
        return ""

    @property
    def caption(self) -> str:
        """Both, one to a line, for a plot."""
        return "\n".join(map(printable, filter(None, (self.heading, self.title))))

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

    def to_markdown(self, top: int | None = None) -> str:
        """The table with its titles and notes; all of it, or the first `top` rows."""
        return self._page(top).markdown()

    def to_html(self, top: int | None = None) -> str:
        """The same, as a page that needs no other file."""
        return self._page(top).html_page()

    def save(self, path: str | os.PathLike[str], top: int | None = None) -> None:
        """Write .txt, .csv, .json, .parquet, .md, .html or .xlsx: whole, or not at all."""
        check_target(target := Path(path))
        content = self.to_bytes(format_of(target), top)
        with atomic_file(target) as file:
            file.write(content)

    def to_bytes(self, format: str, top: int | None = None) -> bytes:
        if format in ("markdown", "html"):
            return (self.to_html(top) if format == "html" else self.to_markdown(top)).encode()
        if format == "table":
            return f"{self.text(top)}\n".encode()
        frame = self.to_polars().head(top) if top else self.to_polars()
        if format != "xlsx":
            return frame_bytes(frame, format)
        book = io.BytesIO()
        write_workbook(book, frame, self.formats, (self.heading, self.title, *self.notes))
        return book.getvalue()

    def _page(self, top: int | None) -> Page:
        rows = self._row_count()
        shown = self.for_reading(checks.whole("top", top) if top else rows)
        more = [f"Showing {len(shown):,} of {rows:,} rows."] * (len(shown) < rows)
        heading, details = (self.heading, self.title) if self.heading else (self.title, "")
        return Page(heading, details, without_blanks(shown), self.formats, (*more, *self.notes))

    def _repr_html_(self) -> str:
        # A notebook would set text between dollar signs as mathematics.
        fragment = self._page(DEFAULT_TOP).html_fragment()
        return f'<div class="tex2jax_ignore mathjax_ignore">\n{fragment}\n</div>'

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
    heading: str = ""

    def __len__(self) -> int:
        return len(self.frame)

    def to_polars(self) -> Frame:
        return self.frame.clone()
