"""The ranking that every chain gives."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

import numpy as np

from fastrank.base.cached import cached_property
from fastrank.base.wording import counted
from fastrank.games import Games, Rows
from fastrank.kernels.chains.elimination import imbalance
from fastrank.results.ranking import Ranking
from fastrank.results.standings import Standings, standings
from fastrank.solvers.chains.chain import Chain
from fastrank.solvers.chains.exact import LEAST_LOG, Solver, log_slack

from .terms import Terms

Weight = float | np.ndarray
Shares = tuple[np.ndarray, np.ndarray]
Split = Callable[[Rows, Weight], Shares]  # how games of these weights divide a vote between sides


@dataclass(frozen=True, eq=False, repr=False)
class ChainRanking(Ranking):
    """A ranking by a chain's long-run shares, which `simulate` can also walk."""

    chain: Chain = field(kw_only=True)
    split: Split = field(kw_only=True)

    @cached_property
    def standings(self) -> Standings:
        if (logs := self.details.get("log_rating")) is None:
            return super().standings
        return standings(self.games, logs, log_slack(logs, self.accuracy), by_group=True)


def chain_terms(ranking: ChainRanking, **held: object) -> Terms:
    rate = ranking.chain.clock == "rate"
    return Terms(
        "share" if rate else "steps", lambda rows: (*ranking.split(rows, 1.0), 0, 0), held=held
    )


def rank_chain(games: Games, split: Split, clock: str, notes: Iterable[str] = ()) -> ChainRanking:
    """Shares that sum to 1 in each group, each to a relative 1e-10, or a ConvergenceError."""
    rows = games.played
    chain = Chain(games, *split(rows, games.weights), clock)
    solver = Solver(games)
    splits = chain.to_home[None], chain.to_away[None]
    shares, left = solver.dense(*splits)
    details, remarks, cycles = {}, list(notes), 0
    if left:
        logs, cycles = solver.completed(shares, *splits)
        shares = np.exp(logs)
        logs = solver.on_clock(logs, *splits, chain.clock)[0]
        values = np.exp(logs)
        if tiny := np.count_nonzero(logs < LEAST_LOG):
            details["log_rating"] = logs
            remarks.append(
                f"Shares below 1e-304 ({counted(tiny, 'team')}) may show as 0; "
                "ranks follow log_rating, their natural logarithm."
            )
    else:
        values = chain.on_clock(shares[0])
    return ChainRanking(
        games,
        values,
        iterations=cycles,
        residual=imbalance(shares[0], rows.home, rows.away, chain.to_home, chain.to_away),
        multiplicative=True,
        by_group=True,
        details=details,
        remarks=tuple(remarks),
        chain=chain,
        split=split,
    )
