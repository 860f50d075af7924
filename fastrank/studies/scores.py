"""Scoring predictions, as sums that add over weeks and seasons."""

from dataclasses import dataclass

import numpy as np

from fastrank.games import Rows
from fastrank.games.field import repeats
from fastrank.kernels.methods.scoring import add_scores

BINS = 10  # of the favourite's chance, from 1/2 to 1
LOSSES = ("accuracy", "log_loss", "brier")
FIGURES = ("games", "correct", "log_loss", "brier", "accuracy", "calibration")


@dataclass(frozen=True, eq=False)
class Scores:
    sums: np.ndarray  # [candidate, cut-off, (log loss, Brier)]
    bins: np.ndarray  # [candidate, cut-off, (games, favourites' expected wins, their wins), bin]

    @classmethod
    def empty(cls, candidates: int, slots: int) -> "Scores":
        return cls(np.zeros((candidates, slots, 2)), np.zeros((candidates, slots, 3, BINS)))

    def add(self, slot: int, chances: np.ndarray, rows: Rows) -> None:
        add_scores(chances, rows.result, repeats(rows), slot, self.sums, self.bins)

    def include(self, other: "Scores", first: int = 0) -> None:
        self.sums[first : first + len(other.sums)] += other.sums
        self.bins[first : first + len(other.sums)] += other.bins

    def figures(self) -> np.ndarray:
        """[candidate, cut-off, `FIGURES`]; NaN where no game was scored."""
        games, expected, won = np.moveaxis(self.bins, 2, 0)
        total, correct = games.sum(axis=-1), won.sum(axis=-1)
        miss = np.abs(expected - won).sum(axis=-1)
        means = np.stack([self.sums[..., 0], self.sums[..., 1], correct, miss], axis=-1)
        means /= np.where(total > 0, total, np.nan)[..., None]
        return np.concatenate([np.stack([total, correct], axis=-1), means], axis=-1)
