"""A chunk of a study: some candidates, and one season."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple
from uuid import UUID, uuid4

import numpy as np

from fastrank.games import Games

from .entrants import Candidate
from .folds import Design
from .seasons import Seasons

Piece = dict[str, np.ndarray]  # what a trial gives back: columns of one length

EARLIER_SEASONS = 3  # a prior's own prior, and so on; older ones have faded
_CHUNK_GAMES = 4000  # times the weeks of a season, this many games are rated in about 0.3 s
_SWEPT_CELLS = 2**22
_LEAST_SWEEP = 8


@dataclass(frozen=True, eq=False)
class Trial:
    year: int
    season: Games
    earlier: tuple[Games, ...]  # for a prior; oldest first
    past: Games | None  # for a method that carries state: every season, with this one's rows last
    draw_share: float  # in the season before
    first: int  # the candidates' place in the study
    candidates: Sequence[Candidate]
    swept: bool  # they differ only in the option of their method's curve
    run: UUID | None  # the same for the trials of one pass through the seasons

    def curve(self) -> Callable[[Games], tuple[Games, np.ndarray]]:
        """If swept: from games to those as they are rated, and strengths[candidate, team]."""
        method = self.candidates[0].method
        assert method.curve is not None
        settings, (option, strengths) = method.settings(self.candidates[0].options), method.curve
        del settings[option]
        values = np.array([candidate.options[option] for candidate in self.candidates])
        return lambda games: strengths(games, values, **settings)


class Setting(NamedTuple):
    """What all the trials of a study share."""

    design: Design
    three_way: bool  # draws are common, and scored as an outcome of their own
    threads: int = 1  # for each trial's own folds

    def threads_for(self, trial: Trial) -> int:
        return self.threads if trial.past is None else 1


class Outcome(NamedTuple):
    year: int
    candidates: int
    piece: Piece | str  # or why there is none


def trials(
    seasons: Seasons, years: Sequence[int], candidates: Sequence[Candidate]
) -> Iterator[Trial]:
    run, runs = uuid4(), _runs(candidates)
    for year in years:
        season, back = seasons[year], range(year - 1, year - 1 - EARLIER_SEASONS, -1)
        before = list(itertools.takewhile(seasons.years.__contains__, back))[::-1]
        draw_share = seasons.draw_share(before[-1:])
        for first, count, swept in _groups(runs, len(season.rows)):
            group = candidates[first : first + count]
            carry_over = not swept and any(candidate.carries_over for candidate in group)
            earlier = tuple(seasons[each] for each in before if carry_over)
            past = seasons.through(year) if group[0].method.carries_state else None
            yield Trial(year, season, earlier, past, draw_share, first, group, swept, run)


def _runs(candidates: Sequence[Candidate]) -> list[tuple[str, int]]:
    """The kind and length of each run of candidates that are worth doing together.

    Methods that rate one season share its cuts and their replays. The others go alone.
    """
    runs: list[tuple[str, int]] = []
    for family, members in itertools.groupby(candidates, _family):
        count = sum(1 for _ in members)
        kind = family if isinstance(family, str) else "swept" if count >= _LEAST_SWEEP else "shared"
        if runs and kind == runs[-1][0] == "shared":
            count += runs.pop()[1]
        runs.append((kind, count))
    return runs


def _groups(runs: list[tuple[str, int]], size: int) -> Iterator[tuple[int, int, bool]]:
    """The runs in parts that suit a season of this size: start, length, and whether swept."""
    first = 0
    for kind, count in runs:
        most = {"alone": 1, "shared": _CHUNK_GAMES // size, "swept": _SWEPT_CELLS // size}[
            kind
        ] or 1
        yield from (
            (first + at, min(most, count - at), kind == "swept") for at in range(0, count, most)
        )
        first += count


def _family(candidate: Candidate) -> tuple[str, dict[str, Any]] | str:
    """What the candidates on one of a method's curves have in common; else how they are grouped."""
    method = candidate.method
    if method.carries_state:
        return "alone"
    if method.curve is None or method.curve.option not in candidate.varied:
        return "shared"
    return candidate.entrant, {**candidate.options, method.curve.option: None}
