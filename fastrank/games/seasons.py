"""Seasons and weeks. Without a column for them, a season ends at a long gap in the calendar."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

import numpy as np

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.base.wording import some

from .rows import Rows, Stage

_YEAR = 365.2425
_SHORTEST_OFF_SEASON = 21
# Leagues that stopped in March 2020 and were back by the end of July were finishing a season.
_PAUSE = np.array(["2020-03-01", "2020-03-31", "2020-07-31"], "M8[D]").view(np.int64)


def chosen_seasons(name: str, asked: Any, present: Sequence[int]) -> list[int]:
    """The years asked for, in order. A span may pass over years in which there was no season."""
    listed = asked if isinstance(asked, Iterable) and not isinstance(asked, str) else [asked]
    years = {checks.whole(name, year, 1, 9999) for year in islice(listed, 10**4)}
    if not years:
        raise InputError(f"{name} names no season")
    absent = years - set(present)
    if ends := sorted(year for year in absent if not {year - 1, year + 1} <= years):
        span = f"{present[0]} to {present[-1]}" if len(present) > 5 else some(present)
        raise InputError(
            f"there are no games in season {some(ends)}; the games cover {span}"
            + " (a season is named for its first year)" * (ends == [present[-1] + 1])
        )
    return sorted(years - absent)


def calendar_weeks(dates: np.ndarray) -> np.ndarray:
    """Weeks run from Tuesday, so that Monday night's game closes one."""
    return (dates.view(np.int64) + 2) // 7


def weeks_of(rows: Rows) -> np.ndarray:
    """By the calendar, or the week column, or else rounds in which no team plays twice."""
    if not np.isnat(rows.date).any():
        return calendar_weeks(rows.date)
    if (rows.week >= 0).all():  # some files start the postseason at week 1 again
        return rows.week + (int(rows.week.max()) + 1) * (rows.stage == Stage.POSTSEASON)
    free: dict[int, int] = {}
    week = np.empty(len(rows), int)
    for game, (home, away) in enumerate(zip(rows.home.tolist(), rows.away.tolist(), strict=True)):
        week[game] = turn = max(free.get(home, 0), free.get(away, 0))
        free[home] = free[away] = turn + 1
    return week


def infer_seasons(dates: np.ndarray, *, by_calendar: bool = False) -> np.ndarray:
    """The year in which each date's season began; 0 for NaT. Year-round play goes by calendar."""
    known = ~np.isnat(dates)
    seasons = np.zeros(len(dates), np.int16)
    if not known.any():
        return seasons
    which = slice(None) if known.all() else known
    numbers = dates[which].view(np.int64)
    first = numbers.min()
    offsets = numbers - first
    games = np.bincount(offsets)
    played = np.flatnonzero(games)
    days = played + first
    starts = None if by_calendar else _season_starts(days)
    by_day = np.zeros(len(games), np.int16)
    by_day[played] = _years(days) if starts is None else _labels(days, games[played], starts)
    seasons[which] = by_day[offsets]
    return seasons


def _season_starts(days: np.ndarray) -> np.ndarray | None:
    """Where in the sorted days each season starts; None if play goes on for over a year."""
    gaps = np.diff(days)
    paused = (days[:-1] >= _PAUSE[0]) & (days[:-1] <= _PAUSE[1]) & (days[1:] <= _PAUSE[2])
    gaps[paused] = np.minimum(gaps[paused], _SHORTEST_OFF_SEASON)
    starts, pending = [], [(0, len(days) - 1)]
    while pending:
        low, high = pending.pop()
        rest_of_year = _YEAR - (days[high] - days[low])
        cut = low + int(gaps[low:high].argmax()) if high > low else low
        if high > low and gaps[cut] > max(rest_of_year, _SHORTEST_OFF_SEASON - 1):
            if paused[cut] and rest_of_year > -_SHORTEST_OFF_SEASON:
                starts.append(low)
            else:
                pending += [(low, cut), (cut + 1, high)]
        elif rest_of_year < 0:
            return None
        else:
            starts.append(low)
    return np.sort(starts)


def _labels(days: np.ndarray, games: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Counted in years from the longest season, so that half a season is named like a whole one."""
    sizes = np.diff(starts, append=len(days))
    middles = np.add.reduceat(days * games, starts) / np.add.reduceat(games, starts)
    longest = sizes.argmax()
    # A tenth of the way in, since a season of one calendar year may open on New Year's Eve.
    year = _years(days[starts[longest] + sizes[longest] // 10])
    labels = year + np.rint((middles - middles[longest]) / _YEAR)
    return np.repeat(labels.clip(1, 9999), sizes)


def _years(days: np.ndarray) -> np.ndarray:
    return np.asarray(days).astype("M8[D]").astype("M8[Y]").astype(np.int64) + 1970


def seasons_of(rows: Rows) -> tuple[int, ...]:
    return tuple(season for season in np.unique(rows.season).tolist() if season)
