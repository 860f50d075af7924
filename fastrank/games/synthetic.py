"""A made-up league with conferences, scores and known strengths."""

import numpy as np

from fastrank.base import checks
from fastrank.base.checks import check_size

from .build import result_from_scores
from .games import Games
from .rows import Rows

_CONFERENCE_SIZE = 14
_TEAM_SPREAD, _CONFERENCE_SPREAD = 11.0, 6.0
_HOME_EDGE, _GAME_NOISE = 2.5, 14.0
_OPENING_DAY = np.datetime64("2000-09-02")


def synthetic(teams: int = 128, games_per_team: int = 12, seed: int = 0) -> Games:
    """A made-up season of weekly rounds: a third across the league, the rest within conferences.

    Parameters
    ----------
    teams : int
        With an odd number, one sits out each round.
    games_per_team : int
        The number of rounds.
    seed : int
        The same seed gives the same result.

    Returns
    -------
    Games
        `strengths` holds each team's true strength in points.

    Examples
    --------
    >>> import fastrank as fr
    >>> fr.synthetic(teams=16, games_per_team=10)
    <Games: 80 games, 16 teams>
    """
    size = checks.whole("teams", teams, 2)
    rounds = checks.whole("games_per_team", games_per_team, 1, 30_000)
    check_size(size, size // 2 * rounds)
    rng = np.random.default_rng(checks.seed(seed))

    count = max(1, round(size / _CONFERENCE_SIZE))
    conference = np.minimum(np.arange(size) // 2 * count // (size // 2), count - 1)
    strength = rng.normal(0, _TEAM_SPREAD, size)
    strength += rng.normal(0, _CONFERENCE_SPREAD, count)[conference]
    strength -= strength.mean()

    open_rounds = -(-rounds // 3) if count > 1 else 0
    weeks = [rng.permutation(size)[: size // 2 * 2].reshape(-1, 2) for _ in range(open_rounds)]
    weeks += [_conference_round(conference, turn) for turn in range(rounds - open_rounds)]
    home, away = rng.permuted(np.concatenate(weeks), axis=1).T
    week = np.repeat(np.arange(rounds), size // 2)

    edge = strength[home] - strength[away] + _HOME_EDGE + rng.normal(0, _GAME_NOISE, len(home))
    loser_score = rng.integers(0, 28, len(home))
    winner_score = loser_score + np.ceil(np.abs(edge))
    home_score = np.where(edge > 0, winner_score, loser_score)
    away_score = np.where(edge > 0, loser_score, winner_score)
    rows = Rows.of(
        home=home,
        away=away,
        result=result_from_scores(home_score, away_score),
        home_score=home_score,
        away_score=away_score,
        neutral=np.zeros(len(home), bool),
        date=_OPENING_DAY + 7 * week,
        season=np.full(len(home), 2000),
        week=week + 1,
        conference_game=week >= open_rounds,
        home_conference=conference[home],
        away_conference=conference[away],
    )
    names = _numbered("Team", size)
    return Games(
        names,
        rows,
        conferences=_numbered("Conference", count),
        source_notes=("This league is synthetic.",),
        strengths=dict(zip(names, strength.tolist(), strict=True)),
    )


def _conference_round(conference: np.ndarray, turn: int) -> np.ndarray:
    """The pairs of one round of every conference's round robin, by the circle method."""
    sizes = np.bincount(conference)
    team = np.arange(len(conference))
    first = (np.cumsum(sizes) - sizes)[conference]
    seat, circle = team - first, ((sizes - 1) | 1)[conference]
    facing = (2 * turn - seat) % circle
    # Whoever faces itself meets the team outside the circle, or sits out if there is none.
    facing = np.where(facing == seat, circle, facing)
    plays = (seat < facing) & (seat < circle) & (facing < sizes[conference])
    return np.stack([team[plays], (first + facing)[plays]], axis=1)


def _numbered(word: str, count: int) -> tuple[str, ...]:
    digits = len(str(count))
    return tuple(f"{word} {number:0{digits}}" for number in range(1, count + 1))
