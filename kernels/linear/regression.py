"""A weighted straight-line fit, for each of many rows of ratings."""

import numpy as np

from ..core.jit import vector_kernel

_LEAST_SLOPE = 0.01  # in noises for each deviation, so that the better rating is the favourite
_ROUNDING = 1e-9  # smaller deviations, beside the ratings' size, are ties


@vector_kernel
def fit_lines(
    values: np.ndarray, target: np.ndarray, weight: np.ndarray, noise: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each row: the fitted values, the slope, and the mean square that is left unexplained.

    Where the weight is 0 the fitted value is the target itself. Tied values get the slope 1.
    """
    total = level = spread = 0.0
    for team in range(len(weight)):
        total += weight[team]
        level += weight[team] * target[team]
    level /= total
    for team in range(len(weight)):
        spread += weight[team] * (target[team] - level) ** 2 / total
    fitted, slopes, left = np.empty(values.shape), np.empty(len(values)), np.empty(len(values))
    for row in range(len(values)):
        x, line, mean, variance, covariance = values[row], fitted[row], 0.0, 0.0, 0.0
        for team in range(len(x)):
            mean += weight[team] * x[team]
        mean /= total
        for team in range(len(x)):
            variance += weight[team] * (x[team] - mean) ** 2
            covariance += weight[team] * (x[team] - mean) * (target[team] - level)
        variance, covariance, slope = variance / total, covariance / total, 1.0
        if variance > (_ROUNDING * (abs(x[0]) + 1e-3)) ** 2:
            slope = max(covariance / variance, _LEAST_SLOPE * noise / np.sqrt(variance))
        for team in range(len(x)):
            line[team] = level + slope * (x[team] - mean) if weight[team] else target[team]
        slopes[row], left[row] = slope, spread - slope * (2 * covariance - slope * variance)
    return fitted, slopes, left
