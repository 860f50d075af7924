"""Predictions for games between named teams."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.base.frames import frame_of, team_column
from fastrank.base.names import name_key
from fastrank.base.wording import some
from fastrank.games import Games, Name
from fastrank.odds.model import Odds

from .headings import dated
from .report import Report, Table

_FORMATS = {"win_probability": ".3f", "margin": "+.1f"}
VENUE_SIGNS = {"home": 1, "neutral": 0, "away": -1}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Matchups(Table):
    """Predictions from each first team's side."""

    chances: np.ndarray
    margins: np.ndarray | None  # if the method predicts them


def matchups(
    ranking: Report,
    games: Games,
    odds: Odds,
    by_group: bool,
    team: Name | Iterable[Name],
    opponent: Name | Iterable[Name],
    venue: str | Iterable[str],
) -> Matchups:
    """An outsider plays as the pool, and a team with no games at its prior."""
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

    place = {name: index for index, name in enumerate(dict.fromkeys(teams + opponents))}
    names, nodes, stand_ins = (
        zip(*(_find(games, odds, name) for name in place), strict=True) if place else ((), (), ())
    )
    node, remarks = np.array(nodes, int), list(filter(None, stand_ins))[:5]
    remarks += unsure_notes(games, names, node)
    sides = np.array([[place[name] for name in side] for side in (teams, opponents)], int)
    odds, groups = odds.among(node, names), games.groups[node[sides]]
    if by_group and ((groups[0] != groups[1]) & (node[sides].min(axis=0) >= 0)).any():
        remarks.append("A prediction across groups assumes that the groups are equally strong.")
    if signs.any() and not odds.home:
        remarks.append(
            "This ranking has no home advantage. In some methods, the option home sets one."
        )
    game = (sides[0], sides[1], signs)
    chances, margins = odds.chance(*game), odds.gap(*game) if odds.in_points else None
    listed, other = (team_column(names).gather(side) for side in sides)
    table = {"team": listed, "opponent": other, "venue": venues, "win_probability": chances}
    frame = frame_of(table if margins is None else table | {"margin": margins})
    notes, heading = (*ranking.notes, *remarks), dated("Predictions", games)
    return Matchups(
        frame, ranking.title, notes, _FORMATS, heading, chances=chances, margins=margins
    )


def unsure_notes(games: Games, names: Sequence[Name], nodes: np.ndarray) -> list[str]:
    """What to say of named teams, which play as these `nodes`, whose ratings are rough."""
    few = list(compress(names, games.field.provisional[nodes] & (nodes >= 0)))
    pooled = list(compress(names, games.field.pooled & (nodes == len(games.teams) - 1)))
    notes = [f"These teams have too few games for a sure rating: {some(few)}."] * bool(few)
    return notes + [f"These teams are each rated as an average outsider: {some(pooled)}."] * bool(
        pooled
    )


def _find(games: Games, odds: Odds, name: Name) -> tuple[Name, int, str]:
    """A name as the games spell it, the node that it plays as or -1, and what to say of that."""
    if (node := games.directory.get(name)) is not None:
        return games.teams[node], node, ""
    listed = games.listing.get(name)
    if listed is not None and games.nodes[listed] >= 0:
        return name, games.nodes[listed], ""
    if name_key(name) in odds.prior.points:
        return name, -1, f"{name} has no games, so it is given its prior rating."
    if games.field.outsider[games.listing[name]]:
        raise InputError(f"{name!r} is an outsider with no rating; outsiders='keep' rates it")
    return name, -1, f"{name} has no games, so it plays as a newcomer."


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
