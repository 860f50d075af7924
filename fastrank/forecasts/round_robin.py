"""The fixtures of a round robin that a file does not list yet."""

from dataclasses import replace

import numpy as np

from fastrank.base.errors import InputError
from fastrank.base.wording import counted, counted_are
from fastrank.games import Rows, Stage
from fastrank.games.seasons import weeks_of
from fastrank.kernels.core.graph import components

from .formats import MAX_GAMES
from .stages import overdue

_CONNECTED_AFTER = 5  # games a team, by which one league's schedule hangs together


def with_missing_fixtures(rows: Rows, legs: int) -> tuple[Rows, tuple[str, ...]]:
    """Every pair meets `legs` times, at each ground in turn. A postponed game is made anew."""
    if not legs:
        return rows, ()
    kept = rows.take(~overdue(rows))
    own = kept.take((kept.stage == Stage.REGULAR) & ~kept.home_outsider & ~kept.away_outsider)
    teams, sides = np.unique([own.home, own.away], return_inverse=True)
    size, (home, away) = len(teams), sides.reshape(2, -1)
    if len(own) * 2 >= _CONNECTED_AFTER * size and components(size, home, away)[1] > 1:
        raise InputError("these games are of several leagues that never meet; give one at a time")
    if (count := legs * size * (size - 1) // 2) > MAX_GAMES:
        raise InputError(f"a round robin of {count:,} games is past the limit of {MAX_GAMES:,}")
    hosted = np.zeros((size, size), int)
    np.add.at(hosted, (home, away), 1)
    rule = f"round robin in which each pair meets {counted(legs, 'time')}"
    if (hosted + hosted.T).max(initial=0) > legs:
        return rows, (
            f"The schedule is not a {rule}, so the season ends with the file's games. "
            "The competition's key legs sets that number.",
        )

    i, j = np.indices((size, size))
    goes_first = (i < j) == ((i + j) % 2 == 0)
    made = []
    for _ in range(legs):
        due = (hosted + hosted.T < legs) & (i != j) & (hosted - goes_first < hosted.T)
        by_round = np.argsort((i + j)[due] % size, kind="stable")  # no team twice in a round
        made.append(np.argwhere(due)[by_round])
        hosted += due
    home, away = teams[np.concatenate(made).T]
    if not len(home):
        return kept, ()
    new = Rows.of(home=home, away=away, neutral=np.full(len(home), own.neutral.all()))
    later = 1 + weeks_of(new)
    new = replace(
        new,
        date=own.date.max() + (7 * later).astype("timedelta64[D]"),
        week=own.week.max() + later if own.week.min() >= 0 else new.week,
        season=np.full(len(new), own.season.max()),
    )
    added = f"{counted_are(len(new), 'fixture')} added after the file's, in a made-up order"
    return kept.followed_by(new), (f"{added}, to complete a {rule}.",)
