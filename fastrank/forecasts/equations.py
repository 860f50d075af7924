"""What the re-rating kernel needs to know of the schedule, which every simulated season shares."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from fastrank.games import Rows
from fastrank.kernels.core.graph import components
from fastrank.kernels.season.networks import FORMS, Network
from fastrank.methods.terms import Terms

from .rater import Rater
from .season import Season

# Relaxation can stall unseen on a barely connected schedule or nearly one-way flows, so those are
# eliminated exactly. So are small leagues and the first weeks, for which that is as quick.
_SLOWEST_MODE, _LEAST_BALANCE, _MOST_DAMPING = 0.998, 0.1, 0.96
_SMALL_LEAGUE, _FEW_GAMES_EACH = 16, 3.3


class GameWeights(NamedTuple):
    """All are measured from title games a week after the last game, so none changes later."""

    past: np.ndarray
    future: np.ndarray
    newest: np.ndarray  # by stage: that of a game just played, which the public method takes as 1


def term_table(terms: Terms, rows: Rows) -> np.ndarray:
    table = terms.of_games(replace(rows, weight=np.ones(len(rows))))
    return np.stack([np.broadcast_to(term, len(rows)) for term in table], 1, dtype=float)


def weights_of(season: Season, half_life: float | None) -> GameWeights:
    past, future = season.past, season.future
    if half_life is None:
        return GameWeights(past.weight, future.weight.copy(), np.ones(season.weeks + 2))
    days = np.concatenate([past.date, future.date]).astype(float)
    age = days.max() + 7 - days
    then, later = np.split(0.5 ** (age / half_life), [len(past)])
    newest = [
        then.max(initial=0),
        *(later[season.future_week == w].max() for w in range(season.weeks)),
        1.0,
    ]
    return GameWeights(past.weight * then, future.weight * later, np.maximum.accumulate(newest))


def network_of(rater: Rater, terms: Terms, weights: GameWeights, outcomes: np.ndarray) -> Network:
    """`outcomes` holds the terms of every result that a game to come can have."""
    season = rater.season
    past, future, size = season.past, season.future, len(season.teams)
    table = term_table(terms, past) * weights.past[:, None]
    flows, sources = table[:, :2].T.ravel(), table[:, 2:].T.ravel()
    sides, opponents = np.append(past.home, past.away), np.append(past.away, past.home)
    pairs, slot = np.unique(sides * size + opponents, return_inverse=True)
    totals = [
        np.bincount(opponents, flows, size),
        np.bincount(sides, sources, size) + terms.source,
        np.bincount(sides, np.tile(weights.past, 2), size),
        np.bincount(sides, np.outer([1, -1], weights.past * ~past.neutral).ravel(), size),
    ]
    conference = season.league.conference + 1
    new_games = np.bincount(np.append(future.home, future.away), minlength=size)
    rivals = np.bincount(conference)[conference] * (conference > 0)
    return Network(
        form=FORMS.index(terms.form),
        stretch=1 / terms.damping,
        unit=terms.unit,
        past_start=pairs.searchsorted(size * np.arange(size + 1)).astype(np.uint32),
        past_other=(pairs % size).astype(np.uint32),
        past_flow=np.bincount(slot, flows).astype(np.float32),
        past_totals=np.array(totals, np.float32),
        past_hosted=float(table[~past.neutral, 2].sum()),
        room=np.append(0, np.minimum(new_games + rivals, size).cumsum()).astype(np.uint32),
        anchor=terms.anchor.of(season.teams).astype(np.float32),
        members=size - season.pooled,
        **_by_stage(rater, terms, weights, _balance(terms, outcomes)),
    )


def _balance(terms: Terms, outcomes: np.ndarray) -> float:
    """1 if games send as much each way, and near 0 if they send nearly all to the winner."""
    if terms.form in ("votes", "consistent"):
        return 1.0
    there, back = outcomes[:, :2].T
    return float(np.mean(4 * there * back / (there + back) ** 2))


def _by_stage(rater: Rater, terms: Terms, weights: GameWeights, balance: float) -> dict[str, Any]:
    """The fields of `Network` that change from week to week."""
    season, belief = rater.season, terms.belief
    rows, size, stages = season.rows, len(season.teams), season.weeks + 2
    weight, ridge = np.append(weights.past, weights.future), belief.rating_pull * weights.newest
    fitted = belief.home_pull < np.inf
    at_home = weight * ~rows.neutral * fitted
    group = np.empty((stages, size), np.int32)
    slowest, hosted, evidence = np.zeros((3, stages))
    for stage in range(stages):
        end = len(season.past) + season.future_week.searchsorted(stage)
        home, away = rows.home[:end], rows.away[:end]
        label, _ = components(size, home, away)
        played = np.bincount(np.append(home, away), minlength=size) > 0
        group[stage] = np.where(played, label if rater.ranking.by_group else 0, -1)
        net_home = np.bincount(home, at_home[:end], size) - np.bincount(away, at_home[:end], size)
        if terms.form in ("votes", "consistent") or not end:
            continue
        meetings = np.bincount(home * size + away, weight[:end], size * size).reshape(size, size)
        meetings = (meetings + meetings.T)[played][:, played]
        level = 0 if ridge[stage] else len(np.unique(label[played]))
        venues = net_home[played] if fitted else None
        slowest[stage], explained = _spectrum(meetings, ridge[stage], level, venues)
        if fitted:
            hosted[stage] = at_home[:end].sum() + belief.home_pull * weights.newest[stage]
            evidence[stage] = hosted[stage] - explained
        if not ridge[stage] and np.count_nonzero(meetings) <= _FEW_GAMES_EACH * len(meetings):
            slowest[stage] = 1
    hosted[-1] += fitted * season.title_games.hosted.sum()
    if group[-1].max() > 0:  # title games may join the groups by a thread
        slowest[-1] = 1
    omega, spectral_gap = _relaxation(terms, slowest, balance)
    return {
        "ridge": ridge.astype(np.float32),
        "group": group,
        "omega": omega * (size > _SMALL_LEAGUE),
        "spectral_gap": spectral_gap,
        "hosted": hosted,
        "home_evidence": evidence * (evidence > 1e-9 * hosted),
    }


def _spectrum(
    meetings: np.ndarray, ridge: float, level: int, venues: np.ndarray | None
) -> tuple[float, float]:
    """The slowest mode of averaging over opponents, and how much of the venues ratings explain.

    The first `level` modes only shift a whole group, and are left out.
    """
    scale = (meetings.sum(axis=1) + ridge) ** -0.5
    average, count = meetings * scale * scale[:, None], len(meetings) - level
    if venues is None:
        return max(np.linalg.eigvalsh(average)[count - 1], 0), 0.0
    values, vectors = np.linalg.eigh(average)
    along = (venues * scale) @ vectors[:, :count]
    return max(values[count - 1], 0), float(along**2 @ (1 / np.maximum(1 - values[:count], 1e-15)))


def _relaxation(terms: Terms, slowest: np.ndarray, balance: float) -> tuple[np.ndarray, np.ndarray]:
    """The factor of over-relaxation, or 0; and how small a last change must be.

    Young's factor is the best for a symmetric system, and is held back as the flows lose balance.
    """
    ones = np.ones(len(slowest))
    if terms.form == "votes":
        return ones * (terms.damping <= _MOST_DAMPING), ones * (1 - terms.damping)
    gap = np.sqrt(1 - np.minimum(slowest, 1) ** 2)
    omega = 1 + balance * (1 - gap) / (1 + gap)
    half = omega * slowest / 2
    shrinking = (half + np.sqrt(np.maximum(half**2 - (omega - 1), 0))) ** 2  # the error, in a pass
    safe = (slowest <= _SLOWEST_MODE) & (balance >= _LEAST_BALANCE)
    return omega * safe, (1 - shrinking) * (0.8 if terms.form == "plain" else 0.5 * balance)
