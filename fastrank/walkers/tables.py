"""A chain as the look-up tables that walkers step through."""

from dataclasses import dataclass

import numpy as np

from fastrank.kernels.walk.alias import alias_table
from fastrank.kernels.walk.crowd import fill_forks
from fastrank.kernels.walk.fork import THRESHOLDS, WAYS
from fastrank.solvers.chains.chain import Chain


@dataclass(frozen=True, eq=False)
class Transitions:
    """The chance of each step, as sparse rows. Staying with a team is a step too."""

    first: np.ndarray  # row i is entries first[i] to first[i + 1]
    target: np.ndarray
    chance: np.ndarray

    @classmethod
    def of(cls, chain: Chain) -> "Transitions":
        games, rows = chain.games, chain.games.played
        size = len(games.teams)
        source = np.concatenate([rows.away, rows.home, np.arange(size)])
        target = np.concatenate([rows.home, rows.away, np.arange(size)])
        stay = games.totals(chain.to_home, chain.to_away)
        pairs, entry = np.unique(source * size + target, return_inverse=True)
        weight = np.bincount(entry, np.concatenate([chain.to_home, chain.to_away, stay]))
        source, target = np.divmod(pairs, size)
        first = source.searchsorted(np.arange(size + 1)).astype(np.uint32)
        return cls(first, target.astype(np.uint32), weight / chain.activity[source])

    def alias_slots(self) -> np.ndarray:
        return alias_table(self.first, self.target, self.chance).ravel()

    @property
    def fork_count(self) -> int:
        outcomes = np.diff(self.first).astype(np.int64)
        return int(np.maximum(-(-(outcomes - 1) // THRESHOLDS), 1).sum())

    def forks(self) -> tuple[np.ndarray, np.ndarray]:
        """Each fork's thresholds, and where each of its ways leads: see `kernels.walk.crowd`."""
        source = np.arange(len(self.first) - 1).repeat(np.diff(self.first))
        # The bits of positive floats rise with them, and one key sorts far sooner than two.
        key = source << 32 | self.chance.astype(np.float32).view(np.uint32)
        order = np.argsort(key, kind="stable")
        thresholds = np.empty((self.fork_count, THRESHOLDS), np.int32)
        onward = np.empty((len(thresholds), WAYS), np.uint32)
        fill_forks(self.first, self.target[order], self.chance[order], thresholds, onward)
        return thresholds, onward
