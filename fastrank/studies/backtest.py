"""Spreading trials over the cores or a cluster, and adding up what comes back."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from fastrank.base.errors import InputError
from fastrank.running.processes import run_python_chunks
from fastrank.running.progress import progress_bar

from .entrants import Candidate
from .folds import Design, Seasons
from .scores import Scores
from .trials import Trial, predict, trials


@dataclass(frozen=True, eq=False)
class Pass:
    """Some candidates' scores on some seasons."""

    candidates: Sequence[Candidate]
    total: Scores
    by_season: dict[int, np.ndarray] = field(default_factory=dict)  # `Scores.figures`
    predictions: dict[int, tuple[np.ndarray, np.ndarray]] = field(default_factory=dict)
    skipped: dict[int, str] = field(default_factory=dict)

    def best_of_each(self) -> list[Candidate]:
        """Each entrant's candidate of least log loss."""
        loss = self.total.sums[..., 0].sum(axis=1)
        entrants = itertools.groupby(range(len(loss)), lambda at: self.candidates[at].entrant)
        return [self.candidates[min(places, key=loss.__getitem__)] for _, places in entrants]


@dataclass(frozen=True, eq=False)
class Backtest:
    seasons: Seasons
    design: Design
    threads: int | None
    progress: bool | None

    def score(
        self, candidates: Sequence[Candidate], years: Sequence[int], client: Any, *, keep: bool
    ) -> Pass:
        """A season that any candidate fails on is left out for all, so that they stay paired."""
        found = Pass(candidates, Scores.empty(len(candidates), self.design.slots))
        for year, parts in self.each(predict, (self.design, keep), candidates, years, client):
            if reasons := [scored for _, scored in parts if isinstance(scored, str)]:
                found.skipped[year] = reasons[0]
                continue
            scores = Scores.empty(len(candidates), self.design.slots)
            for first, scored in parts:
                scores.include(scored.scores, first)
            found.total.include(scores)
            found.by_season[year] = scores.figures()
            if keep:
                chances = np.vstack([scored.chances for _, scored in parts])
                found.predictions[year] = parts[0][1].unseen, chances
        require_a_season(len(found.by_season), found.skipped)
        return found

    def each(
        self,
        work: Callable[[Any, Trial], Any],
        setting: Any,
        candidates: Sequence[Candidate],
        years: Sequence[int],
        client: Any,
    ) -> Iterator[tuple[int, list[tuple[int, Any]]]]:
        """Each season with its trials' results, and where each trial's candidates start."""

        chunks = (trial for year in years for trial in trials(self.seasons, year, candidates))
        done = run_python_chunks(
            _labelled,
            (work, setting),
            chunks,
            calls=len(years) * self.design.cuts * sum(candidate.cost for candidate in candidates),
            fresh=any(candidate.method.is_users for candidate in candidates),
            threads=self.threads,
            client=client,
        )
        with progress_bar("Studying", len(years) * len(candidates), self.progress) as advance:
            for year, results in itertools.groupby(done, lambda result: result[0]):
                parts = []
                for _, first, count, scored in results:
                    parts.append((first, scored))
                    advance(count)
                yield year, parts


def _labelled(shared: tuple[Any, Any], trial: Trial) -> tuple[int, int, int, Any]:
    work, setting = shared
    return trial.year, trial.first, len(trial.candidates), work(setting, trial)


def require_a_season(studied: int, skipped: dict[int, str]) -> None:
    if not studied:
        year, reason = next(reversed(skipped.items()))
        raise InputError(f"no season could be studied{f'; in {year}' if year else ''}: {reason}")
