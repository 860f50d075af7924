"""Games in the order of play, on a clock of weeks and seasons."""

from typing import NamedTuple

import numpy as np

from ..core.jit import kernel


class Timeline(NamedTuple):
    """One entry for each game. Every column is read-only, so that kernels compile once."""

    home: np.ndarray
    away: np.ndarray
    neutral: np.ndarray
    result: np.ndarray
    home_score: np.ndarray
    away_score: np.ndarray
    weight: np.ndarray
    week: np.ndarray  # counted from the first game
    season: np.ndarray  # likewise


@kernel
def count_time(
    stamp: np.ndarray, year: np.ndarray, last: tuple[int, int, int, int], longest_break: int
) -> tuple[np.ndarray, np.ndarray]:
    """Weeks and seasons since the first game, from each game's own labels for them.

    `last` holds the two labels and the two counts of the game before these. Where the labels of
    weeks start again, one week has passed.
    """
    last_stamp, last_year, week, season = last
    weeks, seasons = np.empty(len(stamp), np.int32), np.empty(len(stamp), np.int32)
    for game in range(len(stamp)):
        passed = stamp[game] - last_stamp
        if year[game] > last_year:
            passed = min(max(passed, 1), longest_break)
            season, last_year = season + 1, year[game]
        week += passed if passed >= 0 else 1
        weeks[game], seasons[game], last_stamp = week, season, stamp[game]
    return weeks, seasons


@kernel
def note_attendance(games: Timeline, week: np.ndarray, season: np.ndarray) -> int:
    """Record when each team last played, and return the sum of the new teams' first weeks.

    `week` is -1 for a team that has not played.
    """
    first_weeks = 0
    for game in range(len(games.home)):
        for team in (np.uint32(games.home[game]), np.uint32(games.away[game])):
            if week[team] < 0:
                first_weeks += games.week[game]
            week[team], season[team] = games.week[game], games.season[game]
    return first_weeks
