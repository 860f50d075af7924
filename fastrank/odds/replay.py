"""What a replay of the games should bring: strengths that are shrunk by what luck would explain."""

import weakref
from dataclasses import replace
from statistics import NormalDist

import numpy as np

from fastrank.base.errors import ConvergenceError
from fastrank.games import Games
from fastrank.solvers.margins import Belief, fit_margins

from .model import Odds, Prior, closeness, expected_result

# The share of a result's variance that one team's strength explains: before any games, how many
# pairs of games that guess is worth, and its limits.
_USUAL_SHARE, _USUAL_SHARE_PAIRS, _SHARE_RANGE = 0.2, 30.0, (0.002, 0.4)
_HOME_PULL = 25.0  # toward no edge, in games
_HANDICAP_PULL, _BLIND_DRAWS_PULL = 3.0, 20.0  # toward none, in games
_SCORING_TOLERANCE, _MOST_SCORING_STEPS = 1e-3, 200
_SETTLED_DAYS = 12  # a team that began this much earlier than another is no newcomer
_KNOWN: weakref.WeakKeyDictionary[Games, Odds] = weakref.WeakKeyDictionary()


def replay_of(games: Games) -> Odds:
    """From the margins, or without scores from the results. Methods share it."""
    if (known := _KNOWN.get(games)) is None:
        margin = games.played.margin
        scored = not np.isnan(margin).any()
        known = _KNOWN[games] = (
            from_margins(games, margin, Belief()) if scored else _from_results(games)
        )
    return known


def from_margins(games: Games, margin: np.ndarray, belief: Belief) -> Odds:
    """A ridge regression toward the ratings of `belief`, as strong as the games call for."""
    rows, count = games.played, games.evidence
    handicap, start = 0.0, belief.ratings
    if start is None and games.field.provisional.any():
        handicap = _handicap(games, margin, count)
        start = -handicap * games.field.provisional
    surprise = margin if start is None else margin - start[rows.home] + start[rows.away]
    pull = 1 / _share_of_strength(games, surprise, count) - 2
    belief = replace(
        belief, ratings=start, rating_pull=pull, home_pull=max(belief.home_pull, _HOME_PULL)
    )
    fit = fit_margins(games, margin, count, belief)
    doubt = 1 / (2 * count.sum() / len(games.teams) + pull)
    odds = Odds(
        fit.ratings, fit.home, fit.noise * np.sqrt(1 + 2 * doubt), prior=Prior(newcomer=-handicap)
    )
    return with_draws(games, odds, blind=False)


def _from_results(games: Games) -> Odds:
    """A probit regression under the same kind of prior, by Fisher scoring."""
    rows, count = games.played, games.evidence
    sides, outcome = (rows.home, rows.away, 1.0 - rows.neutral), 2 * rows.result - 1
    lead, lower = _handicap(games, outcome, count), games.field.provisional
    outcome += lead * (1.0 * lower[rows.home] - lower[rows.away])
    share = _share_of_strength(games, outcome, count) * np.average(outcome**2, weights=count)
    # Near an even game, the expected outcome rises by sqrt(2/pi) for each unit of strength.
    pull = max(2 / np.pi / max(share, _SHARE_RANGE[0]) - 2, 1.0)
    handicap = NormalDist().inv_cdf((1 + lead) / 2)
    odds, belief = Odds(-handicap * lower), Belief(-handicap * lower, pull, 0.0, _HOME_PULL)
    for _ in range(_MOST_SCORING_STEPS):
        edge = odds.edge(*sides).clip(-5, 5)
        chance = expected_result(edge, odds.blind_draws)
        slope = (1 - odds.blind_draws) * np.exp(-(edge**2) / 2) / np.sqrt(2 * np.pi)
        weight = count * slope**2 / (chance * (1 - chance))
        fit = fit_margins(games, edge + (rows.result - chance) / slope, weight, belief)
        step = fit.ratings - odds.strength
        change = np.abs(step).max()
        odds = Odds(odds.strength + step / max(change, 1), fit.home)
        odds = with_draws(games, odds, blind=True)
        if change < _SCORING_TOLERANCE:
            doubt = 1 / (2 * weight.sum() / len(games.teams) + pull)
            return replace(odds, noise=np.sqrt(1 + 2 * doubt), prior=Prior(newcomer=-handicap))
    raise ConvergenceError(f"the odds did not settle in {_MOST_SCORING_STEPS} steps")


def _handicap(games: Games, outcome: np.ndarray, count: np.ndarray) -> float:
    """How much others beat a team with few games by, as they do visitors from a lower league."""
    rows, few = games.played, games.field.provisional
    if not few.any():
        return 0.0
    if np.isnat(rows.date).any():
        sign = 1.0 * few[rows.away] - few[rows.home]
    else:  # in a knockout, losing is what leaves a team with few games; late debuts are a fair test
        day, debut = rows.date.view(np.int64), np.full(len(few), np.iinfo(np.int64).max)
        np.minimum.at(debut, rows.home, day)
        np.minimum.at(debut, rows.away, day)
        home, away = day - debut[rows.home], day - debut[rows.away]
        sign = (home - away >= _SETTLED_DAYS) * (away == 0) - 1.0 * (
            away - home >= _SETTLED_DAYS
        ) * (home == 0)
    return float((count * sign * outcome).sum() / ((count * sign**2).sum() + _HANDICAP_PULL))


def with_draws(games: Games, odds: Odds, *, blind: bool) -> Odds:
    """As many draws as the games had. Votes, unlike scores, can tie between any two sides."""
    rows = games.played
    if not (drawn := rows.result == 0.5).any():
        return odds
    count = games.evidence
    close = closeness(expected_result(odds.edge(rows.home, rows.away, 1.0 - rows.neutral)))
    rate, usual = ((count * each).sum() / count.sum() for each in (drawn, close))
    anyway = 0.0
    if blind:  # the intercept of a line through the draws, by closeness
        lean = count * (close - usual)
        slope = ((lean * drawn).sum() + _BLIND_DRAWS_PULL * rate / usual) / (
            (lean * close).sum() + _BLIND_DRAWS_PULL
        )
        anyway = float(np.clip(rate - slope * usual, 0, 0.95 * rate))
    return replace(odds, blind_draws=anyway, close_draws=(rate - anyway) / (1 - anyway) / usual)


def _share_of_strength(games: Games, outcome: np.ndarray, count: np.ndarray) -> float:
    """The correlation between two games of one team, which only its strength can cause."""
    at_home = count * ~games.played.neutral
    home = (at_home * outcome).sum() / (at_home.sum() + _HOME_PULL)
    outcome = outcome - home * ~games.played.neutral
    weighted = count * outcome
    variance = (weighted * outcome).sum() / count.sum()
    if not variance:
        return _USUAL_SHARE
    played, once = games.totals(count, count), count**2 / games.counts
    squared = once * outcome**2
    products = games.totals(weighted, -weighted) ** 2 - games.totals(squared, squared)
    seen = (products / played).sum() / variance + _USUAL_SHARE * _USUAL_SHARE_PAIRS
    pairs = played.sum() - (games.totals(once, once) / played).sum() + _USUAL_SHARE_PAIRS
    return float(min(max(seen / pairs, _SHARE_RANGE[0]), _SHARE_RANGE[1]))
