"""Results that the user fixes in advance."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.games import Name, Rows
from fastrank.kernels.season.games import DRAWN

from .season import Season

Fix = str | Sequence[Name]
_OUT = re.compile(r"(.*\S)\s(wins|loses) out", re.IGNORECASE)
_SIGN = re.compile(r"[>=]|\s(?:beats|ties)\s", re.IGNORECASE)
_DAY = re.compile(r"(.*)\son (\d{4}-\d\d-\d\d)")


def fixed_results(fixes: Fix | Iterable[Fix], season: Season) -> tuple[np.ndarray, tuple[str, ...]]:
    """The sign of the home margin in each game to come, or `DRAWN`; and the fixes in words."""
    if isinstance(fixes, str):
        fixes = [fixes]
    if not isinstance(fixes, Iterable):
        raise InputError(f"fix must be a list of results, not {fixes!r}")
    names = season.listing.names
    every = replace(season.rows, home=season.sides[0], away=season.sides[1])
    past, rows = (every.take(np.isnan(every.result) == to_come) for to_come in (False, True))
    said: list[str] = []
    results, by = np.full(len(rows), float(DRAWN)), np.zeros(len(rows), int)
    for fix in fixes:
        name, opponent, result, day = _parsed(fix)
        team = season.listing[name]
        other = None if opponent is None else season.listing[opponent]
        words = _in_words(names, team, other, result, day)
        games, wanted = _games_of(rows, team, other, result, day)
        if not games.any():
            _check_played(past, words, team, other, result, day)
        if (clash := games & (results != DRAWN) & (results != wanted)).any():
            game = clash.argmax()
            meeting = f"{names[rows.home[game]]} v {names[rows.away[game]]}"
            raise InputError(f"'{words}' contradicts '{said[by[game]]}' in {meeting}")
        results[games], by[games] = wanted[games], len(said)
        said.append(words)
    return np.where(results == DRAWN, DRAWN, 2 * results - 1), tuple(said)


def _parsed(fix: object) -> tuple[Name, Name | None, float, np.datetime64 | None]:
    if isinstance(fix, str):
        text = " ".join(fix.split())
        if out := _OUT.fullmatch(text):
            return out[1], None, float(out[2].casefold() == "wins"), None
        dated = _DAY.fullmatch(text)
        text, day = (dated[1], checks.day("a fix's date", dated[2])) if dated else (text, None)
        if sign := _SIGN.search(text):
            result = 0.5 if sign[0].strip().casefold() in ("=", "ties") else 1.0
            return text[: sign.start()].strip(), text[sign.end() :].strip(), result, day
    elif isinstance(fix, Sequence) and len(fix) == 2:
        return fix[0], fix[1], 1.0, None
    raise InputError(
        "a fixed result is 'A wins out', 'A loses out', 'A beats B' or 'A ties B', "
        f"the last two perhaps with 'on 2015-11-27'; not {fix!r}"
    )


def _in_words(
    names: Sequence[Name], team: int, other: int | None, result: float, day: np.datetime64 | None
) -> str:
    if other is None:
        return f"{names[team]} {'wins' if result else 'loses'} out"
    words = f"{names[team]} {'beats' if result == 1 else 'ties'} {names[other]}"
    return words if day is None else f"{words} on {day}"


def _games_of(
    rows: Rows, team: int, other: int | None, result: float, day: np.datetime64 | None
) -> tuple[np.ndarray, np.ndarray]:
    """Which games a fix speaks of, and the home side's result in them."""
    at_home = rows.home == team
    games = at_home | (rows.away == team)
    if other is not None:
        games &= np.where(at_home, rows.away, rows.home) == other
    if day is not None:
        games &= rows.date == day
    return games, np.where(at_home, result, 1 - result)


def _check_played(
    past: Rows,
    words: str,
    team: int,
    other: int | None,
    result: float,
    day: np.datetime64 | None,
) -> None:
    """A fix that touches no game to come must repeat a real result."""
    if other is None:
        raise InputError(f"cannot fix '{words}': it has no scheduled games left")
    games, wanted = _games_of(past, team, other, result, day)
    if not games.any():
        raise InputError(f"cannot fix '{words}': no such game is on the regular-season schedule")
    if (past.result != wanted)[games].any():
        raise InputError(f"'{words}' contradicts a game that was played; flip reverses one")
