"""Each method that a forecast can rate with, as what one game adds to its equations."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from fastrank.base.errors import InputError
from fastrank.games import Games, Rows
from fastrank.kernels.season.block_solvers import LEAST_SPREAD
from fastrank.kernels.season.networks import CONSISTENT, PLAIN, SHARE, STEPS, VOTES
from fastrank.methods.cwr import cwr_constants, cwr_terms, few_circles
from fastrank.methods.least_squares import MarginRanking
from fastrank.methods.priors import Prior
from fastrank.methods.registry import Method, find_method
from fastrank.odds.model import strengths
from fastrank.results.ranking import Ranking
from fastrank.solvers.margins import Belief
from fastrank.solvers.pairs import by_pair

from .season import Season

_FOOTBALL_MARGIN = 5.0  # LRMC's published constants suit margins at least this wide on average


@dataclass(frozen=True, eq=False)
class Rule:
    """See `kernels.networks` for the equations."""

    form: int
    # For games of weight 1: the flows to the home and away teams, and then their sources.
    terms: Callable[[Rows], tuple[Any, ...]]
    unit: float = 1.0
    damping: float = 1.0
    source: float = 0.0  # what every team has before any game
    belief: Belief = field(default_factory=lambda: Belief(home_pull=np.inf))


@dataclass(frozen=True, eq=False)
class Rater:
    """A public method with its options, and the same method as a rule."""

    season: Season
    method: Method
    options: Mapping[str, Any]
    ranking: Ranking  # at the cut-off
    rule: Rule
    notes: tuple[str, ...]

    @property
    def head_start(self) -> float:
        """The games that a prior is worth."""
        belief = self.rule.belief
        return 0.0 if belief.ratings is None else belief.rating_pull

    def strengths(self, games: Games) -> np.ndarray:
        """The public method's ratings as the kernel gives them: in deviations from the mean."""
        ranking = self.method.run(games, self.options)
        values = strengths(ranking)
        if self.rule.form == CONSISTENT:
            members = np.bincount(games.groups[: len(values) - games.field.pooled])
            values = values * members[games.groups]
        values = values / max(float(values.std()), LEAST_SPREAD * self.rule.unit)
        node = games.field.node.copy()
        if games.field.pooled:
            node[-1] = len(values) - 1
        return np.append(values, 0.0)[node]


def choose_rater(season: Season, name: str | None, options: Mapping[str, Any] | None) -> Rater:
    if not isinstance(options, Mapping | None):
        raise InputError(f"options must map the method's options to values, not {options!r}")
    options, notes = dict(options or {}), []
    margins = np.abs(season.past.margin)
    wide = margins.mean() >= _FOOTBALL_MARGIN
    if name is None:
        name = "colley" if np.isnan(margins).any() else "lrmc" if wide else "least_squares"
    method = find_method(name)
    if method.name not in RULES:
        raise InputError(f"a forecast cannot rate with {method.name}; use {', '.join(RULES)}")
    if method.name.endswith("lrmc") and not wide and not options.keys() & {"a", "b"}:
        notes.append(f"{method.name}'s constants suit wider margins; least_squares fits its own.")
    if options.get("margin") is True:
        wins = margins[margins > 0]
        options["margin"] = float(np.quantile(wins, 0.5, method="inverted_cdf")) if len(wins) else 1
        notes.append(f"margin is held at the median so far, {options['margin']:g}.")
    ranking = method.run(season.games(season.past), options)
    rule = RULES[method.name](season, ranking)
    return Rater(season, method, options, ranking, rule, tuple(notes))


def _in_a_duel(ranking: Ranking, rows: Rows) -> Any:
    """The same method on two teams that play all these games, to see what it makes of each."""
    ones = np.ones(len(rows))
    duel = Games(("a", "b"), replace(rows, home=0 * ones, away=ones, weight=ones))
    return find_method(ranking.method).run(duel, {**ranking.settings, "half_life": None})


def _chain(season: Season, ranking: Ranking) -> Rule:
    def terms(rows: Rows) -> tuple[Any, ...]:
        chain = _in_a_duel(ranking, rows).chain
        return chain.to_home, chain.to_away, 0, 0

    return Rule(SHARE if ranking.settings["clock"] == "rate" else STEPS, terms)


def _colley(season: Season, ranking: Ranking) -> Rule:
    belief = Belief(rating_pull=2.0, home_pull=np.inf)
    return Rule(PLAIN, lambda rows: (1, 1, rows.result - 0.5, 0.5 - rows.result), belief=belief)


def _least_squares(season: Season, ranking: Ranking) -> Rule:
    assert isinstance(ranking, MarginRanking)
    assert ranking.odds is not None
    belief = ranking.belief
    if belief.ratings is not None:
        start = Prior(ranking.odds.absent, ranking.odds.newcomer)
        belief = replace(belief, ratings=start.of(season.teams))

    def terms(rows: Rows) -> tuple[Any, ...]:
        margin = _in_a_duel(ranking, rows).margins - belief.home * ~rows.neutral
        return 1, 1, margin, -margin

    return Rule(PLAIN, terms, float(np.abs(season.past.margin).mean()) or 1.0, belief=belief)


def _pagerank(season: Season, ranking: Ranking) -> Rule:
    damping = max(ranking.settings["damping"], 1e-9)
    return Rule(
        VOTES,
        lambda rows: (damping * rows.result, damping * (1 - rows.result), 0, 0),
        damping=damping,
        source=1.0,
    )


def _cwr(season: Season, ranking: Ranking) -> Rule:
    constants = cwr_constants(**ranking.settings)
    if constants.b:
        return Rule(CONSISTENT, partial(cwr_terms, constants=constants))
    games = ranking.games
    wins = by_pair(games, *cwr_terms(games.played, constants)[:2], keep_zeros=False)
    if games.groups.any() or few_circles(wins, games.groups).any():
        raise InputError(
            "cwr on wins alone is too unstable to forecast with until circles of wins link "
            "most teams; use another variant, or a later cut-off"
        )
    return Rule(CONSISTENT, lambda rows: (*cwr_terms(rows, constants)[:2], 0, 0))


RULES: dict[str, Callable[[Season, Ranking], Rule]] = {
    "lrmc": _chain,
    "mlrmc": _chain,
    "ln_mlrmc": _chain,
    "colley": _colley,
    "random_walk": _chain,
    "least_squares": _least_squares,
    "pagerank": _pagerank,
    "cwr": _cwr,
}
