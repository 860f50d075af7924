"""Each season, cut into the games that are known and the games to predict from them."""

import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.base.wording import some
from fastrank.games import Games, Rows, Stage
from fastrank.games.seasons import weeks_of

TARGETS = ("week", "postseason", "rest")
_EVERY_YEAR = {str(day)[5:] for day in np.arange("2001", "2002", dtype="datetime64[D]")}
# Rating every week from scratch costs the square of a season's length. So after more weeks than a
# year has, it waits until the known games have grown by this share.
EVERY_WEEK, GROWTH = 60, 0.02
_LEAST_ROUND = 0.005  # of the rows before it, where their order is all that is known


@dataclass(frozen=True, eq=False)
class Fold:
    seen: np.ndarray  # for each of the season's rows, whether its result is known
    known: Games  # what is rated from scratch; it holds no later row at all
    unseen: np.ndarray  # indices into the season's rows
    slot: int  # which of the user's cut-offs this is

    @classmethod
    def at_the_end(cls, season: Games) -> "Fold":
        return cls(np.ones(len(season.rows), bool), season, np.empty(0, int), 0)

    def seen_among(self, past: Rows) -> np.ndarray:
        """`seen` for the earlier seasons' rows and then this one's, which may overlap in time."""
        before = len(past) - len(self.seen)
        late = np.zeros(before, bool)
        if len(self.unseen):
            late = past.date[:before] >= past.date[before + self.unseen].min()
        return np.append(~late, self.seen)


@dataclass(frozen=True)
class Design:
    predict: str | None
    cutoffs: tuple[str, ...] = ()

    @classmethod
    def checked(cls, predict: str | None, cutoffs: Any) -> "Design":
        if predict is not None:
            checks.choice("predict", predict, TARGETS)
        if cutoffs is None:
            cutoffs = ()
        elif isinstance(cutoffs, str) or not isinstance(cutoffs, Iterable):
            cutoffs = (cutoffs,)
        days = []
        for cutoff in cutoffs:
            yearly = isinstance(cutoff, str) and re.fullmatch(r"\d\d-\d\d", cutoff)
            if yearly and cutoff not in _EVERY_YEAR:
                raise InputError(f"a cut-off must be a day of every year, as MM-DD, not {cutoff!r}")
            days.append(cutoff if yearly else str(checks.day("a cut-off", cutoff)))
        if predict == "rest" and not days:
            raise InputError("predicting the rest of each season needs a cut-off, such as 10-31")
        return cls(predict, tuple(dict.fromkeys(days)))

    @property
    def slots(self) -> int:
        return max(len(self.cutoffs), 1)

    @property
    def weekly(self) -> bool:
        return self.predict == "week" and not self.cutoffs

    @property
    def cuts(self) -> int:
        """About how many times a season is cut."""
        return 20 if self.weekly else self.slots

    def require_cutoffs_within(self, seasons: Iterable[Games]) -> None:
        unused = dict(enumerate(self.cutoffs))
        for season in seasons if unused else ():
            if np.isnat(season.rows.date).any():
                return  # each such season is reported when its turn comes
            for slot, _ in self._days(season.rows):
                unused.pop(slot, None)
        if unused:
            raise InputError(f"the cut-off {some(unused.values())} falls within no season")

    def folds(self, season: Games) -> Iterator[Fold]:
        """Raises if the season cannot be cut this way."""
        rows = season.rows
        scored = ~(rows.home_outsider | rows.away_outsider)
        known, weekly = season, self.weekly
        for number, (slot, seen, wanted) in enumerate(self._cuts(season)):
            if not (weekly and number >= EVERY_WEEK) or (
                np.count_nonzero(seen) >= (1 + GROWTH) * len(known.rows)
            ):
                known = replace(season, rows=rows.take(seen))
            yield Fold(seen, known, np.flatnonzero(wanted & scored & ~seen), slot)

    def _cuts(self, season: Games) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
        rows = season.rows
        wanted = np.full(len(rows), self.predict is not None)
        if self.predict == "postseason":
            wanted = rows.stage == Stage.POSTSEASON
            if not wanted.any():
                raise InputError("no game is marked as postseason; predict the rest from a cut-off")
        if self.cutoffs:
            season.require_dates("a cut-off")
            if not (days := list(self._days(rows))) and self.predict is not None:
                raise InputError("no cut-off falls between its first and last game")
            for slot, day in days:
                known = rows.date <= day
                if self.predict == "postseason":
                    known &= ~wanted
                soon = rows.date <= day + np.timedelta64(7, "D")
                yield slot, known, wanted & (self.predict != "week" or soon)
        elif self.predict == "postseason":
            yield 0, ~wanted, wanted
        elif self.predict == "week":
            week = weeks_to_predict(season)
            yield from ((0, week < number, week == number) for number in np.unique(week))

    def _days(self, rows: Rows) -> Iterator[tuple[int, np.datetime64]]:
        """The cut-offs that fall within this season."""
        first, last = rows.date.min(), rows.date.max()
        years = range(first.item().year, last.item().year + 1)
        for slot, cutoff in enumerate(self.cutoffs):
            spellings = [f"{year:04}-{cutoff}" for year in years] if len(cutoff) == 5 else [cutoff]
            days = np.array(spellings, "datetime64[D]")
            yield from ((slot, day) for day in days[(first <= days) & (days <= last)][:1])


def merged(folds: Iterable[Fold]) -> Iterator[Fold]:
    """One fold for each run of those that rate the same games from scratch."""
    for _, (first, *rest) in itertools.groupby(folds, lambda fold: fold.known):
        unseen = np.concatenate([first.unseen, *(fold.unseen for fold in rest)])
        yield replace(first, unseen=unseen) if rest else first


def has_order_alone(season: Games) -> bool:
    rows = season.rows
    return bool((rows.week < 0).any() and np.isnat(rows.date).all() and not season.undated)


def weeks_to_predict(season: Games) -> np.ndarray:
    """Each row's week. Without dates or weeks, it is a run of rows in which no team plays twice."""
    rows = season.rows
    if not has_order_alone(season):
        if (rows.week < 0).any():
            season.require_dates("predicting each week")
        return weeks_of(rows)
    starts, start, busy = np.zeros(len(rows), np.int32), 0, set[int]()
    for row, pair in enumerate(zip(rows.home.tolist(), rows.away.tolist(), strict=True)):
        if row - start >= _LEAST_ROUND * start and not busy.isdisjoint(pair):
            starts[row], start, busy = 1, row, set()
        busy.update(pair)
    return starts.cumsum(dtype=np.int32)
