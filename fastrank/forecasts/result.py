"""`Forecast`: the odds from many simulated seasons."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from fastrank.base import checks
from fastrank.base.frames import Figure, Frame, frame_of, team_column
from fastrank.base.names import Directory
from fastrank.base.wording import counted, record_labels
from fastrank.games import Games, Name, Stage
from fastrank.kernels.core.vectors import LANES
from fastrank.kernels.season.seasons import SeasonPlan
from fastrank.kernels.season.tallies import EVENTS, SWING_EVENTS, Counts
from fastrank.results.ranking import Ranking
from fastrank.results.report import Report

from .formats import Playoff
from .model import SeasonOdds
from .playing import Simulator
from .rater import Rater
from .season import Season
from .shares import PERCENT, share, share_among
from .swings import Swings, swings_table

_SHOWN_ODDS = ("title_game", "conference_title", "playoff", "champion")


@dataclass(frozen=True, eq=False, repr=False)
class Forecast(Report):
    """Each team's odds, likeliest first. `to_polars` has them all, with Monte Carlo errors.

    Attributes
    ----------
    teams : tuple
        The ranked teams.
    rank_odds : ndarray
        The chance of each final rank, as [team, rank - 1].

    Examples
    --------
    >>> import fastrank as fr
    >>> games = fr.synthetic(teams=28).select(until="2000-10-14")
    >>> odds = fr.forecast(games, playoff=4, sims=1000)
    >>> odds.rank_odds.shape, odds[odds.teams[0]]["playoff"] > 0.5
    ((28, 28), True)
    """

    sims: int
    rater: Rater
    model: SeasonOdds
    playoff: Playoff | None
    fixed: tuple[str, ...]
    plan: SeasonPlan
    counts: Counts

    formats: ClassVar[Mapping[str, str]] = dict.fromkeys(
        ("wins", "losses", "ties", "rank"), ".1f"
    ) | (dict.fromkeys(("first", *_SHOWN_ODDS), PERCENT))

    @property
    def season(self) -> Season:
        return self.rater.season

    @property
    def ranking(self) -> Ranking:
        """The method's ranking at the cut-off."""
        return self.rater.ranking

    @cached_property
    def order(self) -> np.ndarray:
        """The ranked teams, as indices into `season.teams`, in the order of `teams`."""
        ranked, counts = self.plan.ranked, self.counts
        places = counts.ranks[ranked] @ np.arange(len(ranked))
        return ranked[np.lexsort((places, -counts.events[ranked, EVENTS.index("playoff")]))]

    @cached_property
    def teams(self) -> tuple[Name, ...]:
        return tuple(self.season.teams[team] for team in self.order)

    @property
    def rank_odds(self) -> np.ndarray:
        """The chance of each final rank: [team in the order of `teams`, rank - 1]."""
        return self.counts.ranks[self.order] / self.sims

    @property
    def events(self) -> tuple[str, ...]:
        """What can happen to a team in this league."""
        conferences = self.plan.conferences
        title_games = conferences.title_game.any() or (conferences.known >= 0).any()
        possible = (title_games, self.season.league.conferences, self.playoff, self.playoff)
        return ("first", *(name for name, can in zip(_SHOWN_ODDS, possible, strict=True) if can))

    @property
    def title(self) -> str:
        dates = self.season.past.date[~np.isnat(self.season.past.date)]
        options = [
            f"{k}={v}" for k, v in self.rater.options.items() if isinstance(v, str | int | float)
        ]
        method = self.rater.method.name + (f" ({', '.join(options)})" if options else "")
        parts = [
            f"{method} forecast" + (f" after {dates.max()}" if len(dates) else ""),
            f"{counted(len(self.season.future), 'game')} left",
            counted(self.sims, "season"),
            *([f"{self.playoff.name} playoff"] if self.playoff else []),
            *([f"if {' and '.join(self.fixed)}"] if self.fixed else []),
        ]
        return ", ".join(parts)

    @property
    def remarks(self) -> tuple[str, ...]:
        """How the games were read."""
        apart = "No games connect some groups of teams; they are taken as equally strong."
        split = bool(self.plan.network.group[-1].max())
        return self.season.notes + self.rater.notes + self.ranking.remarks + (apart,) * split

    @property
    def notes(self) -> tuple[str, ...]:
        error = f"The Monte Carlo error of a team's odds is at most {0.5 / self.sims**0.5:.2%}."
        committee = f"The playoff is chosen by {self.rater.method.name}, not as a committee would."
        return (*self.remarks, *[committee] * bool(self.playoff), error)

    def __getitem__(self, team: Name) -> dict[str, Any]:
        """One team's row of `to_polars`."""
        return self._table.row(self._place(team), named=True)

    def _place(self, team: Name) -> int:
        return Directory(self.teams, self.season.listing.aliases)[team]

    def to_polars(self) -> Frame:
        return self._table.clone()

    @cached_property
    def _table(self) -> Frame:
        import polars as pl

        league, order = self.season.league, self.order
        names: dict[str, Any] = {"team": team_column(self.teams)}
        if league.conferences:
            known = (*league.conferences, None)
            names["conference"] = pl.Series([known[index] for index in league.conference[order]])
        names["record"] = record_labels(
            self._records(np.ones(len(self.season.past), bool)).tolist()
        )
        means, spreads = self._wins_and_ranks()
        odds = self._odds()
        numbers = {name: value for name, (value, _) in means.items()} | spreads
        numbers |= {name: value for name, (value, _) in odds.items()}
        numbers |= {
            f"{name}_error": error
            for name, (_, error) in (means | odds).items()
            if error is not None
        }
        return frame_of(names | numbers)

    def _records(self, which: np.ndarray) -> np.ndarray:
        """Wins, losses and ties in these past games."""
        rows, records = self.season.past.take(which), np.zeros((len(self.season.teams), 3), int)
        column = np.array([1, 2, 0])
        np.add.at(records, (rows.home, column[(2 * rows.result).astype(int)]), 1)
        np.add.at(records, (rows.away, column[(2 - 2 * rows.result).astype(int)]), 1)
        return records[self.order]

    def _wins_and_ranks(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        """Means with their errors, and then spreads."""
        season, root = self.season, self.sims**0.5
        won, lost, tied = self._records(season.past.stage == Stage.REGULAR).T
        wins, squares, losses = self.counts.records[self.order].T / self.sims
        wins_sd = np.sqrt(np.maximum(squares - wins**2, 0))
        means = {"wins": (won + wins, wins_sd / root), "losses": (lost + losses, None)}
        if (
            self.model.close_draws
            or self.model.blind_draws
            or (self.plan.fixtures.fixed == 0.5).any()
        ):
            sides = np.concatenate([season.future.home, season.future.away])
            left = np.bincount(sides, minlength=len(season.teams))[self.order]
            means["ties"] = (tied + np.maximum(left - wins - losses, 0), None)
        places = np.arange(1, len(self.order) + 1)
        rank = self.rank_odds @ places
        rank_sd = np.sqrt((self.rank_odds * (places - rank[:, None]) ** 2).sum(axis=1))
        means["rank"] = (rank, rank_sd / root)
        reached = self.counts.ranks[self.order].cumsum(axis=1)
        spreads = {
            f"rank_{name}": 1 + (100 * reached < percent * self.sims).sum(axis=1)
            for name, percent in (("best", 5), ("median", 50), ("worst", 95))
        }
        return means, {"wins_sd": wins_sd, "rank_sd": rank_sd, **spreads}

    def _odds(self) -> dict[str, tuple[np.ndarray, np.ndarray]]:
        seen = dict(zip(EVENTS, self.counts.events[self.order].T, strict=True))
        odds = {name: share(seen[name], self.sims) for name in self.events}
        if self.playoff and self.season.league.conferences:
            titles, both = seen["conference_title"], seen["playoff_with_title"]
            odds["playoff_with_title"] = share(both, self.sims)
            odds["playoff_without_title"] = share(seen["playoff"] - both, self.sims)
            odds["playoff_if_title"] = share_among(both, titles)
            odds["playoff_if_no_title"] = share_among(seen["playoff"] - both, self.sims - titles)
        for seed, count in enumerate(self.counts.seeds[self.order].T, 1):
            odds[f"seed_{seed}"] = share(count, self.sims)
        return odds

    def for_reading(self, top: int) -> Frame:
        import polars as pl

        table = self._table.head(top)
        ends = zip(table["rank_best"], table["rank_worst"], strict=True)
        spread = pl.Series("90% range", [f"{best}-{worst}" for best, worst in ends])
        first = ("team", "conference", "record", "wins", "losses", "ties", "rank")
        before = [table[name] for name in first if name in table.columns]
        odds = [table[name] for name in self.events[bool(self.playoff) :]]
        return pl.DataFrame([*before, spread, *odds])

    def swings(self, team: Name | None = None, event: str | None = None) -> Swings:
        """How each of next week's games moves a team's odds; with no team, each team's own game.

        `event` is "playoff", "champion", "conference_title" or "first".
        """
        possible = [name for name in EVENTS[:SWING_EVENTS] if name in self.events]
        usual = next(name for name in ("playoff", "conference_title", "first") if name in possible)
        node = None if team is None else self.order[self._place(team)]
        return swings_table(
            self,
            self.season,
            self.counts,
            self.remarks,
            node,
            checks.choice("event", event or usual, possible),
        )

    def simulated(self, number: int = 0) -> Games:
        """One of the simulated seasons, title games included, as games. Losers score 0."""
        number = checks.whole("number", number, 0, self.sims - 1)
        simulator, lane = Simulator(self.rater, self.model, self.plan), number % LANES
        _, space = simulator.play(range(number - lane, number + 1))
        games = self.season.games(simulator.rows(space, lane, self.season.weeks + 1))
        return replace(games, source_notes=("The later games are simulated.",))

    def plot(self, top: int = 25) -> Figure:
        """The leading teams' odds, and the spread of their final ranks."""
        from fastrank.plots.forecasts import plot_forecast

        return plot_forecast(self.title, self._table, top)
