"""What the ratings through time share: a state that takes more games, and each team's path."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, Generic, Protocol, Self, TypeVar

import numpy as np

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.base.frames import Figure, Frame, frame_of, team_column
from fastrank.base.wording import counted
from fastrank.games import Games, Name
from fastrank.games.joining import joined
from fastrank.kernels.filters.timeline import Timeline
from fastrank.odds.model import Odds
from fastrank.results.headings import dated
from fastrank.results.ranking import Ranking, predict
from fastrank.solvers.filters.calendar import ENDLESS, Calendar, known_dates

_PLOTTED_TEAMS = 5


class Filter(Protocol):
    """What a method knows of every team, after some games."""

    def take(self, games: Timeline, *, path: np.ndarray = ...) -> None:
        """Take in more, and fill path[game, side] with the rating and its variance after each."""

    def renumbered(self, index: np.ndarray, size: int, pooled: bool) -> Self:
        """A copy with team i as team index[i] of `size`."""

    def restarted(self, size: int, pooled: bool) -> Self:
        """The same rules, before any game."""


F = TypeVar("F", bound=Filter)


@dataclass(frozen=True, eq=False, repr=False)
class EvolvingRanking(Ranking, Generic[F]):
    """Ratings as of the last game, from a method that takes the games in order.

    Examples
    --------
    >>> import fastrank as fr
    >>> games = fr.Games.from_results(["Ash", "Elm"], ["Elm", "Oak"], date="2024-09-07")
    >>> later = fr.Games.from_results(["Yew"], ["Ash"], date="2024-09-14")
    >>> ranking = fr.elo(games).update(later)
    >>> ranking.history("Ash")["rating"].round(1).to_list()
    [1516.0, 1499.3]
    """

    calendar: Calendar = field(kw_only=True)
    state: F = field(kw_only=True)
    deviations: np.ndarray | None = field(default=None, kw_only=True)  # in the order of `values`
    idle_sd: float = field(default=np.nan, kw_only=True)

    @classmethod
    def of(cls, games: Games, calendar: Calendar, state: F) -> Self:
        """The ranking that a state stands for."""
        raise NotImplementedError

    def odds_at(self, week: int, season: int) -> Odds:
        """The odds at a time on the calendar's own clock."""
        raise NotImplementedError

    @cached_property
    def odds(self) -> Odds:
        """The model of a game between any of `games.teams`, in the week of the last game."""
        return self.odds_on()

    def odds_on(self, date: checks.Day | None = None, season: int | None = None) -> Odds:
        """The model of a game on a later date, and in a later season if one is named.

        By then form has faded and doubt has grown. A date counts by its week, Tuesday to Monday,
        and for nothing if the games had no dates.
        """
        day = None if date is None else checks.day("date", date)
        year = None if season is None else checks.whole("season", season, 0, 9999)
        return self.odds_at(*self.calendar.on(day, year))

    @cached_property
    def sd(self) -> np.ndarray:
        """Each rating's standard deviation, best team first; NaN if the method has none."""
        unknown = np.full(len(self.values), np.nan)
        return self.arranged(unknown if self.deviations is None else self.deviations, self.idle_sd)

    def margin(self, team: Name, opponent: Name, venue: str = "neutral") -> float:
        """The points or goals by which `team` should win; `venue` is its own."""
        margins = predict(self, [team], [opponent], venue=[venue]).margins
        if margins is None:
            raise InputError(f"this {self.method} ranking predicts winners, but not margins")
        return float(margins[0])

    def update(self, games: Games, *, repeats: bool = False) -> Self:
        """The ranking after these later games as well, under the same constants.

        Only the new games are worked through, and this ranking does not change. New teams may
        appear. Games that repeat most of the last rated day, scores and all, are refused as sent
        twice, unless `repeats` says that they were played again.
        """
        if not isinstance(games, Games):
            raise InputError(f"expected Games, from fastrank.read, not {type(games).__name__}")
        if not len(games.rows):
            return self
        both, rated = joined(self.games, games), len(self.games)
        new = both.played.take(np.arange(rated, len(both)))
        if not checks.flag("repeats", repeats) and (
            count := self.calendar.resent(both.played, new)
        ):
            raise InputError(
                f"the new games repeat {counted(count, 'game')} of the last {self.calendar.basis} "
                "that was rated; leave those out, or pass repeats=True if they were played again"
            )
        size, pooled = len(both.teams), both.field.pooled
        index = _numbers_in(both, self.games)
        if index is None:  # the new games changed who is an outsider, so the old ones differ
            calendar, state = self.calendar.restarted(size), self.state_before(both)
            new = both.played
        else:
            calendar = self.calendar.renumbered(index, size)
            state = self.state.renumbered(index, size, pooled)
        if len(new):
            calendar, timeline, _ = calendar.through(new)
            self.require_usable(both)
            state.take(timeline)
        labels = {"method": self.method, "settings": self.settings, "rated_by": self.rated_by}
        return self.of(both, calendar, state).labelled(**labels)

    def state_before(self, games: Games) -> F:
        """The same rules before the first of these games, whose teams may be numbered anew."""
        return self.state.restarted(len(games.teams), games.field.pooled)

    def require_usable(self, games: Games) -> None:
        """Raise if the method, as it is set, cannot take these games."""

    def history(self, *teams: Name, smoothed: bool = False) -> Frame:
        """A row for each day that a team played: date, team, rating and sd. By default, all teams.

        Each rating is as it was known then or, if `smoothed`, in the light of all the games.
        Where games have no dates, there is a row for each game, and `game` counts them.
        """
        import polars as pl

        wanted = [self.games.directory[team] for team in teams] or range(len(self.values))
        timeline, order = self._replay
        path = self._smoothed_path if checks.flag("smoothed", smoothed) else self._path
        place = np.full(len(self.values), -1, np.int32)
        place[wanted] = np.arange(len(wanted))
        places = np.stack([place[timeline.home], place[timeline.away]], axis=1).ravel()
        entries = np.flatnonzero(places >= 0)
        entries = entries[np.argsort(places[entries], kind="stable")]
        dated = self.calendar.basis == "date"
        time = known_dates(self.games.played)[order][entries // 2] if dated else entries // 2 + 1
        last = np.append((np.diff(places[entries]) > 0) | (time[1:] != time[:-1]), True)
        entries, time = entries[last], time[last]
        rating, variance = path.reshape(-1, 2)[entries].T
        names = team_column([self.games.teams[team] for team in wanted]).gather(places[entries])
        blank = pl.Series([None] * len(time), dtype=pl.Date) if not dated else None
        when: dict[str, Any] = {"date": time} if dated else {"date": blank, "game": time}
        return frame_of(when | {"team": names, "rating": rating, "sd": np.sqrt(variance)})

    def plot_history(self, *teams: Name, smoothed: bool = False) -> Figure:
        """These teams' paths, or the five best teams', with one deviation each way."""
        from fastrank.plots.history import plot_history

        playing = [team for team in self.teams[:_PLOTTED_TEAMS] if team in self.games.teams]
        caption = f"{dated('Ratings through time', self.games)}\n{self.title}"
        return plot_history(caption, self.history(*(teams or playing), smoothed=smoothed))

    def plot(self, top: int = 25) -> Figure:
        """The leading teams' ratings, with one deviation each way where the method has them."""
        from fastrank.plots.ratings import plot_ratings

        bars = None if self.deviations is None else self.sd
        return plot_ratings(self.caption, self.labels(top), self.ratings, bars)

    def columns(self) -> Mapping[str, np.ndarray]:
        return {**({} if self.deviations is None else {"sd": self.sd}), **super().columns()}

    @property
    def notes(self) -> tuple[str, ...]:
        # Many seasons are what these methods are for.
        notes = [note for note in super().notes if note not in self.games.span_notes]
        undated = np.count_nonzero(np.isnat(self.games.played.date))
        if self.calendar.round == ENDLESS:
            notes.append("The rows are undated and listed by team, so no time passes between them.")
        elif self.calendar.basis == "row":
            notes.append("With no dates or weeks, the games are taken in the order of their rows.")
        elif self.calendar.basis == "date" and undated:
            notes.append(f"{counted(undated, 'game')} with no date took that of the row before.")
        if self.inactive is not None and (count := np.count_nonzero(self.inactive)):
            notes.append(f"{counted(count, 'team')} that stopped playing listed last as inactive.")
        return tuple(notes)

    @cached_property
    def _replay(self) -> tuple[Timeline, np.ndarray | slice]:
        return self.calendar.restarted(len(self.values)).through(self.games.played)[1:]

    @cached_property
    def _path(self) -> np.ndarray:
        path = np.full((len(self.games), 2, 2), np.nan)
        state = self.state.restarted(len(self.values), self.games.field.pooled)
        state.take(self._replay[0], path=path)
        return path

    @cached_property
    def _smoothed_path(self) -> np.ndarray:
        raise InputError(f"{self.method} has no hindsight; dynamic can smooth its history")


def _numbers_in(both: Games, old: Games) -> np.ndarray | None:
    """Each old team's number in `both`, if its first games are still the old ones."""
    count = len(old)
    if len(both) < count:
        return None
    index = np.zeros(len(old.teams), np.int32)
    sides = (old.played.home, both.played.home[:count]), (old.played.away, both.played.away[:count])
    for before, after in sides:
        index[before] = after
    same = all(np.array_equal(index[before], after) for before, after in sides)
    in_pool = both.field.pooled & (index == len(both.teams) - 1)
    same_pool = in_pool.sum() == in_pool[-1] == old.field.pooled
    return index if same and same_pool and np.bincount(index).max() == 1 else None


def updater(ranking: Ranking | None) -> Callable[[Games], Ranking] | None:
    """A ranking's `update`, if it has one, for games that are known to be new."""
    if isinstance(ranking, EvolvingRanking):
        return partial(ranking.update, repeats=True)
    return getattr(ranking, "update", None)
