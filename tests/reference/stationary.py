"""Random walkers, straight from the definition."""

from decimal import Decimal

import numpy as np
from scipy.sparse.csgraph import connected_components


def gth(rates):
    """The stationary vector of rates[source, target], in whatever numbers the array holds."""
    rates = rates.copy()
    for last in range(len(rates) - 1, 0, -1):
        rates[:last, last] /= rates[last, :last].sum()
        sources, targets = rates[:last, last].nonzero()[0], rates[last, :last].nonzero()[0]
        rates[np.ix_(sources, targets)] += np.outer(rates[sources, last], rates[last, targets])
    shares = np.ones(len(rates), rates.dtype)
    for node in range(1, len(rates)):
        shares[node] = shares[:node] @ rates[:node, node]
    return shares / shares.sum()


def rate_matrix(games, p, venue=False, margin=None, half_life=None):
    rows = games.played
    rates = np.zeros((len(games.teams),) * 2)
    last_day = rows.date.max()
    for game in range(len(rows)):
        home, away, weight = rows.home[game], rows.away[game], rows.weight[game]
        if half_life:
            weight *= max(0.5 ** ((last_day - rows.date[game]).astype(int) / half_life), 1e-100)
        chance = p
        if margin:
            points = abs(rows.home_score[game] - rows.away_score[game])
            chance = 1 - max((2 * (1 - p)) ** (points / margin) / 2, 1e-12)
        result = rows.result[game]
        for winner, loser, part in ((home, away, result), (away, home, 1 - result)):
            to_winner = chance
            if venue and not rows.neutral[game] and result != 0.5:
                to_winner = (chance + (0.5 if winner == home else 1)) / 2
            rates[loser, winner] += weight * part * to_winner
            rates[winner, loser] += weight * part * (1 - to_winner)
    return rates


def stationary(rates, activity=1):
    """Shares in each connected group."""
    count, group = connected_components(rates > 0)
    shares = np.empty(len(rates))
    for members in (group == label for label in range(count)):
        shares[members] = gth(rates[np.ix_(members, members)])
    shares *= activity
    return shares / np.bincount(group, shares)[group]


def shares(games, p, clock="rate", last_place=False, **variant):
    """In the order of `games.teams`. Last-place voters take every step backwards."""
    rates = rate_matrix(games, p, **variant)
    activity = (rates + rates.T).sum(axis=1) if clock == "step" else 1
    return stationary(rates.T if last_place else rates, activity)


def log_shares(games, p):
    """For one group, in decimals, which neither overflow nor underflow."""
    rates = np.vectorize(Decimal, otypes=[object])(rate_matrix(games, p))
    return np.array([float(share.ln()) for share in gth(rates)])
