"""Putting games in the order of play: by date, else by week, else as they are listed."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from fastrank.base.errors import InputError
from fastrank.games import Games, Rows, Stage
from fastrank.games.seasons import calendar_weeks
from fastrank.kernels.filters.timeline import Timeline, count_time, note_attendance

ENDLESS = 2**30  # weeks or rows
PIECE_GAMES = 10**6  # in one call of a kernel
NO_PATH = np.empty((0, 2, 2))
_POSTSEASON = 2**15  # above every week, since a postseason may number its own from 1
_USUAL_WAITS = 12  # a team that has been idle for so many has stopped playing


@dataclass(frozen=True, eq=False)
class Calendar:
    """How time is told, and how far it has come."""

    basis: Literal["date", "week", "row"]
    longest_break: int  # the most weeks that count between two seasons
    round: int  # the rows that stand for a week, where order is all that is known
    last_week: np.ndarray  # of each team's last game; -1 before its first
    last_season: np.ndarray
    games: int = 0
    first_weeks: int = 0  # of the teams' first games, summed
    moment: int = 0  # the last game's key in the order of play
    stamp: int = 0  # its own label for its week
    year: int = 0  # and for its season
    week: int = 0  # the weeks and seasons from the first game to the last
    season: int = 0

    @classmethod
    def start(cls, games: Games, longest_break: int) -> Self:
        """The calendar of these games, before the first of them."""
        rows, size = games.played, len(games.teams)
        never = np.full(size, -1, np.int32)
        return cls(_basis(rows), longest_break, size // 2, never, never)

    def through(self, rows: Rows) -> tuple[Self, Timeline, np.ndarray | slice]:
        """The calendar after these next games, their timeline, and their order in it."""
        moment = self._moments(rows)
        order: np.ndarray | slice = slice(None)
        if (moment[1:] < moment[:-1]).any():
            order = np.argsort(moment, kind="stable")
        moment, year = moment[order], _frozen(rows.season[order])
        if self.games and moment[0] < self.moment:
            raise InputError(
                f"the new games begin before the last one that was rated, by {self.basis}; "
                "give only later games, or rate them all afresh"
            )
        stamp = self._stamps(moment)
        last = (self.stamp, self.year) if self.games else (int(stamp[0]), int(year[0]))
        week, season = count_time(stamp, year, (*last, self.week, self.season), self.longest_break)
        columns = [getattr(rows, name)[order] for name in Timeline._fields[:-2]]
        timeline = Timeline(*map(_frozen, [*columns, week, season]))
        last_week, last_season = self.last_week.copy(), self.last_season.copy()
        after = replace(
            self,
            last_week=last_week,
            last_season=last_season,
            games=self.games + len(rows),
            first_weeks=self.first_weeks + note_attendance(timeline, last_week, last_season),
            moment=int(moment[-1]),
            stamp=int(stamp[-1]),
            year=max(self.year, int(year.max())),
            week=int(week[-1]),
            season=int(season[-1]),
        )
        return after, timeline, order

    def resent(self, both: Rows, new: Rows) -> int:
        """How many of the last day's or week's games come again, or 0 unless most of them do.

        `both` is the rated games and the `new`. A few repeats may be rematches that ended alike.
        """
        if self.basis == "row" or not len(new) or self._moments(new).min() != self.moment:
            return 0
        again = self._of_last_moment(new)
        last = self._of_last_moment(both) - again
        count = (last & again).total()
        return count if 2 * count > last.total() else 0

    def restarted(self, size: int) -> Self:
        """The same way of telling time, before the first game of so many teams."""
        never = np.full(size, -1, np.int32)
        return type(self)(self.basis, self.longest_break, self.round, never, never)

    def renumbered(self, index: np.ndarray, size: int) -> Self:
        """The same calendar, with team i as team index[i] of `size`."""
        weeks, seasons = np.full((2, size), -1, np.int32)
        weeks[index], seasons[index] = self.last_week, self.last_season
        return replace(self, last_week=weeks, last_season=seasons)

    def on(self, date: np.datetime64 | None, season: int | None) -> tuple[int, int]:
        """The week and season that a later game would fall in."""
        weeks = 0
        if date is not None and self.basis == "date":
            weeks = max(int(calendar_weeks(np.array([date]))[0]) - self.stamp, 0)
        if season is None or not 0 < self.year < season:
            return self.week + weeks, self.season
        return self.week + min(max(weeks, 1), self.longest_break), self.season + 1

    @property
    def inactive(self) -> np.ndarray:
        """The teams that are missing from this season, and have been idle for unusually long."""
        waited = self.last_week.sum() - self.first_weeks
        usual = waited / max(2 * self.games - len(self.last_week), 1)
        idle = self.week - self.last_week
        return (self.last_season < self.season) & (idle > _USUAL_WAITS * usual)

    def _of_last_moment(self, rows: Rows) -> Counter[bytes]:
        then = np.flatnonzero(self._moments(rows) == self.moment)
        facts = rows.home, rows.away, rows.result, rows.home_score, rows.away_score
        return Counter(map(bytes, np.nan_to_num(np.stack([fact[then] for fact in facts], axis=1))))

    def _moments(self, rows: Rows) -> np.ndarray:
        if self.basis == "row":
            # Listed seasons still come in their order. Later rows come after all the rated ones.
            return rows.season.astype(np.int64) << 32
        if (
            self.games
            and _basis(rows) != self.basis
            and (self.basis == "date" or rows.week.min() < 0)
        ):
            raise InputError(f"the new games need {self.basis}s, as the rated games have them")
        if self.basis == "week":
            week = rows.week.astype(np.int64) + _POSTSEASON * (rows.stage == Stage.POSTSEASON)
            return (rows.season.astype(np.int64) << 32) + week
        return known_dates(rows).view(np.int64)

    def _stamps(self, moment: np.ndarray) -> np.ndarray:
        if self.basis == "date":
            return calendar_weeks(moment)
        if self.basis == "week":
            return moment % _POSTSEASON
        return (self.games + np.arange(len(moment))) // self.round


def known_dates(rows: Rows) -> np.ndarray:
    """The dates, where a game without one takes that of the nearest dated game listed before it."""
    if _all_dated(rows):
        return rows.date
    dated = ~np.isnat(rows.date)
    return rows.date[np.maximum.accumulate(np.where(dated, np.arange(len(rows)), dated.argmax()))]


def listed_by_team(games: Games) -> bool:
    """Whether a row shares a team with the next far too often for them to be in order of play."""
    rows, size = games.played, len(games.teams)
    sides = rows.home, rows.away
    shared = np.any([one[1:] == other[:-1] for one in sides for other in sides], axis=0)
    by_chance = 1 - (size - 2) * (size - 3) / (size * (size - 1))
    return bool(shared.sum() > len(shared) * (1 + by_chance) / 2)


def pieces(timeline: Timeline, length: int) -> Iterator[tuple[slice, Timeline]]:
    """Short runs of games, so that Ctrl-C is heard between kernels."""
    for start in range(0, len(timeline.home), length):
        span = slice(start, start + length)
        yield span, part(timeline, span)


def at_full_weight(games: Timeline) -> Timeline:
    """Light weights scaled to one for an average game, for learning what kind of league this is.

    They say how little to trust the results, not that teams seldom meet or that games are noisy.
    """
    if not len(games.weight) or (mean := games.weight.mean()) >= 1:
        return games
    weight = games.weight / mean
    weight.flags.writeable = games.weight.flags.writeable  # or the kernel is compiled again
    return games._replace(weight=weight)


def part(timeline: Timeline, span: slice) -> Timeline:
    return Timeline(*(column[span] for column in timeline))


def _basis(rows: Rows) -> Literal["date", "week", "row"]:
    if _all_dated(rows):
        return "date"
    if (rows.week >= 0).all():
        return "week"
    return "row" if np.isnat(rows.date).all() else "date"


def _all_dated(rows: Rows) -> bool:
    """NaT is the least integer, and this is several times as quick as `isnat`."""
    return bool(rows.date.view(np.int64).min() > np.iinfo(np.int64).min)


def _frozen(column: np.ndarray) -> np.ndarray:
    column.flags.writeable = False
    return column
