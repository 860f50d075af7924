"""Solving (L + diag(excess)) x = b, where L is the Laplacian of a weighted schedule."""

import numpy as np

from fastrank.base.errors import ConvergenceError
from fastrank.games import Games
from fastrank.kernels.linear.laplacian import conjugate_gradients, jacobi
from fastrank.kernels.linear.pairs import SparseRows

_PLAIN_PASSES, _FACTORED_PASSES = 400, 2000
# Past this ratio of weights, a small residual no longer means a small error without a factor.
_WIDEST_PLAIN_RANGE = 1e5


class Laplacian:
    """A system to solve for several right-hand sides; it keeps count of passes and the residual.

    Well-mixed schedules need only a few dozen plain passes. Long, thin ones and very uneven weights
    get an approximate Cholesky factor first.
    """

    def __init__(self, games: Games, weights: SparseRows, excess: np.ndarray) -> None:
        self._games, self._weights, self._excess = games, weights, excess
        self.passes, self.residual = 0, 0.0
        self._factor, spread = jacobi(weights, excess)
        self._plain = True
        if spread > _WIDEST_PLAIN_RANGE:
            self._factorise()

    def solve(self, rhs: np.ndarray, tolerance: float, reduction: float = 0.0) -> np.ndarray:
        """x, to about `tolerance`, or until the residual has shrunk by the factor `reduction`.

        A group with no excess must sum to 0 in b, and its level in x is arbitrary.
        """
        most = _PLAIN_PASSES if self._plain else _FACTORED_PASSES
        x, passes, residual, settled = conjugate_gradients(
            self._weights, self._excess, self._factor, rhs, tolerance, reduction, most
        )
        self.passes += passes
        if settled:
            self.residual = max(self.residual, residual)
            return x
        if not self._plain:
            raise ConvergenceError(
                f"the linear solve did not converge in {self.passes:,} passes "
                f"(residual {residual:.1e}); the games' weights may be too uneven"
            )
        self._factorise()
        return self.solve(rhs, tolerance, reduction)

    def _factorise(self) -> None:
        from fastrank.kernels.linear.cholesky import sampled_factor

        groups, (start, _, weight) = self._games.groups, self._weights
        rng = np.random.default_rng(0)
        priority = np.diff(start) + rng.random(len(groups))  # least degree first
        # Rounding errors drain to a group's last team, so that must be its best-connected one.
        total = np.add.reduceat(weight, start[:-1].astype(int))
        heaviest = np.zeros(groups.max() + 1)
        np.maximum.at(heaviest, groups, total)
        priority[total == heaviest[groups]] += len(groups)
        order, draws = np.argsort(priority).astype(np.uint32), rng.random(2 * len(groups) + 101)
        self._factor, self._plain = sampled_factor(self._weights, self._excess, order, draws), False
