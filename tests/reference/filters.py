"""Ratings through time, the slow and obvious way.

A game is (week, season, home, away, venue, home score, away score), in the order of play.
"""

import itertools
import math

import numpy as np
from scipy.optimize import brentq, minimize
from scipy.stats import norm, skellam


def elo(games, k=32, home=0, margin=False, carry=1):
    rating, now = {}, 0
    for _, season, a, b, venue, scored, conceded in games:
        if season > now:
            rating, now = {team: 1500 + carry * (r - 1500) for team, r in rating.items()}, season
        gap = rating.setdefault(a, 1500) - rating.setdefault(b, 1500) + home * venue
        won = np.sign(scored - conceded)
        change = k * ((1 + won) / 2 - 1 / (1 + 10 ** (-gap / 400)))
        if margin:
            change *= math.log(1 + max(abs(scored - conceded), 1)) * 2.2 / (2.2 + won * gap / 1000)
        rating[a], rating[b] = rating[a] + change, rating[b] - change
    return rating


def glicko_period(player, results, tau=0.5):
    """A player is (rating, deviation, volatility), and a result is (opponent, score)."""
    scale = 400 / math.log(10)
    mu, phi, sigma = (player[0] - 1500) / scale, player[1] / scale, player[2]
    if not results:
        return player[0], min(scale * math.hypot(phi, sigma), max(player[1], 350)), sigma
    g = np.array([1 / math.sqrt(1 + 3 * (other[1] / scale / math.pi) ** 2) for other, _ in results])
    expected = 1 / (1 + np.exp(-g * [mu - (other[0] - 1500) / scale for other, _ in results]))
    v = 1 / np.sum(g**2 * expected * (1 - expected))
    delta = v * np.sum(g * ([score for _, score in results] - expected))

    def f(x):
        total = phi**2 + v + math.exp(x)
        return math.exp(x) * (delta**2 - total) / (2 * total**2) - (x - math.log(sigma**2)) / tau**2

    sigma = math.exp(brentq(f, math.log(sigma**2) - 3, math.log(sigma**2) + 3, xtol=1e-13) / 2)
    phi = 1 / math.sqrt(1 / (phi**2 + sigma**2) + 1 / v)
    return 1500 + scale * (mu + phi**2 * delta / v), scale * phi, sigma


def glicko2(games, period=1, tau=0.5):
    players = {}
    for number in range(games[-1][0] // period + 1):
        results = {}
        for week, _, a, b, _, scored, conceded in games:
            if week // period == number:
                score = (1 + np.sign(scored - conceded)) / 2
                for team, other, got in ((a, b, score), (b, a, 1 - score)):
                    opponent = players.setdefault(other, (1500, 350, 0.06))
                    results.setdefault(team, []).append((opponent, got))
        players = {t: glicko_period(p, results.get(t, []), tau) for t, p in players.items()}
    return players


class Kalman:
    """The textbook filter on one dense covariance. It also keeps every past strength as a state."""

    def __init__(self, games, c, home=None, covariance=True, observe=None):
        self.c, self.last, self.count, self.past = c, {}, {}, []
        self.teams = sorted({team for game in games for team in game[2:4]})
        self.size = size = 1 + 2 * len(self.teams) + 2 * len(games)
        self.x, self.P = np.zeros(size), np.zeros((size, size))
        unit = (c["noise"] ** 2 * (c["level_sd"] ** 2 + c["form_sd"] ** 2)) ** 0.25
        self.x[0], self.P[0, 0] = (0.25 * unit, (0.15 * unit) ** 2) if home is None else (home, 0)
        now, founded, self.path = 0, False, []
        for number, (week, season, a, b, venue, scored, conceded) in enumerate(games):
            founded |= week > now and (season > 0 or number >= 2 * len(self.last))
            self.P[0, 0] += (week - now) * c["home_drift"] ** 2
            late, now = founded and (season > 0 or a in self.last or b in self.last), week
            for team, opponent in [(a, self.row(b) @ self.x), (b, self.row(a) @ self.x)]:
                self.move(team, week, season, late, opponent)
            for team in (a, b):
                copy = np.eye(size)
                self.past.append(1 + 2 * len(self.teams) + len(self.past))
                copy[self.past[-1]] = self.row(team)
                self.x, self.P = copy @ self.x, copy @ self.P @ copy.T
            h = self.row(a) - self.row(b) + venue * np.eye(size)[0]
            mean, variance = h @ self.x, h @ self.P @ h
            after = (observe or normal_margin)(mean, variance, scored - conceded, c)
            gain = self.P @ h / variance
            self.x = self.x + gain * (after[0] - mean)
            self.P = self.P + np.outer(gain, gain) * (after[1] - variance)
            if not covariance:
                owner = (np.arange(size) + 1) // 2
                self.P *= owner[:, None] == owner
            self.path += [self.of(a), self.of(b)]
        for team in self.teams:
            self.move(team, *games[-1][:2])

    def row(self, team):
        return np.isin(np.arange(self.size), 2 * self.teams.index(team) + np.array([1, 2])) * 1.0

    def of(self, team):
        return self.row(team) @ self.x, math.sqrt(self.row(team) @ self.P @ self.row(team))

    def move(self, team, week, season, late=False, opponent=0):
        c, level = self.c, 2 * self.teams.index(team) + 1
        kept, shift, added = np.ones(self.size), np.zeros(self.size), np.zeros(self.size)
        parts = [level, level + 1]
        if team not in self.last:
            shift[level] = late * (c["newcomer"] + c["matching"] * opponent)
            added[parts] = c["newcomer_sd" if late else "level_sd"] ** 2, c["form_sd"] ** 2
            self.count[team] = itertools.count() if late else itertools.repeat(math.inf)
        else:
            weeks, breaks = np.subtract((week, season), self.last[team])
            own, itself = c["level_carry"] ** breaks, c["comeback"] ** max(breaks - 1, 0)
            form = 0.5 ** (weeks / c["form_half_life"]) * c["form_carry"] ** breaks
            drift = weeks * c["level_drift"] ** 2 + (1 - own**2) * c["level_sd"] ** 2
            kept[parts] = own * itself, form
            added[level] = itself**2 * drift + (1 - itself**2) * c["newcomer_sd"] ** 2
            added[level + 1] = (1 - form**2) * c["form_sd"] ** 2
            growth = c["growth"] * 0.05 * 0.95 ** next(self.count[team])
            shift[level] = growth + (1 - itself) * c["newcomer"]
            shift[level + 1] = -c["absence"] * (weeks - 1) / (weeks + 9) if weeks else 0
        self.last[team] = week, season
        self.x = kept * self.x + shift
        self.P = np.diag(kept) @ self.P @ np.diag(kept) + np.diag(added)


def normal_margin(mean, variance, margin, c):
    total = variance + c["noise"] ** 2
    surprise = np.clip(margin - mean, -c["rout"] * total**0.5, c["rout"] * total**0.5)
    return mean + variance / total * surprise, variance - variance**2 / total


def result_alone(mean, variance, margin, c):
    """The posterior's two moments, by quadrature."""
    gap = mean + np.linspace(-12, 12, 2001) * variance**0.5
    win, loss = (norm.cdf(side * gap - c["draw"], scale=c["noise"]) for side in (1, -1))
    density = norm.pdf(gap, mean, variance**0.5) * (1 - win - loss, win, loss)[np.sign(margin)]
    centre = np.average(gap, weights=density)
    return centre, np.average((gap - centre) ** 2, weights=density)


def laplace_goals(mean, variance, goals, weight):
    """The mode and covariance of (gap, pace), and the log of the evidence without factorials."""
    design, mean, variance = np.array([[0.5, 1], [-0.5, 1]]), np.array(mean), np.array(variance)

    def cost(x):
        fit = goals @ design @ x - np.exp(design @ x).sum()
        return ((x - mean) ** 2 / variance).sum() / 2 - weight * fit

    mode = minimize(cost, mean, method="Nelder-Mead", options={"xatol": 1e-9, "fatol": 1e-14}).x
    hessian = weight * design.T @ np.diag(np.exp(design @ mode)) @ design + np.diag(1 / variance)
    evidence = -cost(mode) - np.log(np.linalg.det(hessian) * variance.prod()) / 2
    return mode, np.linalg.inv(hessian), evidence


def goal_chances(gap, variance, pace, draw):
    z = np.linspace(-7, 7, 141)
    lead = gap + z * variance**0.5
    margin = skellam(np.exp(pace + lead / 2), np.exp(pace - lead / 2))
    chances = np.array([margin.sf(0), draw * margin.pmf(0), margin.cdf(-1)]) @ norm.pdf(z)
    return chances / chances.sum()
