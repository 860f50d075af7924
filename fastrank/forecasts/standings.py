"""Who tops a table: a competition's rules, in the form that the kernel takes."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from fastrank.base.unknown import require_known
from fastrank.games import Stage
from fastrank.games.field import games_played
from fastrank.kernels.season.standings import FIGURES, MEETING, STEPS, TEAM, Tables, place_teams

from .batch import Batch, Draws
from .season import Season


class Record(NamedTuple):
    """Each team's points in some of its games: start + gains @ (wins, losses)."""

    to_come: np.ndarray  # those of the games that are fixtures
    so_far: np.ndarray  # [(wins, losses, margins), team]
    start: np.ndarray  # its points if it ties them all
    gains: tuple[int, int]
    divisor: np.ndarray  # 1, or the points of winning them all, to give a share

    @classmethod
    def of(cls, season: Season, games: np.ndarray, share: bool) -> Self:
        size, played = len(season.teams), len(season.past)
        win, draw, loss = season.competition.points or (2, 1, 0)
        rows, count = season.past.take(games[:played]), games_played(season.rows.take(games), size)
        sides, margin = np.append(rows.home, rows.away), season.steps_of(rows)
        result = np.append(rows.result, 1 - rows.result)
        figures = result == 1, result == 0, np.append(margin, -margin)
        return cls(
            np.flatnonzero(games[played:]),
            np.array([np.bincount(sides, values, size) for values in figures]),
            draw * count if share else draw * count - _deductions(season),
            (win - draw, loss - draw),
            win * np.maximum(count, 1) if share else np.ones(size),
        )

    def after(self, totals: np.ndarray) -> np.ndarray:
        """From each season's totals in these games."""
        record = self.gains[0] * totals[0]
        record += self.gains[1] * totals[1]
        record += self.start.astype(np.float32)[:, None]
        record /= self.divisor.astype(np.float32)[:, None]
        return record


@dataclass(frozen=True, eq=False)
class Standings:
    tables: Tables
    members: np.ndarray  # table by table
    fixtures: np.ndarray
    record: Record  # in the games that count
    partial: dict[str, Record]  # in some of those, for the tie-breaking steps that ask
    points: np.ndarray  # so far
    least_points: np.ndarray  # if it loses every game to come

    @classmethod
    def of(cls, season: Season, fixtures: np.ndarray, places: int) -> Self:
        """`places` is how many matter in each table."""
        rules, league, size, rows = (
            season.competition,
            season.league,
            len(season.teams),
            season.rows,
        )
        table = np.where(season.ranked, 0, -1) if rules.one_table else league.conference
        divided = np.append(league.title_game, 0)[table] > 0 if rules.title_games else True
        part = league.division * divided * (not rules.one_table)
        _, division = np.unique((table + 1) * size + part, return_inverse=True)
        members = np.argsort(table, kind="stable")[np.count_nonzero(table < 0) :]
        sizes = np.bincount(table[members])
        divisions = np.bincount(table[members][np.unique(division[members], return_index=True)[1]])

        counts = rows.stage == Stage.REGULAR
        if rules.conference_games_only:
            counts &= rows.conference_game == 1
        team, meetings = _meetings(season, counts)
        pairs = np.arange(size)[:, None] * size + np.arange(size + 1)
        pair = (team.astype(int) * size + meetings["opponent"]).searchsorted(pairs)
        teams = np.empty(size, TEAM)
        teams["first"], teams["last"], teams["division"] = pair[:, 0], pair[:, -1], division

        win, draw, loss = rules.points or (2, 1, 0)
        lists = rules.division_ties or rules.ties, rules.ties
        steps = np.zeros((2, max(map(len, lists)) + 1), np.int64)
        for row, names in zip(steps, lists, strict=True):
            row[: len(names)] = [STEPS.index(name) for name in names]
        tables = Tables(
            teams,
            meetings,
            pair.astype(np.uint32),
            np.append(0, sizes.cumsum()),
            np.minimum(places, sizes),
            divisions * (divisions > 1),
            steps,
            (draw - loss) / (win - loss),
            rules.restart,
        )
        partial = {
            step: Record.of(season, counts & (group[rows.home] == group[rows.away]), share=True)
            for step, group in (
                ("division_record", division),
                ("conference_record", league.conference),
            )
            if STEPS.index(step) in steps
        }
        record = Record.of(season, counts, share=not rules.points)
        left = np.bincount(team, meetings["sign"] != 0, size).astype(int)
        points = (record.start + record.gains @ record.so_far[:2]).astype(int) - draw * left
        return cls(tables, members, fixtures, record, partial, points, points + loss * left)

    def place(self, batch: Batch, rating: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each team's record, and each table's teams in order, as far as their places matter."""
        size = rating.shape[1]

        def totals_in(record: Record) -> np.ndarray:
            return batch.totals(self.fixtures, record.to_come, record.so_far)

        totals = totals_in(self.record)
        record = self.record.after(totals)
        _, order = batch.sorted(record, self.members, self.tables.start)
        known = {"lot": batch.draws(Draws.TIES, size), "rating": rating}
        known |= {"wins": totals[0], "score_difference": totals[2]}
        known |= {step: each.after(totals_in(each)) for step, each in self.partial.items()}
        figures = tuple(known.get(step, rating) for step in STEPS[:FIGURES])
        scratch = np.empty((4, size + 1), np.uint32), np.empty(size)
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
    rows = season.rows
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
