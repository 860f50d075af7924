"""Where teams start in a league of tiers that seldom meet.

One prior for all teams says that any large group of them is nearly average, and a few games between
two divisions cannot outweigh it. Such groups are the slow modes of the schedule: the eigenvectors
of its Laplacian with small eigenvalues. Here those modes get a wider prior, if the games demand it.
"""

import numpy as np

from fastrank.kernels.filters.model import WINS
from fastrank.kernels.filters.timeline import Timeline

from .calendar import at_full_weight, part

NO_TIERS = np.empty(0)
_MOST_TEAMS = 2000  # the work grows as their cube
_SLOW = 1.0  # an eigenvalue: about the games that each team of a group plays outside it
_EVIDENCE = 10.0  # the log likelihood that tiers must add
_LEAST_GAMES = 4  # for each team; with fewer, the slow modes are accidents of the schedule
# The variances to try, in units of a game's: of a team, and of a mode at an eigenvalue of 1.
_TEAM_VARIANCES = np.geomspace(0.01, 100, 25)
_TIER_VARIANCES = np.append(0, np.geomspace(0.001, 100, 21))


def opening_tiers(games: Timeline, observation: int, size: int, pooled: bool) -> np.ndarray:
    """Each team's prior mean in units of the noise, from the first season; empty without tiers."""
    first = at_full_weight(part(games, slice(np.searchsorted(games.season, np.int32(1)))))
    played = np.bincount(first.home, minlength=size) + np.bincount(first.away, minlength=size)
    played[-1] *= not pooled
    teams = played > 0
    if not 0 < np.count_nonzero(teams) <= _MOST_TEAMS or _well_mixed(first, played):
        return NO_TIERS
    margin = first.result - 0.5 if observation == WINS else first.home_score - first.away_score
    used = teams[first.home] & teams[first.away] & ~np.isnan(margin)
    first, margin = Timeline(*(column[used] for column in first)), margin[used]
    if 2 * len(margin) < _LEAST_GAMES * np.count_nonzero(teams) or not margin.any():
        return NO_TIERS
    most = 5 * np.median(np.abs(margin[margin != 0]))  # one mistyped score must not make a tier
    margin, hosted = margin.clip(-most, most), ~first.neutral
    if hosted.any():
        margin -= hosted * np.average(margin[hosted], weights=first.weight[hosted])
    won = first.weight * margin
    net = np.bincount(first.home, won, size) - np.bincount(first.away, won, size)
    means = _slow_part(_laplacian(first, teams), net[teams], np.sum(won * margin), len(margin))
    if not len(means):
        return NO_TIERS
    tiers = np.zeros(size)
    tiers[teams] = means.round(6)  # the last digits depend on LAPACK's threads
    return tiers


def _laplacian(games: Timeline, teams: np.ndarray) -> np.ndarray:
    """Of the games among the teams that are marked."""
    number, count = np.cumsum(teams) - 1, np.count_nonzero(teams)
    among = teams[games.home] & teams[games.away]
    pairs = number[games.home[among]] * count + number[games.away[among]]
    met = np.bincount(pairs, games.weight[among], count**2).reshape(count, count)
    return np.diag(met.sum(axis=0) + met.sum(axis=1)) - met - met.T


def _well_mixed(games: Timeline, played: np.ndarray) -> bool:
    """Whether the regulars have no slow mode but the constant, which is quick to learn."""
    laplacian = _laplacian(games, played >= played[played > 0].mean() / 2)
    try:
        np.linalg.cholesky(laplacian + _SLOW * (1 - np.eye(len(laplacian))))
    except np.linalg.LinAlgError:
        return False
    return True


def _slow_part(laplacian: np.ndarray, net: np.ndarray, squares: float, games: int) -> np.ndarray:
    """The posterior mean of the tiers, under the variances that make the margins most likely.

    `net` is each team's sum of margins, and `squares` is the sum of all the margins' squares.
    """
    links, modes = np.linalg.eigh(laplacian)
    linked = links > 1e-9 * links[-1]  # no game compares groups that never meet
    links, modes = links[linked], modes[:, linked]
    # Each of these is independent, with a game's variance times 1 + links * its mode's variance.
    seen = net @ modes / np.sqrt(links)
    residual = max(squares - np.sum(seen**2), 1e-9 * squares)
    if not residual:
        return NO_TIERS
    of_tiers = np.outer(_TIER_VARIANCES, (links < _SLOW) / links**2)
    spread = 1 + links * (of_tiers[:, None] + _TEAM_VARIANCES[:, None])  # [tier, team, mode]
    noise = (residual + np.sum(seen**2 / spread, axis=2)) / games
    likelihood = -(games * np.log(noise) + np.log(spread).sum(axis=2)) / 2
    tier, team = np.unravel_index(likelihood.argmax(), likelihood.shape)
    if likelihood[tier, team] - likelihood[0].max() < _EVIDENCE:
        return NO_TIERS
    return modes @ (of_tiers[tier] * seen * np.sqrt(links / noise[tier, team]) / spread[tier, team])
