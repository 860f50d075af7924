"""LRMC and its variants: the walkers' chain, with a share for each game from its margin.

Each `*_share` function gives a team's share of a game from its own margin and venue (1 at home,
0 on a neutral field, -1 away). The two sides' shares sum to 1.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from fastrank.base import checks
from fastrank.games import Games, Rows

from .chain_ranking import ChainRanking, Shares, Weight, chain_terms, rank_chain
from .contract import method

# (a, b), as published: Kolbush and Sokol for football, Kvam and Sokol for basketball.
SPORTS = {"football": (0.02375, -0.0972), "basketball": (0.0292, 0.0292 * 10.5 - 0.6228)}
# From scripts/fit_defaults.py, on the regular seasons of 1983-2001.
MLRMC_A, MLRMC_B = 0.0493, -0.2135
LN_MLRMC_A, LN_MLRMC_B = 0.3625, -0.1796
CAP, WIN_SHARE = 21.0, 0.2
WIDE_MARGIN = 5.0  # the constants above suit margins at least this wide on average
_WIDE_MARGIN_SLOPES = (*(a for a, _ in SPORTS.values()), MLRMC_A, LN_MLRMC_A)
_TOO_NARROW = "These constants suit wider margins; fit_lrmc finds your sport's own."
_WIDEST_LOGIT = 27.0  # no share is below 2e-12, so that a rout cannot cut the chain apart


def lrmc_share(margin: np.ndarray, venue: np.ndarray, a: float, b: float) -> np.ndarray:
    logit = np.minimum(np.maximum(a * margin + b * venue, -_WIDEST_LOGIT), _WIDEST_LOGIT)
    return 1 / (1 + np.exp(-logit))


def mlrmc_share(
    margin: np.ndarray, venue: np.ndarray, a: float, b: float, cap: float, win_share: float
) -> np.ndarray:
    by_margin = lrmc_share(np.minimum(np.maximum(margin, -cap), cap), venue, a, b)
    return win_share / 2 * (1 + np.sign(margin)) + (1 - win_share) * by_margin


def ln_mlrmc_share(margin: np.ndarray, venue: np.ndarray, a: float, b: float) -> np.ndarray:
    return lrmc_share(log_margin(margin), venue, a, b)


def log_margin(margin: np.ndarray) -> np.ndarray:
    return np.copysign(np.log1p(np.abs(margin)), margin)


@method(needs_scores=True, takes_weights=True, chain=True, terms=chain_terms)
def lrmc(
    games: Games,
    *,
    sport: str = "football",
    a: float | None = None,
    b: float | None = None,
    clock: str = "rate",
    half_life: float | None = None,
) -> ChainRanking:
    """Voters who side with a team by the chance, given the margin, that it is the better one.

    For a home margin x the home team gets the share s(a x + b), or s(a x) on a neutral field, where
    s is the logistic function.

    Parameters
    ----------
    games : Games
        The results to rate.
    sport : {"football", "basketball"}
        Chooses the published values of `a` and `b`.
    a, b : float, optional
        Your own coefficients, such as `fit_lrmc` finds.
    clock : {"rate", "step"}
        Whether shares count time, or steps, which favours teams that played more.
    half_life : float, optional
        Days after which a game's weight has halved, counted back from the last game.

    Returns
    -------
    ChainRanking
        Shares of the votes.

    Examples
    --------
    >>> import fastrank as fr
    >>> games = fr.Games.from_results(
    ...     ["Ash", "Elm"], ["Elm", "Oak"], winner_score=[21, 17], loser_score=[7, 10]
    ... )
    >>> fr.lrmc(games).ratings.round(3).tolist()
    [0.43, 0.309, 0.261]
    """
    usual_a, usual_b = SPORTS[checks.choice("sport", sport, SPORTS)]
    constants = _checked(usual_a if a is None else a, usual_b if b is None else b)
    return _rank(games, lrmc_share, constants, clock, half_life)


@method(needs_scores=True, takes_weights=True, chain=True, terms=chain_terms)
def mlrmc(
    games: Games,
    *,
    a: float = MLRMC_A,
    b: float = MLRMC_B,
    cap: float = CAP,
    win_share: float = WIN_SHARE,
    clock: str = "rate",
    half_life: float | None = None,
) -> ChainRanking:
    """LRMC with margins cut off, and a part of each vote kept for the winner.

    The home team gets win_share [it won] + (1 - win_share) s(a clip(x, -cap, cap) + b).

    Parameters
    ----------
    games : Games
        The results to rate.
    a, b : float
        The coefficients. The defaults are fitted to college football.
    cap : float
        The widest margin that counts.
    win_share : float
        The part of a vote that goes by the result alone.
    clock : {"rate", "step"}
        Whether shares count time, or steps, which favours teams that played more.
    half_life : float, optional
        Days after which a game's weight has halved, counted back from the last game.

    Returns
    -------
    ChainRanking
        Shares of the votes.

    Examples
    --------
    >>> import fastrank as fr
    >>> games = fr.Games.from_results(
    ...     ["Ash", "Elm"], ["Elm", "Oak"], winner_score=[21, 17], loser_score=[7, 10]
    ... )
    >>> fr.mlrmc(games).ratings.round(3).tolist()
    [0.647, 0.236, 0.117]
    """
    constants = (*_checked(a, b), *checked_limits(cap, win_share))
    return _rank(games, mlrmc_share, constants, clock, half_life)


@method(needs_scores=True, takes_weights=True, chain=True, terms=chain_terms)
def ln_mlrmc(
    games: Games,
    *,
    a: float = LN_MLRMC_A,
    b: float = LN_MLRMC_B,
    clock: str = "rate",
    half_life: float | None = None,
) -> ChainRanking:
    """LRMC on the logarithm of the margin, so that running up the score gains little.

    The home team gets s(a sgn(x) ln(1 + |x|) + b).

    Parameters
    ----------
    games : Games
        The results to rate.
    a, b : float
        The coefficients. The defaults are fitted to college football.
    clock : {"rate", "step"}
        Whether shares count time, or steps, which favours teams that played more.
    half_life : float, optional
        Days after which a game's weight has halved, counted back from the last game.

    Returns
    -------
    ChainRanking
        Shares of the votes.

    Examples
    --------
    >>> import fastrank as fr
    >>> games = fr.Games.from_results(
    ...     ["Ash", "Elm"], ["Elm", "Oak"], winner_score=[21, 17], loser_score=[7, 10]
    ... )
    >>> fr.ln_mlrmc(games).ratings.round(3).tolist()
    [0.645, 0.242, 0.114]
    """
    return _rank(games, ln_mlrmc_share, _checked(a, b), clock, half_life)


def checked_limits(cap: float, win_share: float) -> tuple[float, float]:
    return checks.number("cap", cap, 0), checks.within("win_share", win_share, 0, 0.999)


def _checked(a: float, b: float) -> tuple[float, float]:
    return checks.within("a", a, 0, 1e6), checks.within("b", b, -1e6, 1e6)


def _rank(
    games: Games,
    share: Callable[..., np.ndarray],
    constants: tuple[float, ...],
    clock: str,
    half_life: float | None,
) -> ChainRanking:
    games = games.faded(half_life)
    narrow = np.abs(games.played.margin).sum() < WIDE_MARGIN * len(games)
    remarks = [_TOO_NARROW] if narrow and constants[0] in _WIDE_MARGIN_SLOPES else []
    return rank_chain(games, partial(_split, share, constants), clock, remarks)


def _split(
    share: Callable[..., np.ndarray], constants: tuple[float, ...], rows: Rows, weight: Weight
) -> Shares:
    margin, venue = rows.margin, 1.0 - rows.neutral
    to_home = share(margin, venue, *constants)
    # Subtraction would lose the digits of a tiny share.
    to_away = 1 - to_home if to_home.max() < 0.999 else share(-margin, -venue, *constants)
    return weight * to_home, weight * to_away
