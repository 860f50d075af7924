"""Each season, cut into the games that are known and the games to predict from them."""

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


@dataclass(frozen=True, eq=False)
class Fold:
    known: Games  # it holds no later row at all
    unseen: np.ndarray  # indices into the season's rows
    slot: int  # which of the user's cut-offs this is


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
    def cuts(self) -> int:
        """About how many times a season is cut."""
        return 20 if self == Design("week") else self.slots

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
        for slot, known, wanted in self._cuts(season):
            unseen = np.flatnonzero(wanted & scored & ~known)
            yield Fold(replace(season, rows=rows.take(known)), unseen, slot)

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
                yield slot, known, wanted & (self.predict != "week" or rows.date <= day + 7)
        elif self.predict == "postseason":
            yield 0, ~wanted, wanted
        elif self.predict == "week":
            if (rows.week < 0).any():
                season.require_dates("predicting each week")
            week = weeks_of(rows)
            yield from ((0, week < number, week == number) for number in np.unique(week))

    def _days(self, rows: Rows) -> Iterator[tuple[int, np.datetime64]]:
        """The cut-offs that fall within this season."""
        first, last = rows.date.min(), rows.date.max()
        years = range(first.item().year, last.item().year + 1)
        for slot, cutoff in enumerate(self.cutoffs):
            spellings = [f"{year:04}-{cutoff}" for year in years] if len(cutoff) == 5 else [cutoff]
            days = np.array(spellings, "datetime64[D]")
            yield from ((slot, day) for day in days[(first <= days) & (days <= last)][:1])


class Seasons:
    """One season at a time, as its played games alone, with its outsiders settled."""

    def __init__(self, games: Games) -> None:
        rows = games.rows
        counted = ~np.isnan(rows.result) & (rows.weight > 0)
        if games.until is not None:
            counted &= rows.date <= games.until
        self._games, index = games, np.flatnonzero(counted)
        index = index[np.argsort(rows.season[index], kind="stable")]
        years, starts = np.unique(rows.season[index], return_index=True)
        self._rows = dict(zip(years.tolist(), np.split(index, starts[1:]), strict=True))
        self.years = tuple(self._rows)

    def __getitem__(self, year: int) -> Games:
        games = self._games
        rows = games.rows.take(self._rows[year])
        present, team = np.unique([rows.home, rows.away], return_inverse=True)
        rows = replace(rows, home=team[0], away=team[1])
        names = tuple(games.names[index] for index in present.tolist())
        season = Games(
            names,
            rows,
            membership_known=games.membership_known,
            outsiders=games.outsiders,
            min_games=games.min_games,
            undated=games.undated,
        )
        if games.outsiders == "keep":
            outsider = np.zeros(len(names), bool)
        elif games.outsiders and not games.membership_known:
            # Judged on the whole schedule: early on, every team has too few games.
            outsider = season.field.node < 0
        else:
            return season
        rows = replace(rows, home_outsider=outsider[rows.home], away_outsider=outsider[rows.away])
        return replace(season, rows=rows, membership_known=True)
