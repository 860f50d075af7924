"""Tables for people to read: aligned text, Markdown and HTML. Names stay text in all three."""

import html
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from fastrank.base.frames import Frame
from fastrank.base.wording import printable

# An underscore within a word is no mark, and columns' names have many.
_MARKDOWN_MARKS = re.compile(r"[\\`*\[\]|#~$@]|(?<![^\W_])_|_(?![^\W_])|:(?=/)|(?<=www)\.")
_STYLE = """
body { font: 15px/1.4 system-ui, sans-serif; margin: 2em auto; width: fit-content }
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
    formats: Mapping[str, str]
    notes: Sequence[str]

    def markdown(self) -> str:
        def escaped(text: str) -> str:
            return _MARKDOWN_MARKS.sub(r"\\\g<0>", html.escape(printable(text), quote=False))

        columns = [list(map(escaped, column)) for column in _cells(self.frame, self.formats)]
        parts = [f"## {escaped(self.heading)}" * bool(self.heading), escaped(self.details)]
        parts += [self._table(columns, "pipe"), *map(escaped, self.notes)]
        return "\n\n".join(filter(None, parts)) + "\n"

    def html_fragment(self, heading: str = "h4") -> str:
        parts = [_element(heading, self.heading), _element("p", self.details)]
        parts.append(
            self._table(_cells(self.frame, self.formats), "html")
        )  # tabulate escapes these
        return "\n".join(filter(None, [*parts, *(_element("p", note) for note in self.notes)]))

    def html_page(self) -> str:
        """It loads nothing from elsewhere."""
        return (
            '<!DOCTYPE html>\n<html lang="en">\n<meta charset="utf-8">\n'
            '<meta name="viewport" content="width=device-width">\n'
            f"{_element('title', self.heading or self.details or 'fastrank')}\n"
            f"<style>{_STYLE}</style>\n{self.html_fragment('h1')}\n</html>\n"
        )

    def _table(self, columns: list[list[str]], style: str) -> str:
        from tabulate import tabulate

        header, *rows = zip(*columns, strict=True)
        sides = ["right" if kind.is_numeric() else "left" for kind in self.frame.dtypes]
        return str(
            tabulate(rows, header, style, disable_numparse=True, colalign=sides if rows else None)
        )


def _element(tag: str, text: str) -> str:
    return f"<{tag}>{html.escape(printable(text))}</{tag}>" if text else ""


def text_table(frame: Frame, formats: Mapping[str, str] | None = None) -> str:
    """Aligned plain text: numbers to the right, words to the left, nulls blank."""
    from rich.cells import cell_len

    columns = []
    for cells, kind in zip(_cells(frame, formats or {}), frame.dtypes, strict=True):
        width = max(map(cell_len, cells))
        pads = [" " * (width - cell_len(cell)) for cell in cells]
        pairs = (pads, cells) if kind.is_numeric() else (cells, pads)
        columns.append([a + b for a, b in zip(*pairs, strict=True)])
    return "\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True))


def _cells(frame: Frame, formats: Mapping[str, str]) -> list[list[str]]:
    """Each column as text, under its name."""
    columns = []
    for series in frame.iter_columns():
        style = formats.get(series.name, _float_format(series) if series.dtype.is_float() else "")
        cells = [series.name, *("" if value is None else format(value, style) for value in series)]
        columns.append(list(map(printable, cells)))
    return columns


def _float_format(series: Iterable[float]) -> str:
    """One number of decimals for a column, giving its largest value four or five digits."""
    largest = max((abs(value) for value in series if value and math.isfinite(value)), default=0)
    if not largest:
        return ".1f"
    exponent = int(f"{largest:e}".split("e")[1])
    return f".{max(0, 3 - exponent)}f" if -7 < exponent < 9 else ".3e"
