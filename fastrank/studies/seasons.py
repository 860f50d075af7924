"""A study's seasons, each as games of its own."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from fastrank.games import Games, Rows
from fastrank.games.field import repeats

_COMMON_DRAWS = 0.05


class Seasons:
    """Played games alone, with each season's outsiders settled."""

    def __init__(self, games: Games) -> None:
        rows = games.rows
        counted = ~np.isnan(rows.result) & (rows.weight > 0)
        if games.until is not None:
            counted &= rows.date <= games.until
        index = np.flatnonzero(counted)
        index = index[np.argsort(rows.season[index], kind="stable")]
        self.games, self.rows = games, rows.take(index)
        years, starts = np.unique(self.rows.season, return_index=True)
        ends = np.append(starts[1:], len(index))
        self._spans = dict(zip(years.tolist(), map(slice, starts, ends), strict=True))
        self.years = tuple(self._spans)
        self._judged = games.outsiders == "keep" or (
            games.outsiders is not None and not games.membership_known
        )

    def __getitem__(self, year: int) -> Games:
        return self._games_of(self._settled, self._spans[year])

    def through(self, year: int) -> Games:
        """The earlier seasons, followed by this one's rows."""
        return self._games_of(self._settled, slice(0, self._spans[year].stop))

    def places(self, years: Sequence[int]) -> np.ndarray:
        """The indices in `rows` of these seasons' games."""
        return np.r_[tuple(self._spans[year] for year in years)]

    def draw_share(self, years: Sequence[int]) -> float:
        """The share of these seasons' games that were drawn."""
        if not years:
            return 0.0
        rows = self.rows.take(self.places(years))
        return float(np.average(rows.result == 0.5, weights=repeats(rows)))

    def often_drawn(self, years: Sequence[int]) -> bool:
        return self.draw_share(years) >= _COMMON_DRAWS

    @cached_property
    def _settled(self) -> Rows:
        if not self._judged:
            return self.rows
        home, away = np.zeros((2, len(self.rows)), bool)
        for span in self._spans.values() if self.games.outsiders != "keep" else ():
            # Judged on the whole schedule: early on, every team has too few games.
            season = replace(self._games_of(self.rows, span), membership_known=False)
            outsider = season.field.node < 0
            home[span], away[span] = outsider[season.rows.home], outsider[season.rows.away]
        return replace(self.rows, home_outsider=home, away_outsider=away)

    def _games_of(self, rows: Rows, span: slice) -> Games:
        games, rows = self.games, rows.take(np.arange(span.start, span.stop))
        present = np.zeros(len(games.names), bool)
        present[rows.home] = present[rows.away] = True
        return Games(
            tuple(games.names[index] for index in np.flatnonzero(present).tolist()),
            rows.renumbered(present.cumsum() - 1),
            membership_known=games.membership_known or self._judged,
            outsiders=games.outsiders,
            min_games=games.min_games,
            undated=games.undated,
        )
