"""Tables for people to read: aligned text, Markdown and HTML. Names stay text in all three."""

import html
import re
from collections.abc import Sequence
from typing import NamedTuple

from fastrank.base.frames import Frame
from fastrank.base.wording import in_reading_order, printable

from .cells import Formats, cells_of

# An underscore within a word is no mark, and many names have one.
_MARKDOWN_MARKS = re.compile(r"[\\`*\[\]|#~$@]|(?<![^\W_])_|_(?![^\W_])|:(?=/)|(?<=www)\.")
_LIST_MARK = re.compile(r"^(\d*)([.)+-])(?= )")  # as in 1. FC Köln
_WITH_TIES = re.compile(r"\d+-\d+-\d+")
_STYLE = """
body { font: 15px/1.4 system-ui, sans-serif; margin: 2em auto; padding: 0 1em; width: fit-content }
h1 { font-size: 1.4em; margin-bottom: 0 }
p { color: #555; font-size: 0.85em; margin: 0.4em 0; max-width: 50em }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; margin: 1em 0 }
th, td { padding: 0.25em 0.7em; text-align: left; white-space: nowrap }
th { background: white; border-bottom: 2px solid #333; position: sticky; top: 0 }
tbody tr:nth-child(even) { background: #f3f4f6 }
"""


class Page(NamedTuple):
    heading: str
    details: str  # the method and its settings
    frame: Frame
    formats: Formats
    notes: Sequence[str]

    def markdown(self) -> str:
        def paragraph(text: str) -> str:
            return _LIST_MARK.sub(r"\1\\\2", _as_markdown(in_reading_order(text)))

        columns = [list(map(_as_markdown, column)) for column in self._columns()]
        parts = [f"## {paragraph(self.heading)}" * bool(self.heading), paragraph(self.details)]
        parts += [self._table(columns, "pipe"), *map(paragraph, self.notes)]
        return "\n\n".join(filter(None, parts)) + "\n"

    def html_fragment(self, heading: str = "h4") -> str:
        table = self._table(self._columns(), "html")  # tabulate escapes the cells
        parts = [_element(heading, self.heading), _element("p", self.details), table]
        return "\n".join(filter(None, [*parts, *(_element("p", note) for note in self.notes)]))

    def html_page(self) -> str:
        """It loads nothing from elsewhere."""
        return (
            '<!DOCTYPE html>\n<html lang="en">\n<meta charset="utf-8">\n'
            '<meta name="viewport" content="width=device-width">\n'
            f"{_element('title', self.heading or 'fastrank')}\n"
            f"<style>{_STYLE}</style>\n{self.html_fragment('h1')}\n</html>\n"
        )

    def _columns(self) -> list[list[str]]:
        """Each as text, under a header in plain words."""
        columns = []
        for column in self.frame.iter_columns():
            header, cells = column.name.replace("_", " "), cells_of(column, self.formats)
            if header == "record" and any(map(_WITH_TIES.fullmatch, cells)):
                header = "W-L-T"  # a follower of soccer expects the draws in the middle
            columns.append([printable(header), *cells])
        return columns

    def _table(self, columns: list[list[str]], style: str) -> str:
        from tabulate import tabulate

        header, *rows = zip(*columns, strict=True)
        sides = ["right" if kind.is_numeric() else "left" for kind in self.frame.dtypes]
        return str(
            tabulate(rows, header, style, disable_numparse=True, colalign=sides if rows else None)
        )


def _as_markdown(text: str) -> str:
    return _MARKDOWN_MARKS.sub(r"\\\g<0>", html.escape(text, quote=False))


def _element(tag: str, text: str) -> str:
    return f"<{tag}>{html.escape(in_reading_order(text))}</{tag}>" if text else ""


def text_table(frame: Frame, formats: Formats) -> str:
    """Aligned plain text: numbers to the right, words to the left, nulls blank."""
    from rich.cells import cell_len

    columns = []
    for column in frame.iter_columns():
        cells = [printable(column.name), *cells_of(column, formats)]
        width = max(map(cell_len, cells))
        pads = [" " * (width - cell_len(cell)) for cell in cells]
        pairs = (pads, cells) if column.dtype.is_numeric() else (cells, pads)
        columns.append([a + b for a, b in zip(*pairs, strict=True)])
    return "\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True))
