"""The two scores of each game, from two columns or from one."""

import math
import re

import numpy as np

from fastrank.sources.columns import Column

from . import values
from .roles import BY_TEAM, BY_WINNER, SCORES_OF
from .sheets import Sheet

Scores = tuple[np.ndarray, np.ndarray]

_LETTER_AND_SCORE = re.compile(r"([WLTD])[\s,]*(\d.*)|(\d.*?)[\s,]+([WLTD])")
_AS_A_DATE = re.compile(
    r"\d\d?[-/. ]+[^\W\d]{3,4}\.?(?:[-/. ]\d+)?|[^\W\d]{3,4}[-/. ]+\d\d?|\d{5}(?:\.0)?"
    r"|\d+([-/.])\d+\1\d+(?: .*)?|\d+:\d\d:\d\d.*"
)
_NOT_A_MONTH = re.compile(
    r"(?!.*(?:jan|feb|m[aä]r|apr|ma[iy]|ju[nl]|aug|sep|o[ck]t|nov|de[cz])).*[a-z]"
)
_CLOCK = re.compile(r"(?:[01]?\d|2[0-3]):[0-5]\d")
_RULES_OUT_HANDBALL = re.compile(r"[12]\d:0\d|\d+ ?[-\u2013] ?\d")
_CHESS = {"1-0", "0-1", "0.5-0.5"}


def read_scores(sheet: Sheet) -> Scores | None:
    """In the order of the sides. A result that holds scores is first split in two."""
    roles = SCORES_OF[sheet.sides]
    if roles[0] in sheet or roles[1] in sheet:
        for role in roles:
            sheet.require(role, "a score")
        first, second = (sheet.parse(role, values.score, "a number") for role in roles)
        if not sheet.table.ends_cleanly and np.isnan(first[-1]) != np.isnan(second[-1]):
            sheet.refuse(
                np.arange(len(sheet)) == len(sheet) - 1,
                lambda _: "one score is missing; the file is cut short",
            )
        _note_asides(sheet, roles[0], first == second)
        _keep_letters(sheet)
        return first, second
    _split_result(sheet)
    _keep_letters(sheet)
    scores = _paired_scores(sheet) if "score" in sheet else None
    if scores is None:
        return None
    if sheet.sides == BY_WINNER:
        return np.maximum(*scores), np.minimum(*scores)
    if not is_written_backwards(sheet):
        return scores
    if "winner" not in sheet:
        sheet.note(
            f"{sheet.header('score')} has {sheet.header(sheet.sides[1])} first, as the columns do"
        )
    return scores[::-1]


def is_written_backwards(sheet: Sheet) -> bool:
    """A score in one cell follows the order of the teams' columns, but White is always first."""
    first, second = (sheet.places.get(side, math.inf) for side in sheet.sides)
    own_table = sheet.layout.is_generic and sheet.sides != BY_TEAM
    return first > second and own_table and not _is_chess(sheet)


def _is_chess(sheet: Sheet) -> bool:
    return sheet.header(sheet.sides[0]).lower().startswith("white")


def _split_result(sheet: Sheet) -> None:
    """Under either header, "W 21-14" is a result and a score; in chess, 1-0 is only a result."""
    role = "score" if "score" in sheet else "result"
    if role not in sheet or (role == "result" and "score" in sheet.mapped):
        return
    column = sheet.columns[role]
    letters, rest = zip(*map(_letter_and_rest, column.texts), strict=True)
    scored = [bool(values.scores_in(text)) or _is_a_date(text) for text in rest]
    pairs = {text for text, is_score in zip(rest, scored, strict=True) if is_score}
    drawn = any(re.match("½|1/2|draw", text, re.IGNORECASE) for text in rest)
    if pairs <= _CHESS and (drawn or _is_chess(sheet)):
        if role == "score" and "result" not in sheet:
            sheet.move("score", "result")
    elif role == "result" and pairs:
        sheet.headers["score"] = sheet.header("result")
        both = list(zip(letters, rest, scored, strict=True))
        sheet.columns["score"] = Column(
            [text * is_score for _, text, is_score in both], column.codes
        )
        words = [letter if is_score else text for letter, text, is_score in both]
        sheet.columns["result"] = Column(words, column.codes)
    elif any(letters):
        sheet.columns["score"] = Column(list(rest), column.codes)
        sheet.columns.setdefault("result", Column(list(letters), column.codes))


def _keep_letters(sheet: Sheet) -> None:
    sheet.rewrite("result", lambda text: _letter_and_rest(text)[0] or text)


def _letter_and_rest(text: str) -> tuple[str, str]:
    match = _LETTER_AND_SCORE.fullmatch(text)
    return (match[1] or match[4], match[2] or match[3]) if match else ("", text)


def _is_a_date(text: str) -> bool:
    return bool(_AS_A_DATE.fullmatch(text)) and not _NOT_A_MONTH.match(text.lower())


def _paired_scores(sheet: Sheet) -> Scores | None:
    """Several scores in a cell are sets, and the score is then the sets that each side won."""
    _blank_starting_times(sheet)
    column, header = sheet.columns["score"], sheet.header("score")
    found = [values.scores_in(text) for text in column.texts]
    in_sets = any(len(pairs) > 1 for pairs in found)
    scores = np.array([_total(pairs, in_sets) for pairs in found])
    bad = column.spread(np.isnan(scores[:, 0])) & ~column.map(values.has_no_result)
    if "winner" in sheet and "score" not in sheet.mapped:  # the scores can be done without
        if bad.any() and not in_sets:
            sheet.note(f"left out {header}, which is not a score in {sheet.which(bad)}")
        if bad.any() or (in_sets and sheet.sides == BY_WINNER):
            return None
    advice = "format the column as text, and type the scores again"
    sheet.refuse(
        bad & column.map(_is_a_date),
        lambda i: f"{header} is {column[i]!r}: a spreadsheet turned a score into a date; {advice}",
    )
    sheet.refuse(bad, lambda i: f"{header} is {column[i][:60]!r}, not a score such as 21-14")
    first, second = (column.spread(side) for side in scores.T)
    if in_sets:
        sheet.note(f"{header} lists sets, so the score is the sets that each side won")
    _note_asides(sheet, "score", first == second)
    return first, second


def _blank_starting_times(sheet: Sheet) -> None:
    """19:45 may be a score of handball, but not among scores written 2-1, or beside 15:00."""
    texts = sheet.columns["score"].texts
    clocks = set(filter(_CLOCK.fullmatch, texts))
    if clocks and any(map(_RULES_OUT_HANDBALL.match, texts)):
        waiting = sheet.test("score", clocks.__contains__)
        sheet.note_rows(waiting, "a starting time is no score, so its game is unplayed")
        sheet.rewrite("score", lambda text: "" if text in clocks else text)


def _total(pairs: list[tuple[float, float]], in_sets: bool) -> tuple[float, float]:
    if in_sets:
        won, lost = sum(a > b for a, b in pairs), sum(a < b for a, b in pairs)
        pairs = [(won, lost)] * (won != lost)  # a match in sets has a winner
    return pairs[0] if pairs else (math.nan, math.nan)


def _has_shoot_out(text: str) -> bool:
    """A pair in brackets is the score at half-time, unless it is higher than the final one."""
    if "(" not in text and "pen" not in text:
        return False
    numbers = list(map(int, re.findall(r"\d{1,9}", text)))
    higher = len(numbers) == 4 and max(numbers[2:]) > max(numbers[:2])
    return higher or bool(re.search(r"\(\d+\)|\d.*pen|pen.*\d", text))


def _note_asides(sheet: Sheet, role: str, level: np.ndarray) -> None:
    aside = list(map(_has_shoot_out, sheet.columns[role].texts))
    if any(aside) and "winner" not in sheet:
        shoot_out = sheet.columns[role].spread(np.array(aside)) & level
        sheet.note_rows(shoot_out, "shoot-outs are left out, and count as ties")
