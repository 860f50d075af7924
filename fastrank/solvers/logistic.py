"""Logistic regression."""

import numpy as np

from fastrank.base.errors import ConvergenceError


def fit_logistic(
    features: np.ndarray,
    outcome: np.ndarray,
    weight: np.ndarray,
    prior_mean: np.ndarray,
    prior_sd: np.ndarray,
) -> np.ndarray:
    """The most probable coefficients of a logistic regression under independent normal priors."""
    from scipy.special import expit

    precision = prior_sd**-2.0

    def cost(beta: np.ndarray) -> float:
        edge = features @ beta
        misfit = weight @ (np.logaddexp(0, edge) - outcome * edge)
        return float(misfit + precision @ (beta - prior_mean) ** 2 / 2)

    beta = prior_mean.astype(float)
    for _ in range(100):
        chance = expit(features @ beta)
        slope = features.T @ (weight * (chance - outcome)) + precision * (beta - prior_mean)
        curvature = (features.T * (weight * chance * (1 - chance))) @ features + np.diag(precision)
        step = np.linalg.solve(curvature, slope)
        before = cost(beta)
        if slope @ step < 1e-12 * (1 + before):
            return beta - step
        while cost(beta - step) > before:
            step /= 2
        beta = beta - step
    raise ConvergenceError("the logistic regression did not converge in 100 steps")
