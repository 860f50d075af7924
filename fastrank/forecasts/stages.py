"""Finding title games and bowls in files that do not mark them, from the schedule's shape alone."""

import numpy as np

from ..games import Rows, Stage
from .league import League

_LEAST_BOWLS = 5
_LEAST_MEMBERS = 8  # in a smaller conference, one game is too much of a week to stand out


def with_title_games(rows: Rows, week: np.ndarray, league: League) -> tuple[np.ndarray, np.ndarray]:
    """Each game's stage, and whether it counts in a conference's standings.

    A title game comes after the conference's last busy week, and a week after another of its games.
    It is one more than the usual number of conference games for both teams; or it is the
    conference's last game, alone in its week, and does not make up one that only its teams lack.
    """
    stage, conference = rows.stage.copy(), league.shared_by(rows)
    counts = (conference >= 0) & (rows.conference_game != 0) & (stage == Stage.REGULAR)
    marked = (stage == Stage.TITLE).any()
    for index in np.flatnonzero(league.title_game):
        members = league.conference == index
        within = np.flatnonzero((conference == index) & (stage == Stage.REGULAR))
        weeks, games = np.unique(week[within], return_counts=True)
        busy = weeks[(games > 2) | (5 * games > members.sum())]
        late = within[week[within] > busy[-1]] if len(busy) else within[:0]
        found = marked or members.sum() < _LEAST_MEMBERS
        for game in late[np.argsort(week[late], kind="stable")]:
            others = within[counts[within] & (week[within] <= week[game]) & (within != game)]
            played = np.bincount(
                np.append(rows.home[others], rows.away[others]), minlength=len(members)
            )
            usual = np.bincount(played[members]).argmax()
            own = played[[rows.home[game], rows.away[game]]]
            extra = own.min() >= usual and np.mean(played[members] == usual) >= 0.75
            alone = np.count_nonzero(week[late] >= week[game]) == 1
            make_up = own.max() < usual and np.count_nonzero(played[members] < usual) == 2
            if not found and week[game] - 1 in weeks and (extra or (alone and not make_up)):
                stage[game], counts[game], found = Stage.TITLE, False, True
            elif extra and rows.neutral[game]:  # such as Army v Navy, after the title game
                counts[game] = False
    return stage, counts


def unmarked_bowls(on_neutral: np.ndarray, week: np.ndarray) -> np.ndarray:
    """The games of the last weeks, if most are on neutral fields and few were before."""
    _, index, games = np.unique(week, return_inverse=True, return_counts=True)
    neutral = np.bincount(index, on_neutral)
    games_left, neutral_left = games[::-1].cumsum()[::-1], neutral[::-1].cumsum()[::-1]
    opens = (2 * neutral > games) & (2 * neutral_left > games_left) & (games_left >= _LEAST_BOWLS)
    opens &= 4 * (neutral.sum() - neutral_left) < len(week) - games_left
    opens &= games > 1  # a lone game before the bowls, such as Army v Navy, is a regular one
    return index >= (opens.argmax() if opens.any() else len(games))
