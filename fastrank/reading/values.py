"""What the words and numbers in single cells mean."""

import functools
import math
import re
from collections.abc import Iterable

from fastrank.games.rows import Stage
from fastrank.sources.columns import header_key, is_missing

FLAGS = dict.fromkeys(["1", "1.0", "true", "t", "yes", "y", "x"], True)
FLAGS |= dict.fromkeys(["0", "0.0", "false", "f", "no", "n"], False)
VENUES = dict.fromkeys(["home", "h", "vs", "vs.", "v", "1"], 1)
VENUES |= dict.fromkeys(["neutral", "n", "0"], 0)
VENUES |= dict.fromkeys(["away", "a", "road", "visitor", "@", "at", "-1"], -1)


class GameStatus:
    """How far a game got. Where cells differ, the later one here holds.

    Plain integers, since NumPy would widen an array to compare it with an enum.
    """

    UNSAID = 0
    PLAYED = 1
    AWARDED = 2  # by forfeit
    STOPPED = 3  # called off or under way, perhaps with a score
    NOT_STARTED = 4


# Words that may stand anywhere in a cell, and codes that must fill it.
_STATES = {
    GameStatus.AWARDED: ("forfeit\\w*|walk ?over|awarded|default(?:ed)?", "w/?o|ff|def|awd"),
    GameStatus.STOPPED: (
        "cancell?ed|called off|abandoned|suspended|interrupted|void(?:ed)?|annulled|in ?progress"
        "|in play|half ?time|no (?:result|contest|game)|rain(?:ed)? ?out|incomplete|unfinished"
        "|not (?:finished|completed?|final)",
        r"canc?|abd|susp|live|ht|[12]h|nr|n/r|nc|paused|delayed|skip(?:ped)?|\*",
    ),
    GameStatus.NOT_STARTED: (
        "postponed|scheduled|upcoming|unplayed|not (?:yet )?(?:started|played)|to be played",
        r"ppd|pp?|p-p|pst|ns|tbd|tba|pre|pre-?game|preview|pending|timed|fut|future|fixture|vs?",
    ),
    GameStatus.PLAYED: (
        "final|finished|completed?|played|full ?time|ended",
        r"f|ft|aet|pen|f/\d?(?:ot|so)|done|closed|official|post|off",
    ),
}
_STATE_PATTERNS = {
    state: re.compile(rf"\b(?:{words})\b|^(?:{codes})\.?$")
    for state, (words, codes) in _STATES.items()
}
_PAIR = r"(\d+(?:\.\d+)?) ?[-:\u2013\u2014] ?(\d+(?:\.\d+)?)"
_PAIRS = re.compile(rf"\s*{_PAIR}(?:[\s,;/\[]+{_PAIR}\]?)*[\s,]*")
# Half-time scores, tie-breaks, shoot-outs and marks of extra time.
_ASIDE = re.compile(
    rf"(?<!\.\d)(?<!\.\d[\d ])(?<!\.\d\d )\([^()]*\)"  # but 12.10 (82) is Australian for 82
    rf"|(?<=\s){_PAIR} ?(?:on )?pen\w*\.?|(?:(?<=\s)\d)?OT\d?|SO|A\.?E\.?T\.?|ET|\*",
    re.IGNORECASE,
)
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2},\d{3}")
_YEAR = re.compile(r"(?<!\d)(\d{4})(?!\d)|^(\d\d)[-/]\d\d$")
_WEEK = re.compile(r"\D*(\d{1,4})(?:[.,]0+)?")
_POSTSEASON = re.compile(
    r"^(?!non|postp).*(?:post|playoff|bowl(?!ing)|wildcard|confchamp|(?:world|division)series)"
    r"|^(wc|div(ision(al)?)?|con|sb|lcs)$"
)
_REGULAR = re.compile(r"reg|no[nt]?\b", re.IGNORECASE)
_TITLE = re.compile("title|conferencechampionship")


def number(text: str) -> float:
    """A finite number, with a decimal point or comma. 1,234 could be either, and is refused."""
    if _THOUSANDS.fullmatch(text) or "_" in text:
        raise ValueError(text)
    value = float(text.replace(",", ".").replace("\u2212", "-"))
    if not math.isfinite(value):
        raise ValueError(text)
    return value


def is_number(text: str) -> bool:
    return text.replace(".", "", 1).isdecimal()


def is_venue(text: str) -> bool:
    return text.lower() in VENUES


def count(text: str) -> float:
    if (value := count_with_halves(text)) % 1:
        raise ValueError(text)
    return value


def count_with_halves(text: str) -> float:
    value = number(text.replace("½", ".5"))
    if value < 0 or value % 0.5:
        raise ValueError(text)
    return value


def score(text: str) -> float:
    """One side's score. 1 (4) is 1, and words such as "postponed" are no score."""
    if text.isdecimal():
        return float(text)
    return math.nan if state(text) > GameStatus.AWARDED else number(_ASIDE.sub("", text[:80]))


def scores_in(text: str) -> list[tuple[float, float]]:
    """The pairs in "21-14" or "6-4 7-6(3)"; none if the text is anything else."""
    bare = _ASIDE.sub(" ", text) if len(text) < 200 else ""
    found = re.findall(_PAIR, bare) if _PAIRS.fullmatch(bare) else []
    return [(float(a), float(b)) for a, b in found]


@functools.lru_cache(1024)
def state(text: str) -> int:
    """In "Final (postponed from May)", what stands before the brackets goes first."""
    words = text.lower().replace("_", " ")
    parts = (words.partition("(")[0].strip(), words) if "postponed" in words else (words,)
    found = (its for part in parts for its, known in _STATE_PATTERNS.items() if known.search(part))
    return next(found, GameStatus.UNSAID)


def is_irregular(text: str) -> bool:
    """Whether a cell says that its game was forfeited, stopped or not begun."""
    return state(text) > GameStatus.PLAYED


def has_no_result(text: str) -> bool:
    return is_missing(text) or is_irregular(text)


def is_true(text: str) -> bool:
    return FLAGS.get(text.lower(), False)


def is_marked(text: str) -> bool:
    """Whether a cell holds anything but a blank or a no."""
    return FLAGS.get(text.lower(), not is_missing(text))


def are_flags(texts: Iterable[str]) -> bool:
    return all(text.lower() in FLAGS or is_missing(text) for text in texts)


def marks_postseason(text: str) -> bool:
    """A flag, or the name of a round."""
    return is_marked(text) and not _REGULAR.match(text)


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
