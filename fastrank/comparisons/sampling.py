"""Many random draws, in chunks on threads."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from fastrank.games import Games
from fastrank.running.chunks import run_chunks

# From a generator and a number of draws, values[draw, team].
Sampler = Callable[[np.random.Generator, int], np.ndarray]


@dataclass(frozen=True)
class Sampling:
    draws: int
    seed: int
    threads: int | None
    advance: Callable[[int], None]  # the progress bar

    def chunks(self, sampler: Sampler, step: int) -> Iterator[np.ndarray]:
        """`step` draws at a time. Each chunk has its own generator, so threads change nothing."""

        def draw(seed: int, start: int) -> np.ndarray:
            return sampler(np.random.default_rng([seed, 1 + start]), min(step, self.draws - start))

        for found in run_chunks(draw, self.seed, range(0, self.draws, step), threads=self.threads):
            self.advance(len(found))
            yield found


def turns(games: Games) -> np.ndarray:
    """Which random number each game takes, whatever the order of the rows and of their sides."""
    rows = games.played
    first, second = np.minimum(rows.home, rows.away), np.maximum(rows.home, rows.away)
    result = np.where(rows.home == first, rows.result, 1 - rows.result)
    return (
        ((first.astype(float) * len(games.teams) + second) * 2 + result)
        .argsort(kind="stable")
        .argsort()
    )
