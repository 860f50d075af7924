"""Random walkers (Callaghan, Mucha and Porter)."""

from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np

from fastrank.base import checks
from fastrank.games import Games
from fastrank.kernels.chains.elimination import imbalance
from fastrank.results.ranking import Ranking
from fastrank.results.standings import Standings, standings
from fastrank.solvers.chains.chain import Chain
from fastrank.solvers.chains.exact import Solver, log_slack

from .chain_ranking import ChainRanking, chain_terms, rank_chain
from .contract import Curve, method
from .curves import log_shares
from .terms import Terms
from .votes import Votes, margin_worth_p


def _terms(ranking: ChainRanking) -> Terms:
    if ranking.settings["margin"] is True:
        return chain_terms(ranking, margin=margin_worth_p(ranking.games, True))
    return chain_terms(ranking)


@method(takes_weights=True, chain=True, terms=_terms, curve=Curve("p", log_shares))
def random_walk(
    games: Games,
    *,
    p: float = 0.75,
    clock: str = "rate",
    venue: bool = False,
    margin: float | bool = False,
    half_life: float | None = None,
) -> ChainRanking:
    """The exact long-run share of voters who each side with a game's winner with probability p.

    With w_ij the wins of i over j, the rate from j to i is D_ij = p w_ij + (1 - p) w_ji. The shares
    solve D v = 0 and sum to 1 in each connected group, where they are unique for 0 < p < 1.

    Parameters
    ----------
    games : Games
        The results to rate.
    p : float
        The chance that a voter goes with the winner, strictly between 0 and 1.
    clock : {"rate", "step"}
        Whether shares count time, or steps, which favours teams that played more.
    venue : bool
        Whether a road win is worth (p + 1)/2, and a home win (p + 1/2)/2.
    margin : float or bool
        The winning margin that is worth p (True: the median one). Wider wins approach 1.
    half_life : float, optional
        Days after which a game's weight has halved, counted back from the last game.

    Returns
    -------
    ChainRanking
        Shares of the votes.

    Examples
    --------
    >>> import fastrank as fr
    >>> games = fr.Games.from_results(["Ash", "Elm"], ["Elm", "Oak"])
    >>> (13 * fr.random_walk(games, p=0.75).ratings).round(6).tolist()
    [9.0, 3.0, 1.0]
    """
    p = checks.number("p", p, 0, 1)
    votes = Votes.of(games, clock=clock, venue=venue, margin=margin, half_life=half_life)
    return rank_chain(votes.games, partial(votes.split_games, p, 1 - p), clock)


@dataclass(frozen=True, eq=False, repr=False)
class NetRanking(Ranking):
    """First-place minus last-place votes, ranked from the logarithms of the two."""

    logs: np.ndarray = field(kw_only=True)

    @cached_property
    def standings(self) -> Standings:
        keys, slack = net_order(self.logs[0], self.logs[1], self.accuracy)
        return standings(self.games, keys, slack, by_group=True)


@method(takes_weights=True)
def rwfl(
    games: Games,
    *,
    p: float = 0.75,
    clock: str = "rate",
    venue: bool = False,
    margin: float | bool = False,
    half_life: float | None = None,
) -> Ranking:
    """Random walkers' first-place votes minus their last-place votes: v(p) - v(1 - p).

    A last-place voter sides with a game's loser as often as a first-place voter sides with its
    winner.

    Parameters
    ----------
    games : Games
        The results to rate.
    p, clock, venue, margin, half_life
        As in `random_walk`.

    Returns
    -------
    Ranking
        Net shares, which sum to 0 in each group.

    Examples
    --------
    >>> import fastrank as fr
    >>> games = fr.Games.from_results(["Ash", "Elm"], ["Elm", "Oak"])
    >>> fr.rwfl(games).ratings.round(3).tolist()
    [0.615, 0.0, -0.615]
    """
    p = checks.number("p", p, 0, 1)
    votes = Votes.of(games, clock=clock, venue=venue, margin=margin, half_life=half_life)
    games, chain = votes.games, Chain(votes.games, *votes.split(p, 1 - p), clock)
    both = np.stack([chain.to_home, chain.to_away])
    logs = Solver(games).log_shares(both, both[::-1].copy(), clock)
    first, last = np.exp(logs)
    rows = games.played
    rates = np.stack([first, last]) / (1 if clock == "rate" else chain.activity)
    return NetRanking(
        games,
        net_votes(*logs),
        residual=max(
            imbalance(rates[side], rows.home, rows.away, both[side], both[1 - side])
            for side in (0, 1)
        ),
        by_group=True,
        details={"first_place": first, "last_place": last},
        logs=logs,
    )


def net_votes(first_logs: np.ndarray, last_logs: np.ndarray) -> np.ndarray:
    """First-place minus last-place shares; exactly 0 where only rounding sets them apart."""
    net = np.exp(first_logs) - np.exp(last_logs)
    net[np.abs(first_logs - last_logs) < 1e-13] = 0
    return net


def net_order(
    first_logs: np.ndarray, last_logs: np.ndarray, accuracy: float
) -> tuple[np.ndarray, np.ndarray]:
    """Numbers that are ordered as the net votes are but cannot underflow, and their slack."""
    larger, lead = np.maximum(first_logs, last_logs), first_logs - last_logs
    slack = log_slack(larger, accuracy)
    kept = -np.expm1(-np.maximum(np.abs(lead), slack))  # the net votes over the larger share
    keys = np.sign(lead) * (np.abs(lead) > 2 * slack) / (1 - larger - np.log(kept))
    return keys, keys**2 * slack / kept
