"""What a column can mean, and the headers that say so.

Headers are listed best first, with spaces between them and _ for a space or mark within one.
"""

import functools
import itertools

Sides = tuple[str, str]
HOSTED, BY_WINNER = ("home", "away"), ("winner", "loser")
PAIRED, BY_TEAM = ("team1", "team2"), ("team", "opponent")

# The ways in which a row may name its two teams, each with the roles of their scores.
SCORES_OF = {
    HOSTED: ("home_score", "away_score"),
    PAIRED: ("score1", "score2"),
    BY_WINNER: ("winner_score", "loser_score"),
    BY_TEAM: ("team_score", "opponent_score"),
}


def either(sides: str, things: str) -> str:
    """Headers such as home_score and score_home."""
    return " ".join(f"{a}_{b} {b}_{a}" for a in sides.split() for b in things.split())


@functools.cache
def spellings(headers: str) -> tuple[str, ...]:
    """The headers' keys."""
    return tuple(headers.casefold().replace("_", "").split())


POINTS = "score points pts goals runs team_score team_points team_goals final"
CHOICES = "choice preference preferred vote verdict"
_NAMES = "display_name team_display_name full_name team name team_name player side club school"
_AWAY = "away visitor visitors visiting road guest"
_OPPONENT = "opponent opp opposition"
_ENTRANTS = "team player model item option candidate system fighter competitor side name"


def _numbered(marks: str) -> str:
    headers = (f"{noun}_{mark}" for noun in _ENTRANTS.split() for mark in marks.split())
    return " ".join(f"{header} {header}_name" for header in headers)


ROLES = {
    "home": f"home host hosts home_neutral {either('home', _NAMES)} home_id home_team_id",
    "away": f"{_AWAY} visitor_neutral {either(_AWAY, _NAMES)} away_id away_team_id",
    "winner": f"winner winner_tie {either('winner winning w win', _NAMES)} winner_id "
    "victor won_by match_winner game_winner shootout_winner who_won",
    "loser": f"loser loser_tie {either('loser losing l lose', _NAMES)} loser_id",
    "team1": _numbered("1 a one"),
    "team2": _numbered("2 b two"),
    "team": f"team_display_name {_NAMES} player_name squad fighter team_abbreviation tm team_id",
    "opponent": f"{_OPPONENT} {either(_OPPONENT, _NAMES)} against versus vs opponent_id",
    "home_score": f"{either('home h host', POINTS)} fthg hg",
    "away_score": f"{either(_AWAY + ' a v', POINTS)} ftag ag",
    "winner_score": either("winner winning w win", POINTS),
    "loser_score": either("loser losing l lose lost", POINTS),
    "score1": either("1 a team1 team_a player1", POINTS),
    "score2": either("2 b team2 team_b player2", POINTS),
    "team_score": f"{either('team for scored our', POINTS)} tm goals runs pts points final",
    "opponent_score": f"{either(_OPPONENT + ' against allowed conceded their', POINTS)} opp#2 opp",
    "score": "score final_score ft score_ft",  # both in one cell: 21-14
    "result": "result outcome ftr res home_win home_won wl win_loss ft_result full_time_result "
    f"match_result game_result {CHOICES}",
    "tie": "tie tied draw is_tie is_draw winner_tie",
    "forfeit": "forfeit forfeited forfeited_by forfeit_by is_forfeit walkover",
    "status": "status game_status match_status fixture_status status_type_name status_name "
    "status_short game_state played finished complete is_final is_finished is_complete "
    "postponed cancelled canceled abandoned",
    "completed": "completed status_type_completed",
    "notes": "notes note comment comments remarks",
    "neutral": "neutral neutral_site neutral_venue neutral_field is_neutral",
    "venue": "winner_venue winner_location wloc home_away team_home_away h_a h_a_n home_or_away "
    "vh game_loc game_location venue location site loc",
    "at_home": "is_home at_home was_home home_game",
    "weight": "weight",
    "count": "count counts frequency freq",
    "date": "date game_date match_date start_date date_time played_on",
    "season": "season",
    "year": "year",
    "week": "week wk game_week match_week week_number",
    "stage": "stage season_type game_type",
    "postseason": "postseason playoff playoffs is_postseason is_playoff is_playoffs playoff_game",
    "conference_game": "conference_game",
    "home_conference": "home_conference home_conf",
    "away_conference": "away_conference away_conf visitor_conference",
    "meeting": "game_number match_num",  # tells two games on one day apart
}

# In a table with one row for each team in a game.
TEAM_ROLES = {
    "game": "game_id match_id gid fixture_id event_id matchup_id bout_id",
    "round": "round matchday",
    "matchup": "matchup",  # ASH vs. ELM, or ELM @ ASH
    "abbreviation": "team_abbreviation team_abbr abbreviation",
    "won1": "win won is_win is_winner winner",
    "wins1": "wins won w",
    "wins2": "losses lost l",
    "ties": "ties draws drawn tied tie draw d t",
}
# Scores only in pairs: alone, PF is personal fouls.
FOR_AND_AGAINST = ("gf ga", "pf pa", "rs ra", "f a", "for against", "scored conceded")
LOOSE_GAME_IDS = "game match id game_number"  # taken only where nothing else gives the opponent

# Columns that are named for their side, as white_wins is for White. 1 and 2 are the sides.
BY_SIDE = {
    ("won1", "won2"): "winner win won result",
    ("wins1", "wins2"): "wins votes",
    ("forfeit1", "forfeit2"): "forfeit forfeited",
}
# And these, where the sides' names may be only mascots.
BESIDE_MASCOTS = {
    ("place1", "place2"): "location city market team_location team_city school",
    ("id1", "id2"): "id team_id",
}
TEAM_PLACES = {
    role: either(side, "location city market")
    for role, side in (("place1", "team"), ("place2", "opponent opponent_team opp"))
}

# What tells the sides apart in other pairs of headers, such as white_id and black_id. These count
# only beside some outcome.
BARE_SIDES = {
    HOSTED: [("white", "black")],
    PAIRED: [
        ("left", "right"),
        ("a", "b"),
        ("1", "2"),
        ("first", "second"),
        ("red", "blue"),
        ("r", "b"),
    ],
}

# Headers that play a role only if the first cells suit it.
LOOSE_DATES = (
    "kickoff timestamp tstamp utc_date gameday created_at created start_time unix_time epoch ts "
    "time day"
)
LOOSE_COUNTS = "n wins times games votes n_games num_games n_wins num_wins"

MAPPABLE = [*dict.fromkeys(itertools.chain(ROLES, TEAM_ROLES, *BY_SIDE, *BESIDE_MASCOTS))]
