"""Scoring predictions, as sums that add over weeks and seasons."""

from dataclasses import dataclass

import numpy as np

from ..games import Rows
from ..games.field import repeats

BINS = 10  # of the favourite's chance, from 1/2 to 1
LOSSES = ("accuracy", "log_loss", "brier")
_TOSS_UP = 1e-9


def losses(chance: np.ndarray, result: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each prediction's `LOSSES`. A tie is half a win, and a toss-up is half right."""
    lean = chance - 0.5
    right = 0.5 + np.sign(lean) * (np.abs(lean) > _TOSS_UP) * (result - 0.5)
    log_loss = -np.log(np.where(result > 0, chance, 1 - chance))
    tied = result == 0.5
    log_loss[..., tied] = (log_loss[..., tied] - np.log1p(-chance[..., tied])) / 2
    return right, log_loss, (chance - result) ** 2


@dataclass(frozen=True, eq=False)
class Scores:
    sums: np.ndarray  # [candidate, cut-off, (log loss, Brier)]
    bins: np.ndarray  # [candidate, cut-off, (games, favourites' expected wins, their wins), bin]

    @classmethod
    def empty(cls, candidates: int, slots: int) -> "Scores":
        return cls(np.zeros((candidates, slots, 2)), np.zeros((candidates, slots, 3, BINS)))

    def add(self, slot: int, chances: np.ndarray, rows: Rows) -> None:
        count = repeats(rows)
        right, log_loss, brier = losses(chances, rows.result)
        for column, loss in enumerate((log_loss, brier)):
            self.sums[:, slot, column] += (loss * count).sum(axis=1)
        lean = np.abs(chances - 0.5)
        cell = (lean * (2 * BINS)).astype(int) + BINS * np.arange(len(chances))[:, None]
        for column, value in enumerate((np.ones(lean.shape), lean + 0.5, right)):
            totals = np.bincount(cell.ravel(), (value * count).ravel(), BINS * len(chances))
            self.bins[:, slot, column] += totals.reshape(-1, BINS)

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


FIGURES = ("games", "correct", "log_loss", "brier", "accuracy", "calibration")
