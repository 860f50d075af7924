"""Carrying a ranking through the seasons of a study, so that old games are not rated every time."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from fastrank.games import Games, Rows
from fastrank.methods.evolving import updater
from fastrank.results.ranking import Ranking

REFIT_GROWTH = 1.25  # of the known games, before a method is called afresh
_MOST_REMEMBERED = 8

Rate = Callable[[Games], Ranking]


@dataclass(frozen=True, eq=False)
class Carried:
    """A ranking of some rows of a history."""

    ranking: Ranking | None = None
    taken: np.ndarray = field(default_factory=lambda: np.empty(0, int))  # those rows
    fitted: int = 0  # the count of rows from which growth is measured

    def after(self, past: Games, seen: np.ndarray, rate: Rate) -> Self:
        """The ranking of the rows that are `seen`, by `update` if that will do.

        An update keeps the ranking's constants, so it will do only until the games have grown by a
        quarter, and only for games that follow all those before.
        """
        rows, taken, fresh = past.rows, np.flatnonzero(seen), seen.copy()
        fresh[self.taken] = False
        update, new = updater(self.ranking), replace(past, rows=rows.take(fresh))
        if update and seen[self.taken].all() and len(taken) < REFIT_GROWTH * self.fitted:
            if not len(new):
                return self
            if not (new.rows.date < np.fmax.reduce(rows.date[self.taken])).any():
                return type(self)(update(new), taken, self.fitted)
        known = replace(past, rows=rows.take(seen))
        return type(self)(rate(known) if len(known) else None, taken, len(taken))


# This process's latest openings. They only save time: each is what would be worked out anew.
_OPENINGS: dict[Hashable, Carried] = {}


def at_opening(past: Games, rate: Rate, key: Hashable) -> Carried:
    """The ranking before the last season, or nothing if the method is to be called afresh then.

    `key` stands for the method and the history, of which `past` is the beginning.
    """
    starts = _starts_since_a_fit(past.rows)
    if len(starts) < 2:
        return Carried()
    carried = _OPENINGS.get(key)
    if carried is None or len(carried.taken) not in starts:
        carried = Carried()
    for start in starts:
        if start > len(carried.taken):
            carried = carried.after(past, np.arange(len(past.rows)) < start, rate)
            if not updater(carried.ranking):
                return Carried()
    _OPENINGS[key] = carried
    for old in list(_OPENINGS)[:-_MOST_REMEMBERED]:
        _OPENINGS.pop(old, None)
    return replace(carried, fitted=len(carried.taken))  # within a season, growth counts from here


def _starts_since_a_fit(rows: Rows) -> list[int]:
    """The seasons' first rows, from the last that calls for a new fit.

    That is when the games have grown enough, or when scores have begun to be known.
    """
    starts: list[int] = []
    first_score = int(np.append(np.isnan(rows.margin), False).argmin())
    for start in (np.flatnonzero(np.diff(rows.season)) + 1).tolist():
        afresh = not starts or start >= REFIT_GROWTH * starts[0] or starts[0] <= first_score < start
        starts = [start] if afresh else [*starts, start]
    return starts
