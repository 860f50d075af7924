"""A forecast as plain arrays, and the running of it in chunks."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from fastrank.base.errors import ConvergenceError
from fastrank.games import Rows, Stage
from fastrank.kernels.core.vectors import LANES
from fastrank.kernels.season.playoffs import Bracket
from fastrank.kernels.season.seasons import (
    SeasonPlan,
    Workspace,
    new_counts,
    new_workspace,
    play_seasons,
)
from fastrank.kernels.season.tallies import Counts
from fastrank.kernels.season.tiebreaks import Conferences
from fastrank.kernels.season.weeks import OUTCOMES, Fixtures
from fastrank.running.chunks import run_chunks, thread_count
from fastrank.running.progress import progress_bar

from .equations import network_of, term_table, weights_of
from .model import GameModel, experience_after, outsider_sign, trust
from .rules import Rater
from .season import Season

MOST_SWING_GAMES = 512
_CHUNK_WORK = 6e7  # in games rated: about a tenth of a second


def outcome_rows(model: GameModel) -> Rows:
    """A game between teams 0 and 1 for each outcome that the kernel can draw."""
    hosted, result, band, quantile = np.indices(OUTCOMES).reshape(4, -1)
    margin = model.margins[band, quantile] * (result - 1)
    return Rows.of(
        home=np.zeros(len(result)),
        away=np.ones(len(result)),
        result=result / 2,
        home_score=np.maximum(margin, 0),
        away_score=np.maximum(-margin, 0),
        neutral=hosted == 0,
    )


def make_plan(
    rater: Rater, model: GameModel, fixed: np.ndarray, bracket: Bracket, seed: int
) -> SeasonPlan:
    season, rows = rater.season, rater.season.future
    terms = term_table(rater.rule, outcome_rows(model))
    conferences, weights = (
        conferences_of(season),
        weights_of(season, rater.options.get("half_life")),
    )
    week_start = season.future_week.searchsorted(np.arange(season.weeks + 1))
    experience = (
        experience_after(season, rows)[week_start] + experience_after(season, season.past)[-1]
    )
    pair = np.stack(
        [conferences.pair[rows.home, rows.away], conferences.pair[rows.away, rows.home]], 1
    )
    fixtures = Fixtures(
        week_start,
        rows.home.astype(np.int64),
        rows.away.astype(np.int64),
        ~rows.neutral,
        weights.future,
        model.home * ~rows.neutral + model.outsider * outsider_sign(season, rows),
        fixed,
        np.where(rows.conference_game[:, None] == 1, pair, -1),
        model.slope * trust(experience + rater.head_start, model.patience),
        model.home,
        model.tie_width,
        terms.astype(np.float32),
    )
    ranked, followed = np.flatnonzero(season.ranked), min(int(week_start[:2][-1]), MOST_SWING_GAMES)
    return SeasonPlan(
        network_of(rater, weights, terms),
        fixtures,
        conferences,
        bracket,
        ranked,
        followed,
        np.uint64(seed),
    )


def conferences_of(season: Season) -> Conferences:
    league, size = season.league, len(season.teams)
    members = np.lexsort((league.division, league.conference))
    members = members[league.conference[members] >= 0]
    _, starts = np.unique((league.conference * size + league.division)[members], return_index=True)
    first = league.conference[members[starts]].searchsorted(np.arange(len(league.conferences) + 1))

    title_game, known = (
        league.title_game.copy(),
        np.full((len(league.conferences), 2), -1, np.int32),
    )
    for rows in (season.paired, season.past):
        conference = league.shared_by(rows)
        for game in np.flatnonzero((rows.stage == Stage.TITLE) & (conference >= 0)):
            sides = [rows.home[game], rows.away[game]]
            known[conference[game]] = sides[::-1] if rows.result[game] == 0 else sides
            title_game[conference[game]] = rows is season.paired

    meetings, wins = np.zeros((2, size, size))
    for rows in (season.past, season.future):
        rows = rows.take(rows.conference_game == 1)
        for team, opponent, won in (
            (rows.home, rows.away, rows.result),
            (rows.away, rows.home, 1 - rows.result),
        ):
            np.add.at(meetings, (team, opponent), 1)
            np.add.at(wins, (team, opponent), np.nan_to_num(won))
    met = meetings > 0
    pair = np.where(met, met.cumsum().reshape(size, size) - 1, -1).astype(np.int32)
    by_pair, by_team = (meetings[met], wins[met]), (meetings.sum(axis=1), wins.sum(axis=1))
    starts = np.append(starts, len(members))
    return Conferences(members, starts, first, title_game, known, pair, *by_pair, *by_team)


def play(plan: SeasonPlan, seasons: range, stages_kept: int = 0) -> tuple[Counts, Workspace]:
    """`seasons` starts at a multiple of LANES."""
    counts, space = new_counts(plan), new_workspace(plan, stages_kept)
    if not play_seasons(plan, space, seasons.start, seasons.stop, counts):
        raise ConvergenceError(
            "a simulated season could not be rated to the stated accuracy; "
            "try less extreme options, or another method"
        )
    return counts, space


def _count(plan: SeasonPlan, seasons: range) -> Counts:
    return play(plan, seasons)[0]


def count_seasons(
    plan: SeasonPlan, sims: int, threads: int | None, client: Any, progress: bool | None
) -> Counts:
    """A season's course depends on its number alone, so the chunks may be of any size."""
    games = len(plan.network.past_other) / 2 + len(plan.fixtures.home) + len(plan.ranked)
    most = min(
        _CHUNK_WORK / (games * len(plan.network.ridge)), 2**15, sims / thread_count(threads) / 2
    )
    step = LANES * max(1, int(most / LANES))

    def chunks() -> Iterator[range]:
        return (range(start, min(start + step, sims)) for start in range(0, sims, step))

    totals: list[np.ndarray] = []
    with progress_bar("Seasons", sims, progress) as advance:
        results = run_chunks(_count, plan, chunks(), threads=threads, client=client)
        for seasons, counts in zip(chunks(), results, strict=True):
            totals = totals or [np.zeros(part.shape, np.int64) for part in counts]
            for total, part in zip(totals, counts, strict=True):
                total += part
            advance(len(seasons))
    return Counts(*totals)
