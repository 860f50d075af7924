"""A made-up league with conferences, scores and known strengths."""

import functools
from dataclasses import replace

import numpy as np

from fastrank.base import checks
from fastrank.base.checks import check_size

from .build import result_from_scores
from .games import Games
from .rows import Rows

_CONFERENCE_SIZE = 14
_TEAM_SPREAD, _CONFERENCE_SPREAD = 11.0, 6.0
_HOME_EDGE, _GAME_NOISE = 2.5, 14.0
_SAMPLE_YEARS, _CARRIED = range(2021, 2026), 0.85
_COMPASS = ("East", "North", "South", "West")
_TREE_NAMES = """
    Acacia Alder Apple Ash Aspen Balsa Banyan Beech Birch Cedar Cherry Chestnut Cypress Ebony Elder
    Elm Fig Fir Ginkgo Hawthorn Hazel Hemlock Hickory Holly Juniper Larch Laurel Linden Magnolia
    Maple Myrtle Oak Olive Palm Pear Pecan Pine Plum Poplar Quince Redwood Rowan Spruce Sycamore
    Teak Walnut Willow Yew
"""
_TREES = tuple(_TREE_NAMES.split())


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

    rows = _season(rng, conference, strength, rounds, 2000)
    names = _numbered("Team", size)
    return Games(
        names,
        rows,
        conferences=_numbered("Conference", count),
        source_notes=("This league is synthetic.",),
        strengths=dict(zip(names, strength.tolist(), strict=True)),
    )


def sample(seed: int = 0) -> Games:
    """A made-up league to learn with: five seasons, of which the last has eight weeks played.

    It has 48 teams in four conferences. Most of a team's strength carries into the next season.
    `fastrank sample FILE` writes the same games.

    Parameters
    ----------
    seed : int
        The same seed gives the same games.

    Returns
    -------
    Games
        The results, and the last season's remaining schedule.

    Examples
    --------
    >>> import fastrank as fr
    >>> fr.sample()
    <Games: 1,344 games, 48 teams>
    """
    rng, size = np.random.default_rng(checks.seed(seed)), len(_TREES)
    conference = rng.permutation(size) % len(_COMPASS)
    order = np.argsort(conference, kind="stable")  # a season numbers teams by conference
    strength, seasons = rng.normal(0, _TEAM_SPREAD, size), []
    for year in _SAMPLE_YEARS:
        strength = _CARRIED * strength + rng.normal(
            0, _TEAM_SPREAD * (1 - _CARRIED**2) ** 0.5, size
        )
        seasons.append(_season(rng, conference[order], strength[order], 12, year).renumbered(order))
    rows = functools.reduce(Rows.followed_by, seasons)
    rows = replace(rows, row=np.arange(len(rows))).unplayed((rows.season == year) & (rows.week > 8))
    return Games(_TREES, rows, _COMPASS, source_notes=("This league is synthetic.",))


def _season(
    rng: np.random.Generator, conference: np.ndarray, strength: np.ndarray, rounds: int, year: int
) -> Rows:
    size, count = len(conference), conference.max() + 1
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
    opening = np.busday_offset(f"{year}-08-29", 0, "forward", "Sat")
    return Rows.of(
        home=home,
        away=away,
        result=result_from_scores(home_score, away_score),
        home_score=home_score,
        away_score=away_score,
        neutral=np.zeros(len(home), bool),
        date=opening + (7 * week).astype("timedelta64[D]"),
        season=np.full(len(home), year),
        week=week + 1,
        conference_game=week >= open_rounds,
        home_conference=conference[home],
        away_conference=conference[away],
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
