"""What the re-rating kernel needs to know of the schedule, which every simulated season shares."""

import numpy as np

from ..errors import InputError
from ..games import Rows
from ..kernels.graph import components
from ..kernels.networks import CONSISTENT, PLAIN, VOTES, Network
from .rules import Rater, Rule
from .season import Season

_MOST_HALF_LIVES = 29  # the public methods stop fading games at a weight of 1e-9
# Relaxation can stall unseen on a barely connected schedule or nearly one-way flows, so those are
# eliminated exactly. So are small leagues, for which that is as quick.
_SLOWEST_MODE, _LEAST_SHARE, _SMALL_LEAGUE = 0.99, 0.02, 16


def term_table(rule: Rule, rows: Rows) -> np.ndarray:
    return np.stack([np.broadcast_to(term, len(rows)) for term in rule.terms(rows)], 1, dtype=float)


def recency(season: Season, half_life: float | None) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The weights of past and future games, and the weight of the newest game at each stage.

    All are measured from title games a week after the last game, so none changes later.
    """
    past, future = season.past, season.future
    if half_life is None:
        return past.weight, future.weight, np.ones(season.weeks + 2)
    if np.isnat(future.date).any():
        raise InputError("half_life needs dates, which some games to come do not have")
    days = np.concatenate([past.date, future.date]).astype(float)
    age = days.max() + 7 - days
    if age.max() > _MOST_HALF_LIVES * half_life:
        least = age.max() / _MOST_HALF_LIVES
        raise InputError(f"a forecast of this season needs a half_life above {least:.1f} days")
    then, later = np.split(0.5 ** (age / half_life), [len(past)])
    newest = [then.max(), *(later[season.future_week == w].max() for w in range(season.weeks)), 1.0]
    return past.weight * then, future.weight * later, np.maximum.accumulate(newest)


def network_of(rater: Rater, outcomes: np.ndarray) -> Network:
    """`outcomes` holds the terms of every result that a game to come can have."""
    season, rule, belief = rater.season, rater.rule, rater.rule.belief
    past, future, size, stages = season.past, season.future, len(season.teams), season.weeks + 2
    past_weight, future_weight, newest = recency(season, rater.options.get("half_life"))
    terms = term_table(rule, past)
    flows = np.concatenate([terms, outcomes])[:, :2]
    one_way = (
        rule.damping > 0.95
        if rule.form == VOTES
        else ((flows.min(axis=1) < _LEAST_SHARE * flows.sum(axis=1)).any())
    )
    terms *= past_weight[:, None]
    sides, opponents = (
        np.concatenate([past.home, past.away]),
        np.concatenate([past.away, past.home]),
    )
    pairs, slot = np.unique(sides * size + opponents, return_inverse=True)
    totals = [
        np.bincount(opponents, terms[:, :2].T.ravel(), size),
        np.bincount(sides, terms[:, 2:].T.ravel(), size) + rule.source,
        np.bincount(sides, np.tile(past_weight, 2), size),
    ]
    conference = season.league.conference
    new_games = np.bincount(np.concatenate([future.home, future.away]), minlength=size)
    rivals = np.where(conference >= 0, np.bincount(conference + 1)[conference + 1], 0)

    home, away = (
        np.concatenate(both) for both in ((past.home, future.home), (past.away, future.away))
    )
    weight = np.concatenate([past_weight, future_weight])
    at_home = weight * ~np.concatenate([past.neutral, future.neutral])
    ends = len(past) + season.future_week.searchsorted(np.arange(stages))
    leak = belief.rating_pull * newest
    fitted = belief.home_pull < np.inf
    pull = belief.home_pull * newest if fitted else np.zeros(stages)
    group, net_home = np.empty((stages, size), np.int32), np.zeros((stages, size))
    slowest, hosted, evidence = np.zeros((3, stages))
    for stage, end in enumerate(ends):
        a, b = home[:end], away[:end]
        label, _ = components(size, a, b)
        played = np.bincount(np.concatenate([a, b]), minlength=size) > 0
        group[stage] = np.where(played, label if rater.ranking.by_group else 0, -1)
        if fitted:
            net_home[stage] = np.bincount(a, at_home[:end], size) - np.bincount(
                b, at_home[:end], size
            )
            hosted[stage] = at_home[:end].sum() + pull[stage]
        if rule.form == VOTES:
            slowest[stage] = rule.damping
        elif rule.form != CONSISTENT:
            level = 0 if leak[stage] else len(np.unique(label[played]))
            meetings = np.bincount(a * size + b, weight[:end], size * size).reshape(size, size)
            meetings = (meetings + meetings.T)[np.ix_(played, played)]
            mimic = net_home[stage, played] if fitted else None
            slowest[stage], explained = _spectrum(meetings, leak[stage], level, mimic)
            evidence[stage] = hosted[stage] - explained
    evidence[evidence <= 1e-9 * hosted] = 0
    if group[-1].max() > 0:  # title games may join the groups by a thread
        slowest[-1] = 1
    omega, caution = _relaxation(rule, slowest)
    omega[(slowest > _SLOWEST_MODE) | one_way | (size <= _SMALL_LEAGUE)] = 0

    def single(values: object) -> np.ndarray:
        return np.array(values, np.float32)

    return Network(
        rule.form,
        1 / rule.damping,
        rule.unit,
        pairs.searchsorted(size * np.arange(size + 1)).astype(np.uint32),
        (pairs % size).astype(np.uint32),
        single(np.bincount(slot, terms[:, :2].T.ravel())),
        single(totals),
        float(terms[~past.neutral, 2].sum()),
        np.append(0, np.minimum(new_games + rivals, size).cumsum()).astype(np.uint32),
        single(leak),
        group,
        omega,
        caution,
        single(net_home),
        hosted,
        evidence,
        single(np.zeros(size) if belief.ratings is None else belief.ratings),
        size - season.pooled,
    )


def _spectrum(
    meetings: np.ndarray, leak: float, level: int, net_home: np.ndarray | None
) -> tuple[float, float]:
    """The slowest mode of averaging over opponents, and how much of the venues ratings explain.

    The first `level` modes only shift a whole group, and are left out.
    """
    scale = (meetings.sum(axis=1) + leak) ** -0.5
    average = meetings * scale * scale[:, None]
    if net_home is None:
        return max(np.linalg.eigvalsh(average)[-1 - level], 0), 0.0
    values, vectors = np.linalg.eigh(average)
    values, along = (
        values[: len(values) - level],
        ((net_home * scale) @ vectors)[: len(values) - level],
    )
    return max(values[-1], 0), float((along**2 / np.maximum(1 - values, 1e-15)).sum())


def _relaxation(rule: Rule, slowest: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Young's best factor for a symmetric system, and how small a last change must be."""
    if rule.form == VOTES:  # far from symmetric, and nearly without circles
        return np.ones(len(slowest)), 1 - slowest
    gap = np.sqrt(1 - np.minimum(slowest, 1) ** 2)
    return 1 + (1.0 if rule.form == PLAIN else 0.9) * (1 - gap) / (1 + gap), gap
