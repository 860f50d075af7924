"""Dates as people write them. Whether the day or the month comes first is settled by the column."""

import contextlib
import datetime
import re
import zoneinfo
from functools import cache

import numpy as np

from fastrank.base.errors import InputError
from fastrank.sources.columns import is_missing

from .sheets import Sheet

_EPOCH = datetime.date(1970, 1, 1).toordinal()
_SPREADSHEET_EPOCH = datetime.date(1899, 12, 30).toordinal()
_NOT_A_DAY = np.iinfo(np.int64).min
_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
_MONTHS = {
    name[:size]: number for number, name in enumerate(_MONTH_NAMES.split(), 1) for size in (3, 4, 9)
}
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\b")
_TIME = re.compile(r"(?:t|\bat |\b)\d\d?:\d\d.*|\b\d\d? ?[ap]m\b.*")
_PART = re.compile(r"(\d+)(?:st|nd|rd|th)?|([^\W\d]+)")
_NUMERIC = re.compile(r"(?:[A-Za-z]+\W+)?(\d\d?)\W+(\d\d?)\W+(?:\d\d|\d{4})\b")
_ISO = re.compile(r"[12]\d{3}-\d\d-\d\d(?:$|[T ])", re.ASCII)
_BRACKETED = re.compile(r"\([^)]*\)")
_SERIAL = re.compile(r"\d{5}(?:[.,]\d+)?")
# Seconds since 1970, or thousandths and so on of them.
_UNIX = re.compile(r"(\d{9}(?=\.|$)|1\d{9})(?:\d{3})*(?:\.\d+)?", re.ASCII)
_ZONED = re.compile(r"\d:\d\d(?::\d\d(?:\.\d+)?)? ?(?:Z|UTC|[+-]\d\d:?(?:\d\d)?)$", re.IGNORECASE)
_UTC = re.compile(r":\d\d(?:\.\d+)? ?(?:Z|UTC|\+00:?(?:00)?)$", re.IGNORECASE)


def read_days(sheet: Sheet) -> np.ndarray:
    """Each row's day of play; NaT where it is blank, or the order of day and month is unknown."""
    column = sheet.columns["date"]
    zone = time_zone(sheet.timezone) if sheet.timezone else None
    if not zone and any(map(_is_utc_time, column.texts[:1000])):
        sheet.note(
            "times are in UTC, and so are the days; the option timezone gives the local days"
        )
    if not zone and (plain := _iso_days(column.texts)) is not None:
        return column.spread(plain)
    if not zone and all(map(_UNIX.fullmatch, column.texts)):
        seconds = np.array([text[:10].rstrip(".") for text in column.texts], np.int64)
        return column.spread((seconds // 86400).view("datetime64[D]"))
    written = [text for text in column.texts if not is_missing(text)]
    if written and all(map(_lacks_year, written)):
        sheet.undated = f"dates such as {written[0]!r} have no year, so they are not used"
        sheet.note(sheet.undated)
        return np.full(len(sheet), _NOT_A_DAY).view("datetime64[D]")
    day_first = _settle_order(sheet)

    def day_number(text: str) -> int:
        if zone and (moment := zoned_time(text)):
            return moment.astimezone(zone).toordinal() - _EPOCH
        return parse_day(text, bool(day_first)).toordinal() - _EPOCH

    days = sheet.parse("date", day_number, "a date", _NOT_A_DAY, np.int64).view("datetime64[D]")
    return np.full_like(days, np.datetime64("NaT", "D")) if day_first is None else days


def _is_utc_time(text: str) -> bool:
    if unix := _UNIX.fullmatch(text):
        return int(unix[1]) % 86400 > 0
    return len(text) > 10 and bool(_UTC.search(text)) and "00:00:00" not in text


def is_day(text: str) -> bool:
    """Whether this is a date, and could be nothing else."""
    for day_first in (False, True):
        with contextlib.suppress(ValueError, KeyError, OverflowError):
            return bool(parse_day(text, day_first)) and not _SERIAL.fullmatch(text)
    return False


def _lacks_year(text: str) -> bool:
    parts = _parts(text)
    return len(parts) == 2 and is_day(" ".join([*parts, "2000"]))


def _parts(text: str) -> list[str]:
    """The numbers and words of a date, without its weekday and time."""
    bare = _TIME.sub("", _WEEKDAY.sub("", _BRACKETED.sub("", text[:80].lower()).strip()))
    return [number or word for number, word in _PART.findall(bare) if word != "of"]


def _iso_days(texts: list[str]) -> np.ndarray | None:
    """All at once, if every text is YYYY-MM-DD and perhaps a time."""
    if not all(map(_ISO.match, texts)):
        return None
    try:
        return np.array([text[:10] for text in texts], "datetime64[D]")
    except ValueError:
        return None


def parse_day(text: str, day_first: bool) -> datetime.date:
    """The day as written, whatever the time. Raises ValueError or KeyError if it is no date."""
    if text[4:5] == text[7:8] == "-" and not text[10:11].isdigit():
        return datetime.date.fromisoformat(text[:10])
    if _SERIAL.fullmatch(text):
        return datetime.date.fromordinal(_SPREADSHEET_EPOCH + int(text[:5]))
    if len(text) == 8 and text.isdecimal():
        return datetime.date.fromisoformat(text)
    if unix := _UNIX.fullmatch(text):
        return datetime.date.fromordinal(_EPOCH + int(unix[1]) // 86400)
    parts = _parts(text)
    if len(parts[0] if parts else "") == 8 and parts[0].isdigit() and parts[1:] in ([], ["0"]):
        parts = [parts[0][:4], parts[0][4:6], parts[0][6:]]
    first, second, third = parts
    if len(first) == 4 and first.isdigit():
        year, month, day = first, second, third
    elif second.isalpha() or (day_first and first.isdigit()):
        day, month, year = first, second, third
    else:
        month, day, year = first, second, third
    if len(year) not in (2, 4):
        raise ValueError(text)
    century = 0 if len(year) == 4 else 2000 if int(year) < 50 else 1900
    return datetime.date(century + int(year), int(_MONTHS.get(month, month)), int(day))


def zoned_time(text: str) -> datetime.datetime | None:
    """The moment, if the text is a Unix time, or an ISO time that names its zone."""
    if unix := _UNIX.fullmatch(text):
        return datetime.datetime.fromtimestamp(int(unix[1]), datetime.UTC)
    if not (text[4:5] == "-" and _ZONED.search(text)):
        return None
    return datetime.datetime.fromisoformat(text.upper().replace("UTC", "Z").replace(" Z", "Z"))


@cache
def time_zone(name: str) -> zoneinfo.ZoneInfo:
    try:
        return zoneinfo.ZoneInfo(name)
    except (KeyError, ValueError, OSError, TypeError):
        raise InputError(f"timezone must be a name such as America/Chicago, not {name!r}") from None


def _settle_order(sheet: Sheet) -> bool | None:
    """Whether days come first; None if that cannot be told and some date depends on it."""
    if sheet.day_first is not None:
        return sheet.day_first
    column = sheet.columns["date"]
    pairs = {
        text: (int(match[1]), int(match[2]))
        for text in column.texts
        if text[4:5] != "-" or not text[:4].isdigit()
        if (match := _NUMERIC.match(text))
    }
    by_day = next((text for text, (a, b) in pairs.items() if b <= 12 < a <= 31), None)
    by_month = next((text for text, (a, b) in pairs.items() if a <= 12 < b <= 31), None)
    if by_day and by_month:
        rows = sorted(int(column.map(text.__eq__).argmax()) for text in (by_day, by_month))
        raise InputError(
            f"{sheet.where(rows[1])}: {column[rows[1]]!r} has day and month in the other order "
            f"from {column[rows[0]]!r} in {sheet.line(rows[0])}"
        )
    if by_day or by_month:
        return bool(by_day)
    if sheet.layout.day_first is not None:
        return sheet.layout.day_first
    doubtful = next((text for text, (a, b) in pairs.items() if a != b), None)
    if doubtful is None:
        return False
    sheet.undated = (
        f"{doubtful!r} could have the day or the month first, so the dates are not used: "
        "say which with --day-first, --month-first or day_first="
    )
    sheet.note(sheet.undated)
    return None
