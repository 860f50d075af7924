"""Games as plain text, so that a test can state what a file should give."""

import numpy as np


def listing(games):
    """Each row as "home 21-14 away", or with >, =, < or ? for a score; N marks neutral ground."""
    rows, lines = games.rows, []
    for i in range(len(rows)):
        score = {1: ">", 0.5: "=", 0: "<"}.get(rows.result[i], "?")
        if not np.isnan(rows.margin[i]):
            score = f"{rows.home_score[i]:g}-{rows.away_score[i]:g}"
        home, away = games.names[rows.home[i]], games.names[rows.away[i]]
        lines.append(f"{home} {score} {away}" + " N" * int(rows.neutral[i]))
    return lines


def days(games):
    return [str(day) for day in games.rows.date]
