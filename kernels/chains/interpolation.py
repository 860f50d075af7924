"""Many Chebyshev series at many points, without BLAS, whose threads would crowd the caller's."""

import numpy as np

from ..core.jit import vector_kernel

PIECE_DEGREE = 11


@vector_kernel
def chebyshev_basis(points: np.ndarray, terms: int) -> np.ndarray:
    """T_k(x) as [k, point], for at least two terms."""
    basis = np.empty((terms, len(points)))
    for point in range(len(points)):
        basis[0, point], basis[1, point] = 1.0, points[point]
    for k in range(2, terms):
        new, last, earlier = basis[k], basis[k - 1], basis[k - 2]
        for point in range(len(points)):
            new[point] = 2 * points[point] * last[point] - earlier[point]
    return basis


@vector_kernel
def combine(weights: np.ndarray, table: np.ndarray) -> np.ndarray:
    """`weights.T @ table`. Two rows of the result share each pass over four of the table."""
    terms, width = table.shape
    count = weights.shape[1]
    sums = np.empty((count + 1, width))
    for row in range(0, count, 2):
        one, two, other = sums[row], sums[row + 1], min(row + 1, count - 1)
        for column in range(width):
            one[column] = two[column] = 0.0
        for k in range(0, terms - 3, 4):
            a0, a1 = weights[k, row], weights[k + 1, row]
            a2, a3 = weights[k + 2, row], weights[k + 3, row]
            b0, b1 = weights[k, other], weights[k + 1, other]
            b2, b3 = weights[k + 2, other], weights[k + 3, other]
            for column in range(width):
                t0, t1 = table[k, column], table[k + 1, column]
                t2, t3 = table[k + 2, column], table[k + 3, column]
                one[column] += a0 * t0 + a1 * t1 + a2 * t2 + a3 * t3
                two[column] += b0 * t0 + b1 * t1 + b2 * t2 + b3 * t3
        for k in range(terms & ~3, terms):
            a0, b0 = weights[k, row], weights[k, other]
            for column in range(width):
                one[column] += a0 * table[k, column]
                two[column] += b0 * table[k, column]
    return sums[:count]


@vector_kernel
def piecewise(coefficients: np.ndarray, places: np.ndarray, out: np.ndarray) -> None:
    """Fill `out[place, column]` from polynomials, as `coefficients[piece, power, column]`.

    Piece k holds the places from k to k + 1, where its variable runs from -1 to 1.
    """
    for row in range(len(places)):
        piece = min(max(int(places[row]), 0), len(coefficients) - 1)
        x, terms, values = 2 * (places[row] - piece) - 1, coefficients[piece], out[row]
        for column in range(len(values)):
            value = terms[PIECE_DEGREE, column]
            for power in range(PIECE_DEGREE - 1, -1, -1):
                value = value * x + terms[power, column]
            values[column] = value
