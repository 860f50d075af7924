"""`Games`: results, and the selection that is made from them."""

import dataclasses
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.base.names import Directory, Name, name_key
from fastrank.base.wording import counted, some

from .field import Field, repeats, settle_field
from .rows import Rows, Stage
from .seasons import chosen_seasons

OUTSIDER_POLICIES = ("pool", "drop", "keep")
Members = Iterable[Name] | str | os.PathLike[str]
_LEAST_RECENCY = 1e-9


@dataclass(frozen=True, eq=False, repr=False)
class Games:
    """Game results. Make one with `fastrank.read`, `fastrank.synthetic` or `from_results`.

    `names` and `rows` hold the source as it was given. `teams` and `played` are what methods rate:
    the finished games up to the cut-off, with outsiders pooled or dropped.
    """

    names: tuple[Name, ...]
    rows: Rows
    conferences: tuple[str, ...] = ()
    membership_known: bool = False
    listed: tuple[int, ...] = ()  # teams to show even if they have no games
    until: np.datetime64 | None = None
    outsiders: str | None = None
    min_games: int | None = None
    source_notes: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()  # the files read, so that no output overwrites one
    aliases: Mapping[str, str] = dataclasses.field(default_factory=dict)  # by `name_key`
    undated: str = ""  # why the source's dates were not taken, if it had any
    strengths: Mapping[Name, float] | None = None  # the truth, in a synthetic league

    @staticmethod
    def from_results(
        winners: Iterable[Name],
        losers: Iterable[Name],
        *,
        winner_score: Any = None,
        loser_score: Any = None,
        tie: Any = None,
        venue: Any = None,
        date: Any = None,
        weight: Any = None,
        week: Any = None,
        season: Any = None,
    ) -> "Games":
        """Games from winners and losers. Each keyword is one value, or one for each game.

        `venue` is the winner's: "home", "away" or "neutral" (the default). Equal scores are a tie;
        a score of None or NaN marks an unplayed game.
        """
        from .results import from_results

        given = {"winner_score": winner_score, "loser_score": loser_score, "tie": tie}
        given |= {"venue": venue, "date": date, "weight": weight, "week": week, "season": season}
        return from_results(winners, losers, {k: v for k, v in given.items() if v is not None})

    def select(
        self,
        *,
        season: int | Iterable[int] | None = None,
        until: checks.Day | None = None,
        outsiders: str | None = None,
        members: Members | None = None,
        min_games: int | None = None,
        postseason: bool = True,
    ) -> "Games":
        """A new `Games` with any of these choices added to the earlier ones.

        `until` is the last day of play that counts. `members` (names, or a file of them) says who
        belongs to the league; `outsiders` is "pool", "drop" or "keep" for all the rest. A team with
        fewer than `min_games` games is provisional. `postseason=False` leaves out bowls and
        playoffs.
        """
        games = self
        if season is not None:
            games = games._in_seasons(season)
        if not checks.flag("postseason", postseason):
            games = games._regular_season()
        if until is not None:
            last = checks.day("until", until)
            games.require_dates("until")
            games = replace(games, until=last if self.until is None else min(last, self.until))
        if members is not None:
            games = games._with_members(members)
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
        """The same games with the result between `a` and `b` reversed, scores included.

        If they met more than once, `date` says which game, or `meeting` (1 for the first) does.
        """
        from .flip import flip

        return flip(self, a, b, date, meeting)

    def __len__(self) -> int:
        return len(self.played)

    def __repr__(self) -> str:
        return f"<Games: {counted(len(self), 'game')}, {counted(len(self.teams), 'team')}>"

    @cached_property
    def field(self) -> Field:
        return settle_field(self)

    @property
    def teams(self) -> tuple[Name, ...]:
        """The teams that have played, in the order that `played` numbers them."""
        return self.field.teams

    @property
    def played(self) -> Rows:
        return self.field.played

    @cached_property
    def directory(self) -> Directory:
        """Finds a team's index in `teams`."""
        return Directory(self.teams, self.aliases)

    @cached_property
    def listing(self) -> Directory:
        """Finds a team's index in `names`."""
        return Directory(self.names, self.aliases)

    @cached_property
    def seasons(self) -> tuple[int, ...]:
        """The seasons of the played games."""
        return _seasons_of(self.played)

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
        result, count = self.played.result, repeats(self.played)
        won, lost, tied = (count * (result == value) for value in (1, 0, 0.5))
        columns = self.totals(won, lost), self.totals(lost, won), self.totals(tied, tied)
        return np.stack(columns, axis=1).astype(np.int64)

    @property
    def notes(self) -> tuple[str, ...]:
        """What a reader of any result from these games should know."""
        notes = (*self.source_notes, *self.field.notes)
        if len(self.seasons) > 1:
            span = f"{len(self.seasons)} seasons, {self.seasons[0]} to {self.seasons[-1]}"
            notes += (f"The games span {span}; choose one with --season or select(season=).",)
        return notes

    def totals(self, to_home: np.ndarray, to_away: np.ndarray) -> np.ndarray:
        """For each team, the sum over its played games of the value for its side."""
        from fastrank.kernels.core.graph import team_totals

        rows = self.played
        if not len(to_home) == len(to_away) == len(rows):
            raise InputError("totals needs one value for each played game")
        return team_totals(len(self.teams), rows.home, rows.away, to_home, to_away)

    def weights(self, half_life: float | None = None) -> np.ndarray:
        """Each played game's weight, halved for every `half_life` days before the last game."""
        rows = self.played
        if half_life is None:
            return rows.weight
        days = checks.number("half_life", half_life, 0)
        self.require_dates("half_life")
        age = (rows.date.max() - rows.date).astype(float)
        # The floor keeps old games from rounding to nothing, which would cut the schedule apart.
        return rows.weight * np.maximum(0.5 ** (age / days), _LEAST_RECENCY)

    def require_games(self) -> None:
        if len(self):
            return
        if self.until is not None and not (self.rows.date <= self.until).any() and len(self.rows):
            first = np.nanmin(self.rows.date)
            raise InputError(f"no games were played by {self.until}; the first is on {first}")
        raise InputError(" ".join(["there are no played games to rate.", *self.field.notes]))

    def require_scores(self, purpose: str) -> None:
        self._require(np.isnan(self.played.margin), self.played, self.teams, purpose, "scores")

    def require_dates(self, purpose: str) -> None:
        undated = np.isnat(self.rows.date) & ~np.isnan(self.rows.result)
        if undated.any() and self.undated:
            raise InputError(f"{purpose} needs dates, but {self.undated}")
        self._require(undated, self.rows, self.names, purpose, "dates")

    @staticmethod
    def _require(
        missing: np.ndarray, rows: Rows, names: tuple[Name, ...], purpose: str, what: str
    ) -> None:
        if missing.any():
            first = missing.argmax()
            game = f"{names[rows.home[first]]} v {names[rows.away[first]]}"
            raise InputError(
                f"{purpose} needs {what}, and these games have none"
                if missing.all()
                else f"{purpose} needs {what}, which are missing from "
                f"{counted(missing.sum(), 'game')}, first {game}"
            )

    def _in_seasons(self, season: int | Iterable[int]) -> "Games":
        present = _seasons_of(self.rows)
        if not present:
            if self.undated:
                raise InputError(f"choosing a season needs dates, but {self.undated}")
            raise InputError("these games have no seasons or dates to choose a season by")
        wanted = chosen_seasons("season", season, present)
        return replace(self, rows=self.rows.take(np.isin(self.rows.season, wanted)))

    def _regular_season(self) -> "Games":
        regular = self.rows.stage != Stage.POSTSEASON
        note = () if not regular.all() else ("No game is marked as postseason; none was left out.",)
        return replace(self, rows=self.rows.take(regular), source_notes=self.source_notes + note)

    def _with_members(self, members: Members) -> "Games":
        sources = self.sources
        if isinstance(members, str | os.PathLike):
            from fastrank.sources.side_tables import read_members

            sources += (os.path.expanduser(members),)
            members = read_members(members)
        if not isinstance(members, Iterable):
            raise InputError(f"members must be names or a file of names, not {members!r}")
        asked = {name_key(name): name for name in members}.values()
        absent = tuple(name for name in asked if self.listing.get(name) is None)
        if len(absent) == len(asked):
            raise InputError(f"no member has a game; the teams are {some(self.names)}")
        # A misspelt member would otherwise be pooled with the outsiders unnoticed.
        notes = tuple(
            f"Member {name!r} is not in the games{checks.suggestion(name, self.names) or '.'}"
            for name in absent[:5]
        )
        names = self.names + absent
        listed = tuple(map(Directory(names, self.aliases).__getitem__, asked))
        outsider = np.ones(len(names), bool)
        outsider[list(listed)] = False
        home, away = outsider[self.rows.home], outsider[self.rows.away]
        return replace(
            self,
            names=names,
            rows=replace(self.rows, home_outsider=home, away_outsider=away),
            membership_known=True,
            listed=listed,
            source_notes=self.source_notes + notes,
            sources=sources,
        )


def _seasons_of(rows: Rows) -> tuple[int, ...]:
    return tuple(season for season in np.unique(rows.season).tolist() if season)
