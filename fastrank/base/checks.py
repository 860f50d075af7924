"""Checks on options, so that no bad value reaches a kernel."""

import datetime
import difflib
import math
import numbers
from collections.abc import Collection, Iterable
from typing import Any, TypeVar

import numpy as np

from .errors import InputError

MAX_TEAMS = 5_000_000
MAX_GAMES = 50_000_000

T = TypeVar("T")
Day = str | datetime.date | np.datetime64


def number(name: str, value: Any, low: float = -math.inf, high: float = math.inf) -> float:
    """A finite number strictly between `low` and `high`."""
    if _is_real(value) and low < value < high:
        return float(value)
    if math.isfinite(low) and math.isfinite(high):
        wanted = f"a number strictly between {low:g} and {high:g}"
    else:
        wanted = f"a finite number above {low:g}" if math.isfinite(low) else "a finite number"
    raise InputError(f"{name} must be {wanted}, not {_shown(value)}")


def within(name: str, value: Any, low: float, high: float) -> float:
    """A number from `low` to `high`, both included."""
    if _is_real(value) and low <= value <= high:
        return float(value)
    raise InputError(f"{name} must be a number from {low:g} to {high:g}, not {_shown(value)}")


def whole(name: str, value: Any, low: int = 1, high: int = 2**63 - 1) -> int:
    """A whole number from `low` to `high`; 1e9 is one."""
    if _is_real(value) and low <= value <= high and value == int(value):
        return int(value)
    span = f"from {low:,} to {high:,}" if high < 2**63 - 1 else f"of at least {low:,}"
    raise InputError(f"{name} must be a whole number {span}, not {_shown(value)}")


def as_number(text: Any) -> Any:
    """The number that a cell spells, or else the cell, for a check to refuse."""
    try:
        return float(text)
    except (TypeError, ValueError):
        return text


def seed(value: Any) -> int:
    return whole("seed", value, 0, 2**64 - 1)


def flag(name: str, value: Any) -> bool:
    if isinstance(value, bool | np.bool_):
        return bool(value)
    raise InputError(f"{name} must be true or false, not {_shown(value)}")


def choice(name: str, value: T, allowed: Collection[T]) -> T:
    if isinstance(value, str | numbers.Integral) and value in allowed:
        return value
    raise InputError(f"{name} must be one of {', '.join(map(str, allowed))}, not {_shown(value)}")


def day(name: str, value: Any) -> np.datetime64:
    """A calendar day, from a date, a datetime or YYYY-MM-DD."""
    try:
        parsed = datetime.datetime.fromisoformat(str(value).strip())
    except ValueError:
        raise InputError(f"{name} must be a date such as 2015-11-14, not {_shown(value)}") from None
    return np.datetime64(parsed.date(), "D")


def check_size(teams: int, games: int, source: str = "") -> None:
    for count, limit, what in ((teams, MAX_TEAMS, "teams"), (games, MAX_GAMES, "games")):
        if count > limit:
            place = f"{source}: " if source else ""
            raise InputError(f"{place}{count:,} {what} is past the limit of {limit:,}")


def suggestion(word: object, known: Iterable[object]) -> str:
    """'; did you mean ...?' with the nearest of `known`, or nothing."""
    spelled = {str(name).casefold(): str(name) for name in known}
    typed = str(word).casefold()
    nearest = difflib.get_close_matches(typed, spelled, n=3, cutoff=0.7)
    nearest = nearest or [name for name in spelled if sorted(name) == sorted(typed)]
    nearest += [name for name in spelled if typed in name and name not in nearest][:3]
    nearest = nearest or difflib.get_close_matches(typed, spelled, n=3, cutoff=0.5)
    if not nearest:
        return ""
    return f"; did you mean {' or '.join(repr(spelled[name]) for name in nearest[:3])}?"


def _is_real(value: Any) -> bool:
    return isinstance(value, numbers.Real) and not isinstance(value, bool)


def _shown(value: Any) -> str:
    return repr(value.item() if isinstance(value, np.generic) else value)
