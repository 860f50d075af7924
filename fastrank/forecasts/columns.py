"""A forecast's table, from its counts."""

from typing import Any

import numpy as np

from fastrank.base.frames import team_column
from fastrank.base.wording import record_labels
from fastrank.games import Rows, Stage

from .counting import Counts, events_of, games_left
from .playing import Simulator
from .season import Season
from .shares import share, share_among

Estimate = tuple[np.ndarray, np.ndarray | None]  # by team: a value, and its Monte Carlo error
_PERCENTILES = {
    "wins": {"low": 5, "high": 95},
    "points": {"low": 5, "high": 95},
    "rank": {"best": 5, "median": 50, "worst": 95},
}


def distributions(simulator: Simulator, counts: Counts) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """As [team, outcome]: the final values that are possible, and the seasons that had each."""
    season = simulator.season
    size = len(season.teams)
    won, lost, _ = _regular_records(season).T
    least = {"wins": won, "losses": lost, "rank": np.ones(size)}
    if "points" in counts:
        least = {"points": simulator.standings.least_points} | least
    seen = counts | {"rank": counts["order"].T[:size]}
    return {
        name: (low.astype(int)[:, None] + np.arange(seen[name].shape[1]), seen[name])
        for name, low in least.items()
    }


def forecast_columns(
    simulator: Simulator, counts: Counts, events: tuple[str, ...], order: np.ndarray
) -> dict[str, Any]:
    """For the teams of `order`: names, means, spreads, odds, and then errors."""
    season, sims = simulator.season, int(counts["first"].sum())
    league, rules = season.league, season.competition
    records = _records(season.past, len(season.teams))
    names: dict[str, Any] = {"team": team_column([season.teams[team] for team in order])}
    if league.conferences:
        names["conference"] = [(*league.conferences, None)[i] for i in league.conference[order]]
    names["record"] = record_labels(records[order].tolist())
    if rules.points:
        as_in_a_table = records[:, [0, 2, 1]]
        names["record"] = ["-".join(map(str, row)) for row in as_in_a_table[order].tolist()]
        names["points_so_far"] = simulator.standings.points[order]

    means: dict[str, Estimate] = {}
    spreads = {}
    for name, (values, seen) in distributions(simulator, counts).items():
        mean = (values * seen).sum(axis=1) / sims
        sd = np.sqrt(((values - mean[:, None]) ** 2 * seen).sum(axis=1) / sims)
        if name == "rank" and (tied := _ties(simulator, means)) is not None:
            means["draws" if rules.points else "ties"] = tied, None
        means[name] = mean, sd / sims**0.5 if name in _PERCENTILES else None
        if name in _PERCENTILES:
            spreads[f"{name}_sd"], reached = sd, seen.cumsum(axis=1, dtype=np.int64)
            for label, percent in _PERCENTILES[name].items():
                spreads[f"{name}_{label}"] = values[:, 0] + (100 * reached < percent * sims).sum(1)
    odds = _odds(simulator, counts, events, sims)
    numbers = {name: value for name, (value, _) in means.items()} | spreads
    numbers |= {name: value for name, (value, _) in odds.items()}
    errors = {f"{name}_error": error for name, (_, error) in (means | odds).items()}
    numbers |= {name: error for name, error in errors.items() if error is not None}
    return names | {name: values[order] for name, values in numbers.items()}


def _records(rows: Rows, size: int) -> np.ndarray:
    """Each team's wins, losses and ties."""
    records, column = np.zeros((size, 3), int), np.array([1, 2, 0])
    np.add.at(records, (rows.home, column[(2 * rows.result).astype(int)]), 1)
    np.add.at(records, (rows.away, column[(2 - 2 * rows.result).astype(int)]), 1)
    return records


def _regular_records(season: Season) -> np.ndarray:
    return _records(season.past.take(season.past.stage == Stage.REGULAR), len(season.teams))


def _ties(simulator: Simulator, means: dict[str, Estimate]) -> np.ndarray | None:
    """The expected number, if the season can have any."""
    season, fixtures = simulator.season, simulator.player.fixtures
    past = _regular_records(season)
    if not (past[:, 2].any() or fixtures["band"].any() or (fixtures["fixed"] == 0).any()):
        return None
    return (past.sum(axis=1) + games_left(season) - means["wins"][0] - means["losses"][0]).clip(0)


def _odds(
    simulator: Simulator, counts: Counts, events: tuple[str, ...], sims: int
) -> dict[str, Estimate]:
    size = len(simulator.season.teams)
    seen = {name: counts[name][:, :size].sum(axis=0) for name in events_of(counts)}
    odds: dict[str, Estimate] = {name: share(seen[name], sims) for name in events}
    if "playoff_with_title" in counts:
        titles, both = seen["conference_title"], seen["playoff_with_title"]
        odds["playoff_with_title"] = share(both, sims)
        odds["playoff_without_title"] = share(seen["playoff"] - both, sims)
        odds["playoff_if_title"] = share_among(both, titles)
        odds["playoff_if_no_title"] = share_among(seen["playoff"] - both, sims - titles)
    if simulator.knockout:
        field = simulator.knockout.playoff.size
        for seed in range(field):
            odds[f"seed_{seed + 1}"] = share(
                counts["playoff"][seed::field, :size].sum(axis=0), sims
            )
    return odds
