"""`inspect`: what was understood of some files, so that a misreading shows before a ranking."""

import re
import textwrap
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from fastrank.base.wording import counted, printable, some
from fastrank.games import Games
from fastrank.games.rows import Stage
from fastrank.games.selection import Members
from fastrank.reading.places import ColumnMap
from fastrank.reading.reader import Reading, read_in_full
from fastrank.reading.sheets import Sheet
from fastrank.sources import TableSource
from fastrank.sources.side_tables import Aliases

from .headings import heading
from .report import Report

_MOST_LISTED = 10
_WRAPPER = textwrap.TextWrapper(
    80, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
)


def inspect(
    source: TableSource | Iterable[TableSource],
    *,
    columns: ColumnMap | None = None,
    aliases: Aliases | None = None,
    members: Members | None = None,
    day_first: bool | None = None,
    timezone: str | None = None,
    sheet: str | int | None = None,
    layout: str | None = None,
) -> "Inspection":
    """Show what `read` makes of a source, so that a misreading shows before a ranking.

    Parameters
    ----------
    source, columns, aliases, members, day_first, timezone, sheet, layout
        As in `read`.

    Returns
    -------
    Inspection

    Examples
    --------
    >>> import io
    >>> import fastrank as fr
    >>> print(fr.inspect(io.StringIO("Host,Visitor,Score\\nAsh,Elm,2-1\\nElm,Oak,0-0\\n")))
    file             the open file (2 rows)
    layout           a table of games
    columns          home=Host, away=Visitor, score=Score
    seasons          unknown
    dates            unknown
    played games     2 (1 tied)
    unplayed games   0
    teams            3 (Ash, Elm, Oak)
    outsiders        not marked; the option members lists the league's teams
    separate groups  none
    duplicates       none suspected
    """
    reading = read_in_full(source, columns, aliases, day_first, timezone, sheet, layout)
    return Inspection(reading, reading.games.select(members=members))


@dataclass(frozen=True, repr=False)
class Inspection(Report):
    """What `inspect` found, as a table of `item` and `value`. An item may take several rows.

    Attributes
    ----------
    games : Games
        The games that were read, after any selection.

    Examples
    --------
    >>> import io
    >>> import fastrank as fr
    >>> found = fr.inspect(io.StringIO("winner,loser\\nAsh,Elm\\n"))
    >>> dict(found.to_polars().rows())["teams"]
    '2 (Ash, Elm)'
    """

    reading: Reading
    games: Games

    @property
    def heading(self) -> str:
        return heading("What was read", self.games)

    def to_polars(self) -> pl.DataFrame:
        return pl.DataFrame(self._facts, {"item": pl.String, "value": pl.String}, orient="row")

    def text(self, top: int | None = None) -> str:
        """Every item, with at most `top` rows of each."""
        by_item: dict[str, list[str]] = {}
        for item, value in self._facts:
            by_item.setdefault(item, []).append(printable(value))
        lines, width, most = [], max(map(len, by_item)) + 2, top or _MOST_LISTED
        for item, found in by_item.items():
            shown = found[:most] + [f"... and {len(found) - most:,} more"] * (len(found) > most)
            wrapped = [part for row in shown for part in _WRAPPER.wrap(row)]
            lines += [("" if i else item).ljust(width) + part for i, part in enumerate(wrapped)]
        return "\n".join(lines)

    @cached_property
    def _facts(self) -> list[tuple[str, str]]:
        sheets, games = self.reading.sheets, self.games
        facts = [("file", f"{s.name} ({counted(len(s), 'row')})") for s in sheets]
        facts += dict.fromkeys(("layout", sheet.layout.title) for sheet in sheets)
        facts += dict.fromkeys(("columns", _roles(sheet)) for sheet in sheets if sheet.places)
        facts += [*_calendar(games), *_results(games), *_teams(games)]
        facts += [("duplicates", found) for found in self.reading.duplicates or ["none suspected"]]
        facts += [("similar names", " / ".join(names)) for names in _similar_names(games)]
        later = games.source_notes[len(self.reading.games.source_notes) :]
        return facts + [("note", note) for note in (*self.reading.notes, *later)]


def _roles(sheet: Sheet) -> str:
    ordered = sorted(sheet.places, key=sheet.places.__getitem__)
    headers = (sheet.headers[role] or str(sheet.places[role] + 1) for role in ordered)
    return ", ".join(r if r == h else f"{r}={h}" for r, h in zip(ordered, headers, strict=True))


def _calendar(games: Games) -> Iterator[tuple[str, str]]:
    seasons = games.seasons
    many = len(seasons) > 3
    listed = f"{len(seasons)}, from {seasons[0]} to {seasons[-1]}" if many else some(seasons)
    yield "seasons", listed or "unknown"
    days = games.played.date[~np.isnat(games.played.date)]
    yield "dates", f"{days.min()} to {days.max()}" if len(days) else "unknown"


def _results(games: Games) -> Iterator[tuple[str, str]]:
    rows = games.played
    kinds = {
        "tied": rows.result == 0.5,
        "on neutral ground": rows.neutral,
        "without scores": np.isnan(rows.margin),
        "for a conference title": rows.stage == Stage.TITLE,
        "in the postseason": rows.stage == Stage.POSTSEASON,
    }
    counts = [f"{which.sum():,} {kind}" for kind, which in kinds.items() if which.any()]
    yield "played games", f"{len(rows):,}" + (f" ({', '.join(counts)})" if counts else "")
    unplayed = np.isnan(games.rows.result)
    yield "unplayed games", f"{unplayed.sum():,}"
    if others := int((~unplayed).sum()) - len(rows):
        yield "not counted", f"{others:,} (after the cut-off, of weight 0, or of outsiders)"


def _teams(games: Games) -> Iterator[tuple[str, str]]:
    field, rows = games.field, games.rows
    teams = games.teams[: len(games.teams) - field.pooled]
    yield "teams", _named(teams)
    if games.membership_known:
        marked = np.union1d(rows.home[rows.home_outsider], rows.away[rows.away_outsider])
        yield "outsiders", _named([games.names[team] for team in marked.tolist()])
    else:
        yield "outsiders", "not marked; the option members lists the league's teams"
    if field.provisional.any():
        yield "too few games", _named([teams[i] for i in np.flatnonzero(field.provisional)])
    if field.idle:
        yield "no games yet", _named(field.idle)
    sizes = np.bincount(games.groups[: len(teams)])
    yield "separate groups", f"{len(sizes):,}" if len(sizes) > 1 else "none"
    if len(sizes) > 1:
        for group in range(min(len(sizes), _MOST_LISTED - 1)):
            within = np.flatnonzero(games.groups[: len(teams)] == group).tolist()
            yield "separate groups", f"{group + 1}: {_named([teams[team] for team in within])}"


def _named(teams: Sequence[object]) -> str:
    return f"{len(teams):,} ({some(teams)})" if len(teams) else "none"


def _similar_names(games: Games) -> list[list[str]]:
    """Names that differ only in accents, punctuation, or St for State."""
    alike: dict[str, list[str]] = {}
    for name in map(str, games.names):
        words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKD", name.casefold()))
        bare = "".join("st" if word in ("state", "saint") else word for word in words)
        alike.setdefault(bare, []).append(name)
    return [names for bare, names in alike.items() if bare and len(names) > 1]
