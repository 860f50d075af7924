"""Predictions for games between named teams."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.base.frames import team_column
from fastrank.base.names import name_key
from fastrank.base.wording import some
from fastrank.games import Games, Name
from fastrank.odds.model import odds_of

from .ranking import Ranking
from .report import Report

if TYPE_CHECKING:
    import polars as pl

VENUE_SIGNS = {"home": 1, "neutral": 0, "away": -1}


@dataclass(frozen=True, eq=False, repr=False)
class Matchups(Report):
    """Predictions from each first team's side."""

    ranking: Ranking
    teams: Sequence[Name]
    opponents: Sequence[Name]
    venues: np.ndarray  # 1 at home, 0 on a neutral field, -1 away
    gaps: np.ndarray  # the advantage in the model's own units, venue included; 0 is a toss-up
    chances: np.ndarray
    remarks: tuple[str, ...] = ()

    formats: ClassVar = {"win_probability": ".3f", "margin": "+.1f"}

    @property
    def margins(self) -> np.ndarray | None:
        """The predicted margins, if the method has them."""
        return self.gaps if odds_of(self.ranking).in_points else None

    @property
    def title(self) -> str:
        return self.ranking.title

    @property
    def notes(self) -> tuple[str, ...]:
        return self.ranking.notes + self.remarks

    def to_polars(self) -> "pl.DataFrame":
        import polars as pl

        words = {sign: word for word, sign in VENUE_SIGNS.items()}
        table: dict[str, Any] = {
            "team": team_column(list(self.teams)),
            "opponent": team_column(list(self.opponents)),
            "venue": [words[sign] for sign in self.venues.tolist()],
            "win_probability": self.chances,
        }
        if self.margins is not None:
            table["margin"] = self.margins
        return pl.DataFrame(table)


def matchups(
    ranking: Ranking, teams: Sequence[Name], opponents: Sequence[Name], venues: np.ndarray
) -> Matchups:
    """Predictions for any names, with `venues` as 1, 0 or -1.

    An outsider plays as the pooled node. Any other team with no games plays at its prior, if the
    method was given one, and else as an average team.
    """
    odds = odds_of(ranking)
    nodes = _nodes(ranking.games, [*teams, *opponents])
    if absent := [name for name, node in nodes.items() if node is None]:
        nodes.update(zip(absent, range(len(odds.strength), 2**62), strict=False))
        odds = odds.including(absent)
    first, second = (np.array([nodes[name] for name in side], int) for side in (teams, opponents))
    gaps, chances = odds.gap(first, second, venues), odds.chance(first, second, venues)
    return Matchups(ranking, teams, opponents, venues, gaps, chances)


def predict(
    ranking: Ranking,
    team: Name | Iterable[Name],
    opponent: Name | Iterable[Name],
    *,
    venue: str | Iterable[str] = "neutral",
) -> Matchups:
    """The chance that `team` beats `opponent`, and the margin where the method predicts one.

    `venue` is the first team's: "home", "away" or "neutral". Each argument is one value, or one
    for each game. A tie counts as half a win.
    """
    if not isinstance(ranking, Ranking):
        raise InputError(f"expected a Ranking, not {type(ranking).__name__}")
    columns = [_listed(value) for value in (team, opponent, venue)]
    lengths = {len(column) for column in columns} - {1} or {1}
    if len(lengths) > 1:
        raise InputError("team, opponent and venue must each be one value, or one for each game")
    count = lengths.pop()
    teams, opponents, venues = (
        column * count if len(column) == 1 else column for column in columns
    )
    signs = np.array([VENUE_SIGNS[checks.choice("venue", word, VENUE_SIGNS)] for word in venues])
    if not all(isinstance(name, str | int | np.integer) for name in teams + opponents):
        raise InputError("a team's name is text or a whole number")
    for first, second in zip(teams, opponents, strict=True):
        if name_key(first) == name_key(second):
            raise InputError(f"{first!r} cannot play itself")

    games = ranking.games
    nodes = _nodes(games, teams + opponents)
    remarks = [_stand_in(ranking, name) for name, node in nodes.items() if node is None][:5]
    groups = [
        [games.groups[n] for n in (nodes[a], nodes[b]) if n is not None]
        for a, b in zip(teams, opponents, strict=True)
    ]
    if ranking.by_group and any(len(set(pair)) > 1 for pair in groups):
        remarks.append("A prediction across groups assumes that the groups are equally strong.")
    if few := [
        n for n, node in nodes.items() if node is not None and games.field.provisional[node]
    ]:
        remarks.append(f"Too few games for a sure rating: {some(few)}.")
    if signs.any() and not odds_of(ranking).home:
        how = "; home= sets one" * ("home" in ranking.settings)
        remarks.append(f"The venue counts for nothing, as this ranking has no home edge{how}.")
    found = matchups(ranking, teams, opponents, signs)
    teams, opponents = ([_as_spelled(games, name) for name in side] for side in (teams, opponents))
    return Matchups(ranking, teams, opponents, signs, found.gaps, found.chances, tuple(remarks))


def one_game(ranking: Ranking, team: Name, opponent: Name, venue: str) -> Matchups:
    return predict(ranking, [team], [opponent], venue=[venue])


def _as_spelled(games: Games, name: Name) -> Name:
    node = games.directory.get(name)
    return name if node is None else games.teams[node]


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def _stand_in(ranking: Ranking, name: Name) -> str:
    """How a team with no games is predicted. A name that nothing knows is refused."""
    games = ranking.games
    if name_key(name) in odds_of(ranking).absent:
        return f"{name} has no games, so it plays at its prior."
    if name_key(name) in map(name_key, _outsiders(games)):
        raise InputError(f"{name!r} is an outsider with no rating; outsiders='keep' rates it")
    if games.listing.get(name) is None:
        raise InputError(f"unknown team {name!r}{checks.suggestion(name, games.names)}")
    return f"{name} has no games, so it plays as a newcomer."


def _nodes(games: Games, names: list[Name]) -> dict[Name, int | None]:
    """Each distinct name's index in `games.teams`."""
    nodes = {name: games.directory.get(name) for name in dict.fromkeys(names)}
    if games.field.pooled and (absent := [name for name in nodes if nodes[name] is None]):
        outsiders = set(map(name_key, _outsiders(games)))
        nodes.update({name: len(games.teams) - 1 for name in absent if name_key(name) in outsiders})
    return nodes


def _outsiders(games: Games) -> list[Name]:
    """The teams that were pooled or dropped, and those that will be when they play."""
    rows, outside = games.rows, np.zeros(len(games.names), bool)
    if games.outsiders != "keep":
        outside[rows.home[rows.home_outsider]] = outside[rows.away[rows.away_outsider]] = True
    counted = games.field.source_row
    outside[rows.home[counted]] = outside[rows.away[counted]] = True
    return [games.names[index] for index in np.flatnonzero(outside & (games.field.node < 0))]
