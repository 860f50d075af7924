"""Small leagues that many tests share."""

import itertools
import re

import numpy as np
from hypothesis import strategies as st

import fastrank as fr

ACC5_TEAMS = ("Duke", "Miami", "UNC", "UVA", "VT")
ACC5_GAMES = [
    ("Miami", "Duke", 52, 7),
    ("UNC", "Duke", 24, 21),
    ("UVA", "Duke", 38, 7),
    ("VT", "Duke", 45, 0),
    ("Miami", "UNC", 34, 16),
    ("Miami", "UVA", 25, 17),
    ("Miami", "VT", 27, 7),
    ("UNC", "UVA", 7, 5),
    ("VT", "UNC", 30, 3),
    ("VT", "UVA", 52, 14),
]


def scored(results, **columns):
    """Games from (winner, loser, winner's score, loser's score[, winner's venue])."""
    winners, losers, high, low, *venue = zip(*results, strict=True)
    if venue:
        columns["venue"] = venue[0]
    return fr.Games.from_results(winners, losers, winner_score=high, loser_score=low, **columns)


def acc5():
    return scored(ACC5_GAMES)


def league(text, **columns):
    """Games from "A>B, B=C": a win is 21-14 and a tie 14-14."""
    games = re.findall(r"(\w+)([>=])(\w+)", text)
    return scored([(a, b, 21 if sign == ">" else 14, 14) for a, sign, b in games], **columns)


def barbell(size=20):
    """Two round robins, each in a strict order, joined by one game between their last teams."""
    pairs = list(itertools.combinations(range(size), 2))
    games = [f"{side}{a:02}>{side}{b:02}" for side in "AB" for a, b in pairs]
    return league(", ".join([*games, f"A{size - 1:02}>B{size - 1:02}"]))


def ratings_of(ranking, teams):
    return [ranking[team] for team in teams]


@st.composite
def results(draw, most_teams=8, connected=True):
    """Lists for `scored`, with ties, venues and repeated meetings."""
    size = draw(st.integers(2, most_teams))
    pair = st.lists(st.integers(0, size - 1), min_size=2, max_size=2, unique=True)
    pairs = draw(st.lists(pair, min_size=1, max_size=3 * size))
    if connected:
        pairs += [draw(st.permutations([i, draw(st.integers(0, i - 1))])) for i in range(1, size)]
    games = []
    for winner, loser in pairs:
        low, margin = draw(st.integers(0, 30)), draw(st.integers(0, 40))
        venue = draw(st.sampled_from(["home", "away", "neutral"]))
        games.append((f"T{winner}", f"T{loser}", low + margin, low, venue))
    return games


def seasons(count, teams=12, games_per_team=6, change=None):
    """Synthetic seasons from 2001 on, as columns for `from_results`; `change` may edit them."""
    columns = {}
    for year in range(count):
        games = fr.synthetic(teams, games_per_team, seed=year % 2)
        rows, names = games.played, np.array(games.teams)
        won = rows.result == 1
        season = {
            "winners": np.where(won, names[rows.home], names[rows.away]),
            "losers": np.where(won, names[rows.away], names[rows.home]),
            "winner_score": np.maximum(rows.home_score, rows.away_score) + year % 5,
            "loser_score": np.minimum(rows.home_score, rows.away_score),
            "venue": np.where(won, "home", "away"),
            "date": rows.date + np.timedelta64(364 * (year + 1), "D"),
            "season": np.full(len(rows), 2001 + year),
        }
        for name, values in season.items():
            columns.setdefault(name, []).extend(values.tolist())
    if change:
        change(columns)
    return fr.Games.from_results(**columns)
