"""From each batch's visits to shares, standard errors and a test of mixing."""

import numpy as np

from fastrank.solvers.chains.chain import Chain, normalised

Z_95 = 1.96
# With no visits at all, three are still plausible at 95%: two errors of this size.
_UNSEEN_VISITS = 1.5
# Student's t with 63 degrees of freedom passes these with probability 10^-4, 10^-5, ... 10^-11.
_RARE_T = (4.15, 4.80, 5.42, 6.02, 6.60, 7.17, 7.74, 8.32)


def shares_of(chain: Chain, visits: np.ndarray) -> np.ndarray:
    """Shares on the chain's clock from visits by team."""
    return normalised(visits * _worth(chain), chain.games.groups)


def standard_errors(chain: Chain, visits: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """From the spread between independent batches, so a walk's own correlation is included."""
    groups, worth = chain.games.groups, _worth(chain)
    squares = np.zeros(len(shares))
    for batch in visits:
        time = batch * worth
        squares += (time - shares * np.bincount(groups, time)[groups]) ** 2
    squares *= len(visits) / (len(visits) - 1)
    unseen = (_UNSEEN_VISITS * worth) ** 2
    squares += unseen * (1 - shares) ** 2
    squares += shares**2 * np.maximum(np.bincount(groups, unseen)[groups] - unseen, 0)
    return np.sqrt(squares) / np.bincount(groups, visits.sum(axis=0) * worth)[groups]


def memory(visits: np.ndarray) -> float:
    """About how many steps the walk takes to forget where it was.

    Scaled as for a chi-squared test, visits vary between batches by twice that time along the
    slowest mode. The median eigenvalue is the part that all the quick modes add together.
    """
    mean = visits.mean(axis=0)
    gram = np.zeros((len(visits), len(visits)))
    for at in range(0, len(mean), 4096):
        part = slice(at, at + 4096)
        scaled = (visits[:, part] - mean[part]) / np.sqrt(np.maximum(mean[part], 1))
        gram += scaled @ scaled.T
    spectrum = np.linalg.eigvalsh(gram / (len(visits) - 1))
    return float(spectrum[-1] - np.median(spectrum)) / 2


def agrees(shares: np.ndarray, errors: np.ndarray, exact: np.ndarray) -> bool:
    """Whether every share is as near the exact one as in all but one of 10,000 honest runs."""
    limit = np.interp(np.log10(len(shares)), range(len(_RARE_T)), _RARE_T)
    # A rarely seen team's error is too small whenever its share is, so it gets the error due to it.
    due = errors * np.sqrt(np.maximum(exact / np.maximum(shares, errors), 1).clip(max=4))
    return bool((np.abs(shares - exact) <= limit * due).all())


def _worth(chain: Chain) -> np.ndarray:
    """What one visit to each team counts for: on the rate clock, the mean wait for a step."""
    return 1 / chain.activity if chain.clock == "rate" else np.ones(len(chain.activity))
