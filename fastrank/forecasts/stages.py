"""Which games a forecast may use. Unmarked title games and bowls show in the schedule's shape."""

from dataclasses import replace

import numpy as np

from fastrank.base.errors import InputError
from fastrank.base.wording import counted, some
from fastrank.games import Games, Rows, Stage
from fastrank.games.field import games_played
from fastrank.games.seasons import weeks_of

from .league import League
from .tournaments import conference_tournaments

_GRACE = np.timedelta64(7, "D")  # a game with no score that is older than this was called off
_LEAST_BOWLS = 5
_LEAST_MEMBERS = 8  # in a smaller conference, one game is too much of a week to stand out
_LEAST_ENTRANTS, _UNEVEN = 32, 1.45  # the busiest twentieth's games, over the usual number


def usable_rows(
    rows: Rows, league: League, games: Games, guess: bool
) -> tuple[Rows, np.ndarray, np.ndarray, list[str]]:
    """The rows that a forecast may use, their weeks, which are certain pairings, and notes.

    Unless it is to `guess`, only marks tell the games that are not of the regular season.
    """
    notes = []
    postseason = rows.stage == Stage.POSTSEASON
    marked = (rows.stage != Stage.REGULAR).any() or not guess
    played = postseason & ~np.isnan(rows.result)
    rows = rows.take(~postseason)
    if not len(rows):
        raise InputError("these games are all postseason games; a forecast needs a regular season")
    week, unknown = weeks_of(rows), np.isnan(rows.result)
    stage, counts = with_title_games(rows, week, league)
    rows = replace(rows, stage=stage, conference_game=counts)

    called_off = overdue(rows)
    if called_off.any():
        listed = _listed(rows, called_off, games)
        notes.append(f"Past games with no score are taken as cancelled: {listed}.")
    bowls = (stage == Stage.REGULAR) & (not marked)
    bowls[bowls] = unmarked_bowls(rows.neutral[bowls], week[bowls])
    if not marked and games.until is not None and unknown.any():
        bowls |= _earned(rows, week, ~bowls & ~called_off, league) & (rows.date > games.until)
        notes.append(
            "No game is marked as a title game or postseason, so those are guessed from the "
            "schedule. Mark them in a stage column to be sure that their pairings give no "
            "results away."
        )
    if guess and games.until is not None:
        bowls |= conference_tournaments(rows, unmarked_bowls(rows.neutral, week))
    bowls &= unknown
    if bowls.any():
        listed = _listed(rows, bowls, games, 2)
        notes.append(f"Games that look like the postseason are left out: {listed}.")

    titles = unknown & (stage == Stage.TITLE)
    conference = league.shared_by(rows)
    undecided = conference[counts & unknown & ~called_off]
    paired = titles & ~called_off & (conference >= 0) & ~np.isin(conference, undecided)
    paired &= games.until is None
    if (hidden := titles & ~paired).any():
        notes.append(f"The file's pairings for {counted(hidden.sum(), 'title game')} are not used.")
    decided = conference[(stage == Stage.TITLE) & ~unknown]
    if played.any() and len(open_ := np.setdiff1d(np.flatnonzero(league.title_game), decided)):
        names = some([league.conferences[index] for index in open_], 12)
        notes.append(f"A title game is simulated where none was found in the games: {names}.")
    keep = ~(called_off | bowls | hidden)
    return rows.take(keep), week[keep], paired[keep], notes


def overdue(rows: Rows) -> np.ndarray:
    """The games with no score that should have been played well before the results stop."""
    unknown = np.isnan(rows.result)
    return unknown & (rows.date < _today(rows.date, unknown) - _GRACE)


def _today(dates: np.ndarray, unknown: np.ndarray) -> np.datetime64:
    """The day that best parts results from blanks, so that one early forfeit does not move it."""
    dated = ~np.isnat(dates)
    results, blanks = np.sort(dates[dated & ~unknown]), np.sort(dates[dated & unknown])
    lead = np.arange(len(results)) - blanks.searchsorted(results)
    return results[lead == lead.max()][-1] if len(results) else np.datetime64("NaT", "D")


def _earned(rows: Rows, week: np.ndarray, regular: np.ndarray, league: League) -> np.ndarray:
    """Late games whose pairings must have come from results, where conferences do not show it."""
    earned = np.zeros(len(rows), bool)
    if not league.conferences:
        earned[regular] = extra_games(rows.take(regular), week[regular])
    return earned


def _listed(rows: Rows, which: np.ndarray, games: Games, most: int = 3) -> str:
    pairs = zip(rows.home[which], rows.away[which], strict=True)
    return some([f"{games.names[home]} v {games.names[away]}" for home, away in pairs], most)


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


def extra_games(rows: Rows, week: np.ndarray) -> np.ndarray:
    """Games after the last busy week that give both teams more games than their opponents have."""
    sides, opponents = np.append(rows.home, rows.away), np.append(rows.away, rows.home)
    total = games_played(rows, sides.max() + 1)
    usual, many = np.quantile(total[sides], [0.5, 0.95])
    teams = np.count_nonzero(2 * total > usual)
    if teams >= _LEAST_ENTRANTS and many > _UNEVEN * usual:
        raise InputError(
            "teams play very different numbers of games, as in knockouts, so the pairings after "
            "the cut-off would give results away; keep only the games to come that were scheduled "
            "by then, with blank scores"
        )
    weeks, games = np.unique(week, return_counts=True)
    late = week > weeks[4 * games >= teams].max(initial=weeks[0])
    meetings = np.bincount(sides * len(total) + opponents)
    if np.count_nonzero(meetings) == teams * (teams - 1) and meetings.max() <= 2:
        late[:] = False  # a round robin that the file stops partway through
    extra = late.copy()
    for game in np.flatnonzero(late):
        for team in (rows.home[game], rows.away[game]):
            own = sides == team
            so_far = np.count_nonzero(own & (np.tile(week, 2) <= week[game]))
            extra[game] &= so_far > np.median(total[opponents[own]])
    return extra
