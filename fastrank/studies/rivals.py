"""A user's own chances, odds or spreads, as contenders on the same games."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from fastrank.base.errors import InputError
from fastrank.base.wording import counted, some
from fastrank.games import Rows
from fastrank.games.field import repeats
from fastrank.solvers.logistic import fit_logistic

from .backtest import Backtest, require_a_season
from .carrying import REFIT_GROWTH
from .entrants import Contender
from .predictions import Predictions
from .rival_tables import Columns, RivalSource, matched, read_rival
from .seasons import Seasons

_SUREST = 1e-12
_BACKWARDS = 4.0  # standard errors
# The log odds of a favourite by the usual spread, before any games: their mean and deviation.
_USUAL_SLOPE = np.array([1.0]), np.array([0.5])


@dataclass(frozen=True, eq=False)
class Rival(Contender):
    """Each array is the home side's, for each of `Seasons.rows`, and NaN where it is not given."""

    chance: np.ndarray
    draw: np.ndarray
    margin: np.ndarray
    notes: Sequence[str]


def rivals_of(
    sources: Mapping[str, RivalSource] | None, seasons: Seasons, taken: set[str]
) -> list[Rival]:
    if not isinstance(sources, Mapping | None):
        raise InputError('rivals must be a mapping of name to table, as in {"line": frame}')
    rivals = []
    for name, source in (sources or {}).items():
        if name in taken:
            raise InputError(f"the rival {name!r} has the name of a method in this study")
        try:
            rivals.append(_rival(str(name), source, seasons))
        except InputError as error:
            raise InputError(f"the rival {name!r}: {error}") from None
    return rivals


def _rival(name: str, source: RivalSource, seasons: Seasons) -> Rival:
    columns, notes = read_rival(source, seasons.games)
    place, swapped = matched(columns, seasons.rows)
    chance, draw, margin = (np.append(each, np.nan)[place] for each in _outlook(columns))
    chance, margin = np.where(swapped, 1 - chance, chance), np.where(swapped, -margin, margin)
    if np.isnan(chance).all() and np.isnan(margin).all():
        raise InputError("none of its rows predicts one of these games; do the teams' names agree?")
    if len(margin) > 1 and np.array_equal(margin, seasons.rows.margin):
        raise InputError("its margins are the results themselves; name the column of predictions")
    for lean, hint in [
        (chance - 0.5, "its chances must be the home side's"),
        (margin, "a margin is above 0 when the home side is favoured, and a spread is below 0"),
    ]:
        right = np.sign(np.nan_to_num(lean) * (seasons.rows.result - 0.5))
        if right.sum() < -_BACKWARDS * np.sqrt(np.count_nonzero(right)):
            raise InputError(f"its favourites mostly lose; {hint}")
    return Rival(name, {}, (), chance, draw, margin, notes)


def _outlook(columns: Columns) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each row's chance, from the first kind of column that it has; its draw; and its margin."""
    blank = np.full(len(next(iter(columns.values()))), np.nan)
    chance, draw = columns.get("home_chance", blank), blank
    for roles, as_chance in [
        (("home_win", "draw", "away_win"), lambda given: given),
        (("home_odds", "draw_odds", "away_odds"), lambda odds: 1 / odds),
        (("home_moneyline", "draw_moneyline", "away_moneyline"), _from_moneyline),
    ]:
        if not (given := [role for role in roles if role in columns]):
            continue
        if missing := [role for role in roles[::2] if role not in columns]:
            raise InputError(f"{given[0]} needs {missing[0]} beside it")
        win, tie, loss = (as_chance(columns[role]) if role in columns else 0 for role in roles)
        total = np.where(win + tie + loss > 0, win + tie + loss, np.nan)  # takes out the overround
        if roles[1] in columns:
            draw = np.where(np.isnan(draw), tie / total, draw)
        chance = np.where(np.isnan(chance), (win + tie / 2) / total, chance)
    margin = columns.get("margin", blank)
    return chance, draw, np.where(np.isnan(margin), -columns.get("spread", blank), margin)


def _from_moneyline(line: np.ndarray) -> np.ndarray:
    return np.where(line > 0, 100, -line) / (100 + np.abs(line))


def with_rivals(
    backtest: Backtest,
    predictions: dict[int, Predictions],
    rivals: Sequence[Rival],
    skipped: dict[int, str],
) -> tuple[dict[int, Predictions], list[str]]:
    """The predictions with the rivals' below them, for the games that all predict; and notes."""
    joined, lacking = {}, 0
    for year, own in predictions.items():
        places = backtest.seasons.places([year])[own.game]
        theirs = (
            [_chances(backtest, rival, year) for rival in rivals],
            [rival.draw[places] for rival in rivals],
            [rival.margin[places] for rival in rivals],
        )
        every = own._replace(
            **{
                name: np.vstack([getattr(own, name), *more])
                for name, more in zip(("chance", "draw", "margin"), theirs, strict=True)
            }
        )
        covered = ~np.isnan(every.chance).any(axis=0)
        if covered.any():
            joined[year] = every.take(np.flatnonzero(covered))
            lacking += len(np.unique(own.game[~covered]))
        else:
            skipped[year] = "a rival predicts none of its games"
    require_a_season(list(predictions), skipped)
    notes = [note for rival in rivals for note in rival.notes]
    if lacking:
        notes.append(
            f"{counted(lacking, 'game')} left out for all, since a rival has no prediction, or no "
            f"row that can only be that game's ({some([rival.entrant for rival in rivals])})."
        )
    return joined, notes


def _chances(backtest: Backtest, rival: Rival, year: int) -> np.ndarray:
    """For each of a season's predictions. A margin alone goes through a curve of earlier games."""
    past, season = backtest.seasons.through(year).rows, backtest.seasons[year]
    before, margin = len(past) - len(season.rows), rival.margin[: len(past)]
    lined, chances, fitted, slope = ~np.isnan(margin), [], 0, 0.0
    for fold in backtest.design.folds(season):
        chance, expected = rival.chance[before + fold.unseen], margin[before + fold.unseen]
        if (wanted := np.isnan(chance) & ~np.isnan(expected)).any():
            known = fold.seen_among(past) & lined
            if not fitted <= (count := int(known.sum())) < REFIT_GROWTH * fitted:
                fitted, slope = count, _slope(margin[known], past.take(known), expected[wanted])
            chance = np.where(wanted, (1 + np.tanh(slope * expected / 2)) / 2, chance)
        chances.append(chance)
    return np.hstack(chances).clip(_SUREST, 1 - _SUREST)


def _slope(margin: np.ndarray, rows: Rows, coming: np.ndarray) -> float:
    """The log odds that one point is worth. Before any game, the `coming` margins set the scale."""
    unit = np.sqrt(np.mean((margin if margin.any() else coming) ** 2)) or 1.0
    (slope,) = fit_logistic(margin[:, None] / unit, rows.result, repeats(rows), *_USUAL_SLOPE)
    return float(slope / unit)
