"""The grid's model and the games, as the arrays that the kernel reads."""

import functools
import math
from dataclasses import dataclass

import numpy as np

from fastrank.games import Games
from fastrank.kernels.bayes.beliefs import BINS, LEVELS, REACH, Graph, Model
from fastrank.kernels.bayes.edges import merged_edges

PRIOR_DEVIATIONS = 5  # a grid this wide each way cuts nothing off
_LEAST_LIKELIHOOD = 1e-30
# Ends are corrected to high order only where nodes are this close, in noises. Further apart, the
# correction would reach into the bulk of a posterior and do more harm than good.
_FINE_SPACING, _FINE_DECAYS = 0.15, np.linspace(-0.2, 0.2, 8)  # the decays are from node to node
_TAIL_DECAY = 0.11  # of a posterior's logarithm, from one bin to the next at the grid's end

# The order in which each level stores the differences, and where each one then is.
_STORED = np.array(
    [np.arange(2 * REACH).reshape(-1, 2**level).T.ravel() for level in range(LEVELS)]
)
_PLACES = (_STORED.argsort(axis=1) + 2 * REACH * np.arange(LEVELS)[:, None]).ravel()


@dataclass(frozen=True, eq=False)
class Grid:
    """Normal priors on 401 bins from -`span` to `span` points, and the noise of a game."""

    span: float
    prior_mean: np.ndarray
    prior_sd: float
    noise: float
    home: float

    @property
    def step(self) -> float:
        return 2 * self.span / (BINS - 1)

    @property
    def bins(self) -> np.ndarray:
        return np.linspace(-self.span, self.span, BINS)

    @property
    def error_scale(self) -> float:
        """Errors are held in proportion to this, so a vague prior alone does not excuse more."""
        return min(self.prior_sd, max(self.noise, 14.0))

    @property
    def least_nodes(self) -> int:
        """Nodes are at most half a noise apart, and closer if the grid cuts posteriors off."""
        cut_off = self.span < PRIOR_DEVIATIONS * self.prior_sd
        wanted = max(2 * REACH * self.step / self.noise, 64 if cut_off else 32)
        return 2 ** math.ceil(math.log2(wanted))

    def prior(self, mean: float = 0.0) -> np.ndarray:
        density = np.exp(-(((self.bins - mean) / self.prior_sd) ** 2) / 2)
        return density / density.sum()

    def model(self) -> Model:
        return Model(
            _likelihood(self.step / self.noise, self.home / self.noise),
            _PLACES,
            np.append(self.prior(), np.zeros(REACH - BINS)),
            (self.step / self.prior_sd) ** 2,
            self.prior_mean * self.step / self.prior_sd**2,
            np.array(
                [
                    _quadrature(2**k, self.step * 2**k < _FINE_SPACING * self.noise)
                    for k in range(LEVELS)
                ]
            ),
        )


def graph_of(games: Games, *, leave_out: bool, venues: bool) -> Graph:
    """Identical games become one edge, since their messages are identical too."""
    rows = games.played
    # Kind 3 v + r is result r (loss, tie, win) at venue v (away, neutral, home). From the other
    # side it is the mirror image in that order.
    kind = (2 * rows.result).astype(np.int64) + (np.where(rows.neutral, 3, 6) if venues else 0)
    kinds = 9 if venues else 3
    return Graph(*merged_edges(rows.home, rows.away, kind, kinds, rows.weight), leave_out)


@functools.lru_cache(maxsize=16)
def _likelihood(step: float, home: float) -> np.ndarray:
    """Each kind's chance at each difference in bins; `step` and `home` are in noises."""
    edges = np.array([-home, 0, home] if home else [0])[:, None]
    edges = edges + step * np.arange(-REACH, REACH + 1)
    win = np.fromiter(map(math.erfc, (-edges / math.sqrt(2)).ravel().tolist()), float) / 2
    win = np.maximum(win, _LEAST_LIKELIHOOD).reshape(edges.shape)
    loss = win[::-1, ::-1]
    chance = np.stack([loss, np.sqrt(win * loss), win], axis=1)[..., :-1].reshape(-1, 2 * REACH)
    return chance.take(_STORED.ravel(), 1, aligned(len(chance), _STORED.size)).ravel()


def aligned(rows: int, columns: int) -> np.ndarray:
    """An empty table that starts on a cache line, so that vectors are not read in two pieces."""
    block = np.empty(rows * columns + 8)
    return block[-block.ctypes.data % 64 // 8 :][: rows * columns].reshape(rows, columns)


@functools.cache
def _quadrature(stride: int, fine: bool) -> np.ndarray:
    """Weights on every `stride`-th bin, corrected at both ends to sum exponentials exactly."""
    decay = _FINE_DECAYS if fine else np.array([_TAIL_DECAY * stride])
    missed = 1 / np.expm1(-decay) - 1 / (stride * np.expm1(-decay / stride))
    ends = np.zeros(BINS)
    ends[::stride][: len(decay)] = np.linalg.solve(
        np.vander(np.exp(-decay), increasing=True), missed
    )
    return np.append(1 + ends + ends[::-1], np.ones(REACH - BINS))
