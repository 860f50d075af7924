"""`Ranking`: what every method returns."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from fastrank.base import checks
from fastrank.base.cached import cached_property
from fastrank.base.errors import InputError
from fastrank.base.frames import (
    Figure,
    Frame,
    frame_of,
    optional_column,
    rows_of,
    team_column,
    without,
    without_blanks,
)
from fastrank.base.names import Directory
from fastrank.base.wording import counted, described, record_labels
from fastrank.games import Games, Name
from fastrank.odds.calibration import fitted_odds
from fastrank.odds.model import Odds

from .fixtures import fixtures, next_week
from .headings import dated, supposing
from .matchups import Matchups, matchups
from .report import Report
from .standings import Standings, standings
from .values import TeamValues, checked_values


@dataclass(frozen=True, eq=False, repr=False)
class Ranking(Report):
    """Ratings and ranks, best first. Teams with no rank come last, with 0 in `ranks`.

    `teams`, `ratings`, `ranks` and `records` are in that order. The fields after `values` are for
    methods that have more to say.

    Parameters
    ----------
    games : Games
        The games that were rated.
    values : mapping, Series or array
        A finite rating for each team: by name, or in the order of `games.teams`.

    Examples
    --------
    >>> import fastrank as fr
    >>> games = fr.Games.from_results(["Ash", "Elm"], ["Elm", "Oak"])
    >>> ranking = fr.Ranking(games, {"Ash": 1.5, "Elm": 2.0, "Oak": 0.0})
    >>> ranking.teams, ranking["Ash"], ranking.rank("Ash")
    (('Elm', 'Ash', 'Oak'), 1.5, 2)
    """

    games: Games
    values: np.ndarray  # the ratings in the order of `games.teams`
    iterations: int = 0
    residual: float = 0.0
    # Ratings are ranked as equal within this: absolute, or relative if `multiplicative`.
    accuracy: float = 1e-10
    multiplicative: bool = False  # positive ratings that compare by ratio, such as shares
    lowest_first: bool = False
    by_group: bool = False  # the method cannot compare teams that no games connect
    idle_rating: float | np.ndarray = 0.0  # shown for the listed teams with no games
    inactive: np.ndarray | None = None  # teams that have long stopped playing, and get no rank
    details: Mapping[str, np.ndarray] = field(default_factory=dict)  # more columns, like `values`
    remarks: tuple[str, ...] = ()
    method: str = ""
    settings: Mapping[str, Any] = field(default_factory=dict)
    rated_by: "Callable[..., object] | None" = None  # the method itself, to rate other games alike

    if TYPE_CHECKING:  # `values` may come in any form, and is then held as an array

        def __init__(self, games: Games, values: TeamValues, **fields: object) -> None: ...

    def __post_init__(self) -> None:
        object.__setattr__(self, "values", checked_values(self.games, self.values))

    def labelled(self, **labels: object) -> Self:
        """A copy with another method, settings or remarks. Unlike `replace`, it checks nothing."""
        other = object.__new__(type(self))
        other.__dict__.update(self.__dict__, **labels)
        return other

    @cached_property
    def standings(self) -> Standings:
        values = -self.values if self.lowest_first else self.values
        slack = np.abs(values) if self.multiplicative else np.ones(len(values))
        return standings(
            self.games,
            values,
            slack * (self.accuracy / 2),
            by_group=self.by_group,
            inactive=self.inactive,
        )

    @cached_property
    def teams(self) -> tuple[Name, ...]:
        names = self.games.teams + self.games.field.idle
        return tuple([names[index] for index in self.standings.order.tolist()])

    @cached_property
    def ratings(self) -> np.ndarray:
        return self.arranged(self.values[self.standings.equal_to], self.idle_rating)

    @property
    def ranks(self) -> np.ndarray:
        return self.standings.ranks

    @cached_property
    def groups(self) -> np.ndarray:
        """Each team's connected group, from 1 for the largest; 0 for a team with no games."""
        return self.arranged(self.games.groups + 1, 0)

    @cached_property
    def records(self) -> list[str]:
        return record_labels(self.arranged(self.games.records, 0).tolist())

    def arranged(self, values: np.ndarray, idle: Any) -> np.ndarray:
        """Values in the order of `games.teams`, put in the order of `teams`."""
        if count := len(self.games.field.idle):
            filler = np.broadcast_to(idle, (count, *values.shape[1:]))
            values = np.concatenate([values, filler])
        values = values[self.standings.order]
        values.flags.writeable = False
        return values

    @cached_property
    def directory(self) -> Directory:
        """Finds a team's index in `teams`."""
        return Directory(self.teams, self.games.aliases)

    def __getitem__(self, team: Name) -> float:
        return float(self.ratings[self.directory[team]])

    def __contains__(self, team: object) -> bool:
        return self.directory.get(team) is not None

    def __iter__(self) -> Iterator[Name]:
        return iter(self.teams)

    def __len__(self) -> int:
        return len(self.standings.order)

    def rank(self, team: Name) -> int:
        """A team's rank, or 0 if it has none."""
        return int(self.ranks[self.directory[team]])

    @property
    def noiseless(self) -> "Ranking":
        """The ranking that this one estimates, if it is simulated."""
        return self

    @property
    def strengths(self) -> np.ndarray:
        """`values` on a scale where higher is better and differences matter."""
        values = self.values[self.standings.equal_to]
        if self.multiplicative:
            values = np.log(np.maximum(values, np.finfo(float).tiny))
        return -values if self.lowest_first else values

    @cached_property
    def odds(self) -> Odds:
        """The model of a game between any of `games.teams`."""
        return fitted_odds(self.games, self.strengths, self.by_group)

    def odds_on(self, date: np.datetime64, season: int) -> Odds:
        """The odds on a later day, which differ from `odds` only if ratings move with time."""
        return self.odds

    def win_probability(self, team: Name, opponent: Name, venue: str = "neutral") -> float:
        """The chance that `team` wins; `venue` is its own: "home", "away" or "neutral"."""
        return float(predict(self, [team], [opponent], venue=[venue]).chances[0])

    @property
    def heading(self) -> str:
        return dated("Ranking", self.games)

    @property
    def title(self) -> str:
        games = self.games
        teams = counted(len(games.teams) - games.field.pooled, "team")
        played = counted(int(games.counts.sum()), "game")
        method = described(self.method or "ranking", self.settings)
        return f"{method}: {played}, {teams}{supposing(games)}"

    @property
    def caption(self) -> str:
        tied = bool(self.games.records[:, 2].any())
        return super().caption + "; records are wins-losses-ties" * tied

    @property
    def notes(self) -> tuple[str, ...]:
        games = self.games
        remarks = tuple(dict.fromkeys(self.remarks))  # a method that calls another repeats them
        return games.notes + self._best_unranked() + group_notes(games, self.by_group) + remarks

    def _best_unranked(self) -> tuple[str, ...]:
        if not len(nodes := self.standings.order[self.standings.passed_over]):
            return ()
        games = self.games
        if self.by_group:  # a small group's ratings cannot be set beside the main one's
            nodes = nodes[games.groups[nodes] == games.groups[nodes].min()]
        best = nodes[np.argsort(-self.strengths[nodes], kind="stable")[:3]].tolist()
        records = record_labels(games.records[best].tolist())
        named = (
            f"{games.teams[node]} ({record})" for node, record in zip(best, records, strict=True)
        )
        verb = "is" if len(best) == 1 else "are"
        return (f"The best rated of the unranked teams {verb} {', '.join(named)}.",)

    def columns(self) -> Mapping[str, np.ndarray]:
        """The method's own columns of the table, in the order of `teams`."""
        return {name: self.arranged(values, np.nan) for name, values in self.details.items()}

    def to_polars(self) -> Frame:
        table: dict[str, Any] = {
            "rank": optional_column(self.ranks),
            "team": team_column(self.teams),
            "rating": self.ratings,
            **self.columns(),
            "record": self.records,
        }
        if self.games.groups.any():
            table["group"] = optional_column(self.groups)
        if not self.ranks.all():
            table["status"] = self.standings.statuses()
        return frame_of(table)

    def for_reading(self, top: int) -> Frame:
        return self.leading(self.to_polars(), top)

    def leading(self, table: Frame, top: int) -> Frame:
        """The first `top` teams; where groups are ranked apart, of each of the largest groups."""
        if self.by_group and "group" in table.columns:
            order = np.argsort(self.groups, kind="stable")
            groups, ranked = self.groups[order], np.bincount(self.groups, self.ranks) > 0
            place = np.arange(len(order)) - groups.searchsorted(groups)
            shown = order[(place < top) & (ranked[groups] | ~ranked.any())]
            table = rows_of(table, np.sort(shown)[: 4 * top])
        else:
            table = table.head(top)
        all_in_one = "group" in table.columns and table["group"].max() == 1
        return without(without_blanks(table), ["group"] * all_in_one)

    def _row_count(self) -> int:
        return len(self)

    def plot(self, top: int = 25) -> Figure:
        """The leading teams' ratings, with error bars where the method has them."""
        from fastrank.plots.ratings import plot_ratings

        return plot_ratings(self.caption, self.labels(top), self.ratings)

    def labels(self, top: int) -> list[str]:
        """The leading teams' ranks, names and records, for a plot."""
        from fastrank.plots.canvas import MOST_ROWS, row_labels

        count = min(checks.whole("top", top), np.count_nonzero(self.ranks) or len(self), MOST_ROWS)
        groups = self.groups if self.by_group and self.games.groups.any() else None
        return row_labels(self.teams[:count], self.records, self.ranks, groups)


def predict(
    ranking: Ranking,
    team: Name | Iterable[Name] | Games | None = None,
    opponent: Name | Iterable[Name] | None = None,
    *,
    venue: str | Iterable[str] | None = None,
) -> Matchups:
    """The chance that `team` beats `opponent`, and the margin where the method predicts one.

    The chance is Phi((s_team - s_opponent + home) / noise), and counts a tie as half a win.

    Parameters
    ----------
    ranking : Ranking
        Any method's ranking.
    team, opponent : name or names, optional
        One team, or one for each game. Without them, or with `Games` as `team`, the games are the
        next week's: those with no result yet, or after the ranking's cut-off.
    venue : {"neutral", "home", "away"}, or one for each game
        Where `team` plays; by default on a neutral field.

    Returns
    -------
    Matchups
        A row for each game, with `chances` and `margins`. Next week's games have the columns
        home_chance, home_win, draw and away_win.

    Examples
    --------
    >>> import fastrank as fr
    >>> games = fr.Games.from_results(
    ...     ["Ash", "Elm"], ["Elm", "Oak"], winner_score=[21, 17], loser_score=[7, 10]
    ... )
    >>> found = fr.predict(fr.least_squares(games), "Ash", ["Elm", "Oak"])
    >>> found.margins.round(6).tolist()
    [14.0, 21.0]
    """
    if not isinstance(ranking, Ranking):
        raise InputError(f"expected a Ranking, not {type(ranking).__name__}")
    rated = ranking.games
    if team is None or isinstance(team, Games):
        if opponent is not None or venue is not None:
            raise InputError("an opponent or a venue needs a team")
        games = rated if team is None else team
        rows = next_week(games, rated)
        odds = ranking.odds_on(rows.date[0], int(rows.season[0]))
        of_ranks = (*rated.field.notes, *ranking._best_unranked())
        notes = [note for note in ranking.notes if note not in of_ranks]
        return fixtures(ranking.title, notes, rated, odds, games, rows)
    if opponent is None:
        raise InputError("name an opponent too, or no teams at all for next week's games")
    return matchups(
        ranking,
        rated,
        ranking.odds,
        ranking.by_group,
        team,
        opponent,
        "neutral" if venue is None else venue,
    )


def group_notes(games: Games, by_group: bool) -> tuple[str, ...]:
    """What to say of a schedule that falls into separate groups."""
    if not games.groups.any():
        return ()
    split = f"The teams form {games.groups.max() + 1:,} separate groups that no games connect"
    if by_group:
        return (f"{split}; each is rated and ranked on its own, largest first.",)
    return (f"{split}; ranks across groups assume that the groups are equally strong.",)
