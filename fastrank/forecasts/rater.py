"""A method, as a forecast uses it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from fastrank.base.errors import InputError
from fastrank.games import Rows
from fastrank.kernels.season.block_solvers import LEAST_SPREAD
from fastrank.methods.contract import Method, Options
from fastrank.methods.evolving import updater
from fastrank.methods.registry import MethodChoice, find_method
from fastrank.methods.terms import Terms
from fastrank.odds.model import Odds
from fastrank.results.ranking import Ranking
from fastrank.solvers.pairs import centred

from .season import Season

_MOST_HALF_LIVES = 29  # older games' weights are lost in single precision


@dataclass(frozen=True, eq=False)
class Rater:
    """A method with its options. One that carries state has the earlier seasons too."""

    season: Season
    method: Method
    options: Options
    ranking: Ranking  # at the cut-off
    terms: Terms | None
    notes: tuple[str, ...]

    def rate(self, later: Rows) -> Ranking:
        """The ranking after these games, which follow the cut-off."""
        season, known = self.season, self.season.known
        if not self.method.carries_state:
            return self.method.run(season.games(season.past.followed_by(later)), self.options)
        if not len(later):
            return self.ranking
        pool = len(season.teams) - season.pooled
        later = replace(
            later,
            home_outsider=later.home == pool,
            away_outsider=later.away == pool,
            date=np.fmax(later.date, np.fmax.reduce(known.played.date)),  # a game may be overdue
        ).renumbered(season.source)
        if update := updater(self.ranking):
            return update(replace(known, rows=later, until=None))
        rows = known.rows.take(known.field.source_row).followed_by(later)
        return self.method.run(replace(known, rows=rows, until=None), self.options)

    def nodes(self, ranking: Ranking) -> np.ndarray:
        """For each of the season's teams, its index in the ranking's games, or -1."""
        games = ranking.games
        if not self.method.carries_state:
            return games.nodes
        nodes = games.nodes[self.season.source]
        if self.season.pooled:
            nodes[-1] = len(games.teams) - 1 if games.field.pooled else -1
        return nodes

    def odds(self, ranking: Ranking, week: int) -> Odds:
        """Among the season's teams, in a week to come or just after the last."""
        day = self.season.day_of(week)
        odds = ranking.odds if np.isnat(day) else ranking.odds_on(day, self.season.year)
        return odds.among(self.nodes(ranking), self.season.teams)

    def standardised(self, ranking: Ranking) -> np.ndarray:
        """For each of the season's teams, the rating in deviations, as the kernel gives it."""
        games = ranking.games
        values = centred(ranking.strengths, games.groups * ranking.by_group)
        if self.terms and self.terms.form == "consistent":
            values = (
                values * np.bincount(games.groups[: len(values) - games.field.pooled])[games.groups]
            )
        least = LEAST_SPREAD * self.terms.unit if self.terms else np.finfo(float).tiny
        return np.append(values / max(float(values.std()), least), 0.0)[self.nodes(ranking)]


def choose_rater(
    season: Season,
    choice: MethodChoice,
    options: Options | None,
    threads: int | None,
    stand_in: Rows | None = None,
) -> Rater:
    """Before the season's first game, a method without state is set up on the `stand_in` games."""
    if not isinstance(options, Mapping | None):
        raise InputError(f"options must map the method's options to values, not {options!r}")
    method, options = find_method(choice), options or {}
    if method.required and not method.is_users:
        raise InputError(
            f"{method.name} cannot forecast: it needs {method.required[0]} for each week"
        )
    at_first = method.on_threads(options, threads)
    rows = season.past if len(season.past) else stand_in
    if method.carries_state:
        ranking = method.run(season.known, at_first)
    elif rows is None:
        raise InputError(
            f"no game of season {season.year} has been played yet, and {method.name} does not "
            "carry ratings over from earlier seasons; leave out method, or give it as select"
        )
    else:
        ranking = method.run(season.games(rows), at_first)
    terms = method.terms(ranking) if method.terms and not method.carries_state else None
    if (half_life := ranking.games.half_life) is not None:
        if np.isnat(season.future.date).any():
            raise InputError("half_life needs dates, which some games to come do not have")
        if np.ptp(season.rows.date).astype(float) + 7 > _MOST_HALF_LIVES * half_life:
            terms = None
    held = terms.held if terms else {}
    notes = tuple(
        f"The option {name} is held at its value so far, {value:g}." for name, value in held.items()
    )
    later = method.on_threads({**options, **held}, 1)  # the simulated seasons fill the cores
    return Rater(season, method, later, ranking, terms, notes)
