"""One simulated season, from the next game to the champion, a batch at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from fastrank.kernels.season.games import WIDEST_MARGIN

from .batch import Batch, Draws, Titles
from .committee import Committee
from .playoffs import Knockout
from .rerating import Ranker, WeeklyRatings
from .season import Season
from .standings import Standings
from .strengths import DrawnStrengths

Player = DrawnStrengths | WeeklyRatings  # who wins a game
Selector = Committee | Ranker  # whom a committee picks
_LOT = np.float32(1e-5)  # too little to pass a better record


class Ending(NamedTuple):
    """How each season of a batch ended."""

    batch: Batch
    titles: Titles
    record: np.ndarray  # by team: its points, or its share of the games that count
    order: np.ndarray  # the ranked teams, best first
    # For each event, the teams that it happened to. The number of teams stands for none.
    events: dict[str, np.ndarray]


@dataclass(frozen=True, eq=False)
class Simulator:
    season: Season
    player: Player
    standings: Standings
    selector: Selector | None
    knockout: Knockout | None
    seed: int

    @classmethod
    def of(
        cls,
        season: Season,
        player: Player,
        selector: Selector | None,
        knockout: Knockout | None,
        seed: int,
    ) -> Self:
        places = len(season.teams) if season.competition.one_table else 2
        if knockout and knockout.playoff.per_conference:
            places = max(places, knockout.playoff.size)
        standings = Standings.of(season, player.fixtures, places)
        return cls(season, player, standings, selector, knockout, seed)

    def play(self, seasons: range, spare: Sequence[np.ndarray] = ()) -> Ending:
        season, player, selector = self.season, self.player, self.selector
        batch = Batch(self.seed, seasons, season.simulated_games, spare)
        played = rated = player.play(batch)
        rates_itself = isinstance(player, WeeklyRatings) and selector is player.ranker
        if selector and not rates_itself:
            rated = selector.rating(batch)
        record, tables = self.standings.place(batch, rated.rating)
        strength = played.rating * np.float32(player.slope)
        titles, events = self._titles(batch, tables, strength)

        ranked = np.flatnonzero(season.ranked)
        if selector:
            merit = selector.merit(batch, rated, titles)
            order = selector.order(batch, merit, ranked)
            if rates_itself:
                strength = merit * np.float32(player.slope)
        elif season.competition.one_table:
            order = tables
        else:
            lots = batch.draws(Draws.LOTS, len(season.teams))
            _, order = batch.sorted(record + _LOT * lots, ranked)
        events = {"first": order[:, :1], **self._zones(order), **events}
        if self.knockout:
            events |= self._playoff(self.knockout, batch, tables, order, titles, strength)
        return Ending(batch, titles, record, order, events)

    def _zones(self, order: np.ndarray) -> dict[str, np.ndarray]:
        """Those that leave some team out."""
        rules, size = self.season.competition, order.shape[1]
        zones = {f"top_{places}": order[:, :places] for places in rules.top if places < size}
        return zones | (
            {"relegated": order[:, -rules.relegated :]} if 0 < rules.relegated < size else {}
        )

    def _places(self, counts: np.ndarray | int) -> np.ndarray:
        """The rows of the first so many places in each table."""
        start = self.standings.tables.start
        table = np.arange(len(start) - 1).repeat(np.diff(start))
        place = np.arange(start[-1]) - start[table]
        return np.flatnonzero(place < np.broadcast_to(counts, len(start) - 1)[table])

    def _titles(
        self, batch: Batch, tables: np.ndarray, strength: np.ndarray
    ) -> tuple[Titles, dict[str, np.ndarray]]:
        """Play the title games, which have no ties."""
        season, size = self.season, len(self.season.teams)
        is_champion = np.zeros(strength.shape, bool)
        if season.competition.one_table or not season.league.conferences:
            return Titles(tables[:, :0], tables[:, :0], is_champion), {}
        (held, hosted, known), start = season.title_games, self.standings.tables.start
        champions = tables.take(start[:-1], axis=1)
        others = tables.take(np.minimum(start[:-1] + 1, start[1:] - 1), axis=1)
        settled = known[:, 0] >= 0
        champions[:, settled], others[:, settled] = known[settled].T[:, :, None]
        events = {}
        if not season.competition.title_games and self.standings.tables.divisions.any():
            winners = self._places(np.maximum(self.standings.tables.divisions, 1))
            events["division_title"] = tables[:, winners]
        if len(met := np.union1d(held, np.flatnonzero(settled))):
            events["title_game"] = np.concatenate([champions[:, met], others[:, met]], axis=1)

        first, second = champions.take(held, axis=1), others.take(held, axis=1)
        lead = strength.take(batch.cells(first, size)) - strength.take(batch.cells(second, size))
        lead += batch.draws(Draws.TITLES, len(held)) + self.player.home * hosted[:, None]
        steps = np.minimum(np.floor(np.abs(lead) * self.player.scale) + 1, WIDEST_MARGIN)
        batch.margin[:, len(season.future) : -1] = np.where(lead > 0, steps, -steps)
        champions[:, held] = np.where(lead > 0, first, second)
        is_champion.put(batch.cells(champions, size), True)
        return Titles(first, second, is_champion), events | {"conference_title": champions}

    def _playoff(
        self,
        knockout: Knockout,
        batch: Batch,
        tables: np.ndarray,
        order: np.ndarray,
        titles: Titles,
        strength: np.ndarray,
    ) -> dict[str, np.ndarray]:
        playoff, size = knockout.playoff, len(self.season.teams)
        if playoff.per_conference:
            seeds = tables.take(self._places(playoff.size), axis=1)
        else:
            seeds = knockout.field(batch, order, titles.is_champion)
        winners, champion = knockout.play(batch, seeds, strength, self.player.home)
        events = {"playoff": seeds, "champion": champion}
        if playoff.per_conference and not self.season.competition.title_games:
            events["conference_title"] = winners
        elif self.season.league.conferences and not self.season.competition.one_table:
            titled = titles.is_champion.take(batch.cells(seeds, size))
            events["playoff_with_title"] = np.where(titled, seeds, np.uint32(size))
        return events
