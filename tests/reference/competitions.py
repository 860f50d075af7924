"""The NFL's seeds, a league table, a bracket and the committee's merit, by the book.

A game is (home, away, home margin).
"""

import itertools
from collections import Counter
from fractions import Fraction

import numpy as np
from scipy.stats import norm


def sides(games, team):
    """(opponent, own margin) for each of a team's games."""
    return [(a, m) if h == team else (h, -m) for h, a, m in games if team in (h, a)]


def record(games, teams, against=None):
    halves = [
        1 + int(np.sign(margin))
        for team in teams
        for opponent, margin in sides(games, team)
        if against is None or opponent in against
    ]
    return Fraction(sum(halves), 2 * len(halves)) if halves else Fraction(0)


def nfl_steps(games, tied, division, conference):
    opponents = {team: [other for other, _ in sides(games, team)] for team in tied}
    common = set.intersection(*map(set, opponents.values()))
    if len({division[team] for team in tied}) == 1:
        yield "head to head", lambda team: record(games, [team], tied)
        rivals = [other for other in division if division[other] == division[min(tied)]]
        yield "division", lambda team: record(games, [team], rivals)
        yield "common", lambda team: record(games, [team], common)
        yield "conference", lambda team: record(games, [team], conference)
    else:
        met_all = {team: tied - {team} <= set(opponents[team]) for team in tied}
        yield "sweep", lambda team: met_all[team] and record(games, [team], tied) == 1
        yield "swept", lambda team: not (met_all[team] and record(games, [team], tied) == 0)
        yield "conference", lambda team: record(games, [team], conference)
        if all(sum(other in common for other in opponents[team]) >= 4 for team in tied):
            yield "common", lambda team: record(games, [team], common)
    yield "victory", lambda team: record(games, [o for o, m in sides(games, team) if m > 0])
    yield "schedule", lambda team: record(games, opponents[team])
    yield "points", lambda team: sum(margin for _, margin in sides(games, team))


def nfl_best(games, teams, division, conference, used):
    best = max(record(games, [team]) for team in teams)
    tied = {team for team in teams if record(games, [team]) == best}
    if len(parts := {division[team] for team in tied}) > 1:
        groups = ({team for team in tied if division[team] == part} for part in parts)
        tied = {nfl_best(games, group, division, conference, used) for group in groups}
    while len(tied) > 1:
        for name, score in nfl_steps(games, tied, division, conference):
            kept = {team for team in tied if score(team) == max(map(score, tied))}
            if kept != tied:
                used[name] += 1
                break
        assert kept != tied, "only a coin parts them"
        tied = kept
    return min(tied)


def nfl_seeds(games, conference, division, size, used):
    """`conference` is a set of teams, and `division` maps every team to its own."""

    def best(teams):
        return nfl_best(games, teams, division, conference, used)

    parts = {division[team] for team in conference}
    winners = {best({team for team in conference if division[team] == part}) for part in parts}
    seeds = []
    while len(seeds) < size:
        seeds.append(best((winners - set(seeds)) or conference - set(seeds)))
    return seeds


def reseeded_odds(alive, beats):
    """Each seed's chance of winning, where the best left meets the worst; the first has a bye."""
    if len(alive) == 1:
        return Counter({alive[0]: 1.0})
    bye, playing = alive[: len(alive) % 2], alive[len(alive) % 2 :]
    pairs, odds = [(playing[i], playing[-1 - i]) for i in range(len(playing) // 2)], Counter()
    for winners in itertools.product(*pairs):
        outcomes = zip(pairs, winners, strict=True)
        chance = np.prod([beats(*p) if w == p[0] else 1 - beats(*p) for p, w in outcomes])
        for seed, then in reseeded_odds(sorted([*bye, *winners]), beats).items():
            odds[seed] += chance * then
    return odds


def points(games, team, against=None):
    margins = [m for other, m in sides(games, team) if against is None or other in against]
    return sum(3 if margin > 0 else margin == 0 for margin in margins)


def table_keys(games, teams, head_to_head):
    """What sorts each team, highest first."""
    keys = {}
    for team in teams:
        level = {other for other in teams if points(games, other) == points(games, team)}
        among = [m for other, m in sides(games, team) if other in level]
        first = (points(games, team, level), sum(among)) if head_to_head else ()
        keys[team] = (points(games, team), *first, sum(m for _, m in sides(games, team)))
    return keys


def bracket_odds(lines, beats):
    """{(team, games survived): chance}, over every way in which all the games can go."""
    odds = Counter()

    def play(alive, survived, chance):
        odds.update({(team, survived): chance for team in alive})
        pairs = list(zip(alive[::2], alive[1::2], strict=False))
        for winners in itertools.product(*pairs) if pairs else ():
            outcomes = zip(pairs, winners, strict=True)
            likely = np.prod([beats(w, a if w == b else b) for (a, b), w in outcomes])
            play(winners, survived + 1, chance * likely)

    play(lines, 0, 1.0)
    return odds


def committee_merit(games, hosted, regular, conference, champions, spread, weights):
    """Every team is ranked and has a conference, and no game is tied."""
    size = len(conference)
    design, margins = np.zeros((len(games), size)), np.zeros(len(games))
    for row, (home, away, margin) in enumerate(games):
        design[row, [home, away]] = regular[row], -1 * regular[row]
        margins[row] = np.clip(margin, -1.6 * spread, 1.6 * spread) - 0.11 * spread * hosted[row]
    rating = np.linalg.solve(design.T @ design + np.eye(size), design.T @ margins)
    rating = (rating - rating.mean()) / rating.std()
    major = norm.cdf([rating[conference == own].mean() / 0.2 for own in conference])
    titled = np.isin(np.arange(size), champions)
    merit = weights.rating * rating + major * (weights.major + weights.major_title * titled)
    for (home, away, margin), venue in zip(games, 1 * np.array(hosted), strict=True):
        for team, other, won, at in (
            (home, away, margin > 0, venue),
            (away, home, margin < 0, -venue),
        ):
            expected = norm.cdf(0.9 * (1.3 - rating[other]) + 0.18 * at)
            merit[team] += weights.wins_above * (won - expected)
            merit[team] += weights.quality_wins * (1 - expected) ** 2 if won else weights.losses
    final = merit.copy()
    for team in range(size):
        for other, margin in sides(games, team):
            closeness = max(1 - abs(merit[team] - merit[other]) / 6, 0)
            final[team] += weights.head_to_head * np.sign(margin) * closeness
        lost = np.mean([margin < 0 for _, margin in sides(games, team)])
        final[team] += (
            weights.many_losses * np.interp(lost, [3 / 12, 4 / 13], [0, 1]) * ~titled[team]
        )
    return final
