"""Games from Python sequences of winners and losers."""

import numbers
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from .. import checks
from ..errors import InputError
from .build import build_games, refuse, result_from_scores
from .games import Games
from .names import Name
from .rows import Rows

_VENUES = {"home": 1, "h": 1, "1": 1, "neutral": 0, "n": 0, "0": 0, "away": -1, "a": -1, "-1": -1}


def from_results(winners: Iterable[Name], losers: Iterable[Name], given: dict[str, Any]) -> Games:
    spellings, winner, loser = _encode(_as_list("winners", winners), _as_list("losers", losers))

    def column(name: str, convert: Callable[[Any], Any], blank: Any, dtype: Any) -> np.ndarray:
        return _column(name, given.get(name, blank), len(winner), convert, dtype)

    scored = {"winner_score", "loser_score"} & given.keys()
    if len(scored) == 1:
        raise InputError("give both winner_score and loser_score, or neither")
    high, low = (column(name, _real, None, float) for name in ("winner_score", "loser_score"))
    tie = column("tie", lambda value: bool(checks.whole("tie", value + 0, 0, 1)), False, bool)
    refuse(high < low, _row, lambda i: f"the winner's score {high[i]:g} is below {low[i]:g}")
    refuse(tie & (high > low), _row, lambda i: f"{high[i]:g}-{low[i]:g} is marked as a tie")
    result = result_from_scores(high, low) if scored else np.where(tie, 0.5, 1.0)
    venue = column("venue", _venue, "neutral", np.int8)
    road = venue < 0
    rows = Rows.of(
        home=np.where(road, loser, winner),
        away=np.where(road, winner, loser),
        result=np.where(road, 1 - result, result),
        home_score=np.where(road, low, high),
        away_score=np.where(road, high, low),
        neutral=venue == 0,
        weight=column("weight", _real, 1.0, float),
        date=column("date", _day, None, "datetime64[D]"),
        week=column(
            "week", lambda v: -1 if v is None else checks.whole("week", v, 0, 9999), None, int
        ),
        season=column(
            "season", lambda v: 0 if v is None else checks.whole("season", v, 1, 9999), None, int
        ),
    )
    return build_games(spellings, rows, _row)


def _row(index: int) -> str:
    return f"row {index + 1}"


def _as_list(name: str, values: Any) -> list[Any]:
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise InputError(f"{name} must be a sequence with one entry for each game")
    return values.tolist() if isinstance(values, np.ndarray) else list(values)


def _encode(winners: list[Any], losers: list[Any]) -> tuple[list[Name], np.ndarray, np.ndarray]:
    if len(winners) != len(losers):
        raise InputError(f"there are {len(winners)} winners but {len(losers)} losers")
    if not winners:
        raise InputError("there are no games")
    sides = winners + losers
    for kind in set(map(type, sides)):
        if not issubclass(kind, str | numbers.Integral):
            row = next(i for i, name in enumerate(sides) if type(name) is kind)
            raise InputError(
                f"{_row(row % len(winners))}: a team is a name or an integer, not {sides[row]!r}"
            )
    place = {name: index for index, name in enumerate(dict.fromkeys(sides))}
    codes = np.fromiter(map(place.__getitem__, sides), np.int32, len(sides))
    names: list[Name] = [str(name) if isinstance(name, str) else int(name) for name in place]
    return names, codes[: len(winners)], codes[len(winners) :]


def _column(
    name: str, values: Any, size: int, convert: Callable[[Any], Any], dtype: Any
) -> np.ndarray:
    if isinstance(values, str) or not isinstance(values, Iterable):
        return np.full(size, _converted(name, [values], convert)[0], dtype)
    if isinstance(values, np.ndarray) and values.dtype.kind == "M":
        values = values.astype("datetime64[D]")
    values = _as_list(name, values)
    if len(values) != size:
        raise InputError(f"{name} has {len(values)} values for {size} games")
    return np.array(_converted(name, values, convert), dtype)


def _converted(name: str, values: list[Any], convert: Callable[[Any], Any]) -> list[Any]:
    """Converts each distinct value once."""
    seen: dict[Any, Any] = {}
    for row, value in enumerate(values):
        try:
            if value not in seen:
                seen[value] = convert(value)
        except InputError as error:
            raise InputError(f"{_row(row)}: {error}") from None
        except (TypeError, ValueError, OverflowError):
            raise InputError(f"{_row(row)}: {name} cannot be {value!r}") from None
    return [seen[value] for value in values]


def _is_blank(value: Any) -> bool:
    return str(value).strip().casefold() in ("", "none", "na", "<na>", "nan", "nat")


def _real(value: Any) -> float:
    return np.nan if _is_blank(value) else float(value)


def _day(value: Any) -> np.datetime64:
    return np.datetime64("NaT") if _is_blank(value) else checks.day("date", value)


def _venue(value: Any) -> int:
    if (spelled := str(value).strip().casefold()) not in _VENUES:
        raise InputError(f"venue is the winner's: home, away or neutral, not {value!r}")
    return _VENUES[spelled]
