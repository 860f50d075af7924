"""What can be settled only once all the files are together and the teams are known."""

from dataclasses import replace

import numpy as np

from fastrank.base.wording import counted, some
from fastrank.games import Games
from fastrank.games.build import Where
from fastrank.games.rows import Rows, Stage
from fastrank.games.seasons import calendar_weeks

from .sheets import Sheet

_MOST_DUPLICATES_LISTED = 1000
_MIXER = np.uint32(0x9E3779B1)


def membership(games: Games, stated: np.ndarray) -> Games:
    """A team is a member for a whole season if any of the `stated` rows says that it is."""
    rows = games.rows
    home, away = stated & ~rows.home_outsider, stated & ~rows.away_outsider
    # Where no two members meet, the games are of some lower division.
    covered = np.isin(rows.season, rows.season[home & away])
    if not covered.all():
        seasons = some(np.unique(rows.season[~covered]).tolist())
        note = (
            f"The files do not say which teams are in the league in {seasons}, "
            "so no team is marked as an outsider."
        )
        nobody = np.zeros(len(rows), bool)
        rows = replace(rows, home_outsider=nobody, away_outsider=nobody)
        notes = (*games.source_notes, note) if covered.any() else games.source_notes
        return replace(games, rows=rows, source_notes=notes)
    home, away = _by_team_season(rows, home, away)
    rows = replace(rows, home_outsider=~home, away_outsider=~away)
    return replace(games, rows=rows, membership_known=True)


def conferences(games: Games) -> Games:
    """A team has one conference in a season, even where a row leaves it blank."""
    if not games.conferences:
        return games
    rows = games.rows
    home, away = _by_team_season(rows, rows.home_conference + 1, rows.away_conference + 1)
    return replace(games, rows=replace(rows, home_conference=home - 1, away_conference=away - 1))


def _by_team_season(rows: Rows, home: np.ndarray, away: np.ndarray) -> list[np.ndarray]:
    """For both sides of each row, the last value other than zero for that team and season."""
    season = rows.season.astype(np.int64) - rows.season.min()
    teams = np.stack([rows.home, rows.away], axis=1)
    slots = (teams + (season * (int(teams.max()) + 1))[:, None]).ravel()
    if slots.max() > 8 * len(slots):
        slots = np.unique(slots, return_inverse=True)[1]
    given = np.stack([home, away], axis=1).ravel()
    settled = np.zeros(slots.max() + 1, given.dtype)
    settled[slots[given != 0]] = given[given != 0]
    return list(settled[slots].reshape(-1, 2).T)


def postseason_weeks(games: Games) -> Games:
    """Where the postseason restarts at week 1, number its weeks on from the regular season's."""
    rows = games.rows
    restarted = (rows.stage != Stage.REGULAR) & (rows.week == 1)
    if not restarted.any():
        return games
    week = rows.week.copy()
    for season in np.unique(rows.season[restarted]):
        within = np.flatnonzero(rows.season == season)
        late = restarted[within] | (rows.stage[within] == Stage.POSTSEASON)
        if late.all():
            continue
        last, days = week[within[~late]].max(), rows.date[within[late]]
        if np.isnat(days).any():
            week[within[late]] += last
        else:
            week[within[late]] = last + 1 + np.unique(calendar_weeks(days), return_inverse=True)[1]
    return replace(games, rows=replace(rows, week=week))


def duplicates(
    games: Games, sheets: list[Sheet], where: Where, origin: np.ndarray | None
) -> tuple[Games, list[str]]:
    """Count a repeated football game once, and report other repeats. Also lists them all.

    `origin` is each game's index among the sheets' rows, unless all of those are still there.
    """
    rows, sizes = games.rows, list(map(len, sheets))
    first, again = _repeats(rows, sheets, origin)
    if not len(again):
        return games, []
    origin = np.arange(len(rows)) if origin is None else origin
    football = np.repeat([sheet.layout.football for sheet in sheets], sizes)[origin]
    dropped = football[first] | football[again]

    def described(index: int) -> str:
        row, earlier = int(again[index]), where(int(origin[first[index]]))
        game = f"{games.names[rows.home[row]]} v {games.names[rows.away[row]]} on {rows.date[row]}"
        place = where(int(origin[row]))
        same_file = place.rpartition(", ")[0] == earlier.rpartition(", ")[0]
        return f"{place} repeats {earlier.rpartition(', ')[2] if same_file else earlier} ({game})"

    notes = []
    for which, fate in ((dropped, "counted once"), (~dropped, "kept")):
        if which.any():
            others = f", as are {counted(which.sum() - 1, 'other repeat')}" * bool(which.sum() > 1)
            notes.append(f"{described(int(which.argmax()))}; it is {fate}{others}.")
    listed = [
        f"{described(index)}: {'counted once' if dropped[index] else 'kept'}"
        for index in range(min(len(again), _MOST_DUPLICATES_LISTED))
    ]
    kept = np.ones(len(rows), bool)
    kept[again[dropped]] = False
    return replace(games, rows=rows.take(kept), source_notes=(*games.source_notes, *notes)), listed


def _repeats(
    rows: Rows, sheets: list[Sheet], origin: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray]:
    """Rows with the same day, teams and score as an earlier row: the earlier, and the repeats."""
    nothing = np.empty(0, int)
    dated = ~np.isnat(rows.date)
    if not dated.any():
        return nothing, nothing
    low, high = np.minimum(rows.home, rows.away), np.maximum(rows.home, rows.away)
    # One sort of a hash clears nearly every row; the few that it does not are compared in full.
    key = rows.date.view(np.int64).astype(np.uint32)
    for side in (low, high):
        key *= _MIXER
        key ^= key >> 15
        key += side.view(np.uint32)
    ordered = np.sort(key if dated.all() else key[dated])
    shared = ordered[1:][ordered[1:] == ordered[:-1]]
    if not len(shared):
        return nothing, nothing
    # A table of the shared hashes' low bits is far quicker to consult than the hashes themselves.
    mask = np.uint32(2 ** min(24, max(16, len(shared).bit_length() + 8)) - 1)
    marked = np.zeros(mask + 1, bool)
    marked[shared & mask] = True
    suspect = np.flatnonzero(marked.take(key & mask) & dated)
    turned = rows.home[suspect] > rows.away[suspect]
    result, home, away = rows.result[suspect], rows.home_score[suspect], rows.away_score[suspect]
    facts = [rows.date[suspect].view(np.int64), low[suspect], high[suspect]]
    facts += [np.where(turned, a, b) for a, b in ((1 - result, result), (away, home), (home, away))]
    if any("meeting" in sheet for sheet in sheets):
        meetings = [sheet.parse("meeting", hash, "", 0, np.int64) for sheet in sheets]
        facts.append(np.concatenate(meetings)[suspect if origin is None else origin[suspect]])
    records = np.nan_to_num(np.stack(facts, axis=1), nan=np.inf) + 0.0
    as_bytes = records.view(f"V{records.itemsize * len(facts)}").ravel()
    _, earliest, kind = np.unique(as_bytes, return_index=True, return_inverse=True)
    first = suspect[earliest[kind]]
    return first[first != suspect], suspect[first != suspect]
