"""A chunk of a study: some candidates rate and predict one season."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from fastrank.base.errors import FastrankError, InputError
from fastrank.games import Games
from fastrank.odds.calibration import fitted_odds
from fastrank.results.ranking import Ranking

from .entrants import Candidate
from .folds import Design, Fold, Seasons
from .scores import Scores

EARLIER_SEASONS = 3  # a prior's own prior, and so on; older ones have faded
_CHUNK_GAMES = 4000  # times the weeks of a season, this many games are rated in about 0.3 s
_SWEPT_CELLS = 2**19
_LEAST_SWEEP = 8


@dataclass(frozen=True, eq=False)
class Trial:
    year: int
    season: Games
    earlier: tuple[Games, ...]  # oldest first
    first: int  # the candidates' place in the study
    candidates: Sequence[Candidate]
    swept: bool  # they differ only in the option of their method's curve


@dataclass(frozen=True, eq=False)
class Scored:
    scores: Scores
    unseen: np.ndarray  # [(row of the season, cut-off), prediction]
    chances: np.ndarray | None  # the home team's, as [candidate, prediction]


def trials(seasons: Seasons, year: int, candidates: Sequence[Candidate]) -> Iterator[Trial]:
    season, earlier = seasons[year], []
    if any(candidate.carries_over for candidate in candidates):
        back = range(year - 1, year - 1 - EARLIER_SEASONS, -1)
        earlier = [seasons[y] for y in itertools.takewhile(seasons.years.__contains__, back)][::-1]
    for first, count, swept in _groups(candidates, season):
        group = candidates[first : first + count]
        carried = tuple(earlier) if any(candidate.carries_over for candidate in group) else ()
        yield Trial(year, season, carried, first, group, swept)


def _groups(candidates: Sequence[Candidate], season: Games) -> Iterator[tuple[int, int, bool]]:
    """Runs of candidates that are worth doing together, and small enough for one chunk."""
    runs: list[tuple[bool, int]] = []
    for family, members in itertools.groupby(candidates, _family):
        count = sum(1 for _ in members)
        swept = family is not None and count >= _LEAST_SWEEP
        if runs and not swept and not runs[-1][0]:
            count += runs.pop()[1]
        runs.append((swept, count))
    first = 0
    for swept, count in runs:
        most = _SWEPT_CELLS // len(season.names) if swept else _CHUNK_GAMES // len(season.rows)
        most = max(most, 128 if swept else 1)
        yield from ((first + at, min(most, count - at), swept) for at in range(0, count, most))
        first += count


def _family(candidate: Candidate) -> tuple[str, dict[str, Any]] | None:
    """What the candidates on one of a method's curves have in common."""
    curve = candidate.method.curve
    if curve is None or curve.option not in candidate.varied:
        return None
    return candidate.entrant, {**candidate.options, curve.option: None}


def predict(setting: tuple[Design, bool], trial: Trial) -> Scored | str:
    """The scores, with the predictions if asked; or why this season cannot be studied."""
    design, keep = setting
    rows, scores = trial.season.rows, Scores.empty(len(trial.candidates), design.slots)
    unseen, kept, informed = [], [], False
    try:
        options = [options_for(candidate, trial.earlier) for candidate in trial.candidates]
        for fold in design.folds(trial.season):
            if len(fold.unseen):
                informed |= bool(len(fold.known))
                chances = _chances(trial, options, fold)
                scores.add(fold.slot, chances, rows.take(fold.unseen))
                unseen.append(np.stack(np.broadcast_arrays(fold.unseen, fold.slot)))
                kept += [chances] * keep
    except FastrankError as error:
        return str(error)
    if not informed:
        return f"too small: none of its {len(rows):,} games can be predicted from earlier ones"
    return Scored(scores, np.hstack(unseen), np.hstack(kept) if keep else None)


def options_for(candidate: Candidate, earlier: Sequence[Games]) -> dict[str, Any]:
    """The candidate's options for a season that follows these."""
    method, options = candidate.method, dict(candidate.options)
    if "threads" in method.options:
        options.setdefault("threads", 1)  # the study's own chunks fill the cores
    if candidate.carries_over:
        options["prior"] = {}
        for season in earlier:
            if len(season):
                options["prior"] = method.run(season, options)
    return options


def rank(candidate: Candidate, games: Games, options: dict[str, Any]) -> Ranking:
    try:
        return candidate.method.run(games, options)
    except FastrankError as error:
        raise InputError(f"{candidate.entrant} failed: {error}") from None


def _chances(trial: Trial, options: list[dict[str, Any]], fold: Fold) -> np.ndarray:
    rows, known, method = trial.season.rows, fold.known, trial.candidates[0].method
    sides = rows.home[fold.unseen], rows.away[fold.unseen], 1 - rows.neutral[fold.unseen]
    nodes = known.nodes
    if trial.swept and method.curve and len(known):
        settings, option = method.settings(options[0]), method.curve.option
        del settings[option]
        rated, values = method.curve.strengths(
            known, [each[option] for each in options], **settings
        )
        return fitted_odds(rated, values, by_group=True).among(nodes, known.names).chance(*sides)
    chances = np.full((len(options), len(fold.unseen)), 0.5)
    for row, candidate, chosen in zip(chances, trial.candidates, options, strict=True):
        if len(known) or chosen.get("prior"):
            ranking = rank(candidate, known if len(known) else _OPENING_DAY, chosen)
            row[:] = ranking.odds.among(nodes, known.names).chance(*sides)
    return chances


# A method needs a game before it will rate. A tie between two teams that never play again teaches
# it nothing, so it predicts the first week from its prior alone.
_OPENING_DAY = Games.from_results(
    ["\0a"], ["\0b"], winner_score=0, loser_score=0, date="2000-01-01"
)
