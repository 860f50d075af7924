"""Spreading trials over the cores or a cluster, and adding up what comes back."""

import itertools
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from fastrank.base.errors import FastrankError, InputError
from fastrank.methods.registry import rehearse
from fastrank.running.chunks import run_chunks, thread_count
from fastrank.running.processes import run_python_chunks
from fastrank.running.progress import progress_bar

from .entrants import Candidate, Contender
from .folds import Design
from .predictions import Predictions, predict
from .scores import Scores
from .seasons import Seasons
from .store import Store
from .trials import Outcome, Piece, Setting, Trial, trials

Work = Callable[[Setting, Trial], Piece]

_USUAL_SEASON = 1500  # up to so many games, a rating takes about a millisecond
_LARGE_SEASON = 20_000  # from so many games on, kernels take most of the time, and threads will do


class Pass:
    """Some contenders' scores on some seasons."""

    def __init__(self, contenders: Sequence[Contender], slots: int) -> None:
        self.contenders, self.total = contenders, Scores.empty(len(contenders), slots)
        self.by_season: dict[int, np.ndarray] = {}  # `Scores.figures`

    def add(self, year: int, scores: Scores) -> None:
        self.total.include(scores)
        self.by_season[year] = scores.figures()

    def only(self, places: Sequence[int]) -> "Pass":
        """The scores of these contenders."""
        found = Pass([self.contenders[place] for place in places], 0)
        found.total = Scores(*(each[places] for each in self.total))
        found.by_season = {year: figures[places] for year, figures in self.by_season.items()}
        return found

    def best_of_each(self) -> list[int]:
        """The place of each entrant's contender of least log loss."""
        loss = self.total.sums[..., 0].sum(axis=1)
        entrants = itertools.groupby(range(len(loss)), lambda at: self.contenders[at].entrant)
        return [min(places, key=loss.__getitem__) for _, places in entrants]


@dataclass(frozen=True, eq=False)
class Backtest:
    """Its methods leave out a season that any candidate fails on, so that they stay paired.

    They enter each such season in `skipped`, with the reason.
    """

    seasons: Seasons
    setting: Setting
    store: Store | None
    threads: int | None
    progress: bool | None

    @property
    def design(self) -> Design:
        return self.setting.design

    def search(
        self,
        candidates: Sequence[Candidate],
        years: Sequence[int],
        client: Any,
        skipped: dict[int, str],
    ) -> Pass:
        """Scores alone, since the predictions of a large grid would fill the memory."""
        found = Pass(candidates, self.design.slots)
        for year, pieces in self.each(_scores, candidates, years, client, skipped):
            parts = ([piece[name] for piece in pieces] for name in Scores._fields)
            found.add(year, Scores(*map(np.concatenate, parts)))
        return found

    def predict(
        self,
        candidates: Sequence[Candidate],
        years: Sequence[int],
        client: Any,
        skipped: dict[int, str],
    ) -> dict[int, Predictions]:
        done = self.each(_predictions, candidates, years, client, skipped)
        return {year: Predictions.of(pieces) for year, pieces in done}

    def score(self, contenders: Sequence[Contender], predictions: dict[int, Predictions]) -> Pass:
        design, three_way, _ = self.setting
        found = Pass(contenders, design.slots)
        for year, each in predictions.items():
            found.add(year, Scores.of(each, self.seasons[year].rows, design.slots, three_way))
        return found

    def each(
        self,
        work: Work,
        candidates: Sequence[Candidate],
        years: Sequence[int],
        client: Any,
        skipped: dict[int, str],
        cuts: int | None = None,
    ) -> Iterator[tuple[int, list[Piece]]]:
        """Each season with its trials' pieces, in the order of the candidates.

        `cuts` is about how often `work` rates a season, if not as the design has it.
        """
        every_trial = partial(trials, self.seasons, years, candidates)
        run = partial(self._run, work, candidates, len(years), cuts or self.design.cuts, client)
        done: Iterator[Outcome]
        if self.store is None:
            done = run(every_trial(), len(years) * sum(candidate.cost for candidate in candidates))
        else:
            done = self.store.resumed(work.__name__.strip("_"), self.setting, every_trial, run)
        with progress_bar("Studying", len(years) * len(candidates), self.progress) as advance:
            for year, results in itertools.groupby(done, lambda outcome: outcome.year):
                pieces = []
                for _, count, piece in results:
                    if isinstance(piece, str):
                        skipped.setdefault(year, piece)
                    else:
                        pieces.append(piece)
                    advance(count)
                if year not in skipped:
                    yield year, pieces
        require_a_season(years, skipped)

    def _run(
        self,
        work: Work,
        candidates: Sequence[Candidate],
        seasons: int,
        cuts: int,
        client: Any,
        chunks: Iterable[Trial],
        cost: float,
    ) -> Generator[Outcome, None, None]:
        methods = list(dict.fromkeys(candidate.method for candidate in candidates))
        own = [method for method in methods if not method.is_users]
        size = len(self.seasons.rows) / len(self.seasons.years)
        if size >= _LARGE_SEASON and own == methods and client is None:
            spare = -(-thread_count(self.threads) // (seasons * len(candidates)))
            shared = work, self.setting._replace(threads=spare)
            yield from run_chunks(_attempt, shared, chunks, threads=self.threads)
        else:
            yield from run_python_chunks(
                _attempt,
                (work, self.setting),
                chunks,
                calls=cost * cuts * max(size / _USUAL_SEASON, 1),
                fresh=own != methods,
                threads=self.threads,
                client=client,
                warm_up=partial(rehearse, *own),
            )


def require_a_season(years: Sequence[int], skipped: dict[int, str]) -> None:
    if all(year in skipped for year in years):
        year, reason = next(reversed(skipped.items()))
        raise InputError(f"no season could be studied{f'; in {year}' if year else ''}: {reason}")


def _attempt(shared: tuple[Work, Setting], trial: Trial) -> Outcome:
    work, setting = shared
    try:
        return Outcome(trial.year, len(trial.candidates), work(setting, trial))
    except FastrankError as error:
        return Outcome(trial.year, len(trial.candidates), str(error))


def _predictions(setting: Setting, trial: Trial) -> Piece:
    return predict(setting, trial).piece()


def _scores(setting: Setting, trial: Trial) -> Piece:
    found, rows = predict(setting, trial), trial.season.rows
    return Scores.of(found, rows, setting.design.slots, setting.three_way)._asdict()
