"""The exact long-run shares of a chain."""

from dataclasses import dataclass, field

import numpy as np

from ..kernels.elimination import gth
from ..ranking import Ranking
from .chain import Chain


@dataclass(frozen=True, eq=False, repr=False)
class ChainRanking(Ranking):
    """A ranking by a chain's long-run shares, which `simulate` can also walk."""

    chain: Chain = field(kw_only=True)


def rank_chain(chain: Chain) -> ChainRanking:
    games, rows = chain.games, chain.games.played
    size = len(games.teams)
    rates = np.zeros((size, size))
    np.add.at(rates, (rows.away, rows.home), chain.to_home)
    np.add.at(rates, (rows.home, rows.away), chain.to_away)
    shares = np.empty(size)
    for group in range(games.groups.max() + 1):
        members = np.flatnonzero(games.groups == group)
        shares[members] = gth(rates[np.ix_(members, members)])
    residual = float(np.abs(shares @ rates / (shares * rates.sum(axis=1)) - 1).max())
    return ChainRanking(
        games,
        chain.on_clock(shares),
        residual=residual,
        multiplicative=True,
        by_group=True,
        chain=chain,
    )
