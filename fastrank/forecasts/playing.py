"""Playing seasons in chunks. The kernel rates them by a method's terms, or else it is called."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fastrank.base.errors import ConvergenceError
from fastrank.games import Rows, Stage
from fastrank.kernels.core.vectors import LANES
from fastrank.kernels.season.seasons import (
    SeasonPlan,
    Workspace,
    new_counts,
    new_workspace,
    play_seasons,
    play_stage,
)
from fastrank.kernels.season.tallies import Counts
from fastrank.running.chunks import Cluster, thread_count
from fastrank.running.processes import run_python_chunks
from fastrank.running.progress import progress_bar

from .model import SeasonOdds, outcome_rows, with_margins
from .rater import Rater

_CHUNK_WORK = 6e7  # in games rated: about a tenth of a second


@dataclass(frozen=True, eq=False)
class Simulator:
    rater: Rater
    model: SeasonOdds
    plan: SeasonPlan

    def count(
        self, sims: int, threads: int | None, client: Cluster, progress: bool | None
    ) -> Counts:
        """A season's course depends on its number alone, so the chunks may be of any size."""
        plan, called = self.plan, self.rater.terms is None
        stages, games = len(plan.network.ridge), len(self.rater.season.rows) + len(plan.ranked)
        most = min(_CHUNK_WORK / (games * stages), 2**15, sims / thread_count(threads) / 2)
        step = LANES if called else LANES * max(1, int(most / LANES))

        def chunks() -> Iterator[range]:
            return (range(start, min(start + step, sims)) for start in range(0, sims, step))

        totals = [np.zeros(part.shape, np.int64) for part in new_counts(plan)]
        results = run_python_chunks(
            _count,
            self,
            chunks(),
            calls=called * sims * stages,
            fresh=self.rater.method.is_users,
            threads=threads,
            client=client,
        )
        with progress_bar("Seasons", sims, progress) as advance:
            for seasons, counts in zip(chunks(), results, strict=True):
                for total, part in zip(totals, counts, strict=True):
                    total += part
                advance(len(seasons))
        return Counts(*totals)

    def play(self, seasons: range, stages_kept: int = 0) -> tuple[Counts, Workspace]:
        """`seasons` starts at a multiple of LANES, and is one block if the method is called."""
        counts, space = new_counts(self.plan), new_workspace(self.plan, stages_kept)
        if self.rater.terms is None:
            self._play_by_calling(space, seasons, counts)
        elif not play_seasons(self.plan, space, seasons.start, seasons.stop, counts):
            raise ConvergenceError(
                "a simulated season could not be rated to the stated accuracy; "
                "try less extreme options, or another method"
            )
        return counts, space

    def _play_by_calling(self, space: Workspace, seasons: range, counts: Counts) -> None:
        rater, strength = self.rater, space.block.strength
        last = rater.season.weeks + 1
        for stage in range(last + 2):
            play_stage(self.plan, space, seasons.start, seasons.stop, stage, counts)
            if stage == 0:
                strength[:] = rater.standardised(rater.ranking)[:, None]
            elif stage < last + self.plan.conferences.title_game.any():
                for lane in range(len(seasons)):
                    strength[:, lane] = rater.standardised(
                        rater.rate(self.rows(space, lane, stage))
                    )

    def rows(self, space: Workspace, lane: int, stage: int) -> Rows:
        """One season's games so far: the past ones, each week's, and then the title games."""
        season = self.rater.season
        games = np.flatnonzero(season.future_week < stage)
        later = season.future.take(games)
        if stage > season.weeks:
            held, before = np.flatnonzero(self.plan.conferences.title_game), season.rows
            first, second = space.ending.finalists[held, :, lane].T
            titles = Rows.of(
                home=first,
                away=second,
                stage=np.full(len(held), Stage.TITLE),
                date=np.full(len(held), before.date.max() + np.timedelta64(7, "D")),
                week=np.full(len(held), before.week.max() + 1 if before.week.min() >= 0 else -1),
                season=np.full(len(held), season.year),
                home_conference=held,
                away_conference=held,
            )
            games, later = np.append(games, len(games) + held), later.followed_by(titles)
        margin = self._margins[space.results.outcome[games, lane].astype(int)]
        return season.past.followed_by(with_margins(later, margin, season.scored))

    @cached_property
    def _margins(self) -> np.ndarray:
        return outcome_rows(self.model).margin


def _count(simulator: Simulator, seasons: range) -> Counts:
    return simulator.play(seasons)[0]
