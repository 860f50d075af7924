"""Predicting a season's games, fold by fold."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from fastrank.base.errors import InputError
from fastrank.odds.calibration import fitted_odds
from fastrank.odds.model import Odds
from fastrank.running.chunks import run_chunks

from .folds import Fold, merged
from .raters import Outlook, opening_odds, rater_of, sides_of
from .trials import Piece, Setting, Trial


class Predictions(NamedTuple):
    """Of one season. A game comes once for each cut-off from which it is predicted."""

    game: np.ndarray  # its index in the season's rows
    slot: np.ndarray  # the cut-off
    # The rest are the home side's, as [contender, prediction], and NaN where they are not given.
    chance: np.ndarray  # of a win, plus half that of a draw
    draw: np.ndarray
    margin: np.ndarray

    def take(self, which: np.ndarray) -> "Predictions":
        return Predictions(*(each.take(which, axis=-1) for each in self))

    def piece(self) -> Piece:
        shape = self.chance.shape
        return {name: np.broadcast_to(each, shape) for name, each in self._asdict().items()}

    @classmethod
    def of(cls, pieces: Sequence[Piece]) -> "Predictions":
        game, slot, *rest = ([piece[name] for piece in pieces] for name in cls._fields)
        return cls(
            game[0][0].copy(),
            slot[0][0].copy(),
            *(np.ascontiguousarray(np.vstack(each)) for each in rest),
        )


def predict(setting: Setting, trial: Trial) -> Predictions:
    """Raises if the season cannot be studied. A swept trial gives only what its scores need."""
    folds: Iterable[Fold] = (
        fold for fold in setting.design.folds(trial.season) if len(fold.unseen)
    )
    foresee = _swept(trial, setting.three_way) if trial.swept else _one_by_one(trial)

    def job(_: None, fold: Fold) -> tuple[np.ndarray, np.ndarray, Outlook, int]:
        return fold.unseen, np.full(len(fold.unseen), fold.slot), foresee(fold), len(fold.known)

    if trial.past is None:  # else each fold goes on from the one before
        folds = merged(folds)
    done = list(run_chunks(job, None, folds, threads=setting.threads_for(trial)))
    size = len(trial.season.rows)
    carried = trial.past is not None and len(trial.past.rows) > size
    if not any(known or carried for *_, known in done):
        raise InputError(
            f"too small: none of its {size:,} games can be predicted from earlier ones"
        )
    game, slot, found = (np.concatenate([each[k] for each in done], axis=-1) for k in range(3))
    # What a swept trial leaves out takes no memory.
    chance, draw, margin = [*found, *[np.broadcast_to(np.nan, found.shape[1:])] * 2][:3]
    if not trial.swept:  # a method that gives margins expects an even game until it knows anything
        margin[np.isnan(margin) & ~np.isnan(margin).all(axis=1, keepdims=True)] = 0
    return Predictions(game, slot, np.ascontiguousarray(chance), draw, margin)


def _one_by_one(trial: Trial) -> Callable[[Fold], Outlook]:
    raters = [rater_of(candidate, trial) for candidate in trial.candidates]
    return lambda fold: np.array([rater.predict(fold) for rater in raters]).swapaxes(0, 1)


def _swept(trial: Trial, draws: bool) -> Callable[[Fold], Outlook]:
    curve = trial.curve()

    def foresee(fold: Fold) -> Outlook:
        known, sides = fold.known, sides_of(trial.season, fold.unseen)
        if len(known):
            odds = fitted_odds(*curve(known), by_group=True).among(known.nodes, known.names)
        else:
            odds = opening_odds(trial, Odds(np.zeros((len(trial.candidates), len(known.names)))))
        chance = odds.chance(*sides)
        return np.array([chance, odds.draw(*sides)]) if draws else chance[None]

    return foresee
