"""`bracket`: the exact odds of each round of a real draw."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.base.frames import Figure, frame_of, team_column
from fastrank.base.names import Directory
from fastrank.base.wording import counted, described, some
from fastrank.games import Games, Name, Rows, Stage
from fastrank.methods.contract import Options, require_games
from fastrank.methods.dynamic import dynamic
from fastrank.methods.registry import MethodChoice, find_method
from fastrank.results.headings import dated, supposing
from fastrank.results.report import Table
from fastrank.sources.types import TableSource

from .draws import Draw, Seeds, read_draw
from .shares import PERCENT


@dataclass(frozen=True, eq=False, repr=False)
class Bracket(Table):
    """Each team's odds of reaching each round, likeliest champion first."""

    def __getitem__(self, team: Name) -> dict[str, Any]:
        """One team's row."""
        return self.frame.row(Directory(self.frame["team"].to_list())[team], named=True)

    def plot(self, top: int = 25) -> Figure:
        from fastrank.plots.forecasts import plot_rounds

        return plot_rounds(self.caption, self.frame, top)


def bracket(
    games: Games,
    *,
    seeds: Seeds,
    slots: TableSource | None = None,
    until: checks.Day | None = None,
    start: checks.Day | None = None,
    hosted_rounds: int = 0,
    method: MethodChoice = dynamic,
    options: Options | None = None,
) -> Bracket:
    """The odds of each round of a knockout whose draw is known, computed exactly.

    With p_ij the method's chance that i beats j, team i wins a game with the chance
    P(i reaches it) * sum over j on the other side of P(j reaches it) * p_ij.

    Parameters
    ----------
    games : Games
        The games to rate the teams by, and any results of the knockout so far.
    seeds : sequence, path or frame
        The teams down the bracket, with None for a bye; or a table of team and perhaps seed, such
        as Kaggle's.
    slots : path or frame, optional
        Kaggle's table of Slot, StrongSeed and WeakSeed.
    until : date or str, optional
        The last day whose results are known.
    start : date or str, optional
        The knockout's first day. Without it, its games are those marked as postseason.
    hosted_rounds : int
        In this many first rounds, the best seed of each part of the draw plays at home.
    method : str or callable
        What rates the teams.
    options : mapping, optional
        Options for `method`.

    Returns
    -------
    Bracket
        A table with the columns round_2 and so on, and champion.

    Examples
    --------
    >>> import fastrank as fr
    >>> odds = fr.bracket(fr.synthetic(teams=8), seeds=["Team 1", None, "Team 2", "Team 3"])
    >>> odds.to_polars().columns, odds["Team 1"]["round_2"]
    (['team', 'round_2', 'champion'], 1.0)
    """
    require_games(games)
    if not isinstance(options, Mapping | None):
        raise InputError(f"options must map the method's options to values, not {options!r}")
    games, rates = games.select(until=until), find_method(method)
    games.require_games()
    year = max(games.seasons, default=0)
    draw = read_draw(games, year, seeds, slots)
    names = [games.names[team] for team in draw.teams]
    rated = games if rates.carries_state or not year else games.select(season=year)
    ranking = rates.run(rated, options)
    nodes = ranking.games.nodes[draw.teams]
    odds = ranking.odds.among(nodes, names)

    def chances(first: np.ndarray, second: np.ndarray, venue: np.ndarray) -> np.ndarray:
        """A knockout has no draws, so one is settled as a fresh game would be."""
        chance, drawn = odds.chance(first, second, venue), odds.draw(first, second, venue)
        return (chance - drawn / 2) / (1 - drawn)

    tree = _Tree(draw)
    results = _results(games, year, start, draw)
    hosts = tree.hosts(checks.whole("hosted_rounds", hosted_rounds, 0, tree.rounds))
    winners, alive = tree.winners(results, names), np.ones(len(names))
    # A team with a bye has reached each round up to that of its first game.
    reached = np.ones((tree.rounds + 2, len(names)))
    for game, (left, right) in enumerate(draw.games):
        one, other = tree.under[left], tree.under[right]
        if game in winners:
            alive[one], alive[other] = one == winners[game], other == winners[game]
        else:
            first, second = np.meshgrid(one, other, indexing="ij")
            venue = 1.0 * (first == hosts[game]) - (second == hosts[game])
            beats = chances(first.ravel(), second.ravel(), venue.ravel()).reshape(first.shape)
            onward = (beats * alive[other]).sum(axis=1), ((1 - beats).T * alive[one]).sum(axis=1)
            alive[one], alive[other] = alive[one] * onward[0], alive[other] * onward[1]
        both = np.append(one, other)
        reached[tree.round[game] + 1 :, both] = alive[both]

    order = np.lexsort(-reached)
    columns: dict[str, Any] = {"team": team_column([names[team] for team in order])}
    if draw.seeds:
        columns["seed"] = [draw.seeds[team] for team in order]
    labels = {number: f"round_{number}" for number in range(min(tree.round) + 1, tree.rounds + 1)}
    labels[tree.rounds + 1] = "champion"
    columns |= {label: reached[number, order] for number, label in labels.items()}
    left_to_play = counted(len(draw.games) - len(winners), "game")
    title = (
        f"{described(rates.name, options or {})} bracket: {len(names)} teams, {left_to_play} left"
    )
    notes = [*games.source_notes, *ranking.remarks]
    if unrated := [name for name, node in zip(names, nodes, strict=True) if node < 0]:
        notes.append(f"These teams have no games yet, so they play as newcomers: {some(unrated)}.")
    if start is None and not winners:
        notes.append(
            "No game of the knockout is taken as played. If some are, but are not marked as "
            "postseason, give its first day as start."
        )
    styles = dict.fromkeys(labels.values(), PERCENT)
    heading = dated("The odds of each round", games, last_season=True)
    return Bracket(frame_of(columns), title + supposing(games), tuple(notes), styles, heading)


def _results(games: Games, year: int, start: checks.Day | None, draw: Draw) -> Rows:
    """The games won between two entrants, with teams numbered as the draw does."""
    rows = games.rows.take(games.field.source_row)
    if start is None:
        own = (rows.stage == Stage.POSTSEASON) & (rows.season == year)
    else:
        games.require_dates("start")
        own = rows.date >= checks.day("start", start)
    entrant = np.full(len(games.names), -1)
    entrant[draw.teams] = np.arange(len(draw.teams))
    rows = rows.take(own & (rows.result != 0.5)).renumbered(entrant)
    return rows.take((rows.home >= 0) & (rows.away >= 0))


class _Tree:
    """A draw's games, with the entrants under each node and each game's round."""

    def __init__(self, draw: Draw) -> None:
        self.draw, size = draw, len(draw.teams)
        self.under = [np.array([entrant]) for entrant in range(size)]
        for left, right in draw.games:
            self.under.append(np.append(self.under[left], self.under[right]))
        depth = np.zeros(len(self.under), int)
        for node in range(len(self.under) - 1, size - 1, -1):
            depth[list(draw.games[node - size])] = depth[node] + 1
        # Games that fill under a quarter of the next round's places are play-ins: round 0.
        deepest = depth[size:].max()
        play_in = 4 * np.count_nonzero(depth[size:] == deepest) < 2**deepest
        self.rounds = int(deepest + 1 - play_in)
        self.round = (self.rounds - depth[size:]).tolist()

    def hosts(self, rounds: int) -> list[int]:
        """For each game, the entrant at whose ground it is played, or -1."""
        size, hosts = len(self.draw.teams), [-1] * len(self.draw.games)
        if rounds:
            seed, host_of = np.array(self.draw.seed_numbers), np.full(size, -1)
            for game in np.flatnonzero(np.array(self.round) <= rounds)[::-1]:
                under = self.under[size + game]
                if host_of[under[0]] < 0:
                    host_of[under] = under[seed[under].argmin()]
                hosts[game] = host_of[under[0]]
        return hosts

    def winners(self, results: Rows, names: list[Name]) -> dict[int, int]:
        """By game. Two teams that have met have both won all their games before."""
        size, winners = len(names), dict[int, int]()
        path: list[list[int]] = [[] for _ in names]
        for game in range(len(self.draw.games)):
            for entrant in self.under[size + game]:
                path[entrant].append(game)
        for home, away, result in zip(results.home, results.away, results.result, strict=True):
            winner, loser = (home, away) if result else (away, home)
            meeting = min(set(path[winner]) & set(path[loser]))
            for team, last in ((winner, meeting), (loser, meeting - 1)):
                for game in (game for game in path[team] if game <= last):
                    if winners.setdefault(game, team) != team:
                        raise InputError(
                            f"{names[winner]} beating {names[loser]} does not fit the draw and the "
                            "other results; start names the knockout's first day"
                        )
        return winners
