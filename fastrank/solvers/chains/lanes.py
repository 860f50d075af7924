"""The exact shares of many chains of a small league, side by side."""

from functools import cached_property

import numpy as np

from fastrank.kernels.chains.lanes import Plan, least_degree_plan, solve_lanes
from fastrank.kernels.core.simd import BLOCK

from .exact import Solver

LANES = BLOCK
_LEAST_CHAINS = LANES // 2  # fewer are solved sooner one by one


class LaneSolver(Solver):
    def dense(self, to_home: np.ndarray, to_away: np.ndarray) -> tuple[np.ndarray, int]:
        if not _LEAST_CHAINS <= len(to_home) <= LANES:
            return super().dense(to_home, to_away)
        games, rows = self.games, self.games.played
        shares = np.empty((len(to_home), len(games.teams)))
        if solve_lanes(self._plan, games.groups, rows.home, rows.away, to_home, to_away, shares):
            return shares, 0
        return super().dense(to_home, to_away)

    @cached_property
    def _plan(self) -> Plan:
        rows = self.games.played
        return least_degree_plan(len(self.games.teams), rows.home, rows.away)
