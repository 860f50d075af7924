"""Each team's path in the light of all the games."""

import numpy as np

from fastrank.base.errors import ConvergenceError
from fastrank.kernels.filters.forward import STEP
from fastrank.kernels.filters.model import Move
from fastrank.kernels.filters.smoother import Chains, sweep
from fastrank.kernels.filters.timeline import Timeline
from fastrank.kernels.linear.anderson import empty_history, extrapolate

from .state import State

_TOLERANCE = 1e-4  # of any change in one sweep, in units of the noise
_PLAIN_SWEEPS = 3  # the variances settle in these, and do not depend on the means
_MEMORY, _MOST_SWEEPS = 8, 5000


def smoothed_path(state: State, games: Timeline) -> np.ndarray:
    """[game, side, (mean, variance)], from the state before the first game."""
    count = len(games.home)
    steps, path = np.empty(count, STEP), np.empty((count, 2, 2))
    moves = np.empty((count, 2, len(Move._fields)))
    first_levels = state.teams["level"].copy()
    state.take(games, steps=steps, path=path, moves=moves)

    team = np.stack([games.home, games.away], axis=1).ravel()
    order = np.argsort(team, kind="stable")
    place = np.empty_like(order)
    place[order] = np.arange(len(order))
    # The factor that turned the filter's belief before each game into its belief after it.
    left = 1 - steps["curvature"] * steps["variance"]
    pull = (steps["slope"] + steps["curvature"] * (steps["gap"] - steps["edge"])) / left
    chains = Chains(
        np.append(0, np.cumsum(np.bincount(team))),
        place[order ^ 1],
        moves.reshape(2 * count, -1).take(order, axis=0),
        (steps["curvature"] / left)[order // 2],
        pull[order // 2] * (1 - 2 * (order % 2)),
    )
    chains.moves[chains.starts[:-1], Move._fields.index("level_shift")] += first_levels
    path = path.reshape(-1, 2).take(order, axis=0)
    apart, doubt, history = path[:, 0].copy(), path[:, 1].copy(), empty_history(len(path), _MEMORY)
    for sweeps in range(_MOST_SWEEPS):
        image = apart.copy()
        sweep(chains, image, doubt, path)
        if np.abs(image - apart).max() <= _TOLERANCE * state.model.constants.noise:
            return path.take(place, axis=0).reshape(count, 2, 2)
        if sweeps < _PLAIN_SWEEPS:
            apart = image
        else:
            extrapolate(apart, image, history, sweeps - _PLAIN_SWEEPS)
    raise ConvergenceError(f"the smoothed history did not settle in {_MOST_SWEEPS:,} sweeps")
