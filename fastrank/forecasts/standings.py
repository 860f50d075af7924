"""Who tops a table: a competition's rules, in the form that the kernel takes."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from fastrank.base.unknown import require_known
from fastrank.games import Rows, Stage
from fastrank.kernels.season.standings import MEETING, STEPS, TEAM, Tables, place_teams

from .batch import Batch, Draws
from .season import Season


@dataclass(frozen=True, eq=False)
class Standings:
    tables: Tables
    members: np.ndarray  # table by table
    fixtures: np.ndarray
    counted: np.ndarray  # the fixtures that count
    so_far: np.ndarray  # [(wins, losses, margins), team] in the games that count
    # A record is (start + gains[0] * wins + gains[1] * losses) / divisor: points, or a share.
    start: np.ndarray
    gains: tuple[int, int]
    divisor: np.ndarray
    points: np.ndarray  # so far
    least_points: np.ndarray  # if it loses every game to come

    @classmethod
    def of(cls, season: Season, fixtures: np.ndarray, places: np.ndarray | int) -> Self:
        """`places` is how many matter in each table."""
        rules, league, size = season.competition, season.league, len(season.teams)
        table = np.where(season.ranked, 0, -1) if rules.one_table else league.conference
        divided = np.append(league.title_game, 0)[table] > 0 if rules.title_games else True
        part = league.division * divided * (not rules.one_table)
        _, division = np.unique((table + 1) * size + part, return_inverse=True)
        members = np.argsort(table, kind="stable")[np.count_nonzero(table < 0) :]
        sizes = np.bincount(table[members])
        divisions = np.bincount(table[members][np.unique(division[members], return_index=True)[1]])

        counts = season.rows.stage == Stage.REGULAR
        if rules.conference_games_only:
            counts &= season.rows.conference_game == 1
        team, meetings = _meetings(season, counts)
        teams, games = np.empty(size, TEAM), np.bincount(team, minlength=size)
        teams["first"], teams["last"] = games.cumsum() - games, games.cumsum()
        teams["division"], teams["conference"] = division, league.conference + 1
        pairs = np.arange(size)[:, None] * size + np.arange(size + 1)
        pair = (
            (team.astype(int) * size + meetings["opponent"]).searchsorted(pairs).astype(np.uint32)
        )

        win, draw, loss = rules.points or (2, 1, 0)
        lists = rules.division_ties or rules.ties, rules.ties
        steps = np.zeros((2, max(map(len, lists)) + 1), np.int64)
        for row, names in zip(steps, lists, strict=True):
            row[: len(names)] = [STEPS.index(name) for name in names]
        tables = Tables(
            teams,
            meetings,
            pair,
            np.append(0, sizes.cumsum()),
            np.minimum(places, sizes),
            divisions * (divisions > 1),
            steps,
            (draw - loss) / (win - loss),
            rules.restart,
        )
        played = meetings["outcome"] > 0, meetings["outcome"] < 0, meetings["margin"]
        divisor = np.ones(size) if rules.points else 2 * np.maximum(games, 1)
        so_far = np.array([np.bincount(team, values, size) for values in played])
        start, gains = draw * games - _deductions(season), (win - draw, loss - draw)
        left = np.bincount(team, meetings["sign"] != 0, size)
        points = (start + gains @ so_far[:2] - draw * left).astype(int)
        return cls(
            tables,
            members,
            fixtures,
            np.flatnonzero(counts[len(season.past) :]),
            so_far,
            start.astype(np.float32)[:, None],
            gains,
            divisor.astype(np.float32)[:, None],
            points,
            points + loss * left,
        )

    def place(self, batch: Batch, rating: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each team's record, and each table's teams in order, as far as their places matter."""
        size = len(self.start)
        wins, losses, difference = batch.totals(self.fixtures, self.counted, self.so_far)
        record = (self.start + self.gains[0] * wins + self.gains[1] * losses) / self.divisor
        _, order = batch.sorted(record, self.members, self.tables.start)
        figures = np.stack([batch.draws(Draws.TIES, size), rating, wins, difference])
        scratch = np.empty((3, size + 1), np.uint32), np.empty(size)
        place_teams(self.tables, record, figures, batch.margin, *scratch, order)
        return record, order


def _deductions(season: Season) -> np.ndarray:
    """The points that each team loses."""
    given, points = season.competition.deductions, np.zeros(len(season.teams), int)
    require_known("the deductions name teams of no such name", list(given), season.directory)
    for team, lost in given.items():
        points[season.directory[team]] += lost
    return points


def _meetings(season: Season, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The games that count, from each side, by team and opponent; and whose each one is."""
    rows: Rows = season.rows
    game = np.arange(len(rows)) - len(season.past)
    played, known = game < 0, season.known.played
    losers = np.nan_to_num(np.minimum(known.home_score, known.away_score)).mean()
    meetings = np.empty((2, len(rows)), MEETING)
    for own, sign, opponent, scored in zip(
        meetings, (1, -1), (rows.away, rows.home), (rows.home_score, rows.away_score), strict=True
    ):
        own["opponent"], own["sign"] = opponent, sign * ~played
        own["game"] = np.where(played, season.simulated_games, game)
        own["outcome"] = np.where(played, sign * (2 * rows.result - 1), 0)
        own["margin"] = np.where(played, sign * season.steps_of(rows), 0)
        own["scored"] = np.where(played, np.nan_to_num(scored), losers) / season.step
    team = np.append(rows.home[counts], rows.away[counts])
    counted = meetings[:, counts].ravel()
    order = np.lexsort((counted["opponent"], team))
    return team[order], counted[order]
