"""How a run's steps are dealt out. None of it depends on the threads or workers that do them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from fastrank.base.errors import InputError
from fastrank.games import Games

LEAST_BATCHES = 64  # their spread gives the standard errors, to within about 9%
_WARM_UP_SHARE = 64
_LEAST_WARM_UP = 2048
_MOST_COUNTS = 2**24


@dataclass(frozen=True, eq=False)
class Leg:
    """A bounded piece of every batch's walk: the steps for each batch and group."""

    warm_up: np.ndarray  # taken first, and not counted
    counted: np.ndarray
    keys: np.ndarray  # for each batch, the keys of the two parts' random streams


@dataclass(frozen=True, eq=False)
class WalkPlan:
    """Independent batches, each with `width` walkers of its own in every group of teams."""

    games: Games
    steps: np.ndarray  # [batch, group]
    width: int
    seed: tuple[int, ...]

    @property
    def warm_up(self) -> np.ndarray:
        """For each group, the steps that each walker takes to forget where it started."""
        sizes = np.bincount(self.games.groups).astype(float)
        least = np.minimum(8 * sizes**3, _LEAST_WARM_UP).astype(np.int64)
        return np.maximum(least, self.steps[0] // (self.width * _WARM_UP_SHARE))

    def starts(self) -> np.ndarray:
        """[batch, group, walker]: any team of the group, with equal chance."""
        groups = self.games.groups
        sizes = np.bincount(groups)[:, None]
        place = self._random(0).integers(sizes, size=(*self.steps.shape, self.width))
        by_group = np.argsort(groups, kind="stable").astype(np.uint32)
        return by_group[place + sizes.cumsum(axis=0) - sizes]

    def legs(self, most: int) -> Iterator[Leg]:
        """Legs in which a batch takes about `most` steps at most."""
        warm_up = np.broadcast_to(self.warm_up * self.width, self.steps.shape)
        whole = warm_up + self.steps
        count = -(-int(whole[0].sum()) // most)
        stride = -(-whole // count)
        random = self._random(1)
        for number in range(count):
            start, stop = stride * number, np.minimum(stride * (number + 1), whole)
            yield Leg(
                np.maximum(np.minimum(stop, warm_up) - start, 0),
                np.maximum(stop - np.maximum(start, warm_up), 0),
                random.integers(2**64, size=(len(whole), 2), dtype=np.uint64),
            )

    def _random(self, purpose: int) -> np.random.Generator:
        seed, *branch = self.seed
        return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(*branch, purpose)))


def deal_steps(games: Games, steps: int) -> np.ndarray:
    """Exactly `steps` steps as [batch, group]: even over batches, and by size over groups."""
    sizes = np.bincount(games.groups)
    if steps < (least := LEAST_BATCHES * len(sizes)):
        raise InputError(f"steps must be at least {least:,} for these games, not {steps:,}")
    batches = LEAST_BATCHES
    # Long runs get more batches, so that a large cluster has work for every core.
    while steps > batches * 2**31 and batches < 1024 and batches * len(games.teams) < _MOST_COUNTS:
        batches *= 2
    spare = steps - batches * len(sizes)
    edges = [spare * reached // len(games.teams) for reached in sizes.cumsum().tolist()]
    each, odd = np.divmod(np.diff([0, *edges]), batches)
    return 1 + each + (np.arange(batches)[:, None] < odd)
