"""From each batch's visits to shares, standard errors and a test of mixing."""

import numpy as np

from fastrank.solvers.chains.chain import Chain, normalised

Z_95 = 1.96
# With no visits at all, three are still plausible at 95%: two errors of this size.
_UNSEEN_VISITS = 1.5
# Student's t with 31 degrees of freedom passes these with probability 10^-4, 10^-5, ... 10^-11.
_RARE_T = (4.46, 5.27, 6.07, 6.89, 7.74, 8.61, 9.53, 10.49)
_CELLS_AT_ONCE = 2**16


def shares_of(chain: Chain, visits: np.ndarray) -> np.ndarray:
    """Shares on the chain's clock from visits by team."""
    return normalised(visits * _worth(chain), chain.games.groups)


def standard_errors(
    chain: Chain, visits: np.ndarray, shares: np.ndarray, most_correlation: float
) -> np.ndarray:
    """From the spread between batches, so a walk's own correlation is included.

    Batches that follow one another in time are alike. Each team's are taken as an autoregression
    of order one, whose correlation is known to be no larger than `most_correlation`.
    """
    groups, worth, batches = chain.games.groups, _worth(chain), len(visits)
    squares, products, last = np.zeros((3, len(shares)))
    at_once = max(_CELLS_AT_ONCE // len(shares), 1)
    for at in range(0, batches, at_once):
        time = visits[at : at + at_once] * worth
        gaps = time - shares * _group_totals(time, groups)
        squares += (gaps**2).sum(axis=0)
        products += last * gaps[0] + (gaps[1:] * gaps[:-1]).sum(axis=0)
        last = gaps[-1]
    correlation = products / np.maximum(squares, np.finfo(float).tiny)
    correlation += (1 + 4 * correlation) / batches  # its bias in a short series
    correlation = correlation.clip(-most_correlation, most_correlation)
    inflation = (1 + correlation) / (1 - correlation)
    squares *= inflation * batches / (batches - inflation)
    squares += (_UNSEEN_VISITS * worth * (1 - shares)) ** 2
    return np.minimum(np.sqrt(squares) / _group_time(chain, visits), 1)


def scale_errors(chain: Chain, visits: np.ndarray) -> np.ndarray:
    """The part of each share that others' unseen visits might take. It changes no team's place.

    It is large only where some team's games have so faded that one visit is worth very much.
    """
    groups = chain.games.groups
    unseen = np.minimum(_UNSEEN_VISITS * _worth(chain) / _group_time(chain, visits), 1) ** 2
    return np.sqrt(np.clip(np.bincount(groups, unseen)[groups] - unseen, 0, 1))


def _group_time(chain: Chain, visits: np.ndarray) -> np.ndarray:
    groups = chain.games.groups
    return np.bincount(groups, visits.sum(axis=0) * _worth(chain))[groups]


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


def _group_totals(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """For each row and team, the row's total over the team's group."""
    if not groups.any():
        return values.sum(axis=1, keepdims=True)
    return np.array([np.bincount(groups, row) for row in values])[:, groups]


def _worth(chain: Chain) -> np.ndarray:
    """What one visit to each team counts for: on the rate clock, the mean wait for a step."""
    return 1 / chain.activity if chain.clock == "rate" else np.ones(len(chain.activity))
