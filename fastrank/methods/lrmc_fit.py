"""Fitting the LRMC family's coefficients to seasons of games."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.base.frames import frame_of
from fastrank.base.wording import counted
from fastrank.games import Games, Rows
from fastrank.kernels.linear.pairs import pair_table
from fastrank.kernels.methods.common_opponents import common_leads
from fastrank.results.report import Table
from fastrank.solvers.logistic import fit_logistic

from .contract import require_games
from .lrmc import CAP, WIN_SHARE, checked_limits, log_margin
from .registry import find_method

FAMILY = ("lrmc", "mlrmc", "ln_mlrmc")
EVIDENCE = ("common_opponents", "return_games")
_FEWEST_GAMES = 30
_FORMATS = {"a": ".5f", "b": ".4f"}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LrmcFit(Table):
    """Fitted coefficients. Use them as `fastrank.lrmc(games, **fit.options)`."""

    a: float
    b: float
    options: dict[str, Any]
    games: int  # those that had a common opponent, or a return game


def fit_lrmc(
    games: Games,
    *,
    method: str = "lrmc",
    by: str = "common_opponents",
    cap: float | None = None,
    win_share: float | None = None,
) -> LrmcFit:
    """The a and b that best turn margin and venue into the chance of being the better team.

    Parameters
    ----------
    games : Games
        One or more seasons, with scores.
    method : {"lrmc", "mlrmc", "ln_mlrmc"}
        Whose coefficients to fit.
    by : {"common_opponents", "return_games"}
        The better team is the one that did better against the opponents that both met that
        season, or in that season's games at the other team's ground.
    cap, win_share : float, optional
        mlrmc's, which are held fixed.

    Returns
    -------
    LrmcFit
        The coefficients, as `a`, `b` and `options`.

    Examples
    --------
    >>> import fastrank as fr
    >>> games = fr.synthetic()
    >>> fit = fr.fit_lrmc(games)
    >>> fr.lrmc(games, **fit.options).settings["a"] == fit.a
    True
    """
    require_games(games)
    name = checks.choice("method", find_method(method).name, FAMILY)
    by = checks.choice("by", str(by).replace("-", "_"), EVIDENCE)
    games.require_scores("fitting LRMC")
    if name != "mlrmc" and (cap is not None or win_share is not None):
        raise InputError("cap and win_share are used by mlrmc alone")

    rows, size = _team_seasons(games)
    better = _by_common_opponents(rows, size) if by == EVIDENCE[0] else _by_return_games(rows, size)
    known = ~np.isnan(better)
    rows, better = rows.take(known), better[known]
    if len(rows) < _FEWEST_GAMES:
        raise InputError(
            f"a fit by {by.replace('_', ' ')} needs at least {_FEWEST_GAMES} games that have them, "
            f"and there are {len(rows)}"
        )

    margin, fixed = rows.margin, {}
    if name == "ln_mlrmc":
        margin = log_margin(margin)
    elif name == "mlrmc":
        cap, win_share = checked_limits(
            CAP if cap is None else cap, WIN_SHARE if win_share is None else win_share
        )
        fixed = {"cap": cap, "win_share": win_share}
        better = (better - win_share / 2 * (1 + np.sign(margin))) / (1 - win_share)
        margin = np.clip(margin, -cap, cap)
    scale = np.sqrt(np.mean(margin**2)) or 1.0
    features = np.stack([margin / scale, ~rows.neutral], axis=1)
    # The priors only keep a fit to perfectly ordered results finite.
    a, b = fit_logistic(features, better, rows.weight, np.zeros(2), np.full(2, 10.0))
    if a <= 0:
        raise InputError(
            f"in these games a wider margin does not mark the better team ({name} needs a > 0)"
        )
    # A return game has the home edge against the team twice: once gained before, and once faced.
    options = {"a": float(a / scale), "b": float(b if by == EVIDENCE[0] else b / 2), **fixed}
    basis = f"{counted(len(rows), 'game')} in {counted(len(np.unique(rows.season)), 'season')}"
    title = f"{name}, fitted by {by.replace('_', ' ')}: {basis}"
    settings = " ".join(f"--set {option}={value:.5g}" for option, value in options.items())
    table = frame_of({"method": [name], **options, "games": len(rows)})
    shown = table, title, (f"To rank with these: --method {name} {settings}",), _FORMATS
    return LrmcFit(*shown, a=options["a"], b=options["b"], options=options, games=len(rows))


def _team_seasons(games: Games) -> tuple[Rows, int]:
    """The games between real teams, with a team numbered anew in each season; and how many."""
    rows, size = games.played, len(games.teams)
    rows = rows.take(np.maximum(rows.home, rows.away) < size - games.field.pooled)
    keys = np.stack([rows.home, rows.away]) + rows.season.astype(int) * size
    distinct, (home, away) = np.unique(keys, return_inverse=True)
    return replace(rows, home=home, away=away), len(distinct)


def _by_common_opponents(rows: Rows, size: int) -> np.ndarray:
    """1, 1/2 or 0 as the home team did better, as well or worse against them; NaN with none."""
    won = rows.weight * rows.result
    start, opponent, wins = pair_table(size, rows.home, rows.away, won, rows.weight - won, True)
    met = pair_table(size, rows.home, rows.away, rows.weight, rows.weight, True)[2]
    opponents = np.diff(start)
    swap = opponents[rows.home] < opponents[rows.away]
    first, second = np.where(swap, rows.away, rows.home), np.where(swap, rows.home, rows.away)
    order, leads = np.argsort(first), np.empty(len(rows))
    leads[order] = common_leads((start, opponent, wins / met), first[order], second[order])
    return 0.5 + 0.5 * np.sign(np.where(swap, -leads, leads).round(9))


def _by_return_games(rows: Rows, size: int) -> np.ndarray:
    """The home team's win fraction as the same opponent's guest; NaN if it never was."""
    home, away = rows.home.astype(int), rows.away.astype(int)
    distinct, (hosted, visited) = np.unique(
        np.stack([home * size + away, away * size + home]), return_inverse=True
    )
    weight = rows.weight * ~rows.neutral
    played = np.bincount(hosted, weight, len(distinct))[visited]
    won = np.bincount(hosted, weight * (1 - rows.result), len(distinct))[visited]
    return won / np.where((played > 0) & ~rows.neutral, played, np.nan)
