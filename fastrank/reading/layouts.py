"""Every layout of games that is recognised. To add one, add an entry to `LAYOUTS`."""

import re

from . import quirks
from .sheets import Layout


def _either(sides: str, things: str) -> str:
    """Headers such as home_score and score_home."""
    return " ".join(f"{a}_{b} {b}_{a}" for a in sides.split() for b in things.split())


_POINTS = "score points pts goals runs team_score team_points team_goals final"
_NAMES = "team name team_name player side club school"
_AWAY = "away visitor visitors visiting road guest"

# What a column can mean, and the headers that say so in a user's own table, best first.
ROLES = {
    "home": f"home host hosts home_neutral {_either('home', _NAMES)} home_id home_team_id",
    "away": f"{_AWAY} visitor_neutral {_either(_AWAY, _NAMES)} away_id away_team_id",
    "winner": f"winner {_either('winner winning w win', _NAMES)} winner_id",
    "loser": f"loser {_either('loser losing l lose', _NAMES)} loser_id",
    "team1": "team1 team_a player1 player_a",
    "team2": "team2 team_b player2 player_b",
    "home_score": f"{_either('home h host', _POINTS)} fthg hg",
    "away_score": f"{_either(_AWAY + ' a v', _POINTS)} ftag ag",
    "winner_score": _either("winner winning w win", _POINTS),
    "loser_score": _either("loser losing l lose lost", _POINTS),
    "score1": _either("1 a team1 team_a player1", _POINTS),
    "score2": _either("2 b team2 team_b player2", _POINTS),
    "score": "score final_score ft",  # both in one cell: 21-14
    "result": "result outcome ftr res home_win home_won",
    "tie": "tie tied draw is_tie is_draw",
    "neutral": "neutral neutral_site neutral_venue neutral_field is_neutral",
    "venue": "winner_venue winner_location wloc venue location site loc",
    "weight": "weight",
    "date": "date game_date match_date start_date date_time played_on kickoff timestamp",
    "season": "season",
    "year": "year",
    "week": "week wk game_week match_week",
    "stage": "stage season_type game_type",
    "completed": "completed",
    "conference_game": "conference_game",
    "home_conference": "home_conference home_conf",
    "away_conference": "away_conference away_conf visitor_conference",
    "meeting": "game_number match_num",  # tells two games on one day apart
}


def _usual(roles: str, **others: str) -> dict[str, str | int]:
    """These roles under their usual headers, or under their own names, and some others."""
    return {**{role: ROLES.get(role, role) for role in roles.split()}, **others}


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
        mend=quirks.college_football_data,
    ),
    "cfbd-scores": Layout(
        "CollegeFootballData scores",
        _usual(_SCORED),
        marks="date home_team away_team home_score away_score win_score lost_score",
        football=True,
        mend=quirks.college_scores,
    ),
    "sports-reference": Layout(
        "Sports-Reference",
        _usual("date week notes", winner="winner winner_tie", loser="loser loser_tie", venue="#"),
        marks="wk date winner pts loser pts#2",
        day_first=False,
        football=True,
        mend=quirks.sports_reference,
    ),
    "nflverse": Layout(
        "nflverse",
        _usual(f"{_SCORED} season week stage", date="gameday", venue="location"),
        marks="game_type gameday home_team away_team",
        football=True,
    ),
    "football-data": Layout(
        "football-data.co.uk",
        _usual(f"{_SCORED} season"),
        marks="div date fthg ftag",
        day_first=True,
    ),
    "international": Layout(
        "international soccer",
        _usual(f"{_SCORED} neutral"),
        marks="date home_team away_team tournament city country neutral",
        calendar_seasons=True,
    ),
    "tennis": Layout(
        "Sackmann's tennis",
        _usual("winner loser meeting", date="tourney_date", sets="score"),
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
    "table": Layout("a table of games", ROLES),
}
