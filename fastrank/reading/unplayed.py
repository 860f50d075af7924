"""Games that were not played, though they look like ties."""

import math

import numpy as np

from fastrank.sources.columns import is_missing

from . import values
from .scores import Scores
from .sheets import Arrays, Sheet
from .values import GameStatus

_UNLIKELY = 0.01
_SOCCER_TOTAL = 2.6  # points in a game, for a file that has no results to go by
_NEVER_SCORELESS = 80  # points in a game, as in basketball
_HIGH_SCORING = 25  # points in a game, as in American football
_ENOUGH_TO_RULE_OUT_TIES, _ENOUGH_TO_TELL_THE_SPORT = 20, 10_000  # games


def states(sheet: Sheet) -> np.ndarray:
    """What each row's status, flags and words in place of a result say of it."""
    state = np.zeros(len(sheet), np.int8)
    for role in ("score", "result", "winner"):
        if role in sheet and role not in sheet.sides:
            told = sheet.columns[role].map(values.state, np.int8) * ~_is_a_team(sheet, role)
            if role != "score":  # V is versus in a score, and elsewhere the visitor
                told *= ~sheet.test(role, lambda text: text.lower() == "v")
            state = np.maximum(state, told * (told > GameStatus.PLAYED))
    if "status" in sheet:
        state = np.maximum(state, _status(sheet))
    if "completed" in sheet:
        over = sheet.flags("completed", -1)
        state = np.maximum(
            state, np.array([GameStatus.UNSAID, GameStatus.STOPPED, GameStatus.PLAYED])[over + 1]
        )
    if "forfeit" in sheet:
        state[sheet.test("forfeit", values.is_marked)] = GameStatus.AWARDED
    return state


def _is_a_team(sheet: Sheet, role: str) -> np.ndarray:
    if not any(map(values.state, sheet.columns[role].texts)):
        return np.zeros(len(sheet), bool)
    own, first, second = sheet.text_codes(role, *sheet.sides)
    return (own == first) | (own == second)


def _status(sheet: Sheet) -> np.ndarray:
    column, header = sheet.columns["status"], sheet.header("status")
    said = values.state(header)
    if said and values.are_flags(column.texts):  # under a header such as Played or Cancelled
        otherwise = GameStatus.STOPPED if said == GameStatus.PLAYED else GameStatus.UNSAID
        return np.where(sheet.flags("status"), said, otherwise)
    state = column.map(values.state, np.int8)
    unread = (state == GameStatus.UNSAID) & ~column.map(is_missing)
    sheet.note_rows(unread, f"left out {header} where it is unclear, as", "status")
    return state


def false_ties(
    sheet: Sheet, scores: Scores, tied: np.ndarray, vouched: np.ndarray, circumstances: Arrays
) -> np.ndarray | bool:
    """Ties whose scores only hold the place. `vouched` rows are said to have been played."""
    level = np.flatnonzero(tied)
    void = level[(scores[0][level] <= 0) | _is_a_filler(scores, level)]
    if not len(void):
        return False
    real = ~np.isnan(scores[0])
    real[void] = False
    step = len(real) // _ENOUGH_TO_TELL_THE_SPORT + 1
    first, second = (side[::step][real[::step]] for side in scores)
    if (first < 0).any() or (second < 0).any():  # a game of margins, or of penalties
        return False
    mean = float(np.nanmean(first + second)) if (first + second > 0).any() else _SOCCER_TOTAL
    impossible, played = scores[0][void] != 0, np.count_nonzero(real)
    no_ties = (
        len(void) == len(level) and played >= _ENOUGH_TO_RULE_OUT_TIES and mean >= _HIGH_SCORING
    )
    found = impossible | (mean >= _NEVER_SCORELESS)
    found |= (no_ties | sheet.test("notes", values.is_irregular)[void]) & ~vouched[void]
    if (
        "status" in sheet
        and sheet.test("status", lambda t: values.state(t) == GameStatus.PLAYED)[real].all()
    ):
        found |= ~vouched[void] & (played > 0)  # every other result is called final
    # The chance of 0-0: its share so far, or else a generous one for this much scoring.
    late = _after_the_last(real, void, circumstances) & ~vouched[void] & ~found
    chance = max(math.exp(-0.7 * mean), (~late & ~found).sum() / (played + len(void) + 10))
    if chance ** late.sum() < _UNLIKELY:
        found |= late
    elif late.sum() > 1:
        sheet.note(f"the last games, all 0-0, count as ties ({sheet.which(void[late])})")
    unplayed = np.zeros(len(sheet), bool)
    unplayed[void[found]] = True
    sheet.note_rows(unplayed, "games with scores such as 0-0 are taken as unplayed")
    return unplayed


def _is_a_filler(scores: Scores, rows: np.ndarray) -> np.ndarray:
    """99-99 or 999-999, where no game that has a winner comes near."""
    nines = np.isin(scores[0][rows], (99, 999, 9999))
    if nines.any():
        winning = np.fmax(*scores)[np.abs(scores[0] - scores[1]) > 0]
        nines &= scores[0][rows] > 2 * max(winning, default=np.inf)
    return nines


def _after_the_last(real: np.ndarray, rows: np.ndarray, circumstances: Arrays) -> np.ndarray:
    """Whether these rows follow every real result: by date, else by week, and then in the file."""
    if not real.any():
        return np.ones(len(rows), bool)
    time = np.zeros(len(real), np.int64)
    if "date" in circumstances and not np.isnat(circumstances["date"]).all():
        time = circumstances["date"].view(np.int64)
    elif "week" in circumstances and circumstances["week"].min() >= 0:
        time = time + circumstances.get("season", 0) * np.int64(2**16) + circumstances["week"]
    last = time[real].max()
    last_row = np.flatnonzero(real & (time == last))[-1]
    undated = time[rows] == np.iinfo(np.int64).min
    return (time[rows] > last) | (((time[rows] == last) | undated) & (rows > last_row))
