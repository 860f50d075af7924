"""`Forecast`: the odds from many simulated seasons."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from fastrank.base import checks
from fastrank.base.frames import Figure, Frame, frame_of
from fastrank.base.names import Directory
from fastrank.base.wording import counted, counted_are, described
from fastrank.games import Games, Name
from fastrank.kernels.core.vectors import LANES
from fastrank.results.headings import WHAT_IF, dated, heading, supposing
from fastrank.results.ranking import Ranking
from fastrank.results.report import Report

from .columns import distributions, forecast_columns
from .committee import Committee
from .counting import NO_SWINGS, Counts, events_of
from .formats import Playoff
from .playing import Simulator
from .playoffs import is_earned
from .rater import Rater
from .season import Season
from .shares import PERCENT
from .swings import Swings, swings_table

_SHOWN_FIRST = ("team", "conference", "record", "wins", "losses", "ties", "rank")
_SHOWN_IN_A_LEAGUE = ("team", "record", "points_so_far", "points")


@dataclass(frozen=True, eq=False, repr=False)
class Forecast(Report):
    """Each team's odds, likeliest first. `to_polars` has them all, with Monte Carlo errors.

    Attributes
    ----------
    teams : tuple
        The ranked teams.
    rank_odds : ndarray
        The chance of each final rank, or place in the table, as [team, rank - 1].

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
    simulator: Simulator
    fixed: tuple[str, ...]
    counts: Counts

    @property
    def formats(self) -> Mapping[str, str]:  # type: ignore[override]
        means = dict.fromkeys(("wins", "losses", "ties", "points", "rank"), ".1f")
        odds = [name for name in self._table.columns if name.startswith((*self.events, "seed_"))]
        return means | dict.fromkeys(odds, PERCENT)

    @property
    def season(self) -> Season:
        return self.rater.season

    @property
    def playoff(self) -> Playoff | None:
        return self.simulator.knockout.playoff if self.simulator.knockout else None

    @property
    def ranking(self) -> Ranking:
        """At the cut-off, the ranking of the method that plays the games."""
        return self.rater.ranking

    @cached_property
    def order(self) -> np.ndarray:
        """The ranked teams, as indices into `season.teams`, in the order of `teams`."""
        ranked, ranks = np.flatnonzero(self.season.ranked), self.counts["order"]
        places = np.arange(len(ranked)) @ ranks[:, ranked]
        playoffs, titles = (
            self.counts.get(event, 0 * ranks).sum(axis=0)[ranked]
            for event in ("playoff", "champion")
        )
        knocked_out = (playoffs == self.sims) & (titles == 0) & bool(len(self.season.postseason))
        return ranked[np.lexsort((places, knocked_out, -playoffs))]

    @cached_property
    def teams(self) -> tuple[Name, ...]:
        return tuple(self.season.teams[team] for team in self.order)

    @property
    def rank_odds(self) -> np.ndarray:
        """The chance of each final rank: [team in the order of `teams`, rank - 1]."""
        return self.counts["order"].T[self.order] / self.sims

    def distribution(self, name: str = "wins") -> tuple[np.ndarray, np.ndarray]:
        """The final "wins", "losses", "points" or "rank" that each team can have, and their odds.

        Both are [team in the order of `teams`, outcome].
        """
        known = distributions(self.simulator, self.counts)
        values, counts = known[checks.choice("name", name, known)]
        return values[self.order], counts[self.order] / self.sims

    @cached_property
    def events(self) -> tuple[str, ...]:
        """What can happen to a team in this competition."""
        late = ("conference_title", "champion") if "division_title" in self.counts else ()
        names = [name for name in events_of(self.counts) if name != "playoff_with_title"]
        return tuple(sorted(names, key=late.__contains__))

    @property
    def heading(self) -> str:
        return self._titled("Forecast")

    def _titled(self, subject: str) -> str:
        known, year = self.season.known, self.season.year
        subject = WHAT_IF * bool(self.fixed and not known.flips) + subject
        if not len(self.season.past):
            return heading(subject, known, f"before the {year} season")
        return dated(subject, known.select(season=year or None))

    @property
    def title(self) -> str:
        dates = self.season.known.played.date
        dates, rules = dates[~np.isnat(dates)], self.season.competition.name
        parts = [
            f"{described(self.rater.method.name, self.rater.options)} forecast"
            + f" of {self.season.year}" * (not len(self.season.past))
            + (f" after {dates.max()}" if len(dates) else ""),
            f"{counted(len(self.season.future), 'game')} left",
            counted(self.sims, "season"),
            *[f"{rules} rules"] * (not self.season.competition.committee),
            *([f"{self.playoff.name} playoff"] if self.playoff else []),
        ]
        return ", ".join(parts) + supposing(self.season.known, self.fixed)

    @property
    def remarks(self) -> tuple[str, ...]:
        """How the games were read."""
        season, notes = self.season, self.season.notes
        if any(year != season.year for year in season.known.seasons):
            if self.rater.method.carries_state:
                notes += (
                    f"Season {season.year} is forecast, and the teams' strengths start from the "
                    "earlier seasons.",
                )
            else:
                notes += (f"Only season {season.year} is used.",)
        if len(season.postseason) and not is_earned(season, self.playoff):
            results = counted_are(len(season.postseason), "postseason result")
            notes += (f"{results} not used in the playoff. To follow a real draw, use bracket.",)
        if season.games(replace(season.rows, result=np.ones(len(season.rows)))).groups.any():
            notes += ("No games connect some groups of teams; they are taken as equally strong.",)
        return notes + self.rater.notes + self.ranking.remarks

    @property
    def notes(self) -> tuple[str, ...]:
        error = f"The Monte Carlo error of a team's odds is at most {0.5 / self.sims**0.5:.2%}."
        if (selector := self.simulator.selector) is None:
            return (*self.remarks, error)
        if isinstance(selector, Committee):
            by = "a model of college football's playoff committee"
        else:
            by = f"{selector.rater.method.name}, and not from a committee"
        chosen = f"The final ranks{' and the playoff teams' * bool(self.playoff)} come from {by}."
        return (*self.remarks, chosen, error)

    def __getitem__(self, team: Name) -> dict[str, Any]:
        """One team's row of `to_polars`."""
        return self._table.row(self._place(team), named=True)

    def _place(self, team: Name) -> int:
        return Directory(self.teams, self.season.listing.aliases)[team]

    def to_polars(self) -> Frame:
        return self._table.clone()

    @cached_property
    def _table(self) -> Frame:
        return frame_of(forecast_columns(self.simulator, self.counts, self.events, self.order))

    def for_reading(self, top: int) -> Frame:
        table, rules = self._table.head(top), self.season.competition
        names: tuple[str, ...]
        if rules.points:
            names, ends = _SHOWN_IN_A_LEAGUE, ("points_low", "points_high")
        elif rules.committee:
            names, ends = _SHOWN_FIRST, ("rank_best", "rank_worst")
        else:
            names, ends = (*_SHOWN_FIRST[:3], "wins"), ("wins_low", "wins_high")
        columns: dict[str, Any] = {name: table[name] for name in names if name in table.columns}
        columns["90% range"] = [f"{low}-{high}" for low, high in table[:, ends].iter_rows()]
        if rules.points:
            columns = {"W-D-L" if name == "record" else name: it for name, it in columns.items()}
        # First place is a prize in a league table, but otherwise only a seed.
        events = self.events[bool(self.playoff) and not rules.points :]
        return frame_of(columns | {name: table[name] for name in events})

    def swings(self, team: Name | None = None, event: str | None = None) -> Swings:
        """How each of next week's games moves a team's odds; with no team, each team's own game.

        `event` is a column of odds, such as "playoff", "champion", "first" or "relegated".
        """
        possible = [name for name in events_of(self.counts) if name not in NO_SWINGS]
        usual = next(name for name in ("playoff", "conference_title", "first") if name in possible)
        node = None if team is None else self.order[self._place(team)]
        event = checks.choice("event", event or usual, possible)
        table = swings_table(
            self, self.season, self.counts, self.remarks, node, event, possible.index(event)
        )
        whom = "each team" if node is None else self.season.teams[node]
        return replace(table, heading=self._titled(f"What next week means for {whom}"))

    def simulated(self, number: int = 0) -> Games:
        """One of the simulated seasons, title games included, as games. Losers score 0."""
        number, season = checks.whole("number", number, 0, self.sims - 1), self.season
        lane = number % LANES
        ending = self.simulator.play(range(number - lane, number + 1))
        later = ending.batch.rows(season, lane, season.weeks + 1, ending.titles)
        games = season.games(season.past.followed_by(later))
        notes = ("The later games are simulated.",)
        return replace(games, source_notes=notes, flips=season.known.flips)

    def plot(self, top: int = 25) -> Figure:
        """The leading teams' odds, and the spread of their final ranks."""
        from fastrank.plots.forecasts import plot_forecast

        return plot_forecast(self.caption, self._table, top)
