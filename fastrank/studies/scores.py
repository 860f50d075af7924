"""Scoring predictions, as sums that add over weeks and seasons."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fastrank.games import Rows
from fastrank.games.field import repeats
from fastrank.kernels.methods.scoring import losses, summed_scores

from .predictions import Predictions

BINS = 10  # of the favourite's chance, from 1/2 to 1
THREE_WAY = ("log_loss_3way", "rps")
EXTRAS = (*THREE_WAY, "margin_error")  # only some games and methods have them
FIGURES = ("games", "correct", "log_loss", "brier", "accuracy", "calibration", *EXTRAS)
# A method that has seen no draw gives it no chance, which would make its loss infinite.
LEAST_CHANCE = 1e-3


class Scores(NamedTuple):
    """Each field is an array of [contender, cut-off, ...]."""

    sums: np.ndarray  # log loss and Brier score
    bins: np.ndarray  # [(games, favourites' expected wins, their wins), bin]
    extras: np.ndarray  # [(the sum, its games), `EXTRAS`]

    @classmethod
    def empty(cls, contenders: int, slots: int) -> "Scores":
        shapes = (2,), (3, BINS), (2, len(EXTRAS))
        return cls(*(np.zeros((contenders, slots, *shape)) for shape in shapes))

    @classmethod
    def of(cls, found: Predictions, season: Rows, slots: int, three_way: bool) -> "Scores":
        scores = cls.empty(len(found.chance), slots)
        for slot in np.unique(found.slot):
            own = found if slots == 1 else found.take(np.flatnonzero(found.slot == slot))
            rows, count = season.take(own.game), repeats(season)[own.game]
            summed = summed_scores(own.chance, rows.result, count, BINS)
            scores.sums[:, slot], scores.bins[:, slot] = summed
            for name, loss, counts in _extra_losses(own, rows, three_way):
                weight, extra = count * counts, scores.extras[:, slot, :, EXTRAS.index(name)]
                extra[:, 0], extra[:, 1] = np.einsum("cg,g", loss, weight), weight.sum()
        return scores

    def include(self, other: "Scores") -> None:
        for total, more in zip(self, other, strict=True):
            total += more

    def figures(self) -> np.ndarray:
        """[contender, cut-off, `FIGURES`]; NaN where no game was scored."""
        games, expected, won = np.moveaxis(self.bins, 2, 0)
        total, correct = games.sum(axis=-1), won.sum(axis=-1)
        miss = np.abs(expected - won).sum(axis=-1)
        means = np.stack([self.sums[..., 0], self.sums[..., 1], correct, miss], axis=-1)
        means /= np.where(total > 0, total, np.nan)[..., None]
        extras, counts = np.moveaxis(self.extras, 2, 0)
        extras = extras / np.where(counts > 0, counts, np.nan)
        return np.concatenate([np.stack([total, correct], axis=-1), means, extras], axis=-1)


def each_loss(
    found: Predictions, rows: Rows, three_way: bool
) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    """Each figure that is a mean: its name, its [contender, game], and the games that count."""
    two_way = losses(found.chance, rows.result)
    for name, loss in zip(("accuracy", "log_loss", "brier"), two_way, strict=True):
        yield name, loss, np.ones(len(rows), bool)
    yield from _extra_losses(found, rows, three_way)


def _extra_losses(
    found: Predictions, rows: Rows, three_way: bool
) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    if three_way:
        won, lost, every = rows.result == 1, rows.result == 0, np.ones(len(rows), bool)
        win, loss = win_and_loss(found)
        given = np.where(won, win, np.where(lost, loss, found.draw))
        yield "log_loss_3way", -np.log(np.maximum(given, LEAST_CHANCE)), every
        yield "rps", ((win - won) ** 2 + (loss - lost) ** 2) / 2, every
    if not np.isnan(found.margin[:, 0]).all():
        scored = ~np.isnan(rows.margin)
        yield "margin_error", np.abs(found.margin - np.where(scored, rows.margin, 0)), scored


def win_and_loss(found: Predictions) -> tuple[np.ndarray, np.ndarray]:
    """The home side's chances, without the draw. Rounding must not leave one below 0."""
    half = found.draw / 2
    return np.maximum(found.chance - half, 0), np.maximum(1 - found.chance - half, 0)
