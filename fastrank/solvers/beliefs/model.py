"""The model and the games, as the arrays that the kernels read."""

import functools
import math
from dataclasses import dataclass

import numpy as np

from fastrank.base.errors import InputError
from fastrank.games import Games
from fastrank.kernels.bayes.schedule import schedule
from fastrank.kernels.bayes.state import Graph, Model
from fastrank.kernels.core.simd import BLOCK

BINS = 401
LEAST_LIKELIHOOD = 1e-280
_TAIL = 4e-7  # for a posterior as wide as its prior; a narrower one passes more of its error on
_MOST_WEIGHT = 1.6e7  # of one team's games; the tables grow as its square root
_CHUNK_EDGES, _MOST_CHUNKS = 8192, 64  # less work would not repay handing it to a thread
_END_DECAYS = np.linspace(-0.2, 0.2, 8)  # from node to node
_NO_END = 2**40


@dataclass(frozen=True, eq=False)
class Probit:
    """Normal priors, and the noise and home edge of a game, in points.

    With a `span`, ratings can only be at 401 bins from -`span` to `span`.
    """

    prior_mean: np.ndarray
    prior_sd: float
    noise: float
    home: float
    span: float | None = None

    @property
    def error_scale(self) -> float:
        """Errors are held in proportion to this, so a vague prior alone does not excuse more."""
        return min(self.prior_sd, max(self.noise, 14.0))


def graph_of(games: Games, *, leave_out: bool, venues: bool) -> tuple[Graph, np.ndarray]:
    """The edges, and where the chunks of teams start."""
    first, opponent, reverse, kind, repeats = _edges(games, venues)
    count = len(opponent)
    # The chunks depend on the games alone, so the result does not depend on the threads.
    parts = min(2 ** max((count // _CHUNK_EDGES).bit_length() - 1, 0), _MOST_CHUNKS)
    chunks = first.searchsorted((np.arange(parts + 1) * count // parts).astype(first.dtype))
    order, rows = schedule(first, opponent, reverse, chunks)
    return Graph(first, opponent, reverse, kind, repeats, order, rows, leave_out), chunks


def _edges(games: Games, venues: bool) -> tuple[np.ndarray, ...]:
    """A `Graph`'s first arrays. Identical games become one edge, as their messages are the same."""
    rows, size, kinds = games.played, len(games.teams), 9 if venues else 3
    # Kind 3 v + r is result r (loss, tie, win) at venue v (away, neutral, home). From the other
    # side it is the mirror image in that order.
    kind = (2 * rows.result).astype(np.int64) + (np.where(rows.neutral, 3, 6) if venues else 0)
    home, away, weight = rows.home.astype(np.int64), rows.away.astype(np.int64), rows.weight
    if size * size * kinds < len(rows):  # a few teams meet again and again: count before sorting
        totals = np.bincount((home * size + away) * kinds + kind, weight)
        home, away, kind = np.unravel_index(np.flatnonzero(totals), (size, size, kinds))
        weight = totals[totals > 0]
    sides = (home * size + away) * kinds + kind, (away * size + home) * kinds + kinds - 1 - kind
    keys, edge = np.unique(np.concatenate(sides), return_inverse=True)
    at_home, visiting = edge[: len(home)], edge[len(home) :]
    reverse = np.empty(len(keys), np.uint32)
    reverse[at_home], reverse[visiting] = visiting, at_home
    first = keys.searchsorted(np.arange(size + 1) * size * kinds).astype(np.uint32)
    pair, kind = np.divmod(keys, kinds)
    repeats = np.bincount(edge, np.concatenate([weight, weight]))
    return first, (pair % size).astype(np.uint32), reverse, kind.astype(np.uint8), repeats


def on_lattice(probit: Probit, weight: float) -> tuple[Model, float]:
    """The model on a lattice that suits teams with up to this weight of games, and its step."""
    spread, noise = probit.prior_sd, probit.noise
    if weight > _MOST_WEIGHT:
        raise InputError(
            f"a team's games have a total weight of {weight:,.0f}, past the Bayesian update's "
            f"limit of {_MOST_WEIGHT:,.0f}; use smaller weights"
        )
    narrowest = ((weight + 1) / noise**2 + 1 / spread**2) ** -0.5  # no posterior can be narrower
    widest = 1.1 * (1 / noise**2 + 1 / spread**2) ** -0.5  # spacing
    # Further apart than this, two teams cannot be, or their likelihood is at its floor.
    reach = min(38 * noise, 100 * spread + 30 * weight * spread**2 / noise)
    if probit.span is None:
        # More spacings fit each team better, but in a dense league their tables would be huge.
        fineness, factors = (4, (1, 3, 5, 7)) if weight < 10_000 else (1.5, (1,))
        step = noise / 2 ** math.ceil(math.log2(fineness * noise / narrowest))
        bin_width, end = 0, _NO_END
    else:
        points = 2 * probit.span / (BINS - 1)
        bin_width = 2 ** max(math.ceil(math.log2(points / narrowest)), 0)
        step, end, factors = points / bin_width, bin_width * (BINS // 2), (1,)
        # Both ends must be nodes, and their weights need the likelihood to be very smooth.
        widest = min(max(0.15 * noise, points), 8 * points, widest) * (1 + 1e-9)
        reach = min(reach, 6 * probit.span)
    # Spacings with a large common factor read few of the table's entries, which then stay in cache.
    spacings = tuple(sorted(f << k for f in factors for k in range(20) if f << k <= widest / step))
    spacing = np.array(spacings)
    tail = _TAIL * (spacing * step / spread) * (probit.error_scale / spread)
    table, places = _likelihood(
        step / noise, probit.home / noise, math.ceil(reach / step), spacings
    )
    model = Model(
        table.ravel(),
        places,
        spacing,
        tail,
        2 * np.pi**2 / -np.log(tail),  # the trapezoid rule's error is exp(-2 pi^2 / curvature)
        _end_weights(spacings, bin_width),
        end,
        bin_width,
        table.shape[1],
        probit.prior_mean / step,
        (step / spread) ** 2,
        (step / noise) ** 2,
    )
    return model, step


@functools.lru_cache(maxsize=4)
def _likelihood(
    step: float, home: float, reach: int, spacings: tuple[int, ...]
) -> tuple[np.ndarray, np.ndarray]:
    """A `Model`'s likelihood and places; `step` and `home` are in noises."""
    block = BLOCK * spacings[-1]
    reach += block
    edges = np.array([-home, 0, home] if home else [0])[:, None]
    edges = edges + step * np.arange(-reach - block, reach + block + 1)
    win = np.fromiter(map(math.erfc, (-edges / math.sqrt(2)).ravel().tolist()), float) / 2
    win = np.maximum(win, LEAST_LIKELIHOOD).reshape(edges.shape)
    loss = win[::-1, ::-1]
    chance = np.stack([loss, np.sqrt(win * loss), win], axis=1).reshape(-1, win.shape[1])[:, block:]
    size = chance.shape[1]
    order = np.arange(size, dtype=np.uint32)
    stored = np.concatenate([order[first::each] for each in spacings for first in range(each)])
    places = np.empty((len(spacings), size), np.uint32)
    places[np.arange(len(spacings)).repeat(size), stored] = np.arange(len(stored))
    return chance.take(stored, axis=1), places[:, : 2 * reach + 1].copy()


@functools.cache
def _end_weights(spacings: tuple[int, ...], bin_width: int) -> np.ndarray:
    """Corrections with which a sum over nodes is the sum over all bins, for exponentials."""
    weights = np.zeros((len(spacings), len(_END_DECAYS)))
    for level, spacing in enumerate(spacings):
        if 0 < bin_width < spacing:
            bins = spacing / bin_width
            missed = 1 / np.expm1(-_END_DECAYS) - 1 / (bins * np.expm1(-_END_DECAYS / bins))
            powers = np.vander(np.exp(-_END_DECAYS), increasing=True)
            weights[level] = np.linalg.solve(powers, missed)
    return weights
