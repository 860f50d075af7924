"""What particular sources do that the roles of their columns cannot express."""

import datetime
import re

import numpy as np

from fastrank.games.rows import Stage
from fastrank.sources.columns import Column, is_missing
from fastrank.sources.side_tables import read_table

from . import values
from .companions import beside
from .dates import read_days, zoned_time
from .sheets import Sheet

_FIRST_KICKOFF_TIMES = datetime.date(2001, 7, 1)
_FIRST_OVERTIME = np.datetime64("1996-07-01")
_LAST_UNFLAGGED_BOWLS, _LAST_TITLES_AMONG_BOWLS = 2007, 2000
# No American game starts between 06:00 and 11:00 UTC, so the local day turns in between.
_DAY_TURNS = datetime.timedelta(hours=8)
_BOWL = re.compile(
    r"Bowl(?: [IVXL]+)?\s*(?:\(|$)|Playoff|(?:National|BCS|College Football) Championship",
    re.IGNORECASE,
)
_WALKOVERS = ("W/O", "WALKOVER", "DEF")  # after some sets, DEF is a match that was played
_UNKNOWN_PLAYER = re.compile(r"(?:U |Unknown )?Unknown\d*")
_KAGGLE_LAST_REGULAR_DAY = 132


def college_scores(sheet: Sheet) -> None:
    """With overtime no game ends 0-0, so that score marks one that was called off."""
    sheet.require("date", "this layout")
    _american_days(sheet)
    called_off = sheet.known["date"] >= _FIRST_OVERTIME
    for role in ("home_score", "away_score"):
        called_off &= sheet.test(role, lambda text: text in ("0", "0.0"))
    sheet.called_off = called_off


def _american_day(text: str) -> str:
    """A starting time in UTC as the local day of play, so that Saturday night is not Sunday."""
    try:
        moment = zoned_time(text) if "0002" < text < "9999" else None
    except ValueError:
        return text
    if moment is None:
        return text
    moment = moment.replace(tzinfo=None) - (moment.utcoffset() or datetime.timedelta())
    plain = moment.date() < _FIRST_KICKOFF_TIMES and moment.time() == datetime.time()
    return str((moment if plain else moment - _DAY_TURNS).date())


def _american_days(sheet: Sheet) -> None:
    if sheet.timezone:
        sheet.note("timezone is not used, since this layout has its own rule for the day of play")

    times = sheet.columns["date"]
    sheet.rewrite("date", _american_day)
    days = read_days(sheet)
    # A game with no set time stands at midnight Eastern, which is also a kick-off time out west.
    midnight = times.map(lambda text: text[11:16] in ("04:00", "05:00") and text.endswith("Z"))
    unset = sheet.test("time_unknown", values.is_true)
    unset |= times.map(lambda text: text.startswith("2001"))
    unset |= np.is_busday(days, weekmask="Fri") & ~sheet.test("stadium", bool)
    sheet.known["date"] = days + (midnight & unset).astype("m8[D]")


def college_football_data(sheet: Sheet) -> None:
    college_scores(sheet)
    stage = sheet.parse("stage", values.stage, "a stage", Stage.REGULAR, np.int8)
    conference = sheet.test("notes", lambda text: "championship" in text.lower())
    season = sheet.parse("season", values.season, "a year", 0, int)
    conference &= stage == Stage.REGULAR
    early = (stage == Stage.POSTSEASON) & (season <= _LAST_TITLES_AMONG_BOWLS)
    conference |= early & sheet.test("conference_game", values.is_true)
    if "home_conference" in sheet and "away_conference" in sheet:
        conference &= np.equal(*sheet.text_codes("home_conference", "away_conference"))
    sheet.known["stage"] = np.where(conference, Stage.TITLE, stage)
    neutral = sheet.flags("neutral")
    neutral |= (stage == Stage.POSTSEASON) & (season <= _LAST_UNFLAGGED_BOWLS)
    sheet.known["venue"] = (~neutral).astype(np.int8)
    if "home_division" in sheet and "away_division" in sheet:
        for side in ("home", "away"):
            major = sheet.test(f"{side}_division", lambda text: text.lower() == "fbs")
            sheet.known[f"{side}_outsider"] = ~major


def espn(sheet: Sheet) -> None:
    """Times are in UTC, and season types are numbered."""
    if not sheet.timezone:
        sheet.rewrite("date", _american_day)
    sheet.rewrite("stage", lambda kind: "postseason" if kind == "3" else kind)


def own_table(sheet: Sheet) -> None:
    """From `Games.to_polars`. Here 0 is a loss, even with a level score or none."""
    words = {"1": "home win", "0": "away win", "0.5": "draw"}
    sheet.rewrite("result", lambda text: words.get(text.removesuffix(".0"), text))
    scores = [role for role in ("home_score", "away_score") if role in sheet]
    if all(is_missing(text) for role in scores for text in sheet.columns[role].texts):
        for role in scores:
            del sheet.columns[role]


def blank_is_home(sheet: Sheet) -> None:
    sheet.rewrite("venue", lambda mark: mark or "home")


def sports_reference(sheet: Sheet) -> None:
    sheet.require("date", "this layout")
    blank_is_home(sheet)
    days = sheet.known["date"] = read_days(sheet)
    # Some stadiums are called Bowl too.
    winter = np.isin(days.astype("M8[M]").view(int) % 12, (11, 0))
    title = sheet.test("notes", lambda text: "championship" in text.lower())
    bowl = sheet.test("notes", _BOWL.search) & winter
    sheet.known["stage"] = np.where(bowl, Stage.POSTSEASON, np.where(title, Stage.TITLE, 0))


def named_site(sheet: Sheet) -> None:
    sheet.known["venue"] = sheet.columns["site"].map(lambda site: not site, np.int8)


def massey(sheet: Sheet) -> None:
    first, second = (
        sheet.parse(role, lambda text: values.VENUES[text], "1, 0 or -1", 0, np.int8)
        for role in ("home_field", "away_field")
    )
    sheet.known["venue"] = np.sign(first - second)


def retrosheet(sheet: Sheet) -> None:
    """A forfeit stands as 9-0 whatever the score was, and a no-decision does not count."""
    forfeit = sheet.columns.pop("forfeit")
    for role, side in (("home_score", "H"), ("away_score", "V")):
        scores = sheet.columns[role]
        awarded = {"H": "0", "V": "0", "T": ""} | {side: "9"}
        if not awarded.keys().isdisjoint(forfeit.texts):
            rows = range(len(sheet))
            sheet.columns[role] = Column.of([awarded.get(forfeit[i], scores[i]) for i in rows])


def retrosheet_forfeits(sheet: Sheet) -> None:
    """Here a forfeit is a flag beside the winner's name, and stands as 9-0 too."""
    if "forfeit" in sheet and "winner" in sheet:
        forfeit = sheet.test("forfeit", values.is_marked)
        for side in sheet.sides:
            won = np.equal(*sheet.text_codes("winner", side))
            awarded = Column(["0", "9"], won.astype(np.int32))
            sheet.columns[f"{side}_score"] = awarded.where(forfeit, sheet.columns[f"{side}_score"])
        del sheet.columns["forfeit"]


def tennis(sheet: Sheet) -> None:
    """A tournament's id starts with its season, though it may begin in December."""
    unknown = np.any([sheet.test(side, _UNKNOWN_PLAYER.fullmatch) for side in sheet.sides], axis=0)
    if not unknown.all():
        sheet.skip(unknown, "matches of an unknown player")
    sheet.rewrite("season", lambda tournament: tournament[:4] * tournament[:4].isdecimal())
    sheet.called_off = sheet.test("sets", lambda text: text.upper().startswith(_WALKOVERS))
    sheet.note("each match is dated on its tournament's first day")


def kaggle(sheet: Sheet) -> None:
    """Days are counted from each season's day zero, which a third file gives."""
    day = sheet.parse("daynum", lambda text: np.int16(values.number(text)), "a day", -1, int)
    sheet.known["week"] = day // 7
    sheet.known["stage"] = np.where(day > _KAGGLE_LAST_REGULAR_DAY, Stage.POSTSEASON, 0)
    for path in beside(sheet, ["MSeasons.csv", "WSeasons.csv", "Seasons.csv"])[:1]:
        table = read_table(path)
        if "season" in sheet and {"season", "day_zero"} <= set(table.columns):
            zero = dict(zip(table["season"], table["day_zero"].fill_null(""), strict=True))
            seasons = sheet.columns["season"]
            sheet.columns["date"] = Column([zero.get(t, "") for t in seasons.texts], seasons.codes)
            sheet.headers["date"] = f"DayZero in {path}"
            days = read_days(sheet) + day.astype("m8[D]")
            sheet.known["date"] = np.where(day < 0, np.datetime64("NaT", "D"), days)
            sheet.sources.append(path)
