"""Each method in an expert's few lines of NumPy or SciPy, for one connected group of teams.

Most have a dense and a sparse form, and a benchmark takes whichever is quicker. Iterations stop at
1e-10, which is no stricter than fastrank's own.
"""

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import LinearOperator, bicgstab, cg, eigs
from scipy.special import expit

TOLERANCE = 1e-10


def matrix(games, to_home, to_away, dense):
    """Entry (i, j) adds up what i got from its games with j."""
    rows, size = games.played, len(games.teams)
    mine, theirs = np.append(rows.home, rows.away), np.append(rows.away, rows.home)
    values = np.append(to_home, to_away)
    if dense:
        return np.bincount(mine * size + theirs, values, size * size).reshape(size, size)
    return sparse.csr_array((values, (mine, theirs)), shape=(size, size))


def totals(games, to_home, to_away):
    rows, size = games.played, len(games.teams)
    return np.bincount(rows.home, to_home, size) + np.bincount(rows.away, to_away, size)


def laplacian_solver(games, weights, excess, dense):
    """Solves (L + diag(excess)) x = b, by Cholesky or by Jacobi-preconditioned CG."""
    system = -matrix(games, weights, weights, dense)
    diagonal = totals(games, weights, weights) + excess
    if dense:
        np.fill_diagonal(system, diagonal)
        return lambda b, _=0: linalg.lapack.dposv(system.T, b)[1]
    system, jacobi = system + sparse.diags_array(diagonal), sparse.diags_array(1 / diagonal)
    return lambda b, rtol=TOLERANCE: cg(system, b, rtol=rtol, M=jacobi)[0]


def settled(step, size):
    """The fixed point of `step`, from equal shares."""
    shares = np.full(size, 1 / size)
    for _ in range(10_000):
        shares, before = step(shares), shares
        if np.abs(shares - before).sum() < TOLERANCE:
            break
    return shares


def colley(games, dense):
    net = games.played.result - 0.5
    return laplacian_solver(games, np.ones(len(net)), 2, dense)(1 + totals(games, net, -net))


def least_squares(games, dense):
    """The home edge is one more unknown."""
    rows, size = games.played, len(games.teams)
    margin, hosted, ones = rows.margin, 1.0 * ~rows.neutral, np.ones(len(rows))
    net, hosting = totals(games, margin, -margin), totals(games, hosted, -hosted)
    if dense:
        solve = laplacian_solver(games, ones, np.arange(size) == 0, dense)
        free, moved = solve(np.column_stack([net, hosting])).T
        edge = (margin @ hosted - hosting @ free) / (hosted.sum() - hosting @ moved)
        ratings = free - edge * moved
    else:
        played, met = totals(games, ones, ones), matrix(games, ones, ones, dense)

        def normal(x):
            teams = played * x[:-1] - met @ x[:-1] + hosting * x[-1]
            return np.append(teams, hosting @ x[:-1] + hosts * x[-1])

        hosts = hosted.sum()
        system = LinearOperator((size + 1,) * 2, normal, dtype=float)
        jacobi = sparse.diags_array(1 / np.append(played, hosts))
        ratings = cg(system, np.append(net, margin @ hosted), rtol=TOLERANCE, M=jacobi)[0][:-1]
    return ratings - ratings.mean()


def bradley_terry(games, dense):
    """Newton's method, with a win and a loss for each team against one of strength 1."""
    rows, logs = games.played, np.zeros(len(games.teams))
    for _ in range(100):
        chance, prior = expit(logs[rows.home] - logs[rows.away]), expit(logs)
        gradient = totals(games, rows.result - chance, chance - rows.result) + 1 - 2 * prior
        solve = laplacian_solver(games, chance * (1 - chance), 2 * prior * (1 - prior), dense)
        logs += (step := solve(gradient, 1e-3))
        if np.abs(step).max() < 1e-7:  # what is left is a thousandth of this
            break
    return np.exp(logs)


def pagerank(games, dense):
    """The unbeaten teams' even votes only scale the solution."""
    result, size = games.played.result, len(games.teams)
    wins = matrix(games, result, 1 - result, dense)
    spread = 0.85 / np.maximum(totals(games, 1 - result, result), 0.5)
    if dense:
        shares = np.linalg.solve(np.eye(size) - wins * spread, np.ones(size))
    else:
        system = LinearOperator(wins.shape, lambda x: x - wins @ (spread * x))
        shares = bicgstab(system, np.ones(size), 1 + wins @ spread, rtol=TOLERANCE)[0]
    return shares / shares.sum()


def _perron(games, share, dense):
    """By power iteration, or by ARPACK."""
    shares, played = matrix(games, share, 1 - share, dense), totals(games, None, None)
    if dense:
        shares /= played[:, None]
        return settled(lambda x: (image := shares @ x) / image.sum(), len(played))
    shares = sparse.diags_array(1 / played) @ shares
    vector = eigs(shares, 1, which="LR", v0=np.ones(len(played)), tol=TOLERANCE)[1][:, 0].real
    return vector / vector.sum()


def keener(games, dense):
    rows = games.played
    lead = (rows.home_score - rows.away_score) / (rows.home_score + rows.away_score + 2)
    return _perron(games, 0.5 + np.sign(lead) * np.sqrt(np.abs(lead)) / 2, dense)


def keller(games, dense):
    return _perron(games, np.clip(games.played.result, 1e-6, 1 - 1e-6), dense)


def rpi(games, dense):
    rows = games.played
    won, played = totals(games, rows.result, 1 - rows.result), totals(games, None, None)
    pairs = matrix(games, rows.result, 1 - rows.result, dense)
    home_won, away_won = pairs[rows.home, rows.away], pairs[rows.away, rows.home]

    def elsewhere(team, won_here):
        others = played[team] - home_won - away_won
        return np.divide(won[team] - won_here, others, np.full(len(rows), 0.5), where=others > 0)

    owp = totals(games, elsewhere(rows.away, away_won), elsewhere(rows.home, home_won)) / played
    return (won + totals(games, owp[rows.away], owp[rows.home])) / played / 4 + owp / 2


def cwr(games, dense):
    rows, ranked = games.played, len(games.teams) - games.field.pooled
    home_loss = (1 - rows.result) * np.where(rows.neutral, 1, 1.5)
    both = matrix(games, rows.result + home_loss, np.ones(len(rows)), dense)
    cost = totals(games, home_loss, rows.result) * 6 / ranked

    def step(z):
        u = both @ z - cost
        above = np.maximum(u - u[:ranked].min(), 0)
        return above / above.sum()

    return settled(step, len(cost))


def _chain(games, to_home, dense):
    rates, size = matrix(games, to_home, 1 - to_home, dense), len(games.teams)
    leaving = totals(games, 1 - to_home, to_home)
    if dense:
        np.fill_diagonal(rates, -leaving)
        rates[0] = 1
        return np.linalg.solve(rates, np.arange(size) == 0)
    balance, even = sparse.diags_array(leaving) - rates, np.full(size, 1 / size)
    jacobi = sparse.diags_array(1 / leaving)
    shares = even + bicgstab(balance, -(balance @ even), rtol=TOLERANCE, M=jacobi)[0]
    return shares / shares.sum()


def lrmc(games, dense):
    rows = games.played
    return _chain(games, expit(0.02375 * rows.margin - 0.0972 * ~rows.neutral), dense)


def mlrmc(games, dense):
    rows = games.played
    by_margin = expit(0.0493 * np.clip(rows.margin, -21, 21) - 0.2135 * ~rows.neutral)
    return _chain(games, 0.2 * rows.result + 0.8 * by_margin, dense)


def ln_mlrmc(games, dense):
    rows = games.played
    logs = np.sign(rows.margin) * np.log1p(np.abs(rows.margin))
    return _chain(games, expit(0.3625 * logs - 0.1796 * ~rows.neutral), dense)
