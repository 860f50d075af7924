"""Conference title games: those that are played, those that are paired, and those to simulate."""

from typing import NamedTuple

import numpy as np

from fastrank.games import Rows, Stage

from .league import HOSTED, League


class TitleGames(NamedTuple):
    held: np.ndarray  # the conferences whose game is to be simulated
    hosted: np.ndarray  # for each of those, whether its first team is at home
    known: np.ndarray  # by conference: its champion and runner-up, or its finalists, or -1


def title_games(league: League, past: Rows, paired: Rows) -> TitleGames:
    to_play, hosted = league.title_game > 0, league.title_game == HOSTED
    known = np.full((len(league.conferences), 2), -1)
    for rows in (paired, past):
        conference = league.shared_by(rows)
        for game in np.flatnonzero((rows.stage == Stage.TITLE) & (conference >= 0)):
            sides = [rows.home[game], rows.away[game]]
            known[conference[game]] = sides[::-1] if rows.result[game] == 0 else sides
            to_play[conference[game]] = rows is paired
            hosted[conference[game]] = not rows.neutral[game]
    return TitleGames(np.flatnonzero(to_play), hosted[to_play], known)
