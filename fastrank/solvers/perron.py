"""The Perron vector of a matrix that is irreducible within each group."""

import functools
from typing import Any

import numpy as np

from fastrank.base.errors import ConvergenceError
from fastrank.kernels.linear.anderson import FixedPoint
from fastrank.kernels.linear.pairs import SparseRows
from fastrank.kernels.methods.perron import settle_perron

from .fixed_point import TOLERANCE, fixed_point

_LEAST_NEWTON_WORK = 1e7  # what the calls to SciPy cost, however small the league
_MOST_STEPS, _MOST_NEWTON_WORK = 3000, 3e10


def log_perron_vector(name: str, table: SparseRows, groups: np.ndarray) -> FixedPoint:
    """Its logarithms, each group at a level of its own; then the passes made and the residual."""
    blocks = (table, groups, np.bincount(groups).astype(float))
    rescue = functools.partial(_newton, name, table, groups)
    return fixed_point(name, settle_perron, blocks, np.zeros(len(groups)), len(table[2]), rescue)


def _newton(
    name: str, table: SparseRows, groups: np.ndarray, logs: np.ndarray, work: float
) -> FixedPoint | None:
    """Makes log (A x)_i - log x_i equal across each group, however close the next eigenvalue is.

    Each step is an implicit one, of a length that moves no logarithm by more than `reach`. It
    becomes Newton's step as the error falls.
    """
    if work < _LEAST_NEWTON_WORK:
        return None
    from scipy.sparse import csr_array, diags_array
    from scipy.sparse.linalg import splu

    size, start, opponent = len(groups), table[0].astype(int), table[1].astype(int)
    cost = _factorising_work(csr_array((table[2], opponent, start), (size, size)), groups)
    if cost > work:
        return None
    team, sizes = np.repeat(np.arange(size), np.diff(start)), np.bincount(groups)
    log_values = np.log(table[2])
    reach = 8.0
    for step in range(int(min(_MOST_STEPS, 30 + _MOST_NEWTON_WORK / (cost + 2000 * len(team))))):
        terms = log_values + (logs[opponent] - logs[team])
        growth = np.logaddexp.reduceat(terms, start[:-1])
        error = growth - (np.bincount(groups, growth) / sizes)[groups]
        residual = float((np.abs(error) / np.maximum(1, np.abs(logs).max() / 10)).max())
        if residual <= TOLERANCE:
            return logs, step, residual
        worst = np.zeros(len(sizes))
        np.maximum.at(worst, groups, np.abs(error))
        shares = csr_array((np.exp(terms - growth[team]), opponent, start), (size, size))
        system = diags_array(1 + np.maximum(worst / reach, 1e-13)[groups]) - shares
        # The diagonal dominates, so there is no need to pivot.
        logs = logs + splu(system.tocsc(), diag_pivot_thresh=0).solve(error)
        logs -= (np.bincount(groups, logs) / sizes)[groups]
        reach = max(reach, np.abs(logs).max())
    raise ConvergenceError(
        f"{name} did not converge in {step + 1:,} Newton steps (residual {residual:.1e}); "
        "on so thin a schedule its ratings span too many orders of magnitude"
    )


def _factorising_work(matrix: Any, groups: np.ndarray) -> float:
    """A bound that is low where the groups are small, nearly trees, or narrow bands."""
    from scipy.sparse.csgraph import reverse_cuthill_mckee

    pattern = (matrix + matrix.T).tocsr()
    sizes = np.bincount(groups)
    circuits = np.bincount(groups, np.diff(pattern.indptr)) / 2 - sizes + 1
    place = np.argsort(reverse_cuthill_mckee(pattern, symmetric_mode=True))
    width = place - np.minimum.reduceat(place[pattern.indices], pattern.indptr[:-1])
    return min((np.minimum(sizes, circuits) ** 3).sum() / 10, (np.maximum(width, 0.0) ** 2).sum())
