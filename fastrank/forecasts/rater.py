"""The method that rates a forecast's seasons."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from fastrank.base.errors import InputError
from fastrank.games import Rows
from fastrank.kernels.season.block_solvers import LEAST_SPREAD
from fastrank.methods.contract import Method, Options
from fastrank.methods.lrmc import WIDE_MARGIN
from fastrank.methods.registry import MethodChoice, find_method
from fastrank.methods.terms import Terms
from fastrank.results.ranking import Ranking
from fastrank.solvers.pairs import centred

from .season import Season

_MOST_HALF_LIVES = 29  # older games' weights are lost in single precision


@dataclass(frozen=True, eq=False)
class Rater:
    """A method with its options. Without `terms`, it is called for every simulated week."""

    season: Season
    method: Method
    options: Options
    ranking: Ranking  # at the cut-off
    terms: Terms | None
    notes: tuple[str, ...]

    def rate(self, rows: Rows) -> Ranking:
        return self.method.run(self.season.games(rows), self.options)

    def standardised(self, ranking: Ranking) -> np.ndarray:
        """For each of the season's teams, the rating in deviations, as the kernel gives it."""
        games = ranking.games
        values = centred(ranking.strengths, games.groups * ranking.by_group)
        if self.terms and self.terms.form == "consistent":
            values = (
                values * np.bincount(games.groups[: len(values) - games.field.pooled])[games.groups]
            )
        least = LEAST_SPREAD * self.terms.unit if self.terms else np.finfo(float).tiny
        return np.append(values / max(float(values.std()), least), 0.0)[games.nodes]


def choose_rater(season: Season, choice: MethodChoice | None, options: Options | None) -> Rater:
    if not isinstance(options, Mapping | None):
        raise InputError(f"options must map the method's options to values, not {options!r}")
    if choice is None:
        margins = np.abs(season.past.margin)
        wide = margins.mean() >= WIDE_MARGIN
        choice = "colley" if np.isnan(margins).any() else "lrmc" if wide else "least_squares"
    method, options = find_method(choice), options or {}
    if method.required and not method.is_users:
        raise InputError(
            f"{method.name} cannot forecast: it needs {method.required[0]} for each week"
        )
    ranking = method.run(season.games(season.past), options)
    terms = method.terms(ranking) if method.terms else None
    if (half_life := ranking.games.half_life) is not None:
        if np.isnat(season.future.date).any():
            raise InputError("half_life needs dates, which some games to come do not have")
        if np.ptp(season.rows.date).astype(float) + 7 > _MOST_HALF_LIVES * half_life:
            terms = None
    held = terms.held if terms else {}
    notes = tuple(f"{name} is held at its value so far, {value:g}." for name, value in held.items())
    return Rater(season, method, {**options, **held}, ranking, terms, notes)
