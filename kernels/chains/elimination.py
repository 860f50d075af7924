"""The stationary vector of a Markov chain by Grassmann-Taksar-Heyman elimination.

Nothing is subtracted, so every share keeps its relative accuracy however small it is.
"""

import numpy as np

from ..core.jit import kernel, vector_kernel

# While rates and shares stay above this, whatever underflows on the way is too small to matter.
SAFE = 1e-120
_PANEL = 32  # pivot rows that are kept in cache while the other rows pass by


@vector_kernel
def gth(rates: np.ndarray, shares: np.ndarray) -> bool:
    """Fill `shares` from `rates[source, target]`. False if a share is not safely large.

    Nodes are eliminated in place, from the last down to node 1. Row k ends as node k's chances of
    going to each earlier node, its rate of leaving for them (on the diagonal), and its rates to
    the later nodes as each was eliminated.
    """
    for top in range(len(rates) - 1, 0, -_PANEL):
        bottom = max(top - _PANEL, 0)
        for row in range(top, -1, -1):
            pivot, stop = top, max(row, bottom)
            while pivot - 4 >= stop:
                p0, p1, p2, p3 = pivot, pivot - 1, pivot - 2, pivot - 3
                a = rates[row, p0]
                b = rates[row, p1] + a * rates[p0, p1]
                c = rates[row, p2] + a * rates[p0, p2] + b * rates[p1, p2]
                d = rates[row, p3] + a * rates[p0, p3] + b * rates[p1, p3] + c * rates[p2, p3]
                if a + b + c + d > 0.0:
                    # Whole vectors beat a ragged end; any overshoot is put right below.
                    for target in range(pivot & ~3):
                        rates[row, target] += (a * rates[p0, target] + b * rates[p1, target]) + (
                            c * rates[p2, target] + d * rates[p3, target]
                        )
                    rates[row, p1], rates[row, p2], rates[row, p3] = b, c, d
                pivot -= 4
            while pivot > stop:
                a = rates[row, pivot]
                if a > 0.0:
                    for target in range(pivot):
                        rates[row, target] += a * rates[pivot, target]
                pivot -= 1
            if row > bottom:
                leaving = 0.0
                for target in range(row):
                    leaving += rates[row, target]
                for target in range(row):
                    rates[row, target] /= leaving
                rates[row, row] = leaving

    size = len(rates)
    for node in range(size):
        shares[node] = rates[0, node]
    shares[0] = total = 1.0
    for node in range(1, size):
        share = shares[node] = shares[node] / rates[node, node]
        total += share
        later, onward = shares[node + 1 :], rates[node, node + 1 :]
        for target in range(len(later)):
            later[target] += share * onward[target]
    safe = True
    for node in range(size):
        shares[node] /= total
        safe &= shares[node] > SAFE
    return safe


@kernel
def solve_groups(
    arranged: tuple[np.ndarray, ...],
    home: np.ndarray,
    away: np.ndarray,
    to_home: np.ndarray,
    to_away: np.ndarray,
    most_teams: int,
) -> tuple[np.ndarray, int]:
    """Shares[chain, team] for chains on one schedule, and how many groups were left as NaN.

    `arranged` comes from `ordering.by_group`.

    A group is left if it has over `most_teams`, or if its numbers could leave a double's range.
    """
    teams, team_starts, place, games, game_starts = arranged
    shares = np.empty((len(to_home), len(teams)))
    left = 0
    for group in range(len(team_starts) - 1):
        first, size = team_starts[group], team_starts[group + 1] - team_starts[group]
        held = size if size <= most_teams else 0
        # Columns past the last node round each row up to whole cache lines.
        rates, found = np.empty((held, (held + 7) & ~7)), np.empty(size)
        for chain in range(len(to_home)):
            safe = held > 0
            if safe:
                for source in range(size):
                    for target in range(size):
                        rates[source, target] = 0.0
                for at in range(game_starts[group], game_starts[group + 1]):
                    game = games[at]
                    there, back = to_home[chain, game], to_away[chain, game]
                    rates[place[away[game]], place[home[game]]] += there
                    rates[place[home[game]], place[away[game]]] += back
                    safe &= min(there, back) > SAFE and there + back < 1 / SAFE**0.25
                safe = safe and gth(rates, found)
            left += not safe
            for node in range(size):
                shares[chain, teams[first + node]] = found[node] if safe else np.nan
    return shares, left


@kernel
def imbalance(
    shares: np.ndarray, home: np.ndarray, away: np.ndarray, to_home: np.ndarray, to_away: np.ndarray
) -> float:
    """The largest relative gap between a team's inflow and outflow, where those are in range."""
    flows = np.zeros((len(shares), 2))
    for game in range(len(home)):
        there, back = shares[away[game]] * to_home[game], shares[home[game]] * to_away[game]
        flows[home[game], 0] += there - back
        flows[away[game], 0] += back - there
        flows[home[game], 1] += back
        flows[away[game], 1] += there
    worst = 0.0
    for team in range(len(shares)):
        if min(shares[team], flows[team, 1]) > SAFE**2:
            worst = max(worst, abs(flows[team, 0]) / flows[team, 1])
    return worst
