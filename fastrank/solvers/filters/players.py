"""What Elo and Glicko-2 know after some games: a record for each player."""

from dataclasses import dataclass, replace
from typing import Generic, Self, TypeVar

import numpy as np

from fastrank.kernels.filters.elo import EloRules, run_elo
from fastrank.kernels.filters.glicko import GlickoRules, run_glicko
from fastrank.kernels.filters.timeline import Timeline

from .calendar import NO_PATH, PIECE_GAMES, pieces

R = TypeVar("R", EloRules, GlickoRules)


@dataclass(frozen=True, eq=False)
class Players(Generic[R]):
    """Ratings are kept as `initial` plus `scale` times the kernel's own."""

    rules: R
    initial: float
    scale: float
    newcomer: np.ndarray  # one record
    records: np.ndarray

    def take(self, games: Timeline, *, path: np.ndarray = NO_PATH) -> None:
        for span, piece in pieces(games, PIECE_GAMES):
            if isinstance(self.rules, EloRules):
                run_elo(self.rules, self.records, piece, path[span])
            else:
                run_glicko(self.rules, self.records, piece, path[span])
        path *= self.scale, self.scale**2
        path[..., 0] += self.initial

    def restarted(self, size: int, pooled: bool) -> Self:
        return replace(self, records=self.newcomer.repeat(size))

    def renumbered(self, index: np.ndarray, size: int, pooled: bool) -> Self:
        other = self.restarted(size, pooled)
        other.records[index] = self.records
        return other
