"""A season split at the cut-off, with nothing left of what happened after it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from fastrank.base.errors import InputError
from fastrank.base.names import Directory
from fastrank.games import Games, Name, Rows, Stage
from fastrank.games.field import repeats
from fastrank.kernels.season.games import WIDEST_MARGIN
from fastrank.sources.types import TableSource

from .competitions import Competition, CompetitionChoice, choose_competition
from .formats import MAX_GAMES, MAX_TEAMS
from .league import (
    League,
    league_from_games,
    league_from_rules,
    league_from_table,
    playing,
    with_divisions,
)
from .round_robin import with_missing_fixtures
from .stages import overdue, usable_rows
from .titles import TitleGames, title_games

MAX_WEEKS = 120
_LAST_OF_DIVISIONS = (
    2023  # most conferences then gave them up, and some schedules only look divided
)


@dataclass(frozen=True, eq=False)
class Season:
    """Rows number the teams as `teams` does, and `conference_game` is 1 or 0."""

    teams: tuple[Name, ...]  # a pooled team comes last
    pooled: bool
    ranked: np.ndarray  # by team: neither pooled nor provisional
    league: League
    competition: Competition
    year: int
    past: Rows
    future: Rows  # week by week
    future_week: np.ndarray  # from 0, with no gaps
    week_gaps: np.ndarray  # the weeks from each of those to the next, and 1 after the last
    paired: Rows  # title games that are not played yet, but whose teams are certain
    notes: tuple[str, ...]
    postseason: Rows  # the results so far, with teams as indices into `listing`
    known: Games  # every result up to the cut-off, earlier seasons' too
    source: np.ndarray  # by team: its index in `listing`; for a pooled team, some outsider's
    sides: np.ndarray  # [(home, away), game of `rows`]: indices into `listing`

    @property
    def listing(self) -> Directory:
        """Every name in the games, pooled teams' too."""
        return self.known.listing

    @property
    def weeks(self) -> int:
        return int(self.future_week.max(initial=-1)) + 1

    @cached_property
    def week_start(self) -> np.ndarray:
        """Where each week starts in `future`, and where the last one ends."""
        return self.future_week.searchsorted(np.arange(self.weeks + 1))

    def day_of(self, week: int) -> np.datetime64:
        """The first day of a week to come, or a week after the last game; NaT without dates."""
        if week < self.weeks:
            return self.future.date[self.week_start[week]]
        return self.rows.date.max() + np.timedelta64(7, "D")

    @cached_property
    def title_games(self) -> TitleGames:
        return title_games(self.league, self.past, self.paired)

    @property
    def simulated_games(self) -> int:
        return len(self.future) + len(self.title_games.held)

    @cached_property
    def scored(self) -> bool:
        return not np.isnan(self.known.played.margin).all()

    @cached_property
    def spread(self) -> float:
        """The root mean square of the margins so far; without scores, every margin is 1."""
        return (
            float(np.sqrt(np.nanmean(self.known.played.margin**2))) or 1.0 if self.scored else 1.0
        )

    @cached_property
    def step(self) -> float:
        """Simulated margins are multiples of this."""
        whole = not np.nan_to_num(self.known.played.margin % 1).any()
        return 1.0 if whole and self.spread < WIDEST_MARGIN / 8 else self.spread / 32

    def with_margins(self, rows: Rows, steps: np.ndarray) -> Rows:
        """These games, played. Losers score 0."""
        margin = steps.astype(float) * self.step
        home, away = (np.maximum(side, 0 if self.scored else np.nan) for side in (margin, -margin))
        return replace(rows, result=(1 + np.sign(margin)) / 2, home_score=home, away_score=away)

    def steps_of(self, rows: Rows) -> np.ndarray:
        """The margins of games that were played, in steps. A win without scores is by one."""
        return np.where(np.isnan(rows.margin), 2 * rows.result - 1, rows.margin / self.step)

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
            membership_known=self.known.membership_known or self.known.outsiders is not None,
            min_games=self.known.min_games,
        )


def split_season(games: Games, table: TableSource | None, choice: CompetitionChoice) -> Season:
    try:
        games.require_games()
    except InputError as error:
        raise InputError(f"{error}; give the season before too, to forecast from it") from None
    known, year = games, _year_to_forecast(games)
    games = _of_year(games, year)
    competition = choose_competition(choice, games, known, year, listed=table is not None)
    known = _under_present_names(known, games, competition)
    if table is None and not competition.conferences:
        league = league_from_games(games, year, competition)
    else:
        members, league = (
            league_from_rules(games, competition)
            if table is None
            else league_from_table(games, table, competition)
        )
        known = known.select(members=members)
        games = _of_year(known, year)
    copies = repeats(games.rows)
    _check_size(len(games.teams) - games.field.pooled, copies.sum())
    rows = replace(games.rows, weight=games.rows.weight / copies)
    rows = rows.take(np.arange(len(rows)).repeat(copies.astype(int)))
    rows = _without_later_results(rows, games.until)
    postseason = rows.take((rows.stage == Stage.POSTSEASON) & ~np.isnan(rows.result))
    rows, notes = with_missing_fixtures(rows, competition.legs)
    rows, week, paired, left_out = usable_rows(rows, league, games, competition.committee)
    if table is None and not competition.conferences and year <= _LAST_OF_DIVISIONS:
        league = with_divisions(league, rows)

    # Who is pooled or provisional follows from the whole schedule, not from the first weeks.
    whole = replace(games, rows=replace(rows, result=np.ones(len(rows))), until=None)
    field = whole.field
    _check_size(len(field.teams) - field.pooled, len(field.played))
    source = np.full(len(field.teams), -1)
    source[field.node[field.node >= 0]] = np.flatnonzero(field.node >= 0)
    ranked = ~field.provisional & (source >= 0)
    league = league.among(np.where(ranked, source, -1))
    source[source < 0] = field.outsider.argmax()
    kept = field.source_row
    sides = np.array([rows.home[kept], rows.away[kept]])
    rows = replace(field.played, result=rows.result[kept])
    rows = replace(
        rows,
        conference_game=(rows.conference_game == 1) & (league.shared_by(rows) >= 0),
        home_conference=league.conference[rows.home],
        away_conference=league.conference[rows.away],
    )
    week, paired, played = week[kept], paired[kept], ~np.isnan(rows.result)
    if not ranked.any():
        raise InputError("no team has enough regular-season games to be ranked")

    to_come = ~played & ~paired
    order = np.lexsort((rows.away, rows.home, rows.date, week))
    order = order[to_come[order]]
    weeks, future_week = np.unique(week[order], return_inverse=True)
    if len(weeks) > MAX_WEEKS:
        raise InputError(f"{len(weeks):,} weeks to play is past a forecast's limit of {MAX_WEEKS}")
    if not len(order) and not league.conferences:
        how = "blank the later scores" if np.isnat(rows.date).any() else "give that day as until"
        notes += (f"No games are left to play. To forecast from an earlier day, {how}.",)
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
        competition,
        year,
        rows.take(played),
        rows.take(order),
        future_week,
        np.diff(weeks, append=weeks[-1:] + 1),
        rows.take(paired),
        notes,
        postseason,
        known,
        source,
        sides[:, np.append(np.flatnonzero(played), order)],
    )


def _check_size(teams: int, games: float) -> None:
    if teams > MAX_TEAMS:
        raise InputError(f"{teams:,} teams is past a forecast's limit of {MAX_TEAMS:,}")
    if games > MAX_GAMES:
        raise InputError(f"{games:,.0f} games is past a forecast's limit of {MAX_GAMES:,}")


def _year_to_forecast(games: Games) -> int:
    """The season of the last result; or the next one, if the cut-off falls between the two."""
    year, rows = max(games.seasons, default=0), games.rows
    later = rows.season[rows.season > year]
    own = rows.take(rows.season == year)
    if games.until is None:
        over = not (np.isnan(own.result) & ~overdue(own)).any()
    else:
        over = not (own.date >= games.until).any()
    return int(later.min()) if over and year and len(later) else year


def _of_year(games: Games, year: int) -> Games:
    rows = games.rows
    wanted = ((rows.season == year) | (rows.season == 0)) & (rows.weight > 0)
    return games if wanted.all() else replace(games, rows=rows.take(wanted))


def _under_present_names(known: Games, season: Games, competition: Competition) -> Games:
    """A team that has changed its name keeps its history."""
    index = np.arange(len(known.names))
    for name, present in competition.present_names(playing(season)).items():
        if (team := known.listing.get(name)) is not None:
            index[team] = known.listing[present]
    rows = known.rows.renumbered(index)
    return known if rows is known.rows else replace(known, rows=rows)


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
