"""Simulated seasons a second, beside NumPy: vectorised, or a loop that rates every week."""

from functools import partial
from itertools import pairwise

import numpy as np

import fastrank as fr

from ..harness import Sides, case, data, fresh

A, B = 0.02375, -0.0972  # LRMC's football constants


def numpy_seasons(fitted, sims):
    """LRMC seasons from the same game model; returns each team's new wins and its first places.

    It is given the fitted model, breaks conference ties by rating alone, and does not play the
    playoff's games, so it does a little less than we do.
    """
    season, player, rng = fitted.season, fitted.simulator.player, np.random.default_rng(0)
    size, past, future, league = len(season.teams), season.past, season.future, season.league
    weeks = [future.take(season.future_week == week) for week in range(season.weeks)]
    slopes, starts = player.fixtures["slope"][season.week_start[:-1]], player.fixtures["head_start"]
    weeks = [
        (rows.home, rows.away, ~rows.neutral, rows.conference_game, starts[season.future_week == w])
        for w, rows in enumerate(weeks)
    ]
    held = np.flatnonzero(np.append(league.title_game, 0)[league.conference])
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
        lead = edge + rng.normal(size=len(edge))
        add(rates, home, away, np.sign(lead) * np.ceil(np.abs(lead) * player.scale), hosted)
        return np.where(lead > 0, home, away)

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
            play(rates, home, away, player.slope * (strength[home] - strength[away]), False)
            strength = rate(rates)
        first[ranked[np.argsort(-strength[ranked])[0]]] += 1
    return wins / sims, first / sims


def new_wins(forecast):
    values, odds = forecast.distribution("wins")
    return odds @ np.arange(values.shape[1])


def beside_numpy(games, sims, peer_sims, **options):
    fitted = fr.forecast(games, method="lrmc", sims=1, **options)

    def agree(ours, peer):
        wins, first = peer
        table = ours.to_polars()
        gap = new_wins(ours) - wins[ours.order]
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


@case("lrmc, 2015 from mid-October", peer="NumPy", target=60)
def mid_october():
    games, options = season_2015("2015-10-17")
    return beside_numpy(games, 30_000, 150, **options)


@case("lrmc, 2015 from week 3", peer="NumPy")
def week_three():
    games, options = season_2015("2015-09-19")
    return beside_numpy(games, 10_000, 100, **options)


@case("lrmc, five teams", peer="NumPy")
def five_teams():
    return beside_numpy(fr.synthetic(5, 10), 200_000, 1_000, until="2000-10-01", playoff=None)


@case("lrmc, basketball, 353 teams, from mid-January", peer="NumPy")
def basketball():
    return beside_numpy(fr.read(data("massey/2019games.txt")), 3_000, 15, until="2019-01-14")


def numpy_games(player, rng, sims):
    """The same drawn strengths and drift, in single precision: leads[game, season], strengths."""
    fixtures, drift, size = player.fixtures, player.drift, len(player.shift)
    strength = player.root @ rng.standard_normal((size, sims), np.float32)
    form = strength * drift.form_share[:, None]
    lead = rng.standard_normal((len(fixtures), sims), np.float32) + fixtures["head_start"][:, None]
    for week, (start, stop) in enumerate(pairwise(player.week_start)):
        games = fixtures[start:stop]
        lead[start:stop] += strength[games["home"]] - strength[games["away"]]
        news = rng.standard_normal((size, sims), np.float32)
        strength += news * drift.strength_gain[week, :, None] + (drift.kept[week] - 1) * form
        form = drift.kept[week] * form + news * drift.form_gain[week, :, None]
    home, away = (np.eye(size, dtype=np.float32)[fixtures[side]].T for side in ("home", "away"))
    return lead, home - away, strength + player.expected[:, None]


def numpy_league(fitted, sims):
    """Points, then goal difference; returns each team's odds of each place."""
    player, record = fitted.simulator.player, fitted.simulator.standings.record
    lead, sides, _ = numpy_games(player, np.random.default_rng(0), sims)
    beyond = np.maximum(np.abs(lead) - player.fixtures["band"][:, None], 0)
    margin = np.sign(lead) * np.ceil(beyond * player.fixtures["scale"][:, None])
    outcome = np.sign(margin)
    gained = 1.5 * (sides @ outcome) + 0.5 * (np.abs(sides) @ np.abs(outcome))
    so_far = fitted.simulator.standings.points + np.abs(sides).sum(axis=1)
    key = gained + so_far[:, None] + (sides @ margin + record.so_far[2][:, None]) / 1000
    order, size = np.argsort(-key.T, axis=1), len(sides)
    return np.bincount((order * size + np.arange(size)).ravel()).reshape(size, size) / sims


def numpy_nfl(fitted, sims):
    """Returns each team's odds of the playoff and of the title.

    Ties go by division record, conference record and lot, with no head to head, common games or
    strength of victory, so it does less than we do.
    """
    player, standings, rng = (
        fitted.simulator.player,
        fitted.simulator.standings,
        np.random.default_rng(0),
    )
    lead, sides, strength = numpy_games(player, rng, sims)
    outcome = np.sign(lead) * (np.abs(lead) > player.fixtures["band"][:, None])
    whole, division, conference = (
        sides[:, r.to_come] @ outcome[r.to_come] + (r.so_far[0] - r.so_far[1]).astype("f4")[:, None]
        for r in (standings.record, *standings.partial.values())
    )
    across = whole + conference / 1000 + rng.random(whole.shape, np.float32) / 2000
    league, season = fitted.season.league, np.arange(sims)
    teams = np.lexsort((league.division, league.conference)).reshape(8, 4)
    across[
        teams[np.arange(8)[:, None], (across + division / 30)[teams].argmax(axis=1)], season
    ] += 99
    teams = teams.reshape(2, 16)
    seeds = teams[np.arange(2)[:, None, None], np.argsort(-across[teams], axis=1)[:, :7]]

    def wins(first, second, edge):
        gap = strength[first, season] - strength[second, season]
        return gap + edge > rng.standard_normal(first.shape, np.float32)

    alive = np.broadcast_to(np.arange(7)[:, None], seeds.shape)
    for byes, games in ((1, 3), (0, 2), (0, 1)):
        hosts, visitors = alive[:, byes : byes + games], alive[:, : byes + games - 1 : -1]
        won = wins(*(np.take_along_axis(seeds, s, 1) for s in (hosts, visitors)), player.home)
        alive = np.sort(np.hstack([alive[:, :byes], np.where(won, hosts, visitors)]), axis=1)
    first, second = np.take_along_axis(seeds, alive, 1)[:, 0]
    champions = np.where(wins(first, second, 0), first, second)
    return np.bincount(seeds.ravel(), minlength=32) / sims, np.bincount(
        champions, minlength=32
    ) / sims


def beside_vectorised(games, until, peer, agree):
    """The peer is given the fitted model, and runs in pieces of the size that suits it best."""
    fitted = fr.forecast(games, until=until, sims=1)
    return Sides(
        lambda: fr.forecast(fresh(games), until=until, sims=200_000, threads=1),
        partial(peer, fitted, 4_000),
        200_000,
        4_000,
        "seasons",
        agree,
    )


@case("NFL 2024 from week 8", peer="NumPy", target=10)
def nfl():
    def agree(ours, peer):
        for name, odds in zip(("playoff", "champion"), peer, strict=True):
            assert np.abs(ours.to_polars()[name].to_numpy() - odds[ours.order]).max() < 0.06

    games = fr.read(data("nflverse/schedules.csv")).select(season=2024)
    return beside_vectorised(games, "2024-10-29", numpy_nfl, agree)


@case("Premier League from 1 December 2019", peer="NumPy", target=10)
def league():
    def agree(ours, peer):
        assert np.abs(ours.rank_odds - peer[ours.order]).max() < 0.03

    return beside_vectorised(
        fr.read(data("football-data/E0.csv")), "2019-12-01", numpy_league, agree
    )


@case("2015 from mid-October", peer="our own method=lrmc", target=2)
def college():
    games, options = season_2015("2015-10-17")
    run = partial(fr.forecast, sims=50_000, threads=1, **options)
    return Sides(
        lambda: run(fresh(games)),
        lambda: run(fresh(games), method="lrmc"),
        50_000,
        50_000,
        "seasons",
    )


def alone(games, sims, **options):
    run = partial(fr.forecast, sims=sims, threads=1, **options)
    return Sides(lambda: run(fresh(games)), our_work=sims, unit="seasons")


def rated_again(method, until):
    games, options = season_2015(until)
    return alone(games, 10_000, method=method, **options)


def made_up(teams):
    return alone(fr.synthetic(teams, 12), 10_000, until="2000-10-14")


for size in (125, 1000):
    case(f"{size:,} teams")(partial(made_up, size))
case("lrmc, 2015 from week 1, not yet connected")(partial(rated_again, "lrmc", "2015-09-07"))
for name in ("least_squares", "cwr"):
    case(f"{name}, 2015 from mid-October")(partial(rated_again, name, "2015-10-17"))
