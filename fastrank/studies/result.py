"""`Study`: what a backtest found."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath
from typing import ClassVar

import numpy as np
import polars as pl

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.base.frames import Figure, Frame, rows_of
from fastrank.base.names import Directory
from fastrank.base.paths import short_names
from fastrank.base.wording import counted, some
from fastrank.games import Games, Name
from fastrank.results.headings import heading, seasons_in_words, supposing
from fastrank.results.report import Report
from fastrank.running.chunks import Cluster

from . import fits, notes, tables
from .backtest import Backtest, Pass
from .entrants import Candidate
from .history import history
from .predictions import Predictions
from .scores import EXTRAS, FIGURES

_TARGETS = {"week": "each week", "postseason": "the postseason", "rest": "the rest of the season"}


@dataclass(frozen=True, eq=False, repr=False)
class Study(Report):
    """Scores of each method. Where options were searched, the tables feature each one's best.

    Attributes
    ----------
    seasons, tuned_on : tuple of int
        The seasons reported, and those that chose the options.
    skipped : dict
        The seasons left out, each with its reason.

    Examples
    --------
    >>> import fastrank as fr
    >>> found = fr.study(fr.synthetic(teams=32), methods=["colley", "least_squares"])
    >>> found.seasons, len(found.predictions())
    ((2000,), 384)
    """

    backtest: Backtest
    candidates: Sequence[Candidate]
    featured: Sequence[Candidate]  # each entrant's best
    seasons: tuple[int, ...]  # those reported on
    tuned_on: tuple[int, ...]
    skipped: dict[int, str]  # the seasons left out, each with its reason
    search: Pass | None  # every candidate, on the seasons that chose among them
    report: Pass | None  # the featured ones, on the seasons reported
    remarks: Sequence[str]  # about the rivals
    # What is empty here is worked out on first use.
    _predictions: dict[int, Predictions]
    _tables: dict[str, Frame]

    formats: ClassVar = {
        **dict.fromkeys(("log_loss", "brier", "accuracy", "calibration", *EXTRAS), ".4f"),
        "margin_error": ".2f",
        "correct": ",.1f",
        "games": ",",
        "share": ".1%",
    }

    @property
    def games(self) -> Games:
        return self.backtest.seasons.games

    def summary(self) -> Frame:
        """One row for each method (and cut-off), over all the seasons reported."""
        return tables.figure_table(self._report, self._cutoffs, by_season=False)

    def by_season(self) -> Frame:
        """The rows of `summary` for each season."""
        return tables.figure_table(self._report, self._cutoffs, by_season=True)

    def grid(self, by_season: bool = False) -> Frame:
        """Every combination of options, on the seasons that chose among them."""
        return tables.figure_table(self.search or self._report, self._cutoffs, by_season)

    def differences(self) -> Frame:
        """Each method minus each other one, on the same games, with 95% intervals."""
        return tables.difference_table(self.backtest, *self._predicted)

    def calibration(self) -> Frame:
        """How often favourites won, by the chance that they were given."""
        return tables.reliability_table(self._report)

    def predictions(self) -> Frame:
        """Every game scored, with each method's chances and margin for the home team."""
        return tables.prediction_table(self.backtest, *self._predicted)

    def ratings(self, *, client: Cluster = None) -> Frame:
        """Each team's rating and rank at every cut-off and season's end. Rated on first use."""
        return self._rated("ratings", history, self.featured, self.seasons, client)

    def contradictions(self, *, client: Cluster = None) -> Frame:
        """For every season and combination of options, how many results its ranking goes against.

        `contradicted` counts the wins of a team over one ranked above it, among the `decided`
        games between ranked teams. The seasons tuned on are included. Rated on first use.
        """
        years = sorted([*self.seasons, *self.tuned_on])
        return self._rated(
            "contradictions", fits.contradiction_table, self.candidates, years, client
        )

    def best_fits(self) -> Frame:
        """Each method's options of fewest `contradictions` in each season.

        `as_good` counts the combinations that tie, of which the middle one is shown.
        """
        return fits.best_fits(self.contradictions())

    def _rated(
        self,
        name: str,
        make: Callable[..., Frame],
        candidates: Sequence[Candidate],
        years: Sequence[int],
        client: Cluster,
    ) -> Frame:
        if name not in self._tables:
            failed: dict[int, str] = {}
            table = make(self.backtest, candidates, years, client, failed)
            if failed:
                year, reason = min(failed.items())
                raise InputError(f"season {year} could not be rated to its end: {reason}")
            self._tables[name] = table
        return self._tables[name]

    @property
    def _report(self) -> Pass:
        if self.report is None:
            raise InputError("this study predicted nothing, so it has only ratings")
        return self.report

    @property
    def _predicted(self) -> tuple[Frame, dict[int, Predictions]]:
        names = tables.labels(self._report.contenders)
        if not self._predictions:
            self._predictions.update(self.backtest.predict(self.featured, self.seasons, None, {}))
        return names, self._predictions

    @property
    def _cutoffs(self) -> tuple[str, ...]:
        return self.backtest.design.cutoffs

    def to_polars(self) -> Frame:
        return self.ratings() if self.report is None else self.summary()

    def for_reading(self, top: int) -> Frame:
        """Best first, with each method's log loss above the best one's."""
        if self.report is None:
            return self.ratings().head(top)
        table, cutoffs = self.summary(), self._cutoffs
        table = rows_of(table, np.argsort(table["log_loss"].to_numpy(), kind="stable")[:top])
        shown = [table[name] for name in ("method", "cutoff", *FIGURES) if name in table.columns]
        if len(self.report.contenders) > 1 and len(cutoffs) < 2:
            gaps = self.gaps_to(table["method"][0])
            ends = [
                "{:+.4f} to {:+.4f}".format(*gaps[m]) if m in gaps else "" for m in table["method"]
            ]
            shown.append(pl.Series("above the best (95%)", ends))
        options = pl.Series("options", list(map(self._without_folders, table["options"])))
        return pl.DataFrame(shown + [options] * any(options))

    def _without_folders(self, options: str) -> str:
        values = (value for each in self.candidates for value in each.options.values())
        files = short_names(str(value) for value in values if isinstance(value, str | PurePath))
        for path in sorted(files, key=len, reverse=True):
            options = options and options.replace(f"={path}", f"={files[path]}")
        return options

    def gaps_to(self, method: str) -> dict[str, tuple[float, float]]:
        """The 95% interval of each other method's log loss above this one's."""
        if len(self._report.contenders) == 1:
            return {}
        return {
            row["method"]: (row["log_loss_low"], row["log_loss_high"])
            for row in self.differences().iter_rows(named=True)
            if row["versus"] == method and row["log_loss_low"] is not None
        }

    @property
    def heading(self) -> str:
        return self.titled("Ratings" if self.report is None else "Which method predicts best")

    def titled(self, subject: str) -> str:
        """A heading for one of its tables or plots, with the seasons reported."""
        return heading(subject, self.games, seasons_in_words(self.games, *self.seasons))

    @property
    def title(self) -> str:
        target = self.backtest.design.predict
        what = "Ratings" if target is None else f"Predicting {_TARGETS[target]}"
        tuned = f"; tuned on {_span(self.tuned_on)}" if self.tuned_on else ""
        return f"{what}: {_span(self.seasons)}{supposing(self.games)}{tuned}"

    @property
    def source_notes(self) -> tuple[str, ...]:
        """The notes on which games were studied."""
        games = self.games
        return *games.source_notes, *games.field.unplayed_note, *notes.skipped_notes(self.skipped)

    @cached_property
    def notes(self) -> tuple[str, ...]:
        games, backtest, found = self.games, self.backtest, list(self.source_notes)
        if self.report is not None:
            found += [*notes.outsider_notes(games), *self.remarks]
        found += notes.week_notes(backtest, self.seasons)
        found += notes.new_year_notes(backtest.seasons, self.seasons, self.featured)
        if self.search is not None:
            found += notes.edge_notes(self.search.contenders, self.featured)
        if self.search is not None and not self.tuned_on:
            found.append(
                "Each method's best options were chosen on the seasons reported, which flatters "
                "it; tune on other seasons for a fair figure."
            )
        if backtest.store is not None and (unstored := sorted(backtest.store.unstored)):
            found.append(
                f"Not stored: {some(unstored)}. A method refers to something that cannot be "
                "pickled, so a change to it could not be told."
            )
        return tuple(found)

    def plot(self) -> Figure:
        """Log loss against p where p was searched; else the methods compared."""
        searched = self.search is not None and "p" in self.grid().columns
        return self.plot_grid("p") if searched else self.plot_methods()

    def plot_methods(self) -> Figure:
        from fastrank.plots.studies import plot_methods

        return plot_methods(self.caption, self.summary(), self.gaps_to)

    def plot_grid(self, option: str = "p") -> Figure:
        """Log loss against one option, with each method's other options at their best."""
        from fastrank.plots.studies import plot_grid

        caption = f"{self.titled(f'Log loss against {option}')}\n{self.title}"
        return plot_grid(caption, self.grid(), self._searched(option), bool(self.tuned_on))

    def plot_fits(self, option: str | None = None) -> Figure:
        """Season by season, the values of one option that contradict the fewest results."""
        from fastrank.plots.studies import plot_fits

        option = self._searched(option)
        years = seasons_in_words(self.games, *sorted([*self.seasons, *self.tuned_on]))
        title = heading(f"The {option} that fits best", self.games, years)
        return plot_fits(self._with_flips(title), self.contradictions(), option)

    def _with_flips(self, title: str) -> str:
        """A caption for a plot that has no settings to show."""
        return f"{title}\n{supposing(self.games).removeprefix(', ')}".rstrip()

    def _searched(self, option: str | None) -> str:
        """An option whose numbers were searched; by default the first."""
        if not (searched := tables.labels(self.candidates).columns[2:]):
            raise InputError("no number was searched, so there is no grid to plot")
        return checks.choice("the option to plot", option or searched[0], searched)

    def plot_history(self, *teams: Name) -> Figure:
        """These teams' ranks over the seasons."""
        from fastrank.plots.studies import plot_history

        if not teams:
            raise InputError("name at least one team whose history to plot")
        table, over_seasons = self.ratings(), len(self.seasons) > 1
        names = Directory(list(dict.fromkeys(table["team"])), self.games.aliases)
        shown = np.isin(table["team"].to_numpy(), [names.names[names[team]] for team in teams])
        table = rows_of(
            table, np.flatnonzero(shown & (table["final"].to_numpy() | (not over_seasons)))
        )
        subject = "Rank at the end of each season" if over_seasons else "Rank week by week"
        return plot_history(self._with_flips(self.titled(subject)), table, over_seasons)


def _span(years: Sequence[int]) -> str:
    if len(years) == 1:
        return str(years[0] or "one season")
    return f"{counted(len(years), 'season')}, {years[0]} to {years[-1]}"
