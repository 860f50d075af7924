"""Several rankings of the same games, side by side."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from fastrank.base.errors import InputError
from fastrank.base.frames import team_column
from fastrank.base.wording import counted, printable, record_labels
from fastrank.games import Games, Name
from fastrank.games.field import repeats
from fastrank.methods.registry import find_method, require_games, share_options, usable_methods
from fastrank.results.ranking import Ranking
from fastrank.results.report import Report, text_table

if TYPE_CHECKING:
    import polars as pl
    from matplotlib.figure import Figure

USUAL = ("random_walk", "colley", "bradley_terry", "pagerank", "least_squares", "keener", "lrmc")
_USUAL_WITHOUT_SCORES = (*USUAL[:4], "bayes", "rpi")
_OWN_COLUMNS = ("rank", "team", "mean_rank", "record", "group", "method", "contradicted", "share")


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Report):
    """The teams that every method ranks, by mean rank. Separate groups are ranked apart."""

    games: Games
    rankings: Mapping[str, Ranking]
    nodes: np.ndarray  # each team's index in `games.teams`
    ranks: np.ndarray  # [team, method]

    formats: ClassVar = {"mean_rank": ".1f"}

    @property
    def methods(self) -> tuple[str, ...]:
        return tuple(self.rankings)

    @cached_property
    def teams(self) -> tuple[Name, ...]:
        return tuple([self.games.teams[node] for node in self.nodes.tolist()])

    @property
    def mean_ranks(self) -> np.ndarray:
        return self.ranks.mean(axis=1)

    @cached_property
    def correlations(self) -> np.ndarray:
        """Spearman's, [method, method], within groups; NaN for a method that ties every team."""
        groups = self.games.groups[self.nodes]
        # The teams ahead less the teams behind is twice a mid-rank's distance from the middle.
        centred = np.array([np.subtract(*_around(ranks, groups)) for ranks in self.ranks.T], float)
        products = centred @ centred.T
        lengths = np.sqrt(np.where(products.diagonal() > 0, products.diagonal(), np.nan))
        return np.clip(products / np.outer(lengths, lengths), -1, 1)

    @cached_property
    def _verdicts(self) -> tuple[int, list[int]]:
        """The decided games between these teams, and those that each method contradicts."""
        rows, place = self.games.played, np.full(len(self.games.teams), -1)
        place[self.nodes] = np.arange(len(self.nodes))
        home, away = place[rows.home], place[rows.away]
        count = repeats(rows) * ((home >= 0) & (away >= 0) & (rows.result != 0.5))
        winner, loser = np.where(rows.result == 1, (home, away), (away, home))
        return int(count.sum()), [int(count[r[winner] > r[loser]].sum()) for r in self.ranks.T]

    @property
    def contradictions(self) -> dict[str, int]:
        """For each method, the games whose loser it ranks above the winner."""
        return dict(zip(self.methods, self._verdicts[1], strict=True))

    def summary(self) -> "pl.DataFrame":
        """For each method, the results that it contradicts, and its correlation with the others."""
        import polars as pl

        decided, contradicted = self._verdicts
        table = {
            "method": self.methods,
            "contradicted": contradicted,
            "share": np.array(contradicted) / (decided or np.nan),
            **dict(zip(self.methods, self.correlations, strict=True)),
        }
        return pl.DataFrame(table, nan_to_null=True)

    def to_polars(self) -> "pl.DataFrame":
        import polars as pl

        groups = self.games.groups[self.nodes]
        table: dict[str, Any] = {
            "rank": _around(self.ranks.sum(axis=1), groups)[0] + 1,
            "team": team_column(self.teams),
            "mean_rank": self.mean_ranks,
            **dict(zip(self.methods, self.ranks.T, strict=True)),
            "record": record_labels(self.games.records[self.nodes].tolist()),
        }
        return pl.DataFrame(table | ({"group": groups + 1} if self.games.groups.any() else {}))

    @property
    def title(self) -> str:
        counts = (
            (len(self.rankings), "method"),
            (len(self.games), "game"),
            (len(self.nodes), "team"),
        )
        return "{} compared: {}, {}".format(*(counted(*count) for count in counts))

    @property
    def notes(self) -> tuple[str, ...]:
        notes = self.games.notes
        if self.games.groups.any():
            notes += (
                "No games connect the groups, so each is compared on its own, largest first.",
            )
        for label, ranking in self.rankings.items():
            notes += tuple(f"{label}: {remark}" for remark in ranking.remarks)
        if left_out := len(self.games.teams) - self.games.field.pooled - len(self.nodes):
            notes += (f"{counted(left_out, 'team')} without a rank by every method left out.",)
        return notes

    def text(self, top: int | None = None) -> str:
        return f"{super().text(top)}\n\n{Agreement(self).text(len(self.rankings))}"

    def plot(self, top: int = 25) -> "Figure":
        """Each leading team's rank by each method."""
        from fastrank.plots.comparison import plot_comparison

        return plot_comparison(self, top)


@dataclass(frozen=True, eq=False, repr=False)
class Agreement(Report):
    """A comparison's summary, as a result of its own."""

    comparison: Comparison

    @property
    def title(self) -> str:
        return f"Results contradicted, of {self.comparison._verdicts[0]:,}, and rank correlations"

    @property
    def notes(self) -> tuple[str, ...]:
        return self.comparison.notes

    def to_polars(self) -> "pl.DataFrame":
        return self.comparison.summary()

    def text(self, top: int | None = None) -> str:
        formats = {"share": ".1%"} | dict.fromkeys(self.comparison.methods, ".3f")
        table = self.to_polars()
        return f"{printable(self.title)}\n{text_table(table.head(top or len(table)), formats)}"


def compare(
    games: Games,
    *,
    methods: Iterable[str | Ranking] | Mapping[str, str | Ranking] | None = None,
    options: Mapping[str, Any] | None = None,
) -> Comparison:
    """Ranks side by side, with their mean, their correlations and the results they contradict.

    `methods` are names, "all", or rankings of these games; a mapping gives them labels. Each
    of `options` goes to every named method that takes it, or as "lrmc.a" to that method alone.
    """
    require_games(games)
    if methods is None:
        methods = _USUAL_WITHOUT_SCORES if np.isnan(games.played.margin).any() else USUAL
    chosen = _labelled(methods, games)
    named = {label: find_method(it) for label, it in chosen.items() if not isinstance(it, Ranking)}
    shares = dict(
        zip(named, share_options(list(named.values()), options, list(named)), strict=True)
    )
    rankings = {
        label: it if isinstance(it, Ranking) else named[label].run(games, shares[label])
        for label, it in chosen.items()
    }
    ranks = np.stack([_ranks_by_node(games, *pair) for pair in rankings.items()], axis=1)
    nodes = np.flatnonzero(ranks.all(axis=1))
    if not len(nodes):
        raise InputError("no team is ranked by every method; min_games may be too high")
    ranks, groups = ranks[nodes], games.groups[nodes]
    order = np.lexsort((ranks.sum(axis=1), groups))
    return Comparison(games, rankings, nodes[order], ranks[order])


def _labelled(methods: Any, games: Games) -> dict[str, str | Ranking]:
    if isinstance(methods, str | Ranking) or not isinstance(methods, Iterable):
        methods = [methods]
    if isinstance(methods, Mapping):
        pairs = [(str(label), it) for label, it in methods.items()]
    else:
        every = [method.name for method in usable_methods(games)]
        pairs = [
            (it.method if isinstance(it, Ranking) else find_method(it).name, it)
            for given in methods
            for it in (every if given == "all" else [given])
        ]
    if not pairs:
        raise InputError("name at least one method to compare")
    chosen: dict[str, str | Ranking] = {}
    for name, it in pairs:
        label, copy = name, 1
        while label in chosen or label in _OWN_COLUMNS:
            copy += 1
            label = f"{name}_{copy}"
        chosen[label] = it
    return chosen


def _ranks_by_node(games: Games, label: str, ranking: Ranking) -> np.ndarray:
    """Ranks within groups, in the order of `games.teams`; 0 for none."""
    if ranking.games is not games and ranking.games.teams != games.teams:
        raise InputError(f"the ranking {label} is of other teams than these games have")
    ranked = ranking.ranks > 0
    nodes, ranks = ranking.standings.order[ranked], ranking.ranks[ranked]
    by_node = np.zeros(len(games.teams), int)
    by_node[nodes] = _around(ranks, games.groups[nodes])[0] + 1 if games.groups.any() else ranks
    return by_node


def _around(ranks: np.ndarray, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How many teams of its own group are ahead of each team, and how many behind it."""
    span = int(ranks.max(initial=0)) + 1
    first = groups.astype(int) * span
    keys = first + ranks
    ordered = np.sort(keys)
    ahead = ordered.searchsorted(keys) - ordered.searchsorted(first)
    return ahead, ordered.searchsorted(first + span) - ordered.searchsorted(keys, "right")
