"""The wording of notes and titles. Users' names are shown as text, never acted on."""

import re
from collections.abc import Collection, Iterable, Mapping
from itertools import islice
from numbers import Real
from typing import Any

from .paths import short_names

# Control characters, line separators and the marks that reorder text.
_SPANS = (
    (0, 0x20),
    (0x7F, 0xA0),
    (0x61C, 0x61D),
    (0x200E, 0x2010),
    (0x2028, 0x202F),
    (0x2066, 0x206A),
)
UNPRINTABLE = "".join(chr(code) for span in _SPANS for code in range(*span))
_TO_SPELL = re.compile(f"[{UNPRINTABLE}\ud800-\udfff]")
_RIGHT_TO_LEFT = re.compile("{0}+(?: {0}+)*".format("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"))


def printable(text: object) -> str:
    """Text with anything that a terminal would act on spelled out."""
    return _TO_SPELL.sub(lambda match: ascii(match[0])[1:-1], str(text))


def in_reading_order(text: object) -> str:
    """`printable`, with Arabic and Hebrew fenced off: they turn a 3-0 after them into 0-3."""
    return _RIGHT_TO_LEFT.sub("\u200e\\g<0>\u200e", printable(text))


def counted(count: Any, noun: str) -> str:
    return f"{int(count):,} {noun}{'' if count == 1 else 's'}"


def counted_are(count: Any, noun: str, rest: str = "") -> str:
    """The start of a sentence: "1 game is", or "2 games of outsiders are"."""
    return " ".join(filter(None, [counted(count, noun), rest, "is" if count == 1 else "are"]))


def some(items: Collection[Any], most: int = 5) -> str:
    """The first few items, and how many more there are."""
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(str, islice(items, most))) + more


def record_labels(records: Iterable[Iterable[int]]) -> list[str]:
    """Wins, losses and ties as 11-1, or 9-2-1."""
    return [f"{won}-{lost}" + (f"-{tied}" if tied else "") for won, lost, tied in records]


def described(method: str, settings: Mapping[str, Any]) -> str:
    """A method with its simple settings that are switched on and bear on its result."""
    files = short_names(value for value in settings.values() if isinstance(value, str) and value)
    shown = [
        f"{name}={files.get(value, value) if isinstance(value, str) else value}"
        for name, value in settings.items()
        if isinstance(value, str | Real) and value is not False and name != "threads"
    ]
    return f"{method} ({', '.join(shown)})" if shown else method
