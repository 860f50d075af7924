"""`leverage`: what reversing each game of the season would do to one team."""

from dataclasses import dataclass, replace
from typing import Unpack

import numpy as np

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.base.frames import Figure, Frame, frame_of, optional_column
from fastrank.games import Games, Name
from fastrank.kernels.chains.elimination import gth
from fastrank.kernels.chains.what_if import reversals
from fastrank.methods.chain_ranking import ChainRanking
from fastrank.methods.contract import require_games
from fastrank.methods.votes import WalkerOptions
from fastrank.methods.walkers import random_walk
from fastrank.results.headings import dated
from fastrank.results.standings import unranked_status
from fastrank.solvers.chains.exact import Solver, log_slack

from .table import TeamReport, find_team, score_columns

MOST_TEAMS = 5000


@dataclass(frozen=True, eq=False, repr=False)
class Leverage(TeamReport):
    """One team's standing with each game reversed, one at a time.

    Attributes
    ----------
    ratings, ranks : ndarray
        One for each of `games.played`.

    Examples
    --------
    >>> import fastrank as fr
    >>> games = fr.Games.from_results(["Ash", "Elm"], ["Elm", "Oak"])
    >>> (13 * fr.leverage(games, "Ash").ratings).round(3).tolist()
    [2.6, 5.571]
    """

    ratings: np.ndarray
    ranks: np.ndarray

    @property
    def heading(self) -> str:
        return dated(f"The games that matter most to {self.team}", self.ranking.games)

    @property
    def title(self) -> str:
        return f"If one game were reversed. {super().title}"

    @property
    def notes(self) -> tuple[str, ...]:
        tied = (self.ranking.games.played.result == 0.5).any()
        return super().notes + ("Ties cannot be reversed, and are not listed.",) * bool(tied)

    def to_polars(self) -> Frame:
        """The games as they were played, the one that would move the rating most first."""

        games = self.ranking.games
        change = self.ratings - self.rating
        order = np.argsort(-np.abs(change), kind="stable")
        order = order[games.played.result[order] != 0.5]
        ranks = optional_column(self.ranks[order])
        columns = score_columns(games, order, games.played.result[order] == 1)
        columns |= {"rating": self.ratings[order], "change": change[order]}
        return frame_of(columns | {"rank": ranks, "places": self.rank - ranks})

    def plot(self, top: int = 20) -> Figure:
        """The games that would move the rating most."""
        from fastrank.plots.canvas import MOST_ROWS
        from fastrank.plots.sweeps import plot_leverage

        return plot_leverage(
            self.caption, self.to_polars().head(checks.whole("top", top, 1, MOST_ROWS))
        )


def leverage(
    games: Games,
    team: Name,
    **options: Unpack[WalkerOptions],
) -> Leverage:
    """The team's `random_walk` rating and rank if any one game had gone the other way.

    A reversal changes the rate matrix by rank one, so one factorisation serves every game. Where
    that update could cancel away a relative 1e-10, the game is solved afresh.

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
    Leverage
        A row for each game of the season.

    Examples
    --------
    >>> import fastrank as fr
    >>> games = fr.Games.from_results(["Ash", "Elm"], ["Elm", "Oak"])
    >>> fr.leverage(games, "Ash").ranks.tolist()
    [2, 1]
    """
    require_games(games)
    node = find_team(games, team)
    inside = games.groups == games.groups[node]
    if (size := np.count_nonzero(inside)) > MOST_TEAMS:
        raise InputError(
            f"leverage handles up to {MOST_TEAMS:,} connected teams, and {team} is among "
            f"{size:,}; use flip for single games"
        )
    ranking = random_walk(games, **options)
    games = ranking.games
    flipped = ranking.split(replace(games.played, result=1 - games.played.result), games.weights)
    rows, ranked = games.played, inside & (unranked_status(games) == 0)
    standing = TeamReport(ranking, node)
    ratings, ranks = np.full(len(rows), standing.rating), np.full(len(rows), standing.rank)
    own = np.flatnonzero(inside[rows.home] & (flipped[0] != ranking.chain.to_home))
    ratings[own], ranks[own] = _updated(ranking, node, inside, ranked, own, flipped[0])
    if len(unsound := np.flatnonzero(np.isnan(ratings))):
        solver, chain = Solver(games), ranking.chain
        for game in unsound:
            to_home, to_away = chain.to_home.copy(), chain.to_away.copy()
            to_home[game], to_away[game] = flipped[0][game], flipped[1][game]
            logs = solver.log_shares(to_home[None], to_away[None], chain.clock)[0]
            level = logs[node] + 2 * log_slack(logs[node], ranking.accuracy)
            ratings[game], ranks[game] = np.exp(logs[node]), 1 + np.sum(logs[ranked] > level)
    ranks *= ranked[node]
    ratings.flags.writeable = ranks.flags.writeable = False
    return Leverage(ranking, node, ratings, ranks)


def _updated(
    ranking: ChainRanking,
    node: int,
    inside: np.ndarray,
    ranked: np.ndarray,
    own: np.ndarray,
    to_home: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """The rating and rank as each of the games `own` takes its `to_home`; NaN where unsound."""
    from scipy.linalg import blas, lapack

    chain, rows = ranking.chain, ranking.games.played
    # Times are counted until a voter reaches the best team, which keeps them short.
    members = np.flatnonzero(inside)
    members = members[np.argsort(-ranking.values[members])]
    size, played = len(members), inside[rows.home]
    place = np.zeros(len(inside), np.int64)
    place[members] = np.arange(size)
    home, away = place[rows.home], place[rows.away]
    cells = np.concatenate([away * size + home, home * size + away])
    rates = np.concatenate([chain.to_home * played, chain.to_away * played])
    factors, shares = np.bincount(cells, rates, size * size).reshape(size, size), np.empty(size)
    if not gth(factors, shares):
        return np.full(len(own), np.nan), np.zeros(len(own), int)

    # The inverse of the two triangles. Their signs are such that this too never subtracts.
    leaving = factors.diagonal().copy()
    factors *= -1
    np.fill_diagonal(factors, leaving)
    factors[0], factors[:, 0], factors[0, 0] = 0, 0, 1
    upper, _ = lapack.dtrtri(np.triu(factors).T, lower=1, overwrite_c=1)
    times = blas.dtrsm(1.0, factors.T, upper, side=1, diag=1, overwrite_b=1).T
    times[0, 0] = 0

    clock = chain.activity[members] if chain.clock == "step" else np.ones(size)
    shift, ends = (to_home - chain.to_home)[own], (home[own], away[own])
    return reversals(
        shares, times, ends, shift, clock, ranked[members], place[node], ranking.accuracy
    )
