"""`Games`: results, and the selection that is made from them."""

import dataclasses
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fastrank.base import checks
from fastrank.base.cached import cached_property
from fastrank.base.errors import InputError
from fastrank.base.frames import Frame, PandasFrame, as_pandas, frame_of
from fastrank.base.names import Directory, Name
from fastrank.base.wording import counted

from . import selection
from .build import Where, checked_rows
from .field import Field, recency, repeats, settle_field
from .flip import flipped
from .listing import GameList, game_columns, require_all
from .rows import Rows
from .seasons import seasons_of
from .selection import Members
from .sequences import PerGame, row_number, rows_from_matrix, rows_from_results

_POOLED_GAME = 0.4
_LEAST_LEAGUE, _EARLY_GAMES = 8, 5
OUTSIDER_POLICIES = ("pool", "drop", "keep")


@dataclass(frozen=True, eq=False, repr=False)
class Games(GameList):
    """Game results. They never change: `select` and `flip` return new ones.

    Make them with `read`, `synthetic`, `Games.from_results` or `Games.from_matrix`.

    Attributes
    ----------
    names, rows
        The source as it was given.
    teams, played
        What methods rate: the finished games up to the cut-off, with outsiders pooled or
        dropped. `played` has arrays such as home, away and result, in which teams are indices
        into `teams`.

    Examples
    --------
    >>> import fastrank as fr
    >>> games = fr.Games.from_results(["Ash", "Elm"], ["Elm", "Oak"])
    >>> len(games), games.teams
    (2, ('Ash', 'Elm', 'Oak'))
    """

    @staticmethod
    def from_results(
        winners: Iterable[Name],
        losers: Iterable[Name],
        *,
        winner_score: PerGame = None,
        loser_score: PerGame = None,
        tie: PerGame = None,
        venue: PerGame = None,
        date: PerGame = None,
        weight: PerGame = None,
        week: PerGame = None,
        season: PerGame = None,
    ) -> "Games":
        """Games from winners and losers. Each keyword is one value, or one for each game.

        Parameters
        ----------
        winners, losers : sequence of str or int
            The two teams of each game.
        winner_score, loser_score : float, optional
            Equal scores are a tie; None or NaN marks an unplayed game.
        tie : bool, optional
            Marks ties where there are no scores.
        venue : {"neutral", "home", "away"}, optional
            The winner's.
        date, week, season : optional
            When it was played.
        weight : float, optional
            2 counts a game twice, and 0 leaves it out.

        Returns
        -------
        Games
            The games.

        Examples
        --------
        >>> import fastrank as fr
        >>> fr.Games.from_results(["Ash", "Elm"], ["Elm", "Oak"], venue="home")
        <Games: 2 games, 3 teams>
        """
        given = {"winner_score": winner_score, "loser_score": loser_score, "tie": tie}
        given |= {"venue": venue, "date": date, "weight": weight, "week": week, "season": season}
        given = {name: value for name, value in given.items() if value is not None}
        return build_games(*rows_from_results(winners, losers, given), row_number)

    @staticmethod
    def from_matrix(wins: ArrayLike, *, teams: Iterable[Name] | None = None) -> "Games":
        """Games from counts of wins.

        Parameters
        ----------
        wins : square array, dense or sparse
            wins[i, j] is i's wins over j. Half a win each way is a tie.
        teams : sequence of str or int, optional
            The names; by default a frame's labels, or the numbers from 0.

        Returns
        -------
        Games
            The games.

        Examples
        --------
        >>> import fastrank as fr
        >>> games = fr.Games.from_matrix([[0, 3], [1, 0]], teams=["Ash", "Elm"])
        >>> fr.colley(games).records
        ['3-1', '1-3']
        """
        games = build_games(*rows_from_matrix(wins, teams), row_number)
        return replace(games, listed=tuple(range(len(games.names))))

    def select(
        self,
        *,
        season: int | Iterable[int] | None = None,
        since: checks.Day | None = None,
        until: checks.Day | None = None,
        week: int | None = None,
        outsiders: str | None = None,
        members: Members | None = None,
        min_games: int | None = None,
        postseason: bool = True,
    ) -> "Games":
        """New games, with any of these choices added to the earlier ones.

        Parameters
        ----------
        season : int or ints, optional
            The seasons to keep.
        since, until : date or str, optional
            The first and last days of play that count.
        week : int, optional
            The last week that counts, in the last of the seasons.
        outsiders : {"pool", "drop", "keep"}, optional
            What to do with teams that are not members.
        members : names or path, optional
            Who belongs to the league.
        min_games : int, optional
            A team with fewer games is provisional.
        postseason : bool
            False leaves out bowls and playoffs.

        Returns
        -------
        Games
            The games.

        Examples
        --------
        >>> import fastrank as fr
        >>> fr.synthetic(teams=8).select(since="2000-09-09", until="2000-09-16")
        <Games: 8 games, 8 teams>
        """
        games = self
        if season is not None:
            games = selection.in_seasons(games, season)
        if not checks.flag("postseason", postseason):
            games = selection.regular_season(games)
        if until is not None:
            games = selection.through_day(games, checks.day("until", until))
        if week is not None:
            week, last = checks.whole("week", week, 0, 9999), max(games.seasons, default=0)
            games = selection.through_week(games, week, last)
        if since is not None:  # after `week`, which may count from the first game
            games = selection.since_day(games, checks.day("since", since))
        if members is not None:
            games = selection.with_members(games, members)
        if outsiders is not None:
            games = replace(
                games, outsiders=checks.choice("outsiders", outsiders, OUTSIDER_POLICIES)
            )
        if min_games is not None:
            games = replace(games, min_games=checks.whole("min_games", min_games, 0))
        return games

    def flip(
        self, a: Name, b: Name, date: checks.Day | None = None, *, meeting: int | None = None
    ) -> "Games":
        """The same games with one result reversed, scores included.

        Parameters
        ----------
        a, b : str or int
            The two teams.
        date : date or str, optional
            Which game, if they met more than once.
        meeting : int, optional
            Or which of their meetings, from 1.

        Returns
        -------
        Games
            The games.

        Examples
        --------
        >>> import fastrank as fr
        >>> games = fr.Games.from_results(["Ash", "Elm"], ["Elm", "Oak"])
        >>> fr.colley(games.flip("Ash", "Elm")).teams[0]
        'Elm'
        """
        rows, winner, loser = flipped(self, a, b, date, meeting)
        notes = (*self.source_notes, f"What if: {winner} beat {loser}.")
        return replace(self, rows=rows, source_notes=notes, flips=(*self.flips, (winner, loser)))

    def to_polars(self) -> Frame:
        """The played games, one to a row, with outsiders under their own names.

        Returns
        -------
        polars.DataFrame
            `result` is the home side's: 1, 0.5 or 0. `read` takes the frame back.

        Examples
        --------
        >>> import fastrank as fr
        >>> games = fr.Games.from_results(["Ash", "Elm"], ["Elm", "Oak"])
        >>> games.to_polars()["home", "away", "result"].rows()
        [('Ash', 'Elm', 1.0), ('Elm', 'Oak', 1.0)]
        """
        return frame_of(game_columns(self, self.field.source_row))

    def to_pandas(self) -> PandasFrame:
        """`to_polars`, as a pandas frame."""
        return as_pandas(self.to_polars())

    def with_played(self, played: Rows) -> "Games":
        """Other games between `teams`, all of which play, with the same ones ranked."""
        node, row = np.arange(len(self.teams)), np.arange(len(played))
        field = replace(self.field, played=played, outsider=node < 0, source_row=row, node=node)
        return _Resampled(self.teams, played, settled=field)

    def __len__(self) -> int:
        return len(self.played)

    def __repr__(self) -> str:
        return f"<Games: {counted(len(self), 'game')}, {counted(len(self.teams), 'team')}>"

    @cached_property
    def field(self) -> Field:
        return settle_field(self)

    @cached_property
    def teams(self) -> tuple[Name, ...]:
        """The teams that have played, in the order that `played` numbers them."""
        return self.field.teams

    @cached_property
    def played(self) -> Rows:
        return self.field.played

    @cached_property
    def directory(self) -> Directory:
        """Finds a team's index in `teams`."""
        return Directory(self.teams, self.aliases)

    @cached_property
    def seasons(self) -> tuple[int, ...]:
        """The seasons of the played games."""
        return seasons_of(self.played)

    @cached_property
    def groups(self) -> np.ndarray:
        """Each team's group of teams connected by games: 0 for the largest, then 1, and so on."""
        from fastrank.kernels.core.graph import components

        label, count = components(len(self.teams), self.played.home, self.played.away)
        if count > 1:
            by_size = np.argsort(-np.bincount(label), kind="stable")
            label = np.argsort(by_size).astype(np.int32)[label]
        return label

    @cached_property
    def records(self) -> np.ndarray:
        """Each team's wins, losses and ties, as three columns."""
        return self.records_in(True)

    def records_in(self, which: np.ndarray | bool) -> np.ndarray:
        """`records`, over the played games that this mask picks."""
        result, count = self.played.result, self.counts * which
        won, lost, tied = (count * (result == value) for value in (1, 0, 0.5))
        columns = self.totals(won, lost), self.totals(lost, won), self.totals(tied, tied)
        return np.stack(columns, axis=1).astype(np.int64)

    @property
    def is_early(self) -> bool:
        """Whether these are only a league's first few weeks."""
        if len(self.teams) < _LEAST_LEAGUE or 2 * len(self) > _EARLY_GAMES * len(self.teams):
            return False
        return bool(np.ptp(self.played.date) <= np.timedelta64(7 * _EARLY_GAMES, "D"))

    @property
    def notes(self) -> tuple[str, ...]:
        """What a reader of any result from these games should know."""
        return (*self.source_notes, *self.field.notes, *self.span_notes)

    @property
    def span_notes(self) -> tuple[str, ...]:
        """Those of the `notes` that matter only where several seasons are taken as one."""
        if len(self.seasons) <= 1:
            return ()
        span = f"{len(self.seasons)} seasons, {self.seasons[0]} to {self.seasons[-1]}"
        return (f"The games span {span}; choose one with --season or select(season=).",)

    def totals(self, to_home: np.ndarray, to_away: np.ndarray) -> np.ndarray:
        """For each team, the sum over its played games of the value for its side."""
        from fastrank.kernels.core.graph import team_totals

        rows = self.played
        if not len(to_home) == len(to_away) == len(rows):
            raise InputError("totals needs one value for each played game")
        return team_totals(len(self.teams), rows.home, rows.away, to_home, to_away)

    def faded(self, half_life: float | None) -> "Games":
        """The same games, whose `weights` halve for every `half_life` days before the last one."""
        if half_life is None:
            return self
        days = checks.number("half_life", half_life, 0)
        self.require_dates("half_life")
        return replace(self, half_life=days)

    @property
    def weights(self) -> np.ndarray:
        """What each played game counts for."""
        rows = self.played
        return (
            rows.weight if self.half_life is None else rows.weight * recency(rows, self.half_life)
        )

    @cached_property
    def counts(self) -> np.ndarray:
        """How many games each played row stands for."""
        return repeats(self.played)

    @cached_property
    def evidence(self) -> np.ndarray:
        """`counts`, less what has faded. A pool is many teams, so a game against it tells less."""
        rows, count = self.played, self.counts
        if self.field.pooled:
            pool = np.maximum(rows.home, rows.away) == len(self.teams) - 1
            count = count * np.where(pool, _POOLED_GAME, 1)
        return count if self.half_life is None else count * recency(rows, self.half_life)

    @cached_property
    def nodes(self) -> np.ndarray:
        """For each of `names`, the index in `teams` that it plays as; -1 if it has no rating."""
        pool = len(self.teams) - 1 if self.field.pooled else -1
        return np.where(self.field.outsider & (self.field.node < 0), pool, self.field.node)

    def require_games(self) -> None:
        if len(self):
            return
        if self.until is not None and not (self.rows.date <= self.until).any() and len(self.rows):
            first = np.nanmin(self.rows.date)
            raise InputError(f"no games were played by {self.until}; the first is on {first}")
        raise InputError(" ".join(["there are no played games to rate.", *self.field.notes]))

    def require_scores(self, purpose: str) -> None:
        require_all(np.isnan(self.played.margin), self.played, self.teams, purpose, "scores")


@dataclass(frozen=True, eq=False, repr=False)
class _Resampled(Games):
    settled: Field = dataclasses.field(kw_only=True)

    @cached_property
    def field(self) -> Field:
        return self.settled if self.settled.played is self.rows else settle_field(self)


def build_games(spellings: Sequence[Name], rows: Rows, where: Where, **about: Any) -> Games:
    """Games from rows whose teams index `spellings`; `about` are other fields of `Games`."""
    names, rows, merged = checked_rows(spellings, rows, where)
    return Games(names, rows, source_notes=about.pop("source_notes", ()) + merged, **about)
