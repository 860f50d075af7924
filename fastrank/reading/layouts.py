"""Every layout of games that is recognised. To add one, add an entry to `LAYOUTS`."""

import re

from . import quirks
from .roles import ROLES
from .sheets import Layout


def _usual(roles: str, **others: str) -> dict[str, str | int]:
    """These roles and those that may state an outcome, under their usual headers; and others."""
    usual = f"{roles} winner result status forfeit".split()
    return {**{role: ROLES.get(role, role) for role in usual}, **others}


def _in_order(roles: str) -> dict[str, str | int]:
    return {role: place for place, role in enumerate(roles.split(), 1) if role != "_"}


def _fixed_width(date: str) -> tuple[re.Pattern[str], ...]:
    """A date, two teams with their scores and perhaps a site; or the same before it is played."""
    team, unscored = r"(\S+(?:\s\S+){0,8}?)", r"([^\d\s]+(?: [^\d\s]+){0,8})"
    return (
        re.compile(rf"({date})\s+{team}\s+(\d+)\s+{team}\s+(\d+)(?:\s*(@.*|\s\S.*))?"),
        re.compile(rf"({date})\s+{unscored}()\s\s+{unscored}()(?:\s\s+(\D+))?"),
    )


_SCORED = "date home away home_score away_score"
_OWN = f"{_SCORED} season week neutral weight stage"
_FIXED = _in_order("date away away_score home home_score site")

LAYOUTS = {
    "cfbd": Layout(
        "CollegeFootballData or cfbfastR",
        _usual(
            f"{_SCORED} season week stage neutral completed conference_game "
            "home_conference away_conference notes",
            home_division="home_division home_classification",
            away_division="away_division away_classification",
            stadium="venue",
            time_unknown="start_time_tbd",
        ),
        marks="season season_type start_date neutral_site home_team home_points away_points",
        football=True,
        knows_called_off=True,
        mend=quirks.college_football_data,
    ),
    "cfbd-scores": Layout(
        "CollegeFootballData scores",
        _usual(_SCORED),
        marks="date home_team away_team home_score away_score win_score lost_score",
        football=True,
        knows_called_off=True,
        mend=quirks.college_scores,
    ),
    "sports-reference": Layout(
        "Sports-Reference",
        _usual("date week loser notes", venue="#"),
        marks="wk date winner pts loser pts#2",
        day_first=False,
        football=True,
        mend=quirks.sports_reference,
    ),
    "pro-football-reference": Layout(
        "Pro-Football-Reference",
        _usual("date week loser winner_score loser_score", venue="#"),
        marks="week date winner_tie loser_tie",
        day_first=False,
        football=True,
        mend=quirks.blank_is_home,
    ),
    "espn": Layout(
        "ESPN",
        _usual(
            f"{_SCORED} season week stage neutral completed",
            conference_game="conference_competition",
            won1="home_winner",
            won2="away_winner",
        ),
        marks="status_type_name home_display_name away_display_name",
        harmless="status.*",
        mend=quirks.espn,
    ),
    "nflverse": Layout(
        "nflverse",
        _usual(f"{_SCORED} season week stage", date="gameday", venue="location", result=""),
        marks="game_type gameday home_team away_team",
        football=True,
        harmless="result",  # the margin
    ),
    "football-data": Layout(
        "football-data.co.uk",
        _usual(f"{_SCORED} season", home=f"{ROLES['home']} ht", away=f"{ROLES['away']} at"),
        marks="div date fthg ftag",
        day_first=True,
    ),
    "football-data-extra": Layout(
        "football-data.co.uk, other leagues",
        _usual(f"{_SCORED} season"),
        marks="country league date hg ag res",
        day_first=True,
    ),
    "footballcsv": Layout(
        "footballcsv",
        _usual("date score season stage", home="team1", away="team2", week="round matchday"),
        marks="date team1 ft team2",
    ),
    "openfootball": Layout(
        "openfootball",
        _usual("date score", home="team1 team1_name", away="team2 team2_name", week="round"),
        marks="round date score_ft",
    ),
    "international": Layout(
        "international soccer",
        _usual(f"{_SCORED} neutral"),
        marks="date home_team away_team tournament city country neutral",
        calendar_seasons=True,
    ),
    "tennis": Layout(
        "Sackmann's tennis",
        _usual("winner loser meeting", date="tourney_date", sets="score", season="tourney_id"),
        marks="tourney_date winner_name loser_name",
        calendar_seasons=True,
        mend=quirks.tennis,
    ),
    "kaggle": Layout(
        "Kaggle March Madness",
        _usual("season venue winner_score loser_score daynum", winner="wteamid", loser="lteamid"),
        marks="season daynum wteamid lteamid",
        name_files=lambda _: ["MTeams.csv", "WTeams.csv", "Teams.csv"],
        day_first=False,
        mend=quirks.kaggle,
    ),
    "massey": Layout(
        "Massey",
        _in_order("_ date home home_field home_score away away_field away_score"),
        first_row=re.compile(r"\d{6},\d{8}(,\d+,(-1|0|1),\d+){2},*$"),
        name_files=lambda name: [name.lower().replace("games", "teams").removesuffix(".gz")],
        mend=quirks.massey,
    ),
    "retrosheet": Layout(
        "Retrosheet game log",
        _in_order(
            "date meeting _ away away_conference _ home home_conference _ away_score home_score "
            "_ _ _ forfeit"
        ),
        first_row=re.compile(r"\d{8},[0-3AB],[A-Z]{3},\w{3},", re.IGNORECASE),
        calendar_seasons=True,
        mend=quirks.retrosheet,
    ),
    "retrosheet-gameinfo": Layout(
        "Retrosheet game information",
        _usual(f"{_SCORED} season stage loser", away="visteam", meeting="number"),
        marks="gid visteam hometeam vruns hruns",
        calendar_seasons=True,
        mend=quirks.retrosheet_forfeits,
    ),
    "howell": Layout(
        "Howell",
        _FIXED,
        patterns=_fixed_width(r"\d\d?/\d\d?/\d{4}"),
        day_first=False,
        football=True,
        mend=quirks.named_site,
    ),
    "wolfe": Layout(
        "Wolfe",
        _FIXED,
        patterns=_fixed_width(r"\d\d?-[A-Za-z]{3}-\d\d"),
        football=True,
        mend=quirks.named_site,
    ),
    "fastrank": Layout(
        "fastrank's own table",
        _usual(_OWN),
        marks=f"{_OWN} result",
        knows_called_off=True,
        mend=quirks.own_table,
    ),
    "matrix": Layout("a matrix of teams", {}),
    "table": Layout("a table of games", ROLES),
}
