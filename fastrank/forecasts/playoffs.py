"""A playoff format, fitted to one season's teams."""

import numbers
import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Self

import numpy as np

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.base.names import name_key
from fastrank.base.wording import counted
from fastrank.kernels.core.vectors import LANES
from fastrank.kernels.season.playoffs import Bids, play_knockouts, seed_fields

from .batch import Batch, Draws
from .competitions import shipped
from .formats import Bid, Playoff, from_json, made, seed_lines
from .season import Season

PlayoffChoice = Playoff | Mapping[str, Any] | str | int | os.PathLike[str] | None
_FIRST_YEAR = 2002  # a number below this is a number of teams


@dataclass(frozen=True, eq=False)
class Knockout:
    playoff: Playoff
    bids: Bids
    decided: np.ndarray  # [team, opponent]: 1 or -1 if it has won or lost their playoff game

    @classmethod
    def of(cls, playoff: Playoff, season: Season) -> Self:
        league, ranked, bids = season.league, int(season.ranked.sum()), playoff.bids
        by_title = playoff.champion_seeds or any(bid.champions for bid in bids)
        tables = league.conferences and not season.competition.one_table
        if (by_title or playoff.per_conference) and not tables:
            raise InputError(f"the {playoff.name} playoff needs conferences; give a teams table")
        most, whole = ranked, "the league"
        if playoff.per_conference:
            most, whole = np.bincount(league.conference + 1)[1:].min(), "a conference"
        if playoff.size > most:
            raise InputError(
                f"a playoff of {playoff.size} is larger than {whole} of {counted(most, 'team')}"
            )
        kept = Bids(
            np.array([bid.count for bid in bids], np.int64),
            np.array([bid.champions for bid in bids], bool),
            np.array([min(bid.within or ranked, ranked) for bid in bids], np.int64),
            np.array([_open_to(bid, season) for bid in bids], bool).reshape(-1, len(season.teams)),
            playoff.champion_seeds,
        )
        return cls(playoff, kept, _decided(season, playoff))

    def field(self, batch: Batch, order: np.ndarray, is_champion: np.ndarray) -> np.ndarray:
        """The teams by seed, picked from the whole league's order."""
        seeds = np.empty((batch.blocks, self.playoff.size, LANES), np.uint32)
        seed_fields(self.bids, order, is_champion, np.zeros(order.shape[1], bool), seeds)
        return seeds

    def play(
        self, batch: Batch, seeds: np.ndarray, strength: np.ndarray, home: float
    ) -> tuple[np.ndarray, np.ndarray]:
        """The winner of each field in `seeds`, and the winner among those."""
        playoff, fields = self.playoff, seeds.shape[1] // self.playoff.size

        def knock_out(teams: np.ndarray, groups: int, hosted: int, draws: Draws) -> np.ndarray:
            lines = np.array(seed_lines(teams.shape[1] // groups))
            edges = home * (np.arange(len(lines).bit_length() - 1) < hosted)
            winners = np.empty((batch.blocks, groups, LANES), np.uint32)
            tables = teams, strength, batch.draws(draws, teams.shape[1]), lines.copy(), winners
            play_knockouts(lines, playoff.reseed, edges, self.decided, *tables)
            return winners

        winners = knock_out(seeds, fields, playoff.hosted_rounds, Draws.KNOCKOUTS)
        return winners, knock_out(winners, 1, 0, Draws.FINAL) if fields > 1 else winners


def is_earned(season: Season, playoff: Playoff | None) -> bool:
    """Whether the standings alone give the field, so that its real games can be recognised."""
    return playoff is not None and (playoff.per_conference or not season.competition.committee)


def _decided(season: Season, playoff: Playoff) -> np.ndarray:
    decided, rows = np.zeros((len(season.teams),) * 2, np.int8), season.postseason
    if is_earned(season, playoff):
        team = np.full(len(season.listing.names), -1)
        team[season.source[season.ranked]] = np.flatnonzero(season.ranked)
        rows = rows.take((team[rows.home] >= 0) & (team[rows.away] >= 0))
        lead = np.zeros(decided.shape)
        np.add.at(lead, (team[rows.home], team[rows.away]), 2 * rows.result - 1)
        decided[:] = np.sign(lead - lead.T)
    return decided


def choose_knockout(choice: PlayoffChoice, season: Season, strict: bool) -> Knockout | None:
    """`strict` makes it an error if none of the competition's own formats fits the league."""
    formats = season.competition.playoffs or shipped("college-football").playoffs
    if isinstance(choice, str):
        word = choice.strip().casefold()
        if word == "auto":
            return _usual(season, strict)
        if word == "none":
            return None
        named = {playoff.name: playoff for playoff in formats.values()}
        if word.isdecimal() and len(word) < 10:
            choice = int(word)
        elif word not in named and not os.path.isfile(choice):
            names = ", ".join(named)
            raise InputError(
                f"playoff must be {names}, a number of teams, none or a JSON file, not {choice!r}"
            )
        choice = named.get(word, choice)
    if isinstance(choice, str | os.PathLike):
        choice = from_json(Path(choice), partial(made, Playoff))
    elif isinstance(choice, numbers.Integral):
        is_year = _FIRST_YEAR <= choice < 3000
        choice = _up_to(choice, formats)[0] if is_year else Playoff(size=choice)
    return None if choice is None else Knockout.of(made(Playoff, choice), season)


def _up_to(year: int, formats: Mapping[int, Playoff]) -> list[Playoff]:
    """The latest first. The first format also stands for the years before it."""
    return [formats[y] for y in sorted(formats, reverse=True) if y <= max(year, min(formats))]


def _usual(season: Season, strict: bool) -> Knockout | None:
    """The latest format up to the season's year that fits the league."""
    formats = _up_to(season.year, season.competition.playoffs)
    applies = strict or season.league.conferences or season.competition.one_table
    for playoff in formats if applies else ():
        try:
            return Knockout.of(playoff, season)
        except InputError:
            if strict and playoff is formats[-1]:
                raise
    return None


def _open_to(bid: Bid, season: Season) -> np.ndarray:
    conference, names = season.league.conference, season.league.conferences
    places = {name_key(name): place for place, name in enumerate(names)}
    for name in (*bid.conferences, *bid.other_than):
        if name_key(name) not in places:
            hint = checks.suggestion(name, names)
            raise InputError(f"the playoff names a conference {name!r} that the league lacks{hint}")
    allowed = np.ones(len(conference), bool)
    if bid.conferences:
        allowed &= np.isin(conference, [places[name_key(name)] for name in bid.conferences])
    if bid.other_than:
        allowed &= ~np.isin(conference, [-1, *(places[name_key(name)] for name in bid.other_than)])
    if bid.teams:
        allowed &= np.isin(np.arange(len(allowed)), [season.directory[team] for team in bid.teams])
    return allowed
