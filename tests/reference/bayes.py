"""The Bayesian update with dense 401 x 401 products, and a Gibbs sampler of the same model."""

from collections import Counter

import numpy as np
from scipy.special import ndtr, ndtri


def normalised(log_density):
    density = np.exp(np.maximum(log_density - log_density.max(axis=-1, keepdims=True), -300))
    return density / density.sum(axis=-1, keepdims=True)


def posterior(prior, chances):
    """Bayes' rule, for the chance of each observed result at each bin."""
    return normalised(np.log(prior) + np.log(chances).sum(axis=0))


def dense(
    size, games, span, leave_out, prior_sd=14, noise=13, home=0, prior_mean=None, tolerance=1e-7
):
    """`games` are (home, away, home's result, neutral, weight). Returns bins and posteriors."""
    bins = np.linspace(-span, span, 401)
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
        tables[won, level] = ndtr(edge) ** won * ndtr(-edge) ** (1 - won) + 1e-100
    to_host, to_guest = np.zeros((2, len(distinct), 401))
    logs, before = log_prior, np.inf
    for _ in range(20_000):
        host = normalised(logs[hosts] - left_out * to_host)
        guest = normalised(logs[guests] - left_out * to_guest)
        for (won, level), table in tables.items():
            these = (result == won) & (neutral == level)
            to_host[these] = np.log(guest[these] @ table.T)
            to_guest[these] = np.log(host[these] @ table)
        logs = log_prior.copy()
        for game in range(len(distinct)):
            logs[hosts[game]] += times[game] * to_host[game]
            logs[guests[game]] += times[game] * to_guest[game]
        posteriors = normalised(logs)
        now = posteriors @ np.column_stack([bins, bins**2 / span])
        if np.abs(now - before).max() < tolerance:
            return bins, posteriors
        before = now
    raise AssertionError("the reference did not converge")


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
