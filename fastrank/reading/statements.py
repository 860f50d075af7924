"""What one column says of each game's outcome, by a team's name, a side or a code."""

from typing import NamedTuple

import numpy as np

from fastrank.sources.columns import Column, header_key

from . import values
from .places import side_marks, words_of
from .roles import BY_WINNER, CHOICES, HOSTED, spellings
from .sheets import Sheet

# A statement is the set of outcomes that it leaves possible.
SECOND, TIE, FIRST = 1, 2, 4
ANY = FIRST | TIE | SECOND
_UNREAD = 0
_Words = dict[str, int]


def _words(first: str, second: str, tie: str = "") -> _Words:
    meanings = ((first, FIRST), (second, SECOND), (tie, TIE))
    return {word: outcome for words, outcome in meanings for word in words.split()}


_TIES = _words("", "", "d draw drawn t tie tied x = ½ 0.5 0,5 1/2 1/2-1/2 ½-½ 0.5-0.5 equal same")
_TIES |= _words("", "", "both neither tiebothbad bothbad bothgood")
_FLAGS = _words("1 true yes y", "") | dict.fromkeys(["0", "false", "no", "n"], TIE | SECOND)
_USUAL = _TIES | _FLAGS | _words("h home host 1-0", "a away visitor road v 2 0-1")
_NUMBERS = [_FLAGS, _words("1", "2"), _words("1", "-1", "0")]
_NUMBERS_BESIDE_SCORES = [_words("1", "2", "0"), _words("0", "1")]
_WON_OR_LOST = _words("w win wins won otw sow", "l loss lose lost defeat otl sol")
_POSITIONS = [_words("a", "b"), _words("left", "right"), _words("first", "second")]
_FILLER = {"win", "wins", "won", "victory", "is", "better", "team", "player", "model", "side"}
_FILLER |= {"forfeit", "forfeits", "forfeited", "by"}


class Statement(NamedTuple):
    role: str
    possible: np.ndarray  # for each row; ANY where the cell says nothing
    unread: np.ndarray  # where the cell says something else


def mirrored(possible: np.ndarray) -> np.ndarray:
    """The same, said of the other side."""
    return (possible & TIE) | ((possible & FIRST) >> 2) | ((possible & SECOND) << 2)


def read_statement(sheet: Sheet, role: str, by_score: np.ndarray | None) -> Statement:
    """Read as if the column named the winner. Where codes are unclear, `by_score` chooses."""
    column = sheet.columns[role]
    keys = [_key(text) for text in column.texts]
    silent = list(map(values.has_no_result, column.texts))
    own, first, second = sheet.text_codes(role, *sheet.sides)
    own = np.where(column.map(bool), own, -1)  # a blank does not name a team that is blank
    by_name = np.where(own == first, FIRST, np.where(own == second, SECOND, _UNREAD))

    def reading(words: _Words) -> np.ndarray:
        pairs = zip(keys, silent, strict=True)
        return column.spread(np.array([words.get(k, ANY * quiet) for k, quiet in pairs], np.int8))

    possible = np.where(by_name, by_name, reading(_TIES)).astype(np.int8)
    if not possible.all():  # not just names and ties
        choices = _vocabularies(sheet, role, set(keys), by_score is not None)
        possible = max(map(reading, choices), key=lambda found: _merit(found, by_score))
        possible = np.where(possible, possible, by_name).astype(np.int8)
        if by_score is None:
            _refuse_unclear_codes(sheet, role, Column(keys, column.codes), by_name)
    unread = possible == _UNREAD
    if unread.any() and by_score is not None:
        # Among other numbers, such as margins, 1 and 2 are no codes.
        numeric = column.map(lambda text: any(map(str.isdigit, text))) & (by_name == _UNREAD)
        unread |= numeric & (unread & numeric).any()
    return Statement(role, np.where(unread, np.int8(ANY), possible), unread)


def _key(text: str) -> str:
    """A cell such as "Model A wins" and model_a are both "a"."""
    bare = text.lower().replace("\u2013", "-").removesuffix(".0").replace(" - ", "-")
    if bare in _USUAL or bare == "-1":
        return bare
    return "".join(word for word in words_of(text[:80]) if word not in _FILLER) or header_key(bare)


def _vocabularies(sheet: Sheet, role: str, keys: set[str], scored: bool) -> list[_Words]:
    """The systems of codes that the column may be written in, likeliest first."""
    if sheet.sides == BY_WINNER:  # only a mistaken mapping can have a loss in the winner's row
        return [_TIES | (_WON_OR_LOST if "winner" in sheet.mapped else {})]
    headers = [sheet.headers.get(side, "") for side in sheet.sides]
    first, second = (
        f"{_key(header)} {mark} {mark[:1]}"
        for header, mark in zip(headers, side_marks(*headers), strict=True)
    )
    shared = set(first.split()) & set(second.split())
    own = {word: its for word, its in _words(first, second).items() if word not in shared}
    if "r" in own and "b" in own:
        own |= {"red": own["r"], "blue": own["b"]}
    systems = [own, *_NUMBERS, *(_NUMBERS_BESIDE_SCORES if scored else [])]
    # Beside home and away, W and L may well be one club's.
    if sheet.sides != HOSTED or role in sheet.mapped or role.startswith("won"):
        systems.append(_WON_OR_LOST)
    if sheet.sides != HOSTED:
        systems += _POSITIONS
    used = [words for words in systems if not keys.isdisjoint(words)]
    # A system that has every code in the column goes before the usual mixture.
    whole = [words for words in used if keys & _USUAL.keys() <= words.keys() | _TIES.keys()]
    return [_USUAL | words for words in (*whole, {}, *used)]


def _merit(possible: np.ndarray, by_score: np.ndarray | None) -> tuple[int, int]:
    read = int(np.count_nonzero(possible))
    return read, 0 if by_score is None else int(np.count_nonzero(possible & by_score))


def _refuse_unclear_codes(sheet: Sheet, role: str, keys: Column, by_name: np.ndarray) -> None:
    if {"0", "2"} <= set(keys.texts):
        coded = keys.map("2".__eq__) & (by_name == _UNREAD)
        sheet.refuse(coded, lambda _: "results of both 0 and 2 are unclear; write H, D or A")
    # A choice of 0 or -1 is as often the first of the two as a loss for it.
    chosen = header_key(sheet.header(role)) in spellings(CHOICES) and role not in sheet.mapped
    if chosen or (role == "winner" and sheet.sides[0] == "team1" and "-1" not in keys.texts):
        advice = "if 1 is a win for the first side, map the column as result"
        coded = keys.map(("0", "-1").__contains__) & (by_name == _UNREAD)
        sheet.refuse(coded, lambda i: f"a winner of {keys[i]} could be either side; {advice}")
