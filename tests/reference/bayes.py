"""The Bayesian update with dense products on fixed bins, and two other fits of its model."""

from collections import Counter

import numpy as np
from scipy.sparse import csr_array
from scipy.special import ndtr, ndtri


def normalised(log_density):
    density = np.exp(np.maximum(log_density - log_density.max(axis=-1, keepdims=True), -700))
    return density / density.sum(axis=-1, keepdims=True)


def posterior(prior, chances):
    """Bayes' rule, for the chance of each observed result at each bin."""
    return normalised(np.log(prior) + np.log(chances).sum(axis=0))


def dense(
    size,
    games,
    bins,
    leave_out,
    prior_sd=14,
    noise=13,
    home=0,
    prior_mean=None,
    tolerance=1e-7,
    most=20_000,
):
    """`games` are (home, away, home's result, neutral, weight). Returns the posteriors."""
    means = np.zeros(size) if prior_mean is None else np.asarray(prior_mean)
    log_prior = -(((bins - means[:, None]) / prior_sd) ** 2) / 2
    distinct = Counter()
    for host, guest, won, level, weight in games:
        if (level := level or not home) and host > guest:
            host, guest, won = guest, host, 1 - won
        distinct[host, guest, won, level] += weight
    hosts, guests, result, neutral = map(np.array, zip(*distinct, strict=True))
    times = np.array(list(distinct.values()))[:, None]
    tables, left_out = {}, leave_out * np.minimum(times, 1)
    for won, level in set(zip(result, neutral, strict=True)):
        edge = (bins[:, None] - bins + (0 if level else home)) / noise
        tables[won, level] = ndtr(edge) ** won * ndtr(-edge) ** (1 - won) + 1e-300
    to_host, to_guest = np.zeros((2, len(distinct), len(bins)))
    at_home, away = (
        csr_array((times[:, 0], (side, range(len(side)))), (size, len(side)))
        for side in (hosts, guests)
    )
    logs, before = log_prior, np.inf
    for _ in range(most):
        host = normalised(logs[hosts] - left_out * to_host)
        guest = normalised(logs[guests] - left_out * to_guest)
        for (won, level), table in tables.items():
            these = (result == won) & (neutral == level)
            to_host[these] = np.log(guest[these] @ table.T)
            to_guest[these] = np.log(host[these] @ table)
        logs = log_prior + at_home @ to_host + away @ to_guest
        posteriors = normalised(logs)
        now = posteriors @ np.column_stack([bins, bins**2 / bins[-1]])
        if np.abs(now - before).max() < tolerance:
            return posteriors
        before = now
    raise AssertionError("the reference did not converge")


def laplace(size, winners, losers, weight, prior_sd=14, noise=13):
    """The most likely strengths, by Newton's method, and each one's deviation given the others."""
    design, mode = (np.eye(size)[winners] - np.eye(size)[losers]) / noise, np.zeros(size)
    for _ in range(8):
        lead = design @ mode
        slope = np.exp(-(lead**2) / 2) / np.sqrt(2 * np.pi) / ndtr(lead)
        precision = (
            design.T * (weight * slope * (slope + lead)) @ design + np.eye(size) / prior_sd**2
        )
        mode += np.linalg.solve(precision, design.T @ (weight * slope) - mode / prior_sd**2)
    return mode, precision.diagonal() ** -0.5


def gibbs(size, winners, losers, chains, draws, prior_sd=14, noise=13):
    """Posterior means and deviations, by sampling each game's unseen margin."""
    rng = np.random.default_rng(0)
    design = np.eye(size)[winners] - np.eye(size)[losers]
    covariance = np.linalg.inv(design.T @ design / noise**2 + np.eye(size) / prior_sd**2)
    root, solve = np.linalg.cholesky(covariance), covariance @ design.T / noise**2
    ratings, moments = np.zeros((size, chains)), []
    for _ in range(draws):
        gap = ratings[winners] - ratings[losers]
        margins = gap - noise * ndtri(rng.random(gap.shape) * ndtr(gap / noise))
        centres = solve @ margins
        moments.append([centres.mean(axis=1), (centres**2).mean(axis=1)])
        ratings = centres + root @ rng.standard_normal(ratings.shape)
    mean, square = np.mean(moments[100:], axis=0)
    return mean, np.sqrt(square - mean**2 + covariance.diagonal())
