"""How well each season's final ranking fits its own games: the results that it contradicts."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np

from fastrank.base.frames import Frame, frame_of, optional_column, rows_of
from fastrank.games import Games
from fastrank.methods.curves import ACCURACY
from fastrank.results.ranking import Ranking
from fastrank.results.standings import contradicted, standings

from .backtest import Backtest
from .entrants import Candidate
from .folds import Fold
from .raters import rater_of
from .tables import labels
from .trials import Piece, Setting, Trial


def contradiction_table(
    backtest: Backtest,
    candidates: Sequence[Candidate],
    years: Sequence[int],
    client: Any,
    skipped: dict[int, str],
) -> Frame:
    done = dict(backtest.each(_contradictions, candidates, years, client, skipped, cuts=1))
    against, decided, telling = (
        np.concatenate([piece[name] for pieces in done.values() for piece in pieces])
        for name in ("contradicted", "decided", "telling")
    )
    return frame_of(
        {
            "season": optional_column(np.repeat(list(done), len(candidates))),
            **rows_of(labels(candidates), np.tile(np.arange(len(candidates)), len(done))).to_dict(),
            "contradicted": against,
            "decided": decided,
            "share": against / np.where(telling, decided, np.nan),
        }
    )


def best_fits(table: Frame) -> Frame:
    """Each season's and method's row of fewest contradictions; of several, the middle one."""
    share = np.nan_to_num(table["share"].to_numpy(), nan=np.inf)
    keys, best, tied = list(zip(table["season"], table["method"], strict=True)), [], []
    for _, group in itertools.groupby(range(len(keys)), keys.__getitem__):
        rows = np.array(list(group))
        least = rows[share[rows] == share[rows].min()]
        best.append(least[(len(least) - 1) // 2])
        tied.append(len(least))
    return frame_of(rows_of(table, np.array(best)).to_dict() | {"as_good": tied})


def _contradictions(_: Setting, trial: Trial) -> Piece:
    season = trial.season
    season.require_games()
    if trial.swept:
        rated, strengths = trial.curve()(season)
        slack = np.full(len(rated.teams), ACCURACY / 2)
        each = (standings(rated, values, slack, by_group=True) for values in strengths)
        ranks = np.array([standing.ranks_by_node(len(slack)) for standing in each])
    else:
        end = Fold.at_the_end(season)
        raters = (rater_of(candidate, trial) for candidate in trial.candidates)
        ranks = np.array([_ranks_of(season, each.ranking(end)) for each in raters])
    against, decided = contradicted(season, ranks)
    # Ranking everyone equal, as p = 1/2 does, contradicts nothing and says nothing.
    upheld = contradicted(season, np.where(ranks > 0, ranks.max() + 1 - ranks, 0))[0]
    return {"contradicted": against, "decided": decided, "telling": against + upheld > 0}


def _ranks_of(season: Games, ranking: Ranking | None) -> np.ndarray:
    assert ranking is not None
    ranks = dict(zip(ranking.teams, ranking.ranks.tolist(), strict=True))
    return np.array([ranks[team] for team in season.teams])
