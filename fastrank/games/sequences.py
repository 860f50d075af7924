"""Games from Python sequences of winners and losers, or from a matrix of wins."""

import numbers
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from fastrank.base import checks
from fastrank.base.checks import check_size
from fastrank.base.errors import InputError
from fastrank.base.names import Name

from .build import Where, refuse, result_from_scores
from .rows import Rows
from .seasons import infer_seasons

_VENUES = {"home": 1, "h": 1, "1": 1, "neutral": 0, "n": 0, "0": 0, "away": -1, "a": -1, "-1": -1}


PerGame = float | checks.Day | Iterable[float | checks.Day | None] | None


def rows_from_results(
    winners: Iterable[Name], losers: Iterable[Name], given: dict[str, Any]
) -> tuple[list[Name], Rows]:
    spellings, winner, loser = _encode(winners, losers)

    def column(name: str, convert: Callable[[Any], Any], blank: Any, dtype: Any) -> np.ndarray:
        return _column(name, given.get(name, blank), len(winner), convert, dtype)

    scored = {"winner_score", "loser_score"} & given.keys()
    if len(scored) == 1:
        raise InputError("give both winner_score and loser_score, or neither")
    high, low = (column(name, _real, None, float) for name in ("winner_score", "loser_score"))
    tie = column("tie", lambda value: bool(checks.whole("tie", value + 0, 0, 1)), False, bool)
    refuse(high < low, row_number, lambda i: f"the winner's score {high[i]:g} is below {low[i]:g}")
    refuse(tie & (high > low), row_number, lambda i: f"{high[i]:g}-{low[i]:g} is marked as a tie")
    result = result_from_scores(high, low) if scored else np.where(tie, 0.5, 1.0)
    venue = column("venue", _venue, "neutral", np.int8)
    road = venue < 0

    def turned(usual: np.ndarray, on_the_road: np.ndarray) -> np.ndarray:
        return np.where(road, on_the_road, usual) if road.any() else usual

    date = column("date", _day, None, "datetime64[D]")
    season = column("season", _counter("season", 1, 0), None, np.int16)
    if "date" in given and not season.all():
        season = np.where(season, season, infer_seasons(date))
    rows = Rows.of(
        home=turned(winner, loser),
        away=turned(loser, winner),
        result=turned(result, 1 - result),
        home_score=turned(high, low),
        away_score=turned(low, high),
        neutral=venue == 0,
        weight=column("weight", _real, 1.0, float),
        date=date,
        week=column("week", _counter("week", 0, -1), None, np.int16),
        season=season,
    )
    return spellings, rows


def rows_from_matrix(wins: Any, teams: Iterable[Name] | None) -> tuple[list[Name], Rows]:
    """One row for each entry above 0, with that entry as its weight."""
    from scipy.sparse import coo_array, issparse

    try:
        if hasattr(wins, "columns") and teams is None:
            wins, teams = _labelled(wins)
        cells = coo_array(wins if issparse(wins) else np.asarray(wins, float))
    except (TypeError, ValueError, AttributeError):
        raise InputError("wins must be a square matrix of numbers") from None
    size = cells.shape[0]
    spellings, codes, _ = _encode(*[range(size) if teams is None else list(teams)] * 2)
    if cells.shape != (size, size) or not len(codes) == len(spellings) == size:
        raise InputError(f"wins has the shape {cells.shape}, for {len(spellings):,} distinct teams")
    blank = np.isnan(cells.data) & (cells.row == cells.col)
    cells.data = np.where(blank, 0, cells.data)
    cells.eliminate_zeros()
    for bad, cause in (
        (cells.row == cells.col, "a team cannot beat itself"),
        (~((cells.data > 0) & np.isfinite(cells.data)), "wins must be finite, and 0 or more"),
    ):
        if bad.any():
            raise InputError(f"wins[{cells.row[bad][0]}, {cells.col[bad][0]}]: {cause}")
    row, column, weight, result = cells.row, cells.col, cells.data, np.ones(cells.nnz)
    half = weight % 1 == 0.5
    pairs = set(zip(row[half].tolist(), column[half].tolist(), strict=True))
    if pairs and pairs == {pair[::-1] for pair in pairs}:  # half a win each way is a tie
        tie = half & (row < column)
        row, column = np.append(row, row[tie]), np.append(column, column[tie])
        weight = np.append(weight - half / 2, result[tie])
        result = np.append(result, result[tie] / 2)
    return spellings, Rows.of(home=codes[row], away=codes[column], result=result, weight=weight)


def _labelled(frame: Any) -> tuple[Any, list[Name]]:
    """A frame names its own teams. A crosstab has no row for the winless, and so is filled out."""
    across = list(frame.columns)
    down = list(getattr(frame, "index", range(len(frame))))
    if len(down) == len(across) and set(down).isdisjoint(across):  # only one side has the names
        return frame, across if down == list(range(len(down))) else down
    teams = list(dict.fromkeys(down + across))
    return frame.reindex(index=teams, columns=teams, fill_value=0), teams


def row_number(index: int) -> str:
    return f"row {index + 1}"


def _sequence(name: str, values: Any) -> Any:
    """A flat array of numbers or dates where the values are one already, and otherwise a list."""
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise InputError(f"{name} must be a sequence with one entry for each game")
    if hasattr(values, "to_numpy") and (array := values.to_numpy()).dtype.kind in "biuf":
        values = values if np.isnan(array).any() else array  # a null makes floats of integers
    if not isinstance(values, np.ndarray):
        return list(values)
    if values.ndim != 1:
        raise InputError(f"{name} must be flat, with one entry for each game")
    return (
        values if values.dtype.kind in "biufM" and type(values) is np.ndarray else values.tolist()
    )


def _encode(winners: Any, losers: Any) -> tuple[list[Name], np.ndarray, np.ndarray]:
    winners, losers = _sequence("winners", winners), _sequence("losers", losers)
    if len(winners) != len(losers):
        raise InputError(f"there are {len(winners)} winners but {len(losers)} losers")
    if not len(winners):
        raise InputError("there are no games")
    check_size(0, len(winners))
    if all(_holds_integers(side) for side in (winners, losers)):
        teams, codes = _distinct(np.concatenate([winners, losers], dtype=np.int64))
        return teams, codes[: len(winners)], codes[len(winners) :]
    winners, losers = (s.tolist() if isinstance(s, np.ndarray) else s for s in (winners, losers))
    sides = winners + losers
    for kind in set(map(type, sides)):
        if not issubclass(kind, str | numbers.Integral):
            row = next(i for i, name in enumerate(sides) if type(name) is kind)
            where = row_number(row % len(winners))
            raise InputError(f"{where}: a team is a name or an integer, not {sides[row]!r}")
    place = {name: index for index, name in enumerate(dict.fromkeys(sides))}
    codes = np.fromiter(map(place.__getitem__, sides), np.int32, len(sides))
    names: list[Name] = [str(name) if isinstance(name, str) else int(name) for name in place]
    return names, codes[: len(winners)], codes[len(winners) :]


def _holds_integers(values: Any) -> bool:
    return (
        isinstance(values, np.ndarray)
        and values.dtype.kind in "iu"
        and np.can_cast(values.dtype, np.int64)
    )


def _distinct(values: np.ndarray) -> tuple[list[Any], np.ndarray]:
    """The distinct values in order, and the place of each value among them."""
    if values.dtype == np.int64 and values.min() >= 0 and values.max() < 4 * len(values):
        present = np.zeros(values.max() + 1, bool)
        present[values] = True
        return np.flatnonzero(present).tolist(), (np.cumsum(present, dtype=np.int32) - 1)[values]
    distinct, codes = np.unique(values, return_inverse=True)
    return distinct.tolist(), codes.astype(np.int32)


def _column(
    name: str, values: Any, size: int, convert: Callable[[Any], Any], dtype: Any
) -> np.ndarray:
    if isinstance(values, str) or not isinstance(values, Iterable):
        return np.full(size, _converted(name, [values], convert, row_number)[0], dtype)
    values = _sequence(name, values)
    if len(values) != size:
        raise InputError(f"{name} has {len(values)} values for {size} games")
    if not isinstance(values, np.ndarray):
        return np.array(_converted(name, values, convert, row_number), dtype)
    if values.dtype.kind == "M":
        values = values.astype("datetime64[D]")
    elif convert is _real:
        return values.astype(float)
    distinct, codes = _distinct(values)

    def first_row(index: int) -> str:
        return row_number(int((codes == index).argmax()))

    return np.array(_converted(name, distinct, convert, first_row), dtype)[codes]


def _converted(
    name: str, values: list[Any], convert: Callable[[Any], Any], where: Where
) -> list[Any]:
    """Converts each distinct value once."""
    seen: dict[Any, Any] = {}
    for index, value in enumerate(values):
        try:
            if value not in seen:
                seen[value] = convert(value)
        except InputError as error:
            raise InputError(f"{where(index)}: {error}") from None
        except (TypeError, ValueError, OverflowError):
            raise InputError(f"{where(index)}: {name} cannot be {value!r}") from None
    return [seen[value] for value in values]


def _counter(name: str, least: int, blank: int) -> Callable[[Any], int]:
    return lambda value: blank if _is_blank(value) else checks.whole(name, value, least, 9999)


def _is_blank(value: Any) -> bool:
    return str(value).strip().casefold() in ("", "none", "na", "<na>", "nan", "nat")


def _real(value: Any) -> float:
    return np.nan if _is_blank(value) else float(value)


def _day(value: Any) -> np.datetime64:
    return np.datetime64("NaT", "D") if _is_blank(value) else checks.day("date", value)


def _venue(value: Any) -> int:
    if (spelled := str(value).strip().casefold()) not in _VENUES:
        raise InputError(f"venue is the winner's: home, away or neutral, not {value!r}")
    return _VENUES[spelled]
