"""Keeping a candidate's ranking up to date, as a season's results become known."""

from dataclasses import replace
from typing import Any

import numpy as np

from fastrank.base.errors import FastrankError, InputError
from fastrank.games import Games
from fastrank.games.seasons import calendar_weeks
from fastrank.methods.evolving import updater
from fastrank.odds.model import Odds
from fastrank.results.ranking import Ranking

from .carrying import at_opening
from .entrants import Candidate
from .folds import Fold
from .trials import Trial

# [(the home side's chance, that of a draw, the margin or NaN), game]. A draw counts half a win.
Outlook = np.ndarray

# A method needs a game before it will rate. A tie between two teams that never play again teaches
# it nothing, so it predicts the first week from its prior alone.
_OPENING_DAY = Games.from_results(
    ["\0a"], ["\0b"], winner_score=0, loser_score=0, date="2000-01-01"
)


def rater_of(candidate: Candidate, trial: Trial) -> "FoldRater":
    return (
        FoldRater(candidate, trial) if trial.past is None else Carrier(candidate, trial, trial.past)
    )


def outlook(odds: Odds, games: Games, which: np.ndarray) -> Outlook:
    """For these of `games.rows`, from odds among `games.names`."""
    sides = sides_of(games, which)
    chance = odds.chance(*sides)
    margin = odds.gap(*sides) if odds.in_points else np.full_like(chance, np.nan)
    return np.array([chance, odds.draw(*sides), margin])


def sides_of(games: Games, which: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    rows = games.rows
    return rows.home[which], rows.away[which], 1.0 - rows.neutral[which]


def opening_odds(trial: Trial, odds: Odds | None = None) -> Odds:
    """Before any game, draws are as likely as in the season before. By default teams are equal."""
    odds = odds or Odds(np.zeros(len(trial.season.names)))
    return replace(odds, close_draws=trial.draw_share, blind_draws=0.0)


class FoldRater:
    """Rates the known games of one season from scratch."""

    def __init__(self, candidate: Candidate, trial: Trial) -> None:
        self.candidate, self.trial = candidate, trial
        self.options = candidate.method.on_threads(candidate.options, 1)  # chunks fill the cores
        if candidate.carries_over:
            self.options["prior"] = {}
            for season in filter(len, trial.earlier):
                self.options["prior"] = self._rate(season)

    def ranking(self, fold: Fold) -> Ranking | None:
        """None if no game is known."""
        return self._rate(fold.known) if len(fold.known) else None

    def predict(self, fold: Fold) -> Outlook:
        known, odds = fold.known, None
        if (ranking := self.ranking(fold)) is not None:
            return outlook(
                ranking.odds.among(known.nodes, known.names), self.trial.season, fold.unseen
            )
        if self.options.get("prior"):
            odds = self._rate(_OPENING_DAY).odds.among(known.nodes, known.names)
        return outlook(opening_odds(self.trial, odds), self.trial.season, fold.unseen)

    def _rate(self, games: Games) -> Ranking:
        try:
            return self.candidate.method.run(games, self.options)
        except FastrankError as error:
            raise InputError(f"{self.candidate.entrant} failed: {error}") from None


class Carrier(FoldRater):
    """Rates the earlier seasons too, and goes on from one fold to the next."""

    def __init__(self, candidate: Candidate, trial: Trial, past: Games) -> None:
        super().__init__(candidate, trial)
        self._past, self._before = past, len(past.rows) - len(trial.season.rows)
        self._carried = at_opening(past, self._rate, (trial.run, trial.first))
        self._known: Games | None = None

    def ranking(self, fold: Fold) -> Ranking | None:
        if updater(self._carried.ranking) or fold.known is not self._known:
            seen = fold.seen_among(self._past.rows)
            self._known = fold.known
            self._carried = self._carried.after(self._past, seen, self._rate)
        return self._carried.ranking

    def predict(self, fold: Fold) -> Outlook:
        if (ranking := self.ranking(fold)) is None:
            return outlook(opening_odds(self.trial), self.trial.season, fold.unseen)
        past, unseen = self._past, self._before + fold.unseen
        nodes = _nodes_in(ranking.games, past)
        dates, found = past.rows.date[unseen], np.empty((3, len(unseen)))
        weeks = calendar_weeks(dates)
        for week in np.unique(weeks):
            own = weeks == week
            day: Any = None if np.isnat(dates[own]).any() else dates[own].min()
            odds = ranking.odds_on(day, self.trial.year)
            found[:, own] = outlook(odds.among(nodes, past.names), past, unseen[own])
        return found


def _nodes_in(rated: Games, games: Games) -> np.ndarray:
    """For each of `games.names`, its index in `rated.teams`; -1 if it has yet to play."""
    if rated.names == games.names:
        return rated.field.node
    nodes = dict(zip(rated.teams, range(len(rated.teams)), strict=True))
    return np.array([nodes.get(name, -1) for name in games.names])
