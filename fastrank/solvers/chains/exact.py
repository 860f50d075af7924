"""The exact long-run shares of a chain."""

import numpy as np

from fastrank.games import Games
from fastrank.kernels.chains.elimination import solve_groups
from fastrank.kernels.core.ordering import by_group

DENSE_TEAMS = 500  # a larger group goes through sparse algebra
LEAST_LOG = -700.0  # below this a share soon loses digits, and then becomes 0


def log_slack(logs: np.ndarray, accuracy: float) -> np.ndarray:
    """Half the gap within which logarithms of shares tie; a huge one carries its own rounding."""
    return accuracy / 2 + 1e-15 * np.abs(logs)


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
