"""The same jobs by other packages, or by an expert's few lines of NumPy."""

from typing import Any

import numpy as np
from scipy import sparse

from fastrank.games import Games


def win_matrix(games: Games) -> sparse.csr_array:
    """Entry (i, j) counts i's wins over j; a tie is half a win each way."""
    rows, size = games.played, len(games.teams)
    cells = np.append(rows.home, rows.away), np.append(rows.away, rows.home)
    wins = np.tile(rows.weight, 2) * np.append(rows.result, 1 - rows.result)
    return sparse.csr_array((wins, cells), shape=(size, size))


def quantecon_chain(games: Games, p: float) -> Any:
    """A walker draws one of its team's games, and goes to the winner with the chance p.

    The chain is sparse, which is QuantEcon's fastest form.
    """
    import quantecon

    wins = win_matrix(games)
    moves = sparse.diags(1 / (wins + wins.T).sum(axis=1)) @ (p * wins.T + (1 - p) * wins)
    stays = sparse.diags(1 - np.ravel(moves.sum(axis=1)))
    return quantecon.MarkovChain(sparse.csr_matrix(moves + stays))


def decided_pairs(games: Games) -> list[list[int]]:
    """Each game's winner and loser, as choix takes them. It has no ties."""
    rows = games.played
    pairs = np.where(rows.result == 1, [rows.home, rows.away], [rows.away, rows.home])
    return pairs.T[rows.result != 0.5].tolist()


def choix_means(teams: int, pairs: list[list[int]], prior_sd: float, noise: float) -> np.ndarray:
    """The same probit model and prior as `bayes`, but one Gaussian and no 401-bin posteriors."""
    import choix

    return noise * choix.ep_pairwise(teams, pairs, (noise / prior_sd) ** 2, model="probit")[0]


def eigen_sweep(games: Games, grid: np.ndarray) -> np.ndarray:
    """The walkers' equations are linear in p, so one eigendecomposition solves them at every p."""
    wins = win_matrix(games).toarray()
    middle, slope = (
        rates - np.diag(rates.sum(axis=0)) for rates in (0.75 * wins + 0.25 * wins.T, wins - wins.T)
    )
    middle[-1], slope[-1] = 1, 0  # the shares sum to 1
    inverse = np.linalg.inv(middle)
    values, vectors = np.linalg.eig(inverse @ slope)
    weights = np.linalg.solve(vectors, inverse[:, -1])
    return ((weights / (1 + np.outer(grid - 0.75, values))) @ vectors.T).real
