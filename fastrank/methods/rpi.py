"""The rating percentage index."""

from collections.abc import Sequence

import numpy as np

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.games import Games
from fastrank.kernels.methods.schedule_strength import opponents_fractions
from fastrank.results.ranking import Ranking
from fastrank.solvers.pairs import between_members, by_pair, won_and_lost

from .contract import method

_NO_GAMES = 1e-300  # makes an empty record 1/2, and changes no other
_EXPECTED, _UNEXPECTED = 0.6, 1.4  # basketball's weights for a home win and for a road win


@method(takes_weights=True)
def rpi(
    games: Games, *, weights: Sequence[float] = (0.25, 0.5, 0.25), venue: bool = False
) -> Ranking:
    """A weighted sum of the win fractions of a team, its opponents and their opponents.

    RPI = .25 WP + .50 OWP + .25 OOWP. An opponent's record leaves out its games against the team,
    and is 1/2 if that empties it. As in the NCAA's, games against outsiders do not count.

    Parameters
    ----------
    games : Games
        The results to rate.
    weights : sequence of three floats
        The weights of WP, OWP and OOWP.
    venue : bool
        Whether, as in college basketball, a home win or road loss counts 0.6 in WP, and a
        road win or home loss 1.4.

    Returns
    -------
    Ranking
        The index; its table also shows the three parts.

    Examples
    --------
    >>> import fastrank as fr
    >>> games = fr.Games.from_results(["Ash", "Elm"], ["Elm", "Oak"])
    >>> fr.rpi(games).ratings.round(3).tolist()
    [0.875, 0.5, 0.125]
    """
    if not isinstance(weights, Sequence | np.ndarray) or len(weights) != 3:
        raise InputError(f"weights must be three numbers, such as 0.25,0.5,0.25, not {weights!r}")
    own, first, second = (checks.within("each of weights", part, 0, 1e6) for part in weights)
    if not own + first + second:
        raise InputError("weights must not all be 0")
    rows = games.played
    won, lost = won_and_lost(rows, between_members(games))
    owp, oowp = opponents_fractions(by_pair(games, won, lost), by_pair(games, lost, won)[2], False)
    if checks.flag("venue", venue):
        won = np.where(rows.neutral, won, _EXPECTED * won)
        lost = np.where(rows.neutral, lost, _UNEXPECTED * lost)
    played = won + lost
    wp = (games.totals(won, lost) + _NO_GAMES / 2) / (games.totals(played, played) + _NO_GAMES)
    if games.field.pooled:
        wp[-1] = owp[-1] = oowp[-1] = 0
    return Ranking(
        games,
        own * wp + first * owp + second * oowp,
        accuracy=1e-12 * (own + first + second),
        idle_rating=(own + first + second) / 2,
        details={"wp": wp, "owp": owp, "oowp": oowp},
        remarks=("RPI leaves out the games against outsiders.",) * games.field.pooled,
    )
