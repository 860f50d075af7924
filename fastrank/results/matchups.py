"""Predictions for games between named teams."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.base.frames import Frame, frame_of, team_column
from fastrank.base.names import name_key
from fastrank.base.wording import some
from fastrank.games import Games, Name, Rows
from fastrank.games.rows import Stage
from fastrank.games.seasons import weeks_of
from fastrank.odds.model import Odds

from .headings import dated
from .report import Report, Table

_FORMATS = {"win_probability": ".3f", "margin": "+.1f"}
_FORMATS |= dict.fromkeys(("home_win", "draw", "away_win"), ".1%")
_MOST_FIXTURES_SHOWN = 200
VENUE_SIGNS = {"home": 1, "neutral": 0, "away": -1}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Matchups(Table):
    """Predictions from each first team's side."""

    chances: np.ndarray
    margins: np.ndarray | None  # if the method predicts them


class Fixtures(Matchups):
    """Predictions for scheduled games, from each home team's side."""

    def for_reading(self, top: int) -> Frame:
        """Without the columns that would say nothing new."""
        idle = {"home_chance"} | {
            name for name in ("neutral", "draw") if not self.frame[name].to_numpy().any()
        }
        return self.frame.head(top)[:, [name for name in self.frame.columns if name not in idle]]

    def text(self, top: int | None = None) -> str:
        return super().text(top or min(len(self), _MOST_FIXTURES_SHOWN))


def matchups(
    ranking: Report,
    games: Games,
    odds: Odds,
    by_group: bool,
    team: Name | Iterable[Name],
    opponent: Name | Iterable[Name],
    venue: str | Iterable[str],
) -> Matchups:
    """An outsider plays as the pool, and a team with no games at its prior."""
    columns = [_listed(value) for value in (team, opponent, venue)]
    lengths = {len(column) for column in columns} - {1} or {1}
    if len(lengths) > 1:
        raise InputError("team, opponent and venue must each be one value, or one for each game")
    count = lengths.pop()
    teams, opponents, venues = (
        column * count if len(column) == 1 else column for column in columns
    )
    signs = np.array([VENUE_SIGNS[checks.choice("venue", word, VENUE_SIGNS)] for word in venues])
    if not all(isinstance(name, str | int | np.integer) for name in teams + opponents):
        raise InputError("a team's name is text or a whole number")
    for first, second in zip(teams, opponents, strict=True):
        if name_key(first) == name_key(second):
            raise InputError(f"{first!r} cannot play itself")

    place = {name: index for index, name in enumerate(dict.fromkeys(teams + opponents))}
    names, nodes, stand_ins = (
        zip(*(_find(games, odds, name) for name in place), strict=True) if place else ((), (), ())
    )
    node, remarks = np.array(nodes, int), list(filter(None, stand_ins))[:5]
    if few := [names[at] for at in np.flatnonzero(games.field.provisional[node] & (node >= 0))]:
        remarks.append(f"Too few games for a sure rating: {some(few)}.")
    sides = np.array([[place[name] for name in side] for side in (teams, opponents)], int)
    odds, groups = odds.among(node, names), games.groups[node[sides]]
    if by_group and ((groups[0] != groups[1]) & (node[sides].min(axis=0) >= 0)).any():
        remarks.append("A prediction across groups assumes that the groups are equally strong.")
    if signs.any() and not odds.home:
        remarks.append("This ranking has no home edge; where the method takes it, home= sets one.")
    game = (sides[0], sides[1], signs)
    chances, margins = odds.chance(*game), odds.gap(*game) if odds.in_points else None
    listed, other = (team_column(names).gather(side) for side in sides)
    table = {"team": listed, "opponent": other, "venue": venues, "win_probability": chances}
    frame = frame_of(table if margins is None else table | {"margin": margins})
    return Matchups(
        frame, ranking.title, (*ranking.notes, *remarks), _FORMATS, chances=chances, margins=margins
    )


def next_week(games: Games, rated: Games) -> Rows:
    """The earliest week of games to come: those with no result, or after the cut-off."""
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
    rows = rows.take(later & ~stale & ~unrated & (rows.weight > 0))
    if not len(rows):
        raise InputError("no games are left to predict; name two teams, or give until or week")
    if not (undated := np.isnat(rows.date)).all():
        rows = rows.take(~undated)
    rows = rows.take(rows.season == rows.season.min())
    week = weeks_of(rows)
    rows = rows.take(week == week.min())
    return rows.take(np.argsort(rows.date, kind="stable"))


def fixtures(
    ranking: Report, rated: Games, odds: Odds, names: Sequence[Name], rows: Rows
) -> Matchups:
    """Predictions for these games, whose teams index `names`, from the home side."""
    teams, (home, away) = np.unique([rows.home, rows.away], return_inverse=True)
    names = [names[team] for team in teams.tolist()]
    listed = map(rated.listing.get, names)
    odds = odds.among(np.array([-1 if at is None else rated.nodes[at] for at in listed]), names)
    game = (home, away, 1 - rows.neutral)
    chances, draws = odds.chance(*game), odds.draw(*game)
    margins = odds.gap(*game) if odds.in_points or not np.isnan(rated.played.margin).any() else None
    table: dict[str, Any] = {} if np.isnat(rows.date).all() else {"date": rows.date}
    table |= {"home": team_column(names).gather(home), "away": team_column(names).gather(away)}
    table |= {"neutral": rows.neutral, "home_chance": chances, "home_win": chances - draws / 2}
    table |= {"draw": draws, "away_win": 1 - chances - draws / 2}
    if margins is not None:
        table["margin"] = margins
    heading = dated("Predictions", rated)
    return Fixtures(
        frame_of(table),
        ranking.title,
        ranking.notes,
        _FORMATS,
        heading,
        chances=chances,
        margins=margins,
    )


def _find(games: Games, odds: Odds, name: Name) -> tuple[Name, int, str]:
    """A name as the games spell it, the node that it plays as or -1, and what to say of that."""
    if (node := games.directory.get(name)) is not None:
        return games.teams[node], node, ""
    listed = games.listing.get(name)
    if listed is not None and games.nodes[listed] >= 0:
        return name, games.nodes[listed], ""
    if name_key(name) in odds.prior.points:
        return name, -1, f"{name} has no games, so it plays at its prior."
    if games.field.outsider[games.listing[name]]:
        raise InputError(f"{name!r} is an outsider with no rating; outsiders='keep' rates it")
    return name, -1, f"{name} has no games, so it plays as a newcomer."


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
