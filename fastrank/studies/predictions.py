"""Predicting a season's games, fold by fold."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fastrank.base.errors import InputError
from fastrank.odds.calibration import fitted_odds

from .folds import Design, Fold
from .raters import Outlook, along_curve, opening_odds, outlook, rater_of
from .trials import Piece, Trial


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
        return cls(game[0][0].copy(), slot[0][0].copy(), *map(np.vstack, rest))


def predict(design: Design, trial: Trial) -> Predictions:
    """Raises if the season cannot be studied."""
    raters = [] if trial.swept else [rater_of(each, trial) for each in trial.candidates]
    games, slots, outlooks, informed = [], [], [], False
    for fold in design.folds(trial.season):
        if len(fold.unseen):
            informed |= bool(len(fold.known))
            games.append(fold.unseen)
            slots.append(np.full(len(fold.unseen), fold.slot))
            each = [rater.predict(fold) for rater in raters]
            outlooks.append(np.stack(each, axis=1) if raters else _swept(trial, fold))
    if not informed:
        size = len(trial.season.rows)
        raise InputError(
            f"too small: none of its {size:,} games can be predicted from earlier ones"
        )
    chance, draw, margin = np.concatenate(outlooks, axis=-1)
    # A method that gives margins expects an even game until it knows anything.
    margin[np.isnan(margin) & ~np.isnan(margin).all(axis=1, keepdims=True)] = 0
    return Predictions(np.hstack(games), np.hstack(slots), chance, draw, margin)


def _swept(trial: Trial, fold: Fold) -> Outlook:
    known, candidates = fold.known, trial.candidates
    if not len(known):
        even = outlook(opening_odds(trial), trial.season, fold.unseen)
        return np.repeat(even[:, None], len(candidates), axis=1)
    odds = fitted_odds(*along_curve(trial, known), by_group=True).among(known.nodes, known.names)
    return outlook(odds, trial.season, fold.unseen)
