"""Where each game was played: 1, 0 or -1 for the first side at home, on neutral ground, or away."""

import math

import numpy as np

from fastrank.sources.columns import Column, header_key

from . import values
from .roles import BY_WINNER, HOSTED, PAIRED
from .sheets import Sheet

_CLEARLY = 2.33  # standard errors; one even file in a hundred passes it

_HOSTS = values.VENUES | {"2": -1, "w": 1, "winner": 1, "l": -1, "loser": -1}


def split_hosts_marks(sheet: Sheet) -> None:
    """@Ash is at home, unless two such names meet."""
    if sheet.sides not in (PAIRED, BY_WINNER) or "venue" in sheet:
        return
    if not any("@" in "".join(sheet.columns[side].texts) for side in sheet.sides):
        return
    first, second = (sheet.test(side, lambda name: name.startswith("@")) for side in sheet.sides)
    if (first | second).any() and not (first & second).any():
        marks = Column(["", "home", "away"], first + 2 * second)
        sheet.columns["venue"] = marks.take(np.arange(len(sheet)))
        sheet.rename_teams(lambda name: name.removeprefix("@").strip())
        sheet.note("@ before a name marks the host")


def read_venues(sheet: Sheet, result: np.ndarray) -> np.ndarray:
    hosted = sheet.sides == HOSTED or (sheet.sides == PAIRED and "neutral" in sheet)
    venue = np.full(len(sheet), hosted, np.int8)
    # A column called venue more often names stadiums.
    texts = sheet.columns["venue"].texts if "venue" in sheet else []
    worded = any(map(values.is_venue, texts))
    if sheet.sides == HOSTED:
        venue[sheet.test("venue", lambda text: text.lower() in ("n", "neutral"))] = 0
    elif worded or (texts and "venue" in sheet.mapped):
        venue = _from_words(sheet, "venue", values.VENUES)
    elif role := next((role for role in ("at_home", "home") if role in sheet), None):
        venue = _from_host(sheet, role)
    elif texts and np.mean((named := _named_host(sheet, "venue")) != 0) > 0.5:
        venue = named
    elif sheet.sides == PAIRED and not hosted:
        _ask_about_the_host(sheet, result)
    if "neutral" in sheet:
        words = values.FLAGS | {"neutral": True, "home": False, "h": False}
        # N means no beside Y or alone, and neutral beside blanks or H.
        marks = {text.lower() for text in sheet.columns["neutral"].texts}
        words["n"] = "y" not in marks and not marks.isdisjoint(("", "h"))
        venue[sheet.parse("neutral", lambda t: words[t.lower()], "true or false", False, bool)] = 0
    return venue


def _from_words(sheet: Sheet, role: str, words: dict[str, int]) -> np.ndarray:
    """A blank is home in a column that marks only the other venues, and else is neutral."""
    marks = {text.lower() for text in sheet.columns[role].texts}
    words = words | {"v": -1 if "h" in marks else 1}  # visitor, or versus
    meant = {words.get(mark) for mark in marks}
    blank = "@" in marks or (1 not in meant and not meant.isdisjoint((0, -1)))
    return sheet.parse(role, lambda t: words[t.lower()], "home, away or neutral", blank, np.int8)


def _from_host(sheet: Sheet, role: str) -> np.ndarray:
    """From a column of the host's name, or one that says whether the first side is the host."""
    texts = sheet.columns[role].texts
    named = _named_host(sheet, role)
    if values.are_flags(texts) and not named.all():
        return np.where(sheet.flags(role), 1, -1).astype(np.int8)
    if not named.any() and any(text.lower() in _HOSTS for text in texts):
        return _from_words(sheet, role, _HOSTS)
    return named


def _named_host(sheet: Sheet, role: str) -> np.ndarray:
    host, first, second = sheet.text_codes(role, *sheet.sides)
    return (host == first).astype(np.int8) - (host == second)


def _ask_about_the_host(sheet: Sheet, result: np.ndarray) -> None:
    headers = [sheet.headers.get(side, "") for side in sheet.sides]
    if not header_key(headers[0]).startswith(("team", "player", "side", "name")):
        return
    won, lost = int((result == 1).sum()), int((result == 0).sum())
    if abs(won - lost) > _CLEARLY * math.sqrt(won + lost):
        host, guest = headers if won > lost else headers[::-1]
        sheet.note(
            f"{host} won {max(won, lost):,} games and {guest} {min(won, lost):,}; is it the host? "
            f'Sites are neutral without --column home="{host}" --column away="{guest}"'
        )
