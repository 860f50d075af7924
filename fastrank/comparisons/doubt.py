"""What the true strengths may be, given only the order in which a method puts the teams."""

from dataclasses import dataclass, replace

import numpy as np

from fastrank.games import Games
from fastrank.odds.model import Odds, expected_result
from fastrank.odds.replay import replay_of
from fastrank.solvers.laplacian import Laplacian
from fastrank.solvers.margins import Belief, fit_margins
from fastrank.solvers.pairs import by_pair, centred, group_sums

from .sampling import Sampler, turns

_PROBES = (4, 4, 32)  # exact draws in each round of fitting
_GUESS_TEAMS = 3.0  # what the first guess at the spread counts for
_WIDENING = 1.25  # of the fitted spread, which misses what whole conferences differ by
_HALF_LIVES = (180.0, 540.0, 1620.0)  # in days
_LEAST_SPREAD = 1e-3  # as a share of a game's variance
_LEAST_DISPERSION = 0.05  # when nearly every game is drawn


@dataclass(frozen=True, eq=False)
class Doubt:
    """A normal distribution for each team's true strength."""

    mean: np.ndarray
    variance: np.ndarray

    def draws(self, rng: np.random.Generator, count: int) -> np.ndarray:
        return self.mean + np.sqrt(self.variance) * rng.standard_normal((count, len(self.mean)))


def spread_of(values: np.ndarray, section: np.ndarray) -> float:
    """The variance among ranked teams. They are compared within their `section`; 0 is unranked."""
    return float(np.mean(centred(values, section)[section > 0] ** 2))


def best_half_life(games: Games) -> float:
    """The fading under which the earlier games best predict those of the last year."""
    cut = games.played.date.max() - np.timedelta64(365, "D")
    if games.played.date.min() > cut:
        return _HALF_LIVES[0]
    earlier = games.select(until=cut)
    later = games.rows.take(games.field.source_row[games.played.date > cut])

    def error(half_life: float) -> float:
        odds = replay_of(earlier.faded(half_life)).among(earlier.nodes, games.names)
        chance = odds.chance(later.home, later.away, 1.0 - later.neutral)
        return float(np.mean((chance - later.result) ** 2))

    return min(_HALF_LIVES, key=error)


def replay_doubt(games: Games, section: np.ndarray, rng: np.random.Generator) -> Doubt:
    """The posterior of the model of a game that is behind the odds.

    The odds judge the strengths' spread from single games, most of which are between neighbours.
    Ranks need the whole league's, so it is fitted again here, by MacKay's update.
    """
    replay, margin, ranked = replay_of(games), games.played.margin, section > 0
    scored = not np.isnan(margin).any()
    outcome, weight = (margin, games.evidence) if scored else _as_margins(games, replay)
    noise, start = float(replay.noise) if scored else 1.0, replay.prior.newcomer * ~ranked
    known = games.totals(weight, weight)[ranked] / noise**2
    seen = max(spread_of(replay.strength, section), _LEAST_SPREAD * noise**2)
    spread = guess = seen + np.mean(1 / (known + 1 / seen))
    for probes in _PROBES:
        belief = Belief(start, noise**2 / spread, float(replay.home), np.inf, noise)
        fit = fit_margins(games, outcome, weight, belief)
        if scored:
            noise = fit.noise
        else:
            outcome, weight = _as_margins(games, replace(replay, strength=fit.ratings))
        variance = _variances(games, weight / noise**2, 1 / spread, section, rng, probes)
        settled = np.maximum(1 - variance[ranked] / spread, 0).sum()
        shown = ranked.sum() * spread_of(fit.ratings, section)
        spread = _WIDENING * (shown + _GUESS_TEAMS * guess) / (settled + _GUESS_TEAMS)
    return Doubt(fit.ratings, variance)


def _as_margins(games: Games, replay: Odds) -> tuple[np.ndarray, np.ndarray]:
    """Results as margins with a noise of 1, and their weights. Draws make a result vary less."""
    rows, odds = games.played, replace(replay, noise=1.0)
    sides = rows.home, rows.away, 1.0 - rows.neutral
    edge = odds.edge(*sides).clip(-5, 5)
    chance = expected_result(edge, odds.blind_draws)
    slope = (1 - odds.blind_draws) * np.exp(-(edge**2) / 2) / np.sqrt(2 * np.pi)
    variance = chance * (1 - chance)
    variance = np.maximum(variance - odds.draw(*sides) / 4, _LEAST_DISPERSION * variance)
    return edge + (rows.result - chance) / slope, games.evidence * slope**2 / variance


def _variances(
    games: Games,
    weight: np.ndarray,
    pull: float,
    section: np.ndarray,
    rng: np.random.Generator,
    probes: int,
) -> np.ndarray:
    """Of each team beside the rest of its section, if the precision is Laplacian + pull.

    A team's own part is exact. Its opponents' part is the mean square over a few exact draws.
    """
    rows, size, turn = games.played, len(section), turns(games)
    root = np.sqrt(weight) * np.sign(rows.home - rows.away)
    system = Laplacian(games, by_pair(games, weight, weight), np.full(size, pull))
    precision = games.totals(weight, weight) + pull
    members = np.bincount(section)[section]
    others, variance = np.maximum(members - 1, 1), 1 / precision
    for _ in range(probes):
        luck = root * rng.standard_normal(len(root))[turn]
        shove = games.totals(luck, -luck) + np.sqrt(pull) * rng.standard_normal(size)
        drawn = system.solve(shove, 0.0, reduction=1e-3)
        by_opponents = drawn - shove / precision
        variance += (by_opponents - (group_sums(drawn, section) - drawn) / others) ** 2 / probes
    return variance * others / members


def in_order(doubt: Doubt, ranks: np.ndarray, section: np.ndarray) -> Doubt:
    """Each team gets the strength that its rank stands for, and the doubt that ranks leave."""
    mean, ranked = centred(doubt.mean, section), section > 0
    placed = np.empty(len(mean))
    placed[np.lexsort((ranks, section))] = mean[np.lexsort((-mean, section))]
    tie = np.unique(section * (len(mean) + 1) + ranks, return_inverse=True)[1]
    placed = (placed - centred(placed, tie)) * ranked
    placed *= max((placed * mean).sum(), 0) / ((placed**2).sum() or 1)
    # A method misses most where the games say least, so its misses are a line in the variance.
    missed, variance = (mean - placed)[ranked] ** 2, doubt.variance[ranked]
    missed *= len(missed) / max(len(missed) - 2, 1)  # a level and a scale were fitted
    lean = variance - variance.mean()
    slope = np.clip(np.mean(lean * missed) / (lean.var() or 1), 0, missed.mean() / variance.mean())
    return Doubt(
        placed, doubt.variance + missed.mean() + slope * (doubt.variance - variance.mean())
    )


def rescaled(draws: Sampler, own: Doubt, model: Doubt, section: np.ndarray) -> Sampler:
    """Draws from a method's `own` posterior, with the model's ratio of doubt to spread.

    A posterior with fixed constants is too sure of some leagues, and too unsure of others.
    """
    spread = np.sqrt(spread_of(model.mean, section) / (spread_of(own.mean, section) or 1))
    wanted, given = (np.sqrt(each.variance[section > 0]).sum() for each in (model, own))
    return lambda rng, count: (
        spread * own.mean + wanted / (given or 1) * (draws(rng, count) - own.mean)
    )
