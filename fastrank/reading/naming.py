"""A name is the team's: not its mascot alone, nor its rank in a poll."""

import itertools
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from fastrank.base.names import Name, name_key
from fastrank.base.wording import some
from fastrank.sources.columns import Column

from .sheets import Sheet

_SURE_RANK = re.compile(r"\(\d{1,3}\)\s*(?=\S)")
_OPENERS = ("(", "[", "#", "No.")
_RANK = r"(?:#|No\. ?)?\d{1,3}|RV|NR|\d+-\d+(?:-\d+)?"  # or a record
_MARKS = re.compile(
    rf"^(?:[(\[](?:{_RANK})[)\]]\s*|(?:#|No\. ?)\d\d?\s+)(?=\S)|(?<=\S)\s*[(\[](?:{_RANK})[)\]]$"
)
_MAY_BE_MISSING = re.compile(r"\n(#?n/?a|nan|null|none|unknown|tbd|[-?])(?=\n)", re.IGNORECASE)
_NUMBERED, _STARRED = re.compile(r"\n(\d\d?\.? (.+))"), re.compile(r"\n((.+?) ?\*+)(?=\n)")
_PARTNERS = re.compile(r"[/&+]| and ")


def join_places(sheet: Sheet) -> None:
    """Tigers from two places are two teams. Tigers with two ids may be."""
    sides = [side for side in sheet.sides if side in sheet]
    for roles in (("place1", "place2"), ("id1", "id2")):
        if not all(role in sheet for role in roles[: len(sides)]):
            continue
        both = [_together(sheet, *pair) for pair in zip(roles, sides, strict=False)]
        uses = Counter(name for _, name in {pair for pairs, _ in both for pair in pairs if pair[0]})
        shared = [repr(name) for name, count in uses.items() if count > 1]
        # In ESPN's terms a location is the first half of a name.
        if roles[0] == "place1" and (shared or "location" in sheet.header("place1").lower()):
            for side, (pairs, codes) in zip(sides, both, strict=True):
                sheet.columns[side] = Column([_full_name(*pair) for pair in pairs], codes)
            return
        if shared:
            advice = "if those are different teams, map the ids as the teams"
            sheet.note(f"{some(shared)} goes with more than one {sheet.header('id1')}; {advice}")


def _full_name(place: str, name: str) -> str:
    return name if place in name or not name else f"{place} {name}"


def _together(sheet: Sheet, role: str, other: str) -> tuple[list[tuple[str, str]], np.ndarray]:
    """The distinct pairs of cells in two columns, and each row's pair."""
    a, b = sheet.columns[role], sheet.columns[other]
    pairs, codes = np.unique(a.codes.astype(np.int64) * len(b.texts) + b.codes, return_inverse=True)
    found = (divmod(pair, len(b.texts)) for pair in pairs.tolist())
    return [(a.texts[i], b.texts[j]) for i, j in found], codes.astype(np.int32)


def strip_ranks(sheets: list[Sheet], aliases: dict[str, str]) -> None:
    """Always "(3) Ash"; also "#3 Ash" and "Ash (3)", if some team is written in two such ways."""
    columns = [sheet.columns[side].texts for sheet in sheets for side in sheet.sides]
    if not any(mark in whole for whole in map("".join, columns) for mark in _OPENERS):
        return
    names = itertools.chain(*columns)
    distinct = {name for name in set(names) if not aliases or name_key(name) not in aliases}
    marked = (name for name in distinct if name.startswith(_OPENERS) or name.endswith((")", "]")))
    bare = {name: short for name in marked if (short := _MARKS.sub("", name)) != name}
    changing = len(set(bare.values())) < len(bare) or not distinct.isdisjoint(bare.values())
    if not changing or any(_meets_itself(sheet, bare) for sheet in sheets):
        bare = {name: short for name, short in bare.items() if _SURE_RANK.match(name)}
    for sheet in sheets:
        first = next(
            (n for side in sheet.sides for n in sheet.columns[side].texts if n in bare), ""
        )
        if first:
            sheet.rename_teams(lambda name: bare.get(name) or _marks_off(name, distinct))
        if first and sheet.layout.is_generic:
            sheet.note(f"ranks are no part of a name, so {first} is {bare[first]}")


def _marks_off(name: str, teams: set[str]) -> str:
    """A cell that names the winner may have a rank that no team's cell has."""
    return name if name in teams else _MARKS.sub("", name)


def _meets_itself(sheet: Sheet, bare: dict[str, str]) -> bool:
    """Ash (1) and Ash (2) are two teams if they play each other."""
    first, second = (
        sheet.columns[side].map(lambda n: hash(bare.get(n, n)), int) for side in sheet.sides
    )
    return bool((first == second).any())


def doubts(names: Sequence[Name]) -> list[str]:
    """Notes on names that are kept as typed, though they may not be what was meant."""
    notes, whole = [], "\n".join(["", *map(str, names), ""])
    if missing := list(map(repr, _MAY_BE_MISSING.findall(whole))):
        notes.append(f"{some(missing)} is ranked as a team, but may be a missing name.")
    alike: dict[frozenset[str], list[str]] = {}
    if any(mark in whole for mark in ("/", "&", "+", " and ")):
        for name in filter(_PARTNERS.search, whole.split("\n")):
            alike.setdefault(frozenset(map(name_key, _PARTNERS.split(name))), []).append(name)
    marked = _NUMBERED.findall(whole) + (_STARRED.findall(whole) if "*" in whole else [])
    plain = set(whole.split("\n")) if marked else set()
    alike |= {frozenset([name]): [bare, name] for name, bare in marked if bare in plain}
    if pairs := [" and ".join(found) for found in alike.values() if len(found) > 1]:
        others = f" (so do {some(pairs[1:], 2)})" * (len(pairs) > 1)
        notes.append(f"{pairs[0]} look like one team{others}; the option aliases would merge them.")
    return notes
