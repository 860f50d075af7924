"""Small leagues over several seasons, for the ratings through time."""

import numpy as np

import fastrank as fr

TUESDAY = np.datetime64("2001-09-04")
CONSTANTS = {
    "noise": 10.0,
    "level_sd": 8.0,
    "level_drift": 0.4,
    "level_carry": 0.9,
    "home_drift": 0.2,
    "form_sd": 4.0,
    "form_half_life": 6.0,
    "form_carry": 0.5,
    "absence": 2.0,
    "comeback": 0.6,
    "newcomer": -5.0,
    "newcomer_sd": 3.0,
    "matching": 0.3,
    "growth": 2.0,
    "rout": 1.5,
    "outsider_noise": 7.0,
    "pace_sd": 0.0,
    "pace_half_life": 50.0,
    "draw": 1.0,
    "sharpness": 1.0,
    "home_bonus": 0.0,
}


def listed(seed, count=60):
    """Three seasons as the references take them. Teams join late, and T0 misses the second."""
    rng, games, week = np.random.default_rng(seed), [], 0
    for number in range(count):
        season = 3 * number // count
        if number:
            week += 1 if season > games[-1][1] else int(rng.choice([0, 0, 0, 1, 3]))
        teams = rng.choice(np.arange(season == 1, 4 + number // 14), 2, replace=False)
        scores = rng.integers(0, 6, 2) * 7
        games.append(
            (week, season, *(f"T{t}" for t in teams), int(rng.integers(2)), *scores.tolist())
        )
    return games


def games_of(games, dated=True, **columns):
    """With dates, 52 more weeks lie between seasons."""
    week, season, home, away, venue, scored, conceded = map(np.array, zip(*games, strict=True))
    won = scored >= conceded
    days = (7 * (week + 52 * season)).astype("timedelta64[D]")
    return fr.Games.from_results(
        np.where(won, home, away).tolist(),
        np.where(won, away, home).tolist(),
        winner_score=np.maximum(scored, conceded),
        loser_score=np.minimum(scored, conceded),
        venue=np.where(won, venue, -venue),
        season=2001 + season,
        **({"date": TUESDAY + days} if dated else {}),
        **columns,
    )
