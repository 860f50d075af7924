"""Conference tournaments that a file does not mark. They start while other conferences play on."""

import numpy as np

from fastrank.games import Rows
from fastrank.kernels.core.graph import components

_LEAD = np.timedelta64(14, "D")  # the first ones start within this of the postseason's weeks
_CONFERENCE_PLAY = np.timedelta64(70, "D")  # before this, rivals of other conferences meet twice
_LEAST_MEMBERS = 4


def conference_tournaments(rows: Rows, postseason: np.ndarray) -> np.ndarray:
    """Each conference's games from the first late day on which most could not be regular ones.

    Teams that meet home and away are taken to be of one conference. A regular game is then neither
    on a neutral field nor a second visit.
    """
    earned = np.zeros(len(rows), bool)
    if not postseason.any() or np.isnat(rows.date).any():
        return earned
    size = int(max(rows.home.max(), rows.away.max())) + 1
    order = np.argsort(rows.date, kind="stable")
    visit = rows.home.astype(int) * size + rows.away
    hosted = order[~rows.neutral[order]]
    odd = np.ones(len(rows), bool)
    odd[hosted[np.unique(visit[hosted], return_index=True)[1]]] = False

    odd |= postseason
    start = rows.date[postseason].min()
    early = ~odd & (rows.date >= start - _CONFERENCE_PLAY)
    returned = early & np.isin(rows.away.astype(int) * size + rows.home, visit[early])
    conference, _ = components(size, rows.home[returned], rows.away[returned])
    late, sides = rows.date >= start - _LEAD, conference[[rows.home, rows.away]]
    for index in np.flatnonzero(np.bincount(conference) >= _LEAST_MEMBERS):
        games = np.flatnonzero(late & (sides == index).any(axis=0))
        days, day = np.unique(rows.date[games], return_inverse=True)
        odd_on, games_on = np.bincount(day, odd[games]), np.bincount(day)
        opens = 2 * odd_on >= games_on
        opens &= 3 * odd_on[::-1].cumsum()[::-1] >= 2 * games_on[::-1].cumsum()[::-1]
        earned[games] |= day >= (opens.argmax() if opens.any() else len(days))
    return earned
