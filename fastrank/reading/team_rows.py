"""Tables with one row for each team in a game, so that most games stand twice."""

import re
from dataclasses import replace

import numpy as np

from fastrank.base.errors import InputError
from fastrank.base.wording import counted_are
from fastrank.games import Games
from fastrank.games.build import Where, refuse
from fastrank.sources.columns import Column

from .refusals import TWO_SIDES
from .sheets import Sheet

_MATCHUP = re.compile(r"(?:.*?\s)?(@|at(?=\s)|vs?\.?(?=\s))\s*(.+)")
_MARKED = re.compile(r"(@|at(?=\s)|vs\.?(?=\s))\s*(.+)")
_OCCASION = ("date", "season", "year", "week", "round")
_EACH_A_GAME = "if each row is a game of its own, map the two names as team1 and team2"


def complete_rows(sheet: Sheet) -> None:
    """Give each row what only the other team's row says: the opponent, and its score."""
    _split_venue_from_opponent(sheet)
    mate = np.full(len(sheet), -1)
    if "game" in sheet:
        mate = _mates_by_id(sheet)
        _name_opponents(sheet, mate)
    if "team_score" in sheet and "opponent_score" not in sheet:
        team, other = sheet.text_codes("team", "opponent")
        pair = np.minimum(team, other), np.maximum(team, other)
        by_names = _mates(_groups(*pair, *_occasion(sheet)), team < other)
        mate = np.where(mate < 0, by_names, mate)
        own, blank = sheet.columns["team_score"], sheet.filled_with("")
        sheet.columns["opponent_score"] = own.take(mate).where(mate >= 0, blank)
        sheet.columns["team_score"] = own.where(mate >= 0, blank)
        alone = (mate < 0) & own.map(bool)
        sheet.note_rows(alone, "left out a score with no row for the opponent's")
    lone = ~sheet.columns["opponent"].map(bool) & (mate < 0) & ("opponent" not in sheet.places)
    if lone.all():
        raise InputError(f"{sheet.table.name}: no two rows have the same {sheet.header('game')}")
    sheet.skip(lone, "games with no row for the opponent")


def _split_venue_from_opponent(sheet: Sheet) -> None:
    """A cell such as "ELM @ ASH" in a matchup, or "at Ash" for an opponent."""
    role, pattern = ("matchup", _MATCHUP) if "matchup" in sheet else ("opponent", _MARKED)
    if role not in sheet:
        return
    column = sheet.columns[role]
    found = [pattern.fullmatch(text) for text in column.texts]
    if role == "opponent" and not any(found):
        return
    pairs = zip(found, column.texts, strict=True)
    marks, names = zip(*(match.groups() if match else ("", t) for match, t in pairs), strict=True)
    if not sheet.test("venue", lambda text: text.lower() in ("home", "h", "n", "neutral")).any():
        sheet.columns["venue"] = Column(list(marks), column.codes)
    if role == "opponent" or "opponent" not in sheet:
        sheet.columns["opponent"] = Column(list(names), column.codes)
    if "abbreviation" in sheet:
        short, full = (sheet.columns[name].map(str, object) for name in ("abbreviation", "team"))
        known = dict(zip(short, full, strict=True))
        sheet.rewrite("opponent", lambda name: known.get(name, name))


def _mates_by_id(sheet: Sheet) -> np.ndarray:
    (game,) = sheet.text_codes("game")
    game = np.where(sheet.test("game", bool), game, -1 - np.arange(len(sheet)))
    group = _groups(game)
    if np.bincount(group).max() > 2:  # the ids may start again each week
        group = _groups(game, *_occasion(sheet))
    size = np.bincount(group)[group]
    ids = sheet.columns["game"]
    sheet.refuse(
        size > 2, lambda i: f"{sheet.header('game')} {ids[i]!r} has {size[i]} rows, and {TWO_SIDES}"
    )
    return _mates(group, _rank_within(group) > 0)


def _name_opponents(sheet: Sheet, mate: np.ndarray) -> None:
    stated = sheet.columns.setdefault("opponent", sheet.filled_with(""))
    team, other = sheet.text_codes("team", "opponent")
    wrong = (mate >= 0) & (other != team[mate]) & np.isin(other, team)
    sheet.refuse(wrong, lambda i: f"{stated[i]!r} is not the team in {sheet.line(mate[i])}")
    sheet.columns["opponent"] = sheet.columns["team"].take(mate).where(mate >= 0, stated)


def _occasion(sheet: Sheet, roles: tuple[str, ...] = _OCCASION) -> list[np.ndarray]:
    return [sheet.columns[role].map(hash, np.int64) for role in roles if role in sheet]


def occasions(sheet: Sheet, days: np.ndarray | None) -> np.ndarray:
    """A number that the two rows of a game share, even in two files; 0 if the sheet has none."""
    key = np.zeros(len(sheet), np.int64)
    for part in _occasion(sheet, ("date",) if "date" in sheet else (*_OCCASION, "game")):
        key = key * 31 + part
    return key if days is None else np.where(np.isnat(days), key, days.view(np.int64))


def count_once(
    games: Games,
    listed: np.ndarray,
    by_home: np.ndarray,
    occasion: np.ndarray,
    where: Where,
    noted: Where,
) -> tuple[Games, np.ndarray]:
    """The games with each pair of `listed` rows as one, and a mask of the rows that are left.

    `by_home` says whether a row is its home team's. `where` places a row in an error, and `noted`
    in a note.
    """
    rows = games.rows.take(listed)
    turned = rows.home > rows.away
    low, high = np.minimum(rows.home, rows.away), np.maximum(rows.home, rows.away)
    by_low, meeting = by_home != turned, _groups(low, high, occasion)
    scores = rows.home_score, rows.away_score
    sides = ((1 - rows.result, rows.result), scores[::-1], scores)
    facts = np.stack([*(np.where(turned, a, b) for a, b in sides), rows.weight])
    host = np.where(rows.neutral, -1, rows.home)
    mate, alike = np.full(len(rows), -1), _groups(meeting, *np.nan_to_num(facts, nan=np.inf))

    def pair_off(group: np.ndarray, allowed: np.ndarray | bool = True) -> None:
        rest = np.flatnonzero((mate < 0) & allowed)
        found = _mates(group[rest], by_low[rest])
        mate[rest[found >= 0]] = rest[found[found >= 0]]

    # Two teams may meet twice in a day, so the rows that agree most go first.
    pair_off(_groups(alike, host))
    pair_off(alike)
    pair_off(meeting, occasion != 0)
    paired = mate >= 0
    # A row is missed if its opponent has rows of its own, and none for this game.
    team, opponent = np.where(by_low, low, high), np.where(by_low, high, low)
    missed = ~paired & np.isin(opponent, team)

    def place(row: int) -> str:
        return where(int(listed[row]))

    if paired[occasion == 0].any():
        cause = "the opponent does not list this game, as it does others"
        refuse(missed & (occasion == 0), place, lambda _: f"{cause}; {_EACH_A_GAME}")
    differs = paired & (np.abs(facts - facts[:, mate]) > 0).any(axis=0)
    refuse(differs, place, lambda i: f"this game differs in {place(mate[i])}; {_EACH_A_GAME}")

    known = np.isfinite(facts).sum(axis=0) * len(rows) - np.arange(len(rows))
    kept = np.ones(len(games.rows), bool)
    kept[listed[paired & (known < known[mate])]] = False
    unclear = paired & (host != host[mate])
    neutral = games.rows.neutral.copy()
    neutral[listed[unclear]] = True
    twice, once = counted_are(paired.sum() // 2, "game"), f"{(~paired).sum():,}"
    notes = [
        f"The table has a row for each team: {twice} listed by both and counted once, "
        f"and {once} by only one."
    ]
    if missed.any() and paired.any():
        notes.append(f"{noted(int(listed[missed][0]))}: the opponent's rows lack this game.")
    if unclear.any():
        notes.append(
            f"{noted(int(listed[unclear][0]))}: where two rows' venues differ, it is neutral."
        )
    rows = replace(games.rows, neutral=neutral).take(kept)
    return replace(games, rows=rows, source_notes=(*games.source_notes, *notes)), kept


def _groups(*keys: np.ndarray) -> np.ndarray:
    """The same number, from 0, for rows that agree in every key."""
    order = np.lexsort(keys)
    starts = np.zeros(len(order), bool)
    for key in keys:
        starts[1:] |= key[order[1:]] != key[order[:-1]]
    group = np.empty(len(order), np.int64)
    group[order] = np.cumsum(starts)
    return group


def _rank_within(group: np.ndarray) -> np.ndarray:
    """For each row, how many of its group come before it."""
    order = np.argsort(group, kind="stable")
    rank = np.empty(len(order), np.int64)
    rank[order] = np.arange(len(order)) - np.searchsorted(group[order], group[order])
    return rank


def _mates(group: np.ndarray, side: np.ndarray) -> np.ndarray:
    """Within a group, the nth row of one side goes with the nth of the other; -1 if it has none."""
    key = group * len(group) + _rank_within(2 * group + side)
    order = np.argsort(key, kind="stable")
    pairs = np.flatnonzero(key[order[1:]] == key[order[:-1]])
    mate = np.full(len(group), -1)
    mate[order[pairs]], mate[order[pairs + 1]] = order[pairs + 1], order[pairs]
    return mate
