"""What the tables of this package share."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from fastrank.base.errors import InputError
from fastrank.base.frames import Frame, team_column
from fastrank.base.wording import described, record_labels
from fastrank.games import Games, Name
from fastrank.methods.chain_ranking import ChainRanking
from fastrank.methods.contract import Method, Options
from fastrank.methods.walkers import random_walk
from fastrank.results.headings import supposing
from fastrank.results.report import Report, Table

STYLES = dict.fromkeys(("p", "from_p", "to_p", "best_p"), ".10g") | {"share": ".3f"}


def find_team(games: Games, team: Name) -> int:
    """A team's index in `games.teams`, or why it has none."""
    if games.directory.get(team) is None and games.listing.get(team) is not None:
        raise InputError(f"{team!r} has no rating: it is an outsider, or has no games that count")
    return games.directory[team]


def score_columns(games: Games, which: np.ndarray, home_first: np.ndarray) -> dict[str, Any]:
    """The date, teams and score of some played games, as far as they are known.

    The team that `home_first` puts first is called the winner. Outsiders keep their own names.
    """
    import polars as pl

    rows = games.rows.take(games.field.source_row[which])
    names = team_column(games.names)
    sides = {
        "winner": names.gather(np.where(home_first, rows.home, rows.away)),
        "loser": names.gather(np.where(home_first, rows.away, rows.home)),
    }
    points = np.where(
        home_first, [rows.home_score, rows.away_score], [rows.away_score, rows.home_score]
    )
    scores = [None if np.isnan(a) else f"{a:g}-{b:g}" for a, b in points.T.tolist()]
    dates = {} if np.isnat(rows.date).all() else {"date": rows.date}
    return dates | sides | ({"score": pl.Series(scores, dtype=pl.String)} if any(scores) else {})


class Summarised(Report):
    """A result with too many rows to read, whose summary is shown in their place."""

    formats = STYLES

    def summary(self) -> Table:
        raise NotImplementedError

    def for_reading(self, top: int) -> Frame:
        return self.summary().for_reading(top)

    def _row_count(self) -> int:
        return len(self.summary())

    def _table(self, frame: Frame, title: str) -> Table:
        return Table(frame, title, self.notes, STYLES, self.heading)


@dataclass(frozen=True, eq=False, repr=False)
class TeamReport(Report):
    """A table about one team of a ranking."""

    ranking: ChainRanking
    node: int  # the team's index in `games.teams`

    @property
    def team(self) -> Name:
        return self.ranking.games.teams[self.node]

    @property
    def rating(self) -> float:
        return float(self.ranking.values[self.node])

    @property
    def rank(self) -> int:
        """0 for a team that has no rank."""
        return int(self.ranking.ranks[np.argmax(self.ranking.standings.order == self.node)])

    @property
    def title(self) -> str:
        (record,) = record_labels([self.ranking.games.records[self.node]])
        rank = f"rank {self.rank}" if self.rank else "unranked"
        method = described(self.ranking.method, self.ranking.settings)
        rating = f"rating {self.rating:.4g} by {method}{supposing(self.ranking.games)}"
        return f"{self.team} ({record}): {rank}, {rating}"

    @property
    def notes(self) -> tuple[str, ...]:
        return self.ranking.notes


def vote_settings(options: Options) -> dict[str, Any]:
    """`random_walk`'s settings other than p."""
    return {k: v for k, v in Method.of(random_walk).settings(options).items() if k != "p"}
