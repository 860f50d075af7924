"""Finding title games and bowls in files that do not mark them, from the schedule's shape alone."""

import numpy as np

from ..games import Rows, Stage
from .league import League

_BOWL_SHARE, _LEAST_BOWLS = 0.75, 5


def with_title_games(rows: Rows, week: np.ndarray, league: League) -> tuple[np.ndarray, np.ndarray]:
    """Each game's stage, and whether it counts in a conference's standings.

    A title game is played when most of the conference is done. It is one more than the usual number
    of conference games for both teams, or else the conference's last game, alone in its week, on a
    neutral field or between teams that have already met.
    """
    stage, conference = rows.stage.copy(), league.shared_by(rows)
    counts = (conference >= 0) & (rows.conference_game != 0) & (stage == Stage.REGULAR)
    marked = (stage == Stage.TITLE).any()
    for index in np.flatnonzero(league.title_game):
        members = league.conference == index
        within = np.flatnonzero((conference == index) & (stage == Stage.REGULAR))
        weeks, games = np.unique(week[within], return_counts=True)
        busy = weeks[(games > 2) | (5 * games > members.sum())]
        if not len(busy):
            continue
        late = within[week[within] > busy[-1]]
        titled = marked
        for game in late[np.argsort(week[late], kind="stable")]:
            earlier = within[counts[within] & (week[within] < week[game])]
            sides = np.stack([rows.home[earlier], rows.away[earlier]])
            played = np.bincount(sides.ravel(), minlength=len(members))
            usual = np.bincount(played[members]).argmax()
            pair = [rows.home[game], rows.away[game]]
            extra = played[pair].min() >= usual and np.mean(played[members] == usual) >= 0.6
            alone = np.count_nonzero(week[late] >= week[game]) == 1
            apart = rows.neutral[game] or np.isin(sides, pair).all(axis=0).any()
            if (
                not titled
                and (extra or (alone and apart))
                and (counts[game] or week[game] <= busy[-1] + 1)
            ):
                stage[game], titled, counts[game] = Stage.TITLE, True, False
            elif extra and rows.neutral[game]:  # such as Army v Navy, after the title game
                counts[game] = False
    return stage, counts


def unmarked_bowls(rows: Rows, week: np.ndarray) -> np.ndarray:
    """The games of the last weeks, if those are on neutral fields and the season was not."""
    weeks, index, games = np.unique(week, return_inverse=True, return_counts=True)
    ordinary = np.bincount(index, rows.neutral) < _BOWL_SHARE * games
    bowls = np.zeros(len(rows), bool)
    if rows.neutral.mean() < 0.5:
        last = np.flatnonzero(ordinary)[-1]
        # A lone game before the bowls, such as Army v Navy, is a regular one.
        several = weeks[(weeks > weeks[last]) & (games > 1)]
        bowls = week >= several[0] if len(several) else bowls
    return bowls & (bowls.sum() >= _LEAST_BOWLS)
