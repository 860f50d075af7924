"""A season split at the cut-off, with nothing left of what happened after it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from fastrank.base.errors import InputError
from fastrank.base.names import Directory
from fastrank.games import Games, Name, Rows
from fastrank.games.field import repeats

from .league import League, league_from_games, league_from_table
from .stages import usable_rows

MAX_TEAMS, MAX_GAMES, MAX_WEEKS = 1_000, 50_000, 120


@dataclass(frozen=True, eq=False)
class Season:
    """Rows number the teams as `teams` does, and `conference_game` is 1 or 0."""

    teams: tuple[Name, ...]  # a pooled team comes last
    pooled: bool
    ranked: np.ndarray  # by team: neither pooled nor provisional
    league: League
    year: int
    past: Rows
    future: Rows  # week by week
    future_week: np.ndarray  # from 0, with no gaps
    paired: Rows  # title games that are not played yet, but whose teams are certain
    notes: tuple[str, ...]
    listing: Directory  # every name in the games, pooled teams' too
    sides: np.ndarray  # [(home, away), game of `rows`]: indices into `listing`
    membership_known: bool
    min_games: int | None

    @property
    def weeks(self) -> int:
        return int(self.future_week.max(initial=-1)) + 1

    @cached_property
    def scored(self) -> bool:
        return not np.isnan(self.past.margin).all()

    @cached_property
    def rows(self) -> Rows:
        """The past games, and then those to come."""
        return self.past.followed_by(self.future)

    @cached_property
    def directory(self) -> Directory:
        return Directory(self.teams[: len(self.teams) - self.pooled], self.listing.aliases)

    def games(self, rows: Rows) -> Games:
        """These rows as games that the public methods rate."""
        pool = len(self.teams) - 1 if self.pooled else -1
        rows = replace(rows, home_outsider=rows.home == pool, away_outsider=rows.away == pool)
        names = self.teams[: len(self.teams) - self.pooled] + ("",) * self.pooled
        return Games(
            names,
            rows,
            self.league.conferences,
            membership_known=self.membership_known,
            min_games=self.min_games,
        )


def split_season(games: Games, table: Any) -> Season:
    games.require_games()
    games, year, notes = _latest_season(games)
    if table is None:
        league = league_from_games(games, year)
    else:
        members, league = league_from_table(games, table)
        games = games.select(members=members)
    copies = repeats(games.rows)
    _check_size(len(games.teams) - games.field.pooled, copies.sum())
    rows = replace(games.rows, weight=games.rows.weight / copies)
    rows = rows.take(np.arange(len(rows)).repeat(copies.astype(int)))
    rows = _without_later_results(rows, games.until)
    rows, week, paired, left_out = usable_rows(rows, league, games)

    # Who is pooled or provisional follows from the whole schedule, not from the first weeks.
    whole = replace(games, rows=replace(rows, result=np.ones(len(rows))), until=None)
    field = whole.field
    _check_size(len(field.teams) - field.pooled, len(field.played))
    source = np.full(len(field.teams), -1)
    source[field.node[field.node >= 0]] = np.flatnonzero(field.node >= 0)
    league = league.among(np.where(field.provisional, -1, source))
    kept = field.source_row
    sides = np.array([rows.home[kept], rows.away[kept]])
    rows = replace(field.played, result=rows.result[kept])
    rows = replace(
        rows,
        conference_game=(rows.conference_game == 1) & (league.shared_by(rows) >= 0),
        home_conference=league.conference[rows.home],
        away_conference=league.conference[rows.away],
    )
    week, paired, known = week[kept], paired[kept], ~np.isnan(rows.result)
    ranked = ~field.provisional & (source >= 0)
    if not known.any() or not ranked.any():
        raise InputError("no regular-season game of a ranked team has been played yet")

    to_come = ~known & ~paired
    order = np.lexsort((rows.away, rows.home, rows.date, week))
    order = order[to_come[order]]
    weeks, future_week = np.unique(week[order], return_inverse=True)
    if len(weeks) > MAX_WEEKS:
        raise InputError(f"{len(weeks):,} weeks to play is past a forecast's limit of {MAX_WEEKS}")
    if not len(order) and not league.conferences:
        how = "blank the later scores" if np.isnat(rows.date).any() else "give until"
        notes += (f"No games are left to play; {how} for an earlier cut-off.",)
    notes = (
        *games.source_notes,
        *notes,
        *field.notes,
        *left_out,
        *league.notes * bool(league.conferences),
    )
    return Season(
        field.teams,
        field.pooled,
        ranked,
        league,
        year,
        rows.take(known),
        rows.take(order),
        future_week,
        rows.take(paired),
        notes,
        games.listing,
        sides[:, np.append(np.flatnonzero(known), order)],
        games.membership_known or games.outsiders is not None,
        games.min_games,
    )


def _check_size(teams: int, games: float) -> None:
    if teams > MAX_TEAMS:
        raise InputError(f"{teams:,} teams is past a forecast's limit of {MAX_TEAMS:,}")
    if games > MAX_GAMES:
        raise InputError(f"{games:,.0f} games is past a forecast's limit of {MAX_GAMES:,}")


def _latest_season(games: Games) -> tuple[Games, int, tuple[str, ...]]:
    year = max(games.seasons, default=0)
    rows = games.rows
    other = (rows.season != year) & (rows.season != 0)
    note = (f"Only season {year} is used.",) * bool(other.any())
    wanted = ~other & (rows.weight > 0)
    return games if wanted.all() else replace(games, rows=rows.take(wanted)), year, note


def _without_later_results(rows: Rows, until: np.datetime64 | None) -> Rows:
    """Some files name the winner first on a neutral field, so that order is forgotten too."""
    unknown = np.isnan(rows.result) | (False if until is None else rows.date > until)
    swap = unknown & rows.neutral & (rows.home > rows.away)
    columns = {
        name: np.where(unknown, np.nan, getattr(rows, name))
        for name in ("result", "home_score", "away_score")
    }
    for suffix in ("", "_outsider"):
        home, away = getattr(rows, f"home{suffix}"), getattr(rows, f"away{suffix}")
        columns[f"home{suffix}"], columns[f"away{suffix}"] = np.where(
            swap, [away, home], [home, away]
        )
    return replace(rows, **columns)
