"""Where teams start from, when a method is given earlier ratings."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.base.names import name_key
from fastrank.base.wording import some
from fastrank.games import Games, Name
from fastrank.games.build import MAX_SCORE
from fastrank.games.field import POOLED_NAME
from fastrank.results.ranking import Ranking


@dataclass(frozen=True, eq=False)
class Prior:
    points: Mapping[str, float] = field(default_factory=dict)  # by `name_key`
    newcomer: float = 0.0  # for a team that it does not name
    ranking: Ranking | None = None  # where it came from

    def of(self, teams: Iterable[Name]) -> np.ndarray:
        return np.array([self.points.get(name_key(team), self.newcomer) for team in teams], float)

    def notes(self, games: Games) -> tuple[str, ...]:
        """A misspelt name would otherwise lose its prior unnoticed."""
        if not self.points:
            return ()
        teams = games.teams[: len(games.teams) - games.field.pooled]
        new = [team for team in teams if name_key(team) not in self.points]
        note = f"Not in the prior, so starting from {self.newcomer:.1f}: {some(new)}."
        return (note,) if new else ()


def carried_over(prior: Any, carry: float) -> Prior:
    """`carry` times a ranking in points, a mapping of team to points, or a file of ratings."""
    carry = checks.within("carry", carry, 0, 1)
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
    for team, value in pairs:
        if name_key(team) in points:
            raise InputError(f"the prior names {team!r} twice")
        rating = checks.within(f"the prior of {team!r}", value, -MAX_SCORE, MAX_SCORE)
        points[name_key(team)] = carry * rating
    return Prior(points, points.get(name_key(POOLED_NAME), 0.0))


def _from_ranking(ranking: Ranking, carry: float) -> Prior:
    odds = ranking.odds
    if odds is None or odds.link != "normal":
        raise InputError(f"a prior must be in points, which {ranking.method}'s ratings are not")
    points = {key: carry * value for key, value in odds.absent.items()}
    points.update(
        zip(map(name_key, ranking.games.teams), (carry * ranking.values).tolist(), strict=True)
    )
    # A team that is new to a league was one of its outsiders.
    newcomer = ranking.values[-1] if ranking.games.field.pooled else odds.newcomer
    return Prior(points, carry * float(newcomer), ranking)


def _read_ratings(path: str | os.PathLike[str]) -> list[tuple[Name, Any]]:
    """The columns team and rating, as `fastrank rank --output` writes them."""
    import polars as pl

    from fastrank.sources.side_tables import read_table

    table = read_table(path)
    if not {"team", "rating"} <= set(table.columns):
        raise InputError(f"the prior {path} needs the columns team and rating")
    numbers = table["rating"].cast(pl.Float64, strict=False)
    return [
        (team, text if number is None else number)
        for team, text, number in zip(table["team"], table["rating"], numbers, strict=True)
    ]
