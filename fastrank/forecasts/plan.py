"""A forecast as plain arrays."""

import numpy as np

from fastrank.games import Stage
from fastrank.kernels.season.playoffs import Bracket
from fastrank.kernels.season.seasons import (
    SeasonPlan,
)
from fastrank.kernels.season.tiebreaks import Conferences
from fastrank.kernels.season.weeks import Fixtures
from fastrank.methods.terms import Terms

from .equations import network_of, term_table, weights_of
from .model import SeasonOdds, outcome_rows
from .rater import Rater
from .season import Season

MOST_SWING_GAMES = 512
_NO_TERMS = Terms("votes", lambda _: (0, 0, 0, 0))  # for a method that is called instead


def make_plan(
    rater: Rater, model: SeasonOdds, fixed: np.ndarray, bracket: Bracket, seed: int
) -> SeasonPlan:
    season, rows = rater.season, rater.season.future
    terms = rater.terms or _NO_TERMS
    table = term_table(terms, outcome_rows(model))
    conferences = conferences_of(season)
    weights = weights_of(season, rater.ranking.games.half_life if rater.terms else None)
    week_start = season.future_week.searchsorted(np.arange(season.weeks + 1))
    pair = np.stack(
        [conferences.pair[rows.home, rows.away], conferences.pair[rows.away, rows.home]], 1
    )
    fixtures = Fixtures(
        week_start,
        rows.home.astype(np.int64),
        rows.away.astype(np.int64),
        ~rows.neutral,
        weights.future,
        model.head_start,
        fixed,
        np.where(rows.conference_game[:, None] == 1, pair, -1),
        model.slope,
        model.home,
        model.close_draws,
        model.blind_draws,
        table.astype(np.float32),
    )
    ranked, followed = np.flatnonzero(season.ranked), min(int(week_start[:2][-1]), MOST_SWING_GAMES)
    network = network_of(rater, terms, weights, table)
    return SeasonPlan(network, fixtures, conferences, bracket, ranked, followed, np.uint64(seed))


def conferences_of(season: Season) -> Conferences:
    league, size = season.league, len(season.teams)
    members = np.lexsort((league.division, league.conference))
    members = members[league.conference[members] >= 0]
    _, starts = np.unique((league.conference * size + league.division)[members], return_index=True)
    first = league.conference[members[starts]].searchsorted(np.arange(len(league.conferences) + 1))

    title_game = league.title_game.copy()
    known = np.full((len(league.conferences), 2), -1, np.int32)
    for rows in (season.paired, season.past):
        conference = league.shared_by(rows)
        for game in np.flatnonzero((rows.stage == Stage.TITLE) & (conference >= 0)):
            sides = [rows.home[game], rows.away[game]]
            known[conference[game]] = sides[::-1] if rows.result[game] == 0 else sides
            title_game[conference[game]] = rows is season.paired

    meetings, wins = np.zeros((2, size, size))
    for rows in (season.past, season.future):
        rows = rows.take(rows.conference_game == 1)
        for team, opponent, won in (
            (rows.home, rows.away, rows.result),
            (rows.away, rows.home, 1 - rows.result),
        ):
            np.add.at(meetings, (team, opponent), 1)
            np.add.at(wins, (team, opponent), np.nan_to_num(won))
    met = meetings > 0
    pair = np.where(met, met.cumsum().reshape(size, size) - 1, -1).astype(np.int32)
    by_pair, by_team = (meetings[met], wins[met]), (meetings.sum(axis=1), wins.sum(axis=1))
    starts = np.append(starts, len(members))
    return Conferences(members, starts, first, title_game, known, pair, *by_pair, *by_team)
