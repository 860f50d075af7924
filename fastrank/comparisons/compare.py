"""Several rankings of the same games, side by side."""

import itertools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.base.frames import Figure, Frame, frame_of, team_column
from fastrank.base.wording import counted, counted_are, record_labels
from fastrank.games import Games, Name
from fastrank.methods.contract import Method, Options, require_games
from fastrank.methods.registry import Methods, listed_methods, rehearsals, share_options
from fastrank.results.headings import dated, supposing
from fastrank.results.ranking import Ranking
from fastrank.results.report import Report, Table
from fastrank.results.standings import contradicted, teams_around
from fastrank.running.compiling import compiling_ahead

_BY_RESULTS = ("dynamic", "random_walk", "colley", "bradley_terry", "pagerank")
_USUAL = (*_BY_RESULTS, "least_squares", "keener", "lrmc")
_USUAL_WITHOUT_SCORES = (*_BY_RESULTS, "bayes", "rpi")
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
        centred = np.array(
            [np.subtract(*teams_around(ranks, groups)) for ranks in self.ranks.T], float
        )
        products = centred @ centred.T
        lengths = np.sqrt(np.where(products.diagonal() > 0, products.diagonal(), np.nan))
        return np.clip(products / np.outer(lengths, lengths), -1, 1)

    @cached_property
    def _verdicts(self) -> tuple[int, list[int]]:
        """The decided games between these teams, and those that each method contradicts."""
        ranks = np.zeros((len(self.rankings), len(self.games.teams)), int)
        ranks[:, self.nodes] = self.ranks.T
        upsets, decided = contradicted(self.games, ranks)
        return int(decided[0]), upsets.tolist()

    @property
    def contradictions(self) -> dict[str, int]:
        """For each method, the games whose loser it ranks above the winner."""
        return dict(zip(self.methods, self._verdicts[1], strict=True))

    def summary(self) -> Frame:
        """For each method, the results that it contradicts, and its correlation with the others."""

        decided, upsets = self._verdicts
        table = {
            "method": self.methods,
            "contradicted": upsets,
            "share": np.array(upsets) / (decided or np.nan),
            **dict(zip(self.methods, self.correlations, strict=True)),
        }
        return frame_of(table)

    def to_polars(self) -> Frame:

        groups = self.games.groups[self.nodes]
        table: dict[str, Any] = {
            "rank": teams_around(self.ranks.sum(axis=1), groups)[0] + 1,
            "team": team_column(self.teams),
            "mean_rank": self.mean_ranks,
            **dict(zip(self.methods, self.ranks.T, strict=True)),
            "record": record_labels(self.games.records[self.nodes].tolist()),
        }
        return frame_of(table | ({"group": groups + 1} if self.games.groups.any() else {}))

    @property
    def heading(self) -> str:
        return dated("Ranks by each method", self.games)

    @property
    def title(self) -> str:
        games, teams = (
            counted(int(self.games.counts.sum()), "game"),
            counted(len(self.nodes), "team"),
        )
        methods = counted(len(self.rankings), "method")
        return f"{methods} compared: {games}, {teams}{supposing(self.games)}"

    @property
    def notes(self) -> tuple[str, ...]:
        notes = self.games.notes
        if self.games.groups.any():
            notes += (
                "No games connect the groups, so each is compared on its own, largest first.",
            )
        saying: dict[str, list[str]] = {}
        for label, ranking in self.rankings.items():
            for remark in dict.fromkeys(ranking.remarks):
                saying.setdefault(remark, []).append(label)
        notes += tuple(f"{', '.join(labels)}: {remark}" for remark, labels in saying.items())
        if left_out := len(self.games.teams) - self.games.field.pooled - len(self.nodes):
            notes += (
                f"{counted_are(left_out, 'team', 'that some method does not rank')} left out.",
            )
        return notes

    def agreement(self) -> Table:
        """The summary, as a result of its own."""
        title = f"Results contradicted, of {self._verdicts[0]:,}, and rank correlations"
        formats = {"share": ".1%"} | dict.fromkeys(self.methods, ".3f")
        heading = dated("How far the methods agree", self.games)
        return Table(self.summary(), title + supposing(self.games), self.notes, formats, heading)

    def text(self, top: int | None = None) -> str:
        return f"{super().text(top)}\n\n{self.agreement().text(len(self.rankings))}"

    def plot(self, top: int = 25) -> Figure:
        """Each leading team's rank by each method."""
        from fastrank.plots.canvas import MOST_ROWS, row_labels
        from fastrank.plots.ratings import plot_comparison

        table = (
            self.to_polars().head(checks.whole("top", top, 1, MOST_ROWS)).to_dict(as_series=False)
        )
        labels = row_labels(table["team"], table["record"], table["rank"], table.get("group"))
        return plot_comparison(self.caption, labels, self.methods, self.ranks[: len(labels)])


def compare(
    games: Games,
    *,
    methods: Methods | None = None,
    options: Options | None = None,
) -> Comparison:
    """Ranks side by side, with their mean, their correlations and the results they contradict.

    Parameters
    ----------
    games : Games
        The results to rate.
    methods : optional
        Names, "all", functions, or rankings of these games; a mapping gives them labels. By
        default, a usual set that suits the games.
    options : mapping, optional
        Each goes to every method that takes it, or as "lrmc.a" to that method alone.

    Returns
    -------
    Comparison
        The teams that every method ranks, by mean rank.

    Examples
    --------
    >>> import fastrank as fr
    >>> games = fr.Games.from_results(["Ash", "Elm"], ["Elm", "Oak"])
    >>> fr.compare(games, methods=["colley", fr.rpi]).contradictions
    {'colley': 0, 'rpi': 0}
    """
    require_games(games)
    if methods is None:
        methods = _USUAL_WITHOUT_SCORES if np.isnan(games.played.margin).any() else _USUAL
    if not (entries := listed_methods(methods, games)):
        raise InputError("name at least one method to compare")
    chosen = dict(zip(_unique(entry.label for entry in entries), entries, strict=True))
    unrated = {label: it.method for label, it in chosen.items() if isinstance(it.method, Method)}
    shares = dict(
        zip(unrated, share_options([*unrated.values()], options, [*unrated]), strict=True)
    )
    with compiling_ahead(rehearsals(unrated.values())):
        rankings = {
            label: it if isinstance(it, Ranking) else it.run(games, {**shares[label], **own})
            for label, (_, it, own) in chosen.items()
        }
    ranks = np.stack([_ranks_by_node(games, *pair) for pair in rankings.items()], axis=1)
    nodes = np.flatnonzero(ranks.all(axis=1))
    if not len(nodes):
        raise InputError("no team is ranked by every method; min_games may be too high")
    ranks, groups = ranks[nodes], games.groups[nodes]
    order = np.lexsort((ranks.sum(axis=1), groups))
    return Comparison(games, rankings, nodes[order], ranks[order])


def _unique(names: Iterable[str]) -> list[str]:
    labels: list[str] = []
    for name in names:
        copies = (name if copy == 1 else f"{name}_{copy}" for copy in itertools.count(1))
        labels.append(next(label for label in copies if label not in (*labels, *_OWN_COLUMNS)))
    return labels


def _ranks_by_node(games: Games, label: str, ranking: Ranking) -> np.ndarray:
    """Ranks within groups, in the order of `games.teams`; 0 for none."""
    if ranking.games is not games and ranking.games.teams != games.teams:
        raise InputError(f"the ranking {label} is of other teams than these games have")
    ranks = ranking.standings.ranks_by_node(len(games.teams))
    if games.groups.any():
        ranks[ranks > 0] = teams_around(ranks[ranks > 0], games.groups[ranks > 0])[0] + 1
    return ranks
