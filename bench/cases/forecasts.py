"""Simulated seasons a second, beside a plain NumPy loop that solves again after every week."""

from functools import partial

import numpy as np

import fastrank as fr

from ..harness import Sides, case, data, fresh

A, B = 0.02375, -0.0972  # LRMC's football constants


def numpy_seasons(fitted, sims):
    """LRMC seasons from the same game model; returns each team's new wins and its first places.

    It is given the fitted model, breaks conference ties by rating alone, and does not play the
    playoff's games, so it does a little less than we do.
    """
    season, model, rng = fitted.season, fitted.model, np.random.default_rng(0)
    size, past, future, league = len(season.teams), season.past, season.future, season.league
    weeks = [future.take(season.future_week == week) for week in range(season.weeks)]
    slopes, starts = fitted.plan.fixtures.slope, fitted.plan.fixtures.head_start
    weeks = [
        (rows.home, rows.away, ~rows.neutral, rows.conference_game, starts[season.future_week == w])
        for w, rows in enumerate(weeks)
    ]
    held = np.flatnonzero(np.append(league.title_game, False)[league.conference])
    _, race = np.unique((league.conference * size + league.division)[held], return_inverse=True)
    race_ends = np.bincount(race).cumsum() - 1
    ranked, unit = np.flatnonzero(season.ranked), np.eye(size)[0]

    def add(rates, home, away, margin, hosted):
        share = 1 / (1 + np.exp(-(A * margin + B * hosted)))
        np.add.at(rates.ravel(), home * size + away, share)
        np.add.at(rates.ravel(), away * size + home, 1 - share)

    def rate(rates):
        matrix = rates.copy()
        matrix.ravel()[:: size + 1] = -rates.sum(axis=0)
        matrix[0] = 1
        strength = np.log(np.linalg.solve(matrix, unit))
        strength -= strength.sum() / size
        return strength * (size / (strength @ strength)) ** 0.5

    def play(rates, home, away, edge, hosted):
        won = rng.normal(size=len(edge)) < edge
        sign = 2 * won - 1
        band = np.minimum(np.maximum(sign * edge / 0.45 + 2, 0), 7).astype(int)
        add(rates, home, away, sign * model.margins[band, rng.integers(32, size=len(edge))], hosted)
        return np.where(won, home, away)

    base = np.zeros((size, size))
    add(base, past.home, past.away, past.margin, ~past.neutral)
    at_cut_off = rate(base)
    so_far = np.bincount(
        np.where(past.result == 1, past.home, past.away), past.conference_game, size
    )
    wins, first = np.zeros((2, size))
    for _ in range(sims):
        rates, strength, record = base.copy(), at_cut_off, so_far.copy()
        for slope, (home, away, hosted, counts, start) in zip(slopes, weeks, strict=False):
            winners = play(
                rates, home, away, slope * (strength[home] - strength[away]) + start, hosted
            )
            wins += np.bincount(winners, minlength=size)
            record += np.bincount(winners, counts, size)
            strength = rate(rates)
        if len(held):  # each of these conferences has two divisions
            home, away = (
                held[np.lexsort((strength[held], record[held], race))[race_ends]].reshape(-1, 2).T
            )
            play(rates, home, away, slopes[-1] * (strength[home] - strength[away]), False)
            strength = rate(rates)
        first[ranked[np.argsort(-strength[ranked])[0]]] += 1
    return wins / sims, first / sims


def beside_numpy(games, sims, peer_sims, **options):
    fitted = fr.forecast(games, method="lrmc", sims=1, **options)

    def agree(ours, peer):
        wins, first = peer
        table = ours.to_polars()
        gap = ours.counts.records[ours.order, 0] / sims - wins[ours.order]
        assert (np.abs(gap) <= 5 * table["wins_sd"].to_numpy() / peer_sims**0.5 + 0.02).all()
        assert np.abs(table["first"].to_numpy() - first[ours.order]).max() < 2.5 / peer_sims**0.5

    return Sides(
        lambda: fr.forecast(fresh(games), method="lrmc", sims=sims, threads=1, **options),
        partial(numpy_seasons, fitted, peer_sims),
        sims,
        peer_sims,
        "seasons",
        agree,
    )


def season_2015(until):
    games = fr.read(data("league/2015_games.csv"))
    return games, {"teams": data("league/2015_teams.csv"), "until": until}


@case("2015 from mid-October", peer="NumPy", target=60)
def mid_october():
    games, options = season_2015("2015-10-17")
    return beside_numpy(games, 50_000, 250, **options)


@case("2015 from week 3", peer="NumPy")
def week_three():
    games, options = season_2015("2015-09-19")
    return beside_numpy(games, 20_000, 150, **options)


@case("five teams", peer="NumPy")
def five_teams():
    return beside_numpy(fr.synthetic(5, 10), 200_000, 1_000, until="2000-10-01", playoff=None)


@case("NFL 2024 from week 8", peer="NumPy")
def nfl():
    games = fr.read(data("nflverse/schedules.csv")).select(season=2024)
    return beside_numpy(games, 50_000, 500, until="2024-10-29")


@case("basketball, 353 teams, from mid-January", peer="NumPy")
def basketball():
    return beside_numpy(fr.read(data("massey/2019games.txt")), 5_000, 25, until="2019-01-14")


def alone(method, until, sims):
    games, options = season_2015(until)
    run = partial(fr.forecast, method=method, sims=sims, threads=1, **options)
    return Sides(lambda: run(fresh(games)), our_work=sims, unit="seasons")


case("2015 from week 1, not yet connected")(partial(alone, "lrmc", "2015-09-07", 10_000))
for name in ("colley", "least_squares", "pagerank", "cwr"):
    case(f"2015 from mid-October, {name}")(partial(alone, name, "2015-10-17", 20_000))
