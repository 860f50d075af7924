"""The options that say which games a command works on."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

import typer

from fastrank.base.errors import InputError

from .method_flags import split_assignment
from .shared import split_names

if TYPE_CHECKING:
    from fastrank.games import Games


@dataclass(frozen=True)
class Source:
    files: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="FILE...",
            help="The files or URLs of games to read. A dash reads standard input.",
        ),
    ] = None
    season: Annotated[
        list[str] | None,
        typer.Option(metavar="YEAR", help="Use only this season, or a span such as 2002-2016."),
    ] = None
    since: Annotated[
        str | None, typer.Option(metavar="DATE", help="Count only the games from this day on.")
    ] = None
    until: Annotated[
        str | None,
        typer.Option(metavar="DATE", help="Count only the games up to and including this day."),
    ] = None
    week: Annotated[
        int | None,
        typer.Option(metavar="N", help="Count only the games up to and including this week."),
    ] = None
    postseason: Annotated[bool, typer.Option(help="Count bowls and playoffs.")] = True
    outsiders: Annotated[
        str | None,
        typer.Option(
            metavar="pool|drop|keep",
            help="Pool the teams from outside the league as one, drop their games, or keep and "
            "rank them.",
        ),
    ] = None
    members: Annotated[
        str | None,
        typer.Option(
            metavar="FILE", help="Read the league's teams from this file. All others are outsiders."
        ),
    ] = None
    min_games: Annotated[
        int | None, typer.Option(help="Give no rank to a team with fewer games than this.")
    ] = None
    flip: Annotated[
        list[str] | None,
        typer.Option(
            metavar="A,B[,DATE]",
            help="Reverse the result between two teams. Add the date if they met twice.",
        ),
    ] = None
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="ROLE=HEADER", help="Say what a column means, as in winner=Victor."),
    ] = None
    aliases: Annotated[
        str | None,
        typer.Option(
            metavar="FILE",
            help="Merge teams' names by this table, whose columns are alias and name.",
        ),
    ] = None
    day_first: Annotated[
        bool | None,
        typer.Option("--day-first/--month-first", help="Say how to read dates such as 03/04/2015."),
    ] = None
    timezone: Annotated[
        str | None,
        typer.Option(
            metavar="ZONE", help="Date the games in this time zone, if their times are in UTC."
        ),
    ] = None
    sheet: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Read this tab of a spreadsheet.  [default: the first]"),
    ] = None
    layout: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Read the files in this layout.  [default: told from their content]",
        ),
    ] = None

    def read(self) -> "Games":
        """The files as they are, before any selection."""
        from fastrank.reading import read

        return read(self.files or [], **self.reading_options())

    def reading_options(self) -> dict[str, Any]:
        names = ("aliases", "day_first", "timezone", "sheet", "layout")
        return {"columns": _columns(self.column or [])} | {n: getattr(self, n) for n in names}

    def select(self, games: "Games") -> "Games":
        games = games.select(
            season=parse_years(self.season) if self.season else None,
            since=self.since,
            until=self.until,
            week=self.week,
            outsiders=self.outsiders,
            members=self.members,
            min_games=self.min_games,
            postseason=self.postseason,
        )
        for pair in self.flip or ():
            games = _flipped(games, pair)
        return games

    def load(self) -> "Games":
        return self.select(self.read())


def _columns(assignments: list[str]) -> dict[str, str | int | None]:
    """A number is a position, and nothing after the sign ignores the role."""
    columns: dict[str, str | int | None] = {}
    for assignment in assignments:
        role, header = split_assignment("--column", assignment)
        role = role.replace("-", "_")
        if role in columns:
            raise InputError(f"--column {role} is given twice")
        columns[role] = int(header) if header.isdecimal() and len(header) < 4 else header or None
    return columns


def parse_years(spans: list[str]) -> list[int]:
    years: list[int] = []
    for span in ",".join(spans).split(","):
        ends = span.strip().split("-")
        valid = len(ends) <= 2 and all(end.isdecimal() and len(end) <= 4 for end in ends)
        if not valid or int(ends[0]) > int(ends[-1]):
            raise InputError(f"a season is a year or a span such as 2002-2016, not {span!r}")
        years += range(int(ends[0]), int(ends[-1]) + 1)
    return years


def _flipped(games: "Games", text: str) -> "Games":
    """Reverse "A,B", "A,B,DATE" or "A,B,DATE,MEETING"."""
    parts = split_names(text)
    meeting = int(parts.pop()) if len(parts) > 2 and parts[-1].isdecimal() else None
    if len(parts) not in (2, 3):
        raise InputError(f"--flip takes two teams and perhaps a date, as A,B[,DATE], not {text!r}")
    return games.flip(parts[0], parts[1], parts[2] if len(parts) == 3 else None, meeting=meeting)
