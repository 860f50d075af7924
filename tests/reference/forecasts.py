"""Tie-breakers, playoff fields and a whole forecast, by the book and by enumeration.

A game is (home, away, result), with 1, 1/2 or 0 for the home side.
"""

import itertools
import math
from collections import Counter, defaultdict
from fractions import Fraction

import numpy as np


def share(games, teams, opponents=None):
    """These teams' pooled share of their games against those opponents, or None."""
    won = [
        Fraction(result)
        for team in teams
        for home, away, at_home in games
        for one, other, result in ((home, away, at_home), (away, home, 1 - at_home))
        if one == team and (opponents is None or other in opponents)
    ]
    return sum(won) / len(won) if won else None


def opponents_of(games, team):
    return [away if home == team else home for home, away, _ in games if team in (home, away)]


def steps(games, tied, rating):
    """Each tie-breaking step's name, and its score for each team."""
    if all(share(games, [a], [b]) is not None for a, b in itertools.combinations(tied, 2)):
        yield "mini-league", {team: share(games, [team], tied) for team in tied}
    else:
        swept = {a: all(share(games, [a], [b]) == 1 for b in tied - {a}) for a in tied}
        yield "sweep", swept
    common = set.intersection(*(set(opponents_of(games, team)) for team in tied))
    if common:
        yield "common", {team: share(games, [team], common) for team in tied}
    for record in sorted({share(games, [team]) for team in common}, reverse=True):
        level = [team for team in common if share(games, [team]) == record]
        yield "standings", {team: share(games, [team], level) for team in tied}
    yield "schedule", {team: share(games, opponents_of(games, team)) or 0 for team in tied}
    yield "rating", {team: round(rating[team], 9) for team in tied}


def leaders(games, teams, rating, used=None):
    """The best of these teams; several if only a draw can part them."""
    record = {team: share(games, [team]) or 0 for team in teams}
    tied = {team for team in teams if record[team] == max(record.values())}
    while len(tied) > 1:
        for name, score in steps(games, tied, rating):
            best = {team for team in tied if score[team] == max(score.values())}
            if best != tied:
                if used is not None:
                    used[name] += 1
                break
        else:
            break
        tied = best
    return tied


def pairings(games, divisions, rating, used=None):
    """The chance of each title game, as {frozenset of two teams: chance}."""
    chances = Counter()
    if len(divisions) == 1:
        races = [(set(divisions[0]), 1)]
    else:
        winners = list(itertools.product(*(leaders(games, d, rating, used) for d in divisions)))
        races = [(set(teams), 1 / len(winners)) for teams in winners]
    for teams, chance in races:
        firsts = leaders(games, teams, rating, used)
        for first in firsts:
            seconds = leaders(games, teams - {first}, rating, used)
            for second in seconds:
                chances[frozenset((first, second))] += chance / len(firsts) / len(seconds)
    return chances


def seeds(year, order, champions, conference):
    """The field by seed, from the teams in order of rank."""
    if year < 2024:
        return order[:4]
    titled = [team for team in order if team in champions]
    if year < 2026:
        field = titled[:5]
    else:
        big = ("ACC", "Big Ten", "Big 12", "SEC")
        field = [team for team in titled if conference[team] in big]
        field += [team for team in order if conference[team] not in (None, *big)][:1]
        field += [team for team in order[:12] if team == "Notre Dame"]
    field += [team for team in order if team not in field][: 12 - len(field)]
    byes = titled[:4] if year == 2024 else []
    return byes + [team for team in order if team in field and team not in byes]


def twelve_team_odds(strength, slope, home):
    """Each seed's chance of the championship; `strength` is by seed, from 1."""

    def game(upper, lower, edge=0.0):
        odds = Counter()
        for (a, p), (b, q) in itertools.product(upper.items(), lower.items()):
            wins = phi(slope * (strength[a] - strength[b]) + edge)
            odds[a] += p * q * wins
            odds[b] += p * q * (1 - wins)
        return odds

    quarter = {s: game({s: 1}, game({9 - s: 1}, {8 + s: 1}, home)) for s in (1, 2, 3, 4)}
    return game(game(quarter[1], quarter[4]), game(quarter[2], quarter[3]))


def logistic(x):
    return 1 / (1 + math.exp(-x))


def standardised(values):
    values = np.asarray(values) - np.mean(values)
    return values / max(values.std(), 0.01)


def colley(size, games):
    matrix, right = 2 * np.eye(size), np.ones(size)
    for home, away, result in games:
        matrix[np.ix_([home, away], [home, away])] += [[1, -1], [-1, 1]]
        right[[home, away]] += result - 0.5, 0.5 - result
    return standardised(np.linalg.solve(matrix, right))


def lrmc(size, margins, a=0.02375, b=-0.0972):
    """From (home, away, home margin)."""
    rates = np.zeros((size, size))
    for home, away, margin in margins:
        rates[home, away] += logistic(a * margin + b)
        rates[away, home] += 1 - logistic(a * margin + b)
    rates -= np.diag(rates.sum(axis=0))
    rates[0] = 1
    return standardised(np.log(np.linalg.solve(rates, np.eye(size)[0])))


def phi(x):
    return (1 + math.erf(x / math.sqrt(2))) / 2


def colley_seasons(size, games, weeks, model, chance=1.0, week=0, first=0):
    """Every way that the weeks can go, with its chance."""
    if not weeks:
        yield games, chance
        return
    strength, slope = colley(size, games), model.slope[week]
    for results in itertools.product((0, 0.5, 1), repeat=len(weeks[0])):
        played, likely = [], chance
        for game, ((home, away), result) in enumerate(zip(weeks[0], results, strict=True), first):
            edge = slope * (strength[home] - strength[away]) + model.head_start[game]
            win, loss = phi(edge - model.band[game]), phi(-edge - model.band[game])
            likely *= {1: win, 0: loss, 0.5: 1 - win - loss}[result]
            played.append((home, away, result))
        if likely > 1e-12:
            yield from colley_seasons(
                size, games + played, weeks[1:], model, likely, week + 1, first + len(played)
            )


def exact_colley_forecast(size, past, weeks, model):
    """One conference with a title game, and then a final between the two best-ranked teams."""
    odds = defaultdict(lambda: np.zeros(size))
    for games, chance in colley_seasons(size, past, weeks, model):
        for home, away, result in games:
            odds["wins"][[home, away]] += chance * (result == 1), chance * (result == 0)
        strength, slope = colley(size, games), model.slope[-1]
        for pair, paired in pairings(games, [range(size)], strength).items():
            for winner, loser in itertools.permutations(pair):
                titled = chance * paired * phi(slope * (strength[winner] - strength[loser]))
                odds["title_game"][[winner, loser]] += titled
                odds["conference_title"][winner] += titled
                final = colley(size, [*games, (winner, loser, 1)]).round(9)
                orders = [
                    order
                    for order in itertools.permutations(range(size))
                    if (np.diff(final[list(order)]) <= 0).all()
                ]
                for order in orders:
                    each, (one, two) = titled / len(orders), order[:2]
                    odds["rank"][list(order)] += each * np.arange(1, size + 1)
                    odds["seed_1"][one] += each
                    odds["playoff"][[one, two]] += each
                    odds["playoff_with_title"][winner] += each * (winner in (one, two))
                    wins = phi(slope * (final[one] - final[two]))
                    odds["champion"][[one, two]] += each * wins, each * (1 - wins)
    return odds


def exact_lrmc_first(size, margins, games, model):
    """Each team's chance of ranking first, with one game a week and no ties."""
    strength = lrmc(size, margins)
    if not games:
        return np.eye(size)[strength.argmax()]
    home, away = games[0]
    edge = (
        model.slope[-1 - len(games)] * (strength[home] - strength[away])
        + model.head_start[-len(games)]
    )
    first = np.zeros(size)
    for sign in (1, -1):
        for margin in range(1, math.ceil((abs(edge) + 4.5) * model.scale)):
            low, high = (margin - 1) / model.scale, margin / model.scale
            then = exact_lrmc_first(size, [*margins, (home, away, sign * margin)], games[1:], model)
            first += (phi(high - sign * edge) - phi(low - sign * edge)) * then
    return first
