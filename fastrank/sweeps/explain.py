"""`explain`: a team's rating as the votes that it wins and loses in each game."""

from dataclasses import dataclass
from typing import Unpack

import numpy as np

from fastrank.base import checks
from fastrank.base.frames import Figure, Frame, frame_of, optional_column, rows_of, stacked
from fastrank.games import Games, Name
from fastrank.methods.contract import require_games
from fastrank.methods.votes import WalkerOptions
from fastrank.methods.walkers import random_walk
from fastrank.results.headings import dated

from .table import TeamReport, find_team, score_columns


@dataclass(frozen=True, eq=False, repr=False)
class Explanation(TeamReport):
    """The votes that flow through each of a team's games; over them all, won equals lost.

    Attributes
    ----------
    team, rating, rank
        The team, and where it stands.

    Examples
    --------
    >>> import fastrank as fr
    >>> games = fr.Games.from_results(["Ash", "Elm"], ["Elm", "Oak"])
    >>> fr.explain(games, "Elm").rank
    2
    """

    @property
    def heading(self) -> str:
        return dated(f"The votes that {self.team} wins and loses", self.ranking.games)

    @property
    def notes(self) -> tuple[str, ...]:
        unit = "step" if self.ranking.chain.clock == "step" else "unit of time"
        return (
            *super().notes,
            f"Won and lost are the share of all voters who come and go in a {unit}. "
            "A win loses votes too, since a share 1 - p of the team's voters side with the loser. "
            "A weak opponent has few voters to give back, so beating one can be a net loss. "
            "The rating settles where the nets add up to nothing.",
        )

    def to_polars(self) -> Frame:
        """The team's games, the one that helps it most first."""
        ranking, chain, rows = self.ranking, self.ranking.chain, self.ranking.games.played
        own = np.flatnonzero((rows.home == self.node) | (rows.away == self.node))
        at_home = rows.home[own] == self.node
        opponent = np.where(at_home, rows.away[own], rows.home[own])
        result = np.where(at_home, rows.result[own], 1 - rows.result[own])
        voters = ranking.values / chain.activity if chain.clock == "step" else ranking.values
        won = voters[opponent] * np.where(at_home, chain.to_home[own], chain.to_away[own])
        lost = voters[self.node] * np.where(at_home, chain.to_away[own], chain.to_home[own])
        ranks = ranking.standings.ranks_by_node(len(ranking.games.teams))
        net = np.where(np.abs(won - lost) > ranking.accuracy * lost, won - lost, 0)
        columns = score_columns(ranking.games, own, at_home)
        del columns["winner"]
        columns |= {
            "result": np.array(["L", "T", "W"])[(2 * result).astype(int)],
            "venue": np.where(rows.neutral[own], "neutral", np.where(at_home, "home", "away")),
            "opponent_rank": optional_column(ranks[opponent]),
            "won": won,
            "lost": lost,
            "net": net,
        }
        frame = frame_of({"opponent" if k == "loser" else k: v for k, v in columns.items()})
        return rows_of(frame, np.argsort(-net, kind="stable"))

    def for_reading(self, top: int) -> Frame:
        """Where not all games fit, the best and the worst."""
        frame = self.to_polars()
        if len(frame) <= top:
            return frame
        return stacked([frame.head(top - top // 2), frame.tail(top // 2)])

    def plot(self, top: int = 25) -> Figure:
        """The votes won and lost in each game."""
        from fastrank.plots.canvas import MOST_ROWS
        from fastrank.plots.sweeps import plot_explanation

        return plot_explanation(
            self.caption, self.for_reading(checks.whole("top", top, 1, MOST_ROWS))
        )


def explain(
    games: Games,
    team: Name,
    **options: Unpack[WalkerOptions],
) -> Explanation:
    """Why `random_walk` puts a team where it does.

    In each game the team wins a part of its opponent's voters, and loses a part of its own.

    Parameters
    ----------
    games : Games
        The results to rate.
    team : str or int
        The team.
    **options
        `p`, `clock`, `venue`, `margin` and `half_life`, as in `random_walk`.

    Returns
    -------
    Explanation
        A row for each of its games.

    Examples
    --------
    >>> import fastrank as fr
    >>> games = fr.Games.from_results(["Ash", "Elm"], ["Elm", "Oak"])
    >>> fr.explain(games, "Elm").to_polars()["result"].sort().to_list()
    ['L', 'W']
    """
    require_games(games)
    node = find_team(games, team)
    ranking = random_walk(games, **options)
    return Explanation(ranking, node)
