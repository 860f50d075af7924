"""Where teams start from, when a method is given earlier ratings."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from fastrank.base import checks
from fastrank.base.cached import cached_property
from fastrank.base.errors import InputError
from fastrank.base.names import name_key
from fastrank.base.unknown import ADVICE, alias_lines
from fastrank.base.wording import some
from fastrank.games import Games, Name
from fastrank.games.build import MAX_SCORE
from fastrank.games.field import POOLED_NAME
from fastrank.odds.model import Prior
from fastrank.results.ranking import Ranking

CARRY = 0.75
PriorSource = Ranking | Mapping[str, float] | Mapping[int, float] | str | os.PathLike[str]


@dataclass(frozen=True, eq=False, repr=False)
class PointsRanking(Ranking):
    """Ratings in points, which can be a later ranking's prior."""

    prior: Prior = field(kw_only=True, default_factory=Prior)  # for the teams with no games

    @cached_property
    def ratings(self) -> np.ndarray:
        return self.arranged(self.strengths, self.prior.of(self.games.field.idle))


@dataclass(frozen=True, eq=False)
class _Typed(Prior):
    """From a user's table, whose names may be spelt otherwise than the games'."""

    unknown: tuple[Name, ...] = ()


def prior_notes(prior: Prior, games: Games) -> tuple[str, ...]:
    """A misspelt name would otherwise lose its prior unnoticed."""
    teams = games.teams[: len(games.teams) - games.field.pooled] if prior.points else ()
    new = [team for team in teams if name_key(team) not in prior.points]
    notes = (f"Not in the prior, so starting from {prior.newcomer:.1f}: {some(new)}.",) * bool(new)
    if not (isinstance(prior, _Typed) and prior.unknown):
        return notes
    if not new:
        return (f"In the prior, but not in the games: {some(prior.unknown)}.",)
    problem = f"The prior names teams that the games lack; {ADVICE}:"
    return (*notes, problem, *alias_lines(prior.unknown, new))


def carried_over(prior: PriorSource | None, carry: float | None, games: Games) -> Prior:
    """`carry` times a ranking in points, a mapping of team to points, or a file of ratings."""
    if prior is None:
        if carry is not None:
            raise InputError("carry is the share of a prior that is kept, so it needs prior")
        return Prior()
    carry = checks.within("carry", CARRY if carry is None else carry, 0, 1)
    if isinstance(prior, Ranking):
        return _from_ranking(prior, carry)
    if isinstance(prior, str | os.PathLike):
        pairs = _read_ratings(prior)
    elif isinstance(prior, Mapping):
        pairs = list(prior.items())
    else:
        kind = type(prior).__name__
        raise InputError(
            f"prior must be a ranking, a mapping of team to points or a file, not {kind}"
        )
    points: dict[str, float] = {}
    unknown = []
    for team, value in pairs:
        if games.listing.get(team) is None and team != POOLED_NAME:
            unknown.append(team)
        key = name_key(games.aliases.get(name_key(team), team))
        if key in points:
            raise InputError(f"the prior names {team!r} twice")
        rating = checks.within(f"the prior of {team!r}", value, -MAX_SCORE, MAX_SCORE)
        points[key] = carry * rating
    return _Typed(points, points.get(name_key(POOLED_NAME), 0.0), unknown=tuple(unknown))


def _from_ranking(ranking: Ranking, carry: float) -> Prior:
    if not isinstance(ranking, PointsRanking):
        raise InputError(f"a prior must be in points, which {ranking.method}'s ratings are not")
    points = {key: carry * value for key, value in ranking.prior.points.items()}
    points.update(
        zip(map(name_key, ranking.games.teams), (carry * ranking.values).tolist(), strict=True)
    )
    # A team that is new to a league was one of its outsiders.
    newcomer = ranking.values[-1] if ranking.games.field.pooled else ranking.prior.newcomer
    return Prior(points, carry * float(newcomer))


def _read_ratings(path: str | os.PathLike[str]) -> list[tuple[Name, Any]]:
    """The columns team and rating, as `fastrank rank --output` writes them."""
    from fastrank.sources.side_tables import read_table

    table = read_table(path)
    if not {"team", "rating"} <= set(table.columns):
        raise InputError(f"the prior {path} needs the columns team and rating")
    return list(zip(table["team"], map(checks.as_number, table["rating"]), strict=True))
