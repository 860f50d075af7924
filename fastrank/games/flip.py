"""Reversing one result."""

import numpy as np

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.base.names import Name
from fastrank.base.wording import some

from .listing import GameList
from .rows import Rows


def flipped(
    games: GameList, a: Name, b: Name, date: checks.Day | None, meeting: int | None
) -> tuple[Rows, Name, Name]:
    """The changed rows, and the new winner and loser."""
    rows = games.rows
    row = _find_game(games, a, b, date, meeting)
    home, away = games.names[rows.home[row]], games.names[rows.away[row]]
    if rows.result[row] == 0.5:
        raise InputError(f"{home} and {away} tied, so there is no result to reverse")
    winner, loser = (away, home) if rows.result[row] else (home, away)
    return rows.reversed(np.arange(len(rows)) == row), winner, loser


def _find_game(
    games: GameList, a: Name, b: Name, date: checks.Day | None, meeting: int | None
) -> int:
    rows, known = games.rows, games.listing
    pair = known[a], known[b]
    between = np.isin(rows.home, pair) & np.isin(rows.away, pair) & ~np.isnan(rows.result)
    between &= rows.weight > 0
    if games.until is not None:
        between &= rows.date <= games.until
    met = np.flatnonzero(between)
    met = met[np.argsort(rows.date[met], kind="stable")]
    who = f"{games.names[pair[0]]} and {games.names[pair[1]]}"
    if not len(met):
        by = "in these games" if games.until is None else f"in the games up to {games.until}"
        raise InputError(f"{who} never met {by}")
    if date is not None:
        games.require_dates("choosing a game by date")
        day = checks.day("date", date)
        if day not in rows.date[met]:
            raise InputError(f"{who} did not meet on {day}, but on {some(rows.date[met])}")
        met = met[rows.date[met] == day]
    if meeting is not None:
        return int(met[checks.whole("meeting", meeting, 1, len(met)) - 1])
    if len(met) > 1:
        days = np.unique(rows.date[met])
        how = f"the date ({some(days)})" if len(days) > 1 else f"the meeting (1 to {len(met)})"
        raise InputError(f"{who} met {len(met)} times; say which game by {how}")
    return int(met[0])
