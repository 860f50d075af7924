"""What the words and numbers in single cells mean."""

import math
import re

from fastrank.games.rows import Stage
from fastrank.sources.columns import header_key

FLAGS = dict.fromkeys(["1", "1.0", "true", "t", "yes", "y", "x"], True)
FLAGS |= dict.fromkeys(["0", "0.0", "false", "f", "no", "n"], False)
VENUES = {"home": 1, "h": 1, "vs": 1, "vs.": 1, "1": 1, "neutral": 0, "n": 0, "0": 0}
VENUES |= {"away": -1, "a": -1, "road": -1, "@": -1, "at": -1, "-1": -1}
RESULTS = dict.fromkeys(["h", "home", "home win", "1", "1.0", "1-0", "true", "yes"], 1.0)
RESULTS |= dict.fromkeys(["a", "away", "away win", "2", "0", "0.0", "0-1", "false", "no"], 0.0)
RESULTS |= dict.fromkeys(["d", "draw", "t", "tie", "x", "0.5", "0,5", "1/2-1/2", "½-½"], 0.5)

_NOT_PLAYED = re.compile(r"ppd\.?|p|postponed|cancell?ed|abandoned|p-p|vs?\.?", re.IGNORECASE)
_SCORE_PAIR = re.compile(
    r"(\d+) ?[-:\u2013\u2014] ?(\d+)(?: ?\(?(?:\d?OT|SO|AET)\)?)?", re.IGNORECASE
)
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2},\d{3}")
_YEAR = re.compile(r"(?<!\d)(\d{4})(?!\d)|^(\d\d)[-/]\d\d$")
_WEEK = re.compile(r"\D*(\d{1,4})(?:[.,]0+)?")
_POSTSEASON = re.compile(r"post|playoff|bowl|^(wc|div|con|sb)$")
_TITLE = re.compile("title|conferencechampionship")


def number(text: str) -> float:
    """A finite number, with a decimal point or comma. 1,234 could be either, and is refused."""
    if _THOUSANDS.fullmatch(text) or "_" in text:
        raise ValueError(text)
    value = float(text.replace(",", ".").replace("\u2212", "-"))
    if not math.isfinite(value):
        raise ValueError(text)
    return value


def score(text: str) -> float:
    return math.nan if _NOT_PLAYED.fullmatch(text) else number(text)


def is_score_pair(text: str) -> bool:
    return bool(_SCORE_PAIR.fullmatch(text))


def score_in_pair(text: str, side: int) -> float:
    if match := _SCORE_PAIR.fullmatch(text):
        return float(match[side + 1])
    if _NOT_PLAYED.fullmatch(text):
        return math.nan
    raise ValueError(text)


def season(text: str) -> int:
    """2019, 2019/20, 19-20 and Fall 2019 are all 2019."""
    if match := _YEAR.search(text):
        year = int(match[1] or match[2])
        value = float(year if match[1] else year + (2000 if year < 50 else 1900))
    else:
        value = number(text.lower().removeprefix("season"))
    if not (1 <= value <= 9999 and value.is_integer()):
        raise ValueError(text)
    return int(value)


def week(text: str) -> int:
    """A named round, such as Final, has no number."""
    match = _WEEK.fullmatch(text)
    return int(match[1]) if match else -1


def stage(text: str) -> Stage:
    key = header_key(text)
    if _POSTSEASON.search(key):
        return Stage.POSTSEASON
    return Stage.TITLE if _TITLE.search(key) else Stage.REGULAR
