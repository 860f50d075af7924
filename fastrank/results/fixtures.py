"""Predictions for next week's games."""

from typing import Any

import numpy as np

from fastrank.base.errors import InputError
from fastrank.base.frames import Frame, frame_of, team_column, without
from fastrank.games import Games, Rows, Stage
from fastrank.games.seasons import calendar_weeks, weeks_of
from fastrank.odds.model import Odds

from .headings import days_in_words, heading, seasons_in_words
from .matchups import Matchups, unsure_notes

_FORMATS = dict.fromkeys(("home_chance", "home_win", "draw", "away_win"), ".1%") | {
    "margin": "+.1f"
}
_MOST_SHOWN = 200


class Fixtures(Matchups):
    """Predictions for scheduled games, from each home team's side."""

    def for_reading(self, top: int) -> Frame:
        """Without the columns that would say nothing new."""
        idle = [name for name in ("neutral", "draw") if not self.frame[name].to_numpy().any()]
        return without(self.frame.head(top), ["home_chance", *idle])

    def text(self, top: int | None = None) -> str:
        return super().text(top or min(len(self), _MOST_SHOWN))


def next_week(games: Games, rated: Games) -> Rows:
    """The earliest week of games to come. Of a week that is mostly over, the rest comes too."""
    if not len(rows := _to_come(games, rated)):
        raise InputError("no games are left to predict; name two teams, or give until or week")
    if not (undated := np.isnat(rows.date)).all():
        rows = rows.take(~undated)
    rows = rows.take(rows.season == rows.season.min())
    week = weeks_of(rows)
    last = week.min()
    done = 0 if undated.all() else np.count_nonzero(calendar_weeks(rated.played.date) == last)
    last += done > np.count_nonzero(week == last)
    rows = rows.take(week <= last)
    return rows.take(np.argsort(rows.date, kind="stable"))


def _to_come(games: Games, rated: Games) -> Rows:
    """The games with no result or after the cut-off, whose teams can be rated."""
    rows, played, until = games.rows, rated.played, rated.until
    later = np.isnan(rows.result) | (False if until is None else rows.date > until)
    # A game with no score from before the latest results was called off.
    season = played.season.max()
    stale = rows.date < np.fmax.reduce(played.date) - np.timedelta64(2, "D")
    stale |= (rows.season > 0) & (rows.season < season)
    past = (rows.week >= 0) & (rows.week < played.week[played.season == season].max())
    stale |= np.isnat(rows.date) & past & (rows.season == season) & (rows.stage != Stage.POSTSEASON)
    outsider = games.field.outsider
    dropped = outsider & (games.nodes < 0)
    unrated = dropped[rows.home] | dropped[rows.away] | (outsider[rows.home] & outsider[rows.away])
    return rows.take(later & ~stale & ~unrated & (rows.weight > 0))


def fixtures(
    title: str, notes: list[str], rated: Games, odds: Odds, games: Games, rows: Rows
) -> Fixtures:
    """Predictions for these rows of `games`, from the home side."""
    teams, (home, away) = np.unique([rows.home, rows.away], return_inverse=True)
    names = [games.names[team] for team in teams.tolist()]
    nodes = np.array(
        [-1 if at is None else rated.nodes[at] for at in map(rated.listing.get, names)]
    )
    odds, game = odds.among(nodes, names), (home, away, 1 - rows.neutral)
    chances, draws = odds.chance(*game), odds.draw(*game)
    margins = odds.gap(*game) if odds.in_points or not np.isnan(rated.played.margin).any() else None
    table: dict[str, Any] = {} if np.isnat(rows.date).all() else {"date": rows.date}
    table |= {"home": team_column(names).gather(home), "away": team_column(names).gather(away)}
    table |= {"neutral": rows.neutral, "home_chance": chances, "home_win": chances - draws / 2}
    table |= {"draw": draws, "away_win": 1 - chances - draws / 2}
    notes = notes + unsure_notes(rated, names, nodes)
    if margins is not None:
        table["margin"] = margins
        notes.append(
            "The margin is the home side's expected lead; a betting line has the other sign."
        )
    days = days_in_words(rows.date) or f"week {rows.week[0]}" * bool(rows.week[0] >= 0)
    when = heading("Predictions", rated, seasons_in_words(games, int(rows.season[0])), days)
    return Fixtures(
        frame_of(table), title, tuple(notes), _FORMATS, when, chances=chances, margins=margins
    )
