"""The exact long-run shares of a chain."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..games import Games
from ..kernels.elimination import imbalance, solve_groups
from ..kernels.ordering import by_group
from ..ranking import Ranking
from ..standings import Standings, standings
from ..tables import counted
from .chain import Chain

DENSE_TEAMS = 500  # a larger group goes through sparse algebra
LEAST_LOG = -700.0  # below this a share soon loses digits, and then becomes 0


@dataclass(frozen=True, eq=False, repr=False)
class ChainRanking(Ranking):
    """A ranking by a chain's long-run shares, which `simulate` can also walk."""

    chain: Chain = field(kw_only=True)

    @cached_property
    def standings(self) -> Standings:
        if (logs := self.details.get("log_rating")) is None:
            return super().standings
        return standings(self.games, logs, log_slack(logs, self.accuracy), by_group=True)


def log_slack(logs: np.ndarray, accuracy: float) -> np.ndarray:
    """Half the gap within which logarithms of shares tie; a huge one carries its own rounding."""
    return accuracy / 2 + 1e-15 * np.abs(logs)


def rank_chain(chain: Chain) -> ChainRanking:
    """Shares that sum to 1 in each group, each to a relative 1e-10, or a ConvergenceError."""
    games, rows = chain.games, chain.games.played
    solver = Solver(games)
    splits = chain.to_home[None], chain.to_away[None]
    shares, left = solver.dense(*splits)
    details, remarks, cycles = {}, [], 0
    if left:
        logs, cycles = solver.completed(shares, *splits)
        shares = np.exp(logs)
        logs = solver.on_clock(logs, *splits, chain.clock)[0]
        values = np.exp(logs)
        if tiny := np.count_nonzero(logs < LEAST_LOG):
            details["log_rating"] = logs
            remarks.append(
                f"Shares below 1e-304 ({counted(tiny, 'team')}) may show as 0; "
                "ranks follow log_rating, their natural logarithm."
            )
    else:
        values = chain.on_clock(shares[0])
    return ChainRanking(
        games,
        values,
        iterations=cycles,
        residual=imbalance(shares[0], rows.home, rows.away, chain.to_home, chain.to_away),
        multiplicative=True,
        by_group=True,
        details=details,
        remarks=tuple(remarks),
        chain=chain,
    )


class Solver:
    """Solves chains on one schedule. `to_home` and `to_away` have a row for each chain."""

    def __init__(self, games: Games) -> None:
        self.games = games
        # The busiest teams come first, so they are eliminated last and rows stay sparse longer.
        self._arranged = by_group(games.groups, games.played.home, games.played.away)

    def log_shares(self, to_home: np.ndarray, to_away: np.ndarray, clock: str) -> np.ndarray:
        """The logarithms of shares[chain, team]."""
        shares, left = self.dense(to_home, to_away)
        logs = self.completed(shares, to_home, to_away)[0] if left else np.log(shares)
        return self.on_clock(logs, to_home, to_away, clock)

    def dense(self, to_home: np.ndarray, to_away: np.ndarray) -> tuple[np.ndarray, int]:
        """Rate-clock shares of the ordinary groups, and how many others were left as NaN."""
        rows = self.games.played
        return solve_groups(self._arranged, rows.home, rows.away, to_home, to_away, DENSE_TEAMS)

    def completed(
        self, shares: np.ndarray, to_home: np.ndarray, to_away: np.ndarray
    ) -> tuple[np.ndarray, int]:
        """The logarithms of `shares` with the other groups solved, and the most cycles taken."""
        from .sparse import sparse_log_shares

        teams, team_starts, _, games, game_starts = self._arranged
        rows, logs, most = self.games.played, np.log(shares), 0
        place = np.empty(len(teams), np.int32)
        for chain, group in np.argwhere(np.isnan(shares[:, teams[team_starts[:-1]]])):
            # Neighbours by name often meet, so that order is kindest to the cache.
            members = np.sort(teams[team_starts[group] : team_starts[group + 1]])
            place[members] = np.arange(len(members))
            own = games[game_starts[group] : game_starts[group + 1]]
            ends = place[rows.home[own]], place[rows.away[own]]
            logs[chain, members], cycles = sparse_log_shares(
                len(members), *ends, to_home[chain, own], to_away[chain, own]
            )
            most = max(most, cycles)
        return logs, most

    def on_clock(
        self, logs: np.ndarray, to_home: np.ndarray, to_away: np.ndarray, clock: str
    ) -> np.ndarray:
        """Logarithms of rate-clock shares, as the clock counts them."""
        if clock == "rate":
            return logs
        teams, team_starts = self._arranged[:2]
        activity = [self.games.totals(weight, weight) for weight in to_home + to_away]
        logs = logs + np.log(activity)
        totals = np.add.reduceat(np.exp(logs[:, teams]), team_starts[:-1], axis=1)
        return logs - np.log(totals)[:, self.games.groups]
