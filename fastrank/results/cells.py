"""A table's values as people read them."""

import math
import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from fastrank.base.wording import printable

if TYPE_CHECKING:
    import polars as pl

Formats = Mapping[str, str]  # Python's format of a number, by the name of its column
_SIGNED_ZERO = re.compile(r"[+-][0.]+%?")


def cells_of(column: "pl.Series", formats: Formats) -> list[str]:
    style = style_of(column, formats)
    return [_cell(value, style) for value in column]


def style_of(column: "pl.Series", formats: Formats) -> str:
    """By default one number of decimals, which gives the largest value four or five digits."""
    if column.name in formats or not column.dtype.is_float():
        return formats.get(column.name, "")
    largest = max((abs(value) for value in column if value and math.isfinite(value)), default=0)
    if not largest:
        return ".1f"
    exponent = int(f"{largest:e}".split("e")[1])
    return f".{max(0, 3 - exponent)}f" if -7 < exponent < 9 else ".3e"


def _cell(value: Any, style: str) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    text = format(value, style)
    if not isinstance(value, int | float):
        return printable(text)
    # Rounding must not call a team safe, or out, while it is not.
    if style == ".1%" and 0 < value < 1:
        return {"0.0%": "<0.1%", "100.0%": ">99.9%"}.get(text, text)
    return text[1:] if _SIGNED_ZERO.fullmatch(text) else text
