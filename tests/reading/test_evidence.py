"""Every column that speaks of a game's outcome is used, refused or named in a note."""

import io
import re

import numpy as np
import pandas as pd
import polars as pl
import pytest

import fastrank as fr
from fastrank.games.rows import Stage
from tests.reading.listing import days, listing

S = "home,away,hg,ag"


def read(text, **options):
    """Rows are parted by a bar."""
    return fr.read(io.StringIO(text.replace("|", "\n") + "\n"), **options)


def check(text, expected, note=None, **options):
    games = read(text, **options)
    results = [{1: "", 0: "!", 0.5: "="}.get(result, "") for result in games.rows.result]
    level = games.rows.margin == 0  # a level game shows who won it after all
    shown = [
        row + mark * bool(is_level)
        for row, mark, is_level in zip(listing(games), results, level, strict=True)
    ]
    counts = [f" x{weight:g}" * bool(weight != 1) for weight in games.rows.weight]
    assert "|".join(map(str.__add__, shown, counts)) == expected
    notes = [found for found in games.source_notes if "row for each team:" not in found]
    assert any(note in found for found in notes) if note else not notes


WINNERS = [
    ("away,home,score|P,Q,2-1", "Q 1-2 P", "has away first"),
    ("home,away,result|P,Q,V|P,Q,H", "P < Q|P > Q"),
    (f"{S},State,P3,PD|P,Q,2,1,NC,1,-1", "P 2-1 Q"),
    (f"{S},State|P,Q,0,0,postponed", "P ? Q"),
    ("home_team,away_team,hg,ag,home_player_2|P,Q,2,1,Ann", "P 2-1 Q", "left out"),
    (f"{S},winner|P,Q,1,1,away|P,Q,2,1,home|P,Q,1,1,draw", "P 1-1 Q!|P 2-1 Q|P 1-1 Q=", "level"),
    (f"{S},winner|P,Q,1,1,|P,Q,2,1,|P,Q,,,", "P 1-1 Q=|P 2-1 Q|P ? Q"),
    (f"{S},winner|P,Q,2,1,P|P,Q,,,Q", "P 2-1 Q|P < Q"),
    (f"{S},loser|P,Q,1,1,P", "P 1-1 Q!", "level"),
    (f"{S},winner|P,Q,2,1,PPP", "P 2-1 Q", "left out winner"),
    (f"{S},result|P,Q,2,1,H|P,Q,1,1,D|P,Q,,,D", "P 2-1 Q|P 1-1 Q=|P ? Q", "no score"),
    (f"{S},result|P,Q,2,1,1|P,Q,1,1,0|P,Q,0,1,-1", "P 2-1 Q|P 1-1 Q=|P 0-1 Q"),
    (f"{S},result|P,Q,2,1,1|P,Q,1,1,0|P,Q,0,1,2", "P 2-1 Q|P 1-1 Q=|P 0-1 Q"),
    (f"{S},result|P,Q,3,1,2|P,Q,0,5,-5", "P 3-1 Q|P 0-5 Q", "left out result"),
    (f"{S},result|P,Q,2,1,W|Q,P,0,1,W", "P 2-1 Q|Q 0-1 P", "left out result"),
    (f"{S},home_win|P,Q,1,1,0|P,Q,0,1,0|P,Q,,,0", "P 1-1 Q=|P 0-1 Q|P ? Q"),
    (f"{S},home_winner,away_winner|P,Q,1,1,false,true|P,Q,1,1,0,0", "P 1-1 Q!|P 1-1 Q=", "level"),
    (f"{S},home_pens,away_pens|P,Q,1,1,4,3", "P 1-1 Q=", "'home_pens', 'away_pens'"),
    (f"{S},Overall Winner|P,Q,2,1,Q", "P 2-1 Q", "left out the column 'Overall Winner'"),
    (f"{S},home_wins,away_wins|P,Q,2,1,7,3", "P 2-1 Q"),
    ("away,home,winner,score|P,Q,P,9-3|P,Q,Q,5-1", "Q 3-9 P|Q 5-1 P", "come first"),
    ("home,away,winner,score|P,Q,P,9-3|P,Q,Q,1-5", "P 9-3 Q|P 1-5 Q"),
    ("home,away,winner,score|P,Q,Q,by 5 wickets", "P < Q", "left out score"),
    ("player1,player2,winner,score|P,Q,Q,6-4 6-3|P,Q,P,6-1 6-2", "P 0-2 Q N|P 2-0 Q N", "first"),
    ("team1,team2,winner,loser|P,Q,Draw,Draw|P,Q,Q,P|P,Q,,", "P = Q N|P < Q N|P ? Q N"),
    ("winner,loser,result|P,Q,KO|P,Q,draw|P,Q,NC", "P > Q N|P = Q N|P ? Q N", "left out result"),
    ("winner,loser,wscore,lscore|P,Q,2,2", "P 2-2 Q N=", "have tied"),
    ("winner,loser,score|P,Q,6-4 6-3|P,Q,4-6 1-0 RET", "P > Q N|P > Q N"),
    (f"{S},forfeit|P,Q,,,Q|P,Q,0,3,Home forfeit|P,Q,2,1,no", "P > Q|P 0-3 Q|P 2-1 Q"),
    (f"{S},forfeit|P,Q,0,0,yes|P,Q,3,0,yes|P,Q,1,1,no", "P ? Q|P 3-0 Q|P 1-1 Q=", "no winner"),
    (f"{S},home_forfeit,away_forfeit|P,Q,0,0,1,0", "P 0-0 Q!", "level"),
]
SIDES = [
    ("response_a,response_b,winner|P,Q,response_b", "P < Q N"),
    ("white_rating,black_rating,white_id,black_id,winner|9,8,P,Q,white", "P > Q"),
    ("model_a,model_b,winner|P,Q,A|P,Q,B|P,Q,both_bad", "P > Q N|P < Q N|P = Q N"),
    ("team1,team2,winner|P,Q,A|P,Q,B", "P > Q N|P < Q N"),
    ("Player 1,Player 2,Winner|P,Q,Player 2|P,Q,1|P,Q,player1", "P < Q N|P > Q N|P > Q N"),
    ("Option A,Option B,Preference|P,Q,Option B is better|P,Q,A", "P < Q N|P > Q N"),
    ("right,left,winner|P,Q,L|P,Q,R", "Q > P N|Q < P N"),
    ("left_model,right_model,vote|P,Q,left|P,Q,skip", "P > Q N|P ? Q N"),
    ("A,B,winner|P,Q,B|P,Q,a", "P < Q N|P > Q N"),
    ("model_a,model_b,winner|A,B,A|B,A,A", "A > B N|B < A N"),
    (
        "model_a,model_b,winner_model_a,winner_model_b,winner_tie|P,Q,0,1,0|P,Q,0,0,1",
        "P < Q N|P = Q N",
    ),
    ("R_fighter,B_fighter,Winner|P,Q,Red|P,Q,Blue", "P > Q N|P < Q N"),
    ("white_id,black_id,winner|P,Q,black|P,Q,white|P,Q,draw", "P < Q|P > Q|P = Q"),
    ("Black,White,Result|P,Q,1-0|P,Q,*|P,Q,1/2-1/2", "Q > P|Q ? P|Q = P"),
    ("White,Black,Score|P,Q,1-0|P,Q,0.5-0.5", "P > Q|P = Q"),
    ("White,Black,White Score,Black Score|P,Q,0,1", "P 0-1 Q"),
    ("team1,team2,result|P,Q,W|P,Q,L|P,Q,D", "P > Q N|P < Q N|P = Q N"),
    ("home,away,winner|P,Q,HOME_TEAM|P,Q,AWAY_TEAM|P,Q,DRAW", "P > Q|P < Q|P = Q"),
]
GOALS = "|P,Q,2,1|Q,R,0,1|R,P,2,2"
SHOWN = "P 2-1 Q|Q 0-1 R|R 2-2 P="
UNPLAYED = [
    ("winner,loser,comment|P,Q,Walkover", "P > Q N", "noted as 'Walkover' (line 2)"),
    (
        f"{S},status|P,Q,0,0,FT|P,Q,0,0,NS|P,Q,0,0,PST|P,Q,0,0,Not started",
        "P 0-0 Q=" + "|P ? Q" * 3,
    ),
    (f"{S},status|P,Q,1,0,Abandoned|P,Q,1,1,In Progress", "P ? Q|P ? Q", "unfinished"),
    (f"{S},status|P,Q,2,1,Final/OT|P,Q,1,0,7", "P 2-1 Q|P 1-0 Q", "unclear, as '7'"),
    (f"{S},played|P,Q,0,0,no|P,Q,0,0,yes", "P ? Q|P 0-0 Q="),
    (f"{S},cancelled|P,Q,0,0,1|P,Q,1,0,0", "P ? Q|P 1-0 Q"),
    (f"{S},result|P,Q,0,0,Postponed|P,Q,1,0,H", "P ? Q|P 1-0 Q"),
    (f"{S},notes|P,Q,0,0,rained out|P,Q,1,0,was postponed", "P ? Q|P 1-0 Q", "unplayed"),
    ("winner,loser,status|P,Q,final|P,Q,scheduled", "P > Q N|P ? Q N"),
    (f"{S}{GOALS}|P,Q,0,0", f"{SHOWN}|P 0-0 Q="),
    (f"{S}{GOALS}" + "|P,Q,0,0" * 2, SHOWN + "|P 0-0 Q=" * 2, "count as ties"),
    (f"{S}{GOALS}" + "|P,Q,0,0" * 3, SHOWN + "|P ? Q" * 3, "unplayed"),
    (f"{S}|P,Q,0,0|P,Q,0,0|P,Q,0,0{GOALS}", "P 0-0 Q=|" * 3 + SHOWN),
    (f"{S},date|P,Q,0,0,2020-02-01|P,Q,21,7,2020-01-01", "P ? Q|P 21-7 Q", "unplayed"),
    (f"{S}|P,Q,0,0|P,Q,21,7", "P 0-0 Q=|P 21-7 Q"),
    (f"{S}|P,Q,0,0|P,Q,81,70", "P ? Q|P 81-70 Q", "unplayed"),
    (f"{S}|P,Q,-1,-1{GOALS}", f"P ? Q|{SHOWN}", "unplayed"),
    (f"{S}|P,Q,-1,-1|P,Q,-3,2", "P -1--1 Q=|P -3-2 Q"),
]
NAMES = [
    (
        "home_location,home_name,away_location,away_name,result|Ash,Owls,Elm,Jets,H",
        "Ash Owls > Elm Jets",
    ),
    ("winner,loser|#3 Ash,Elm|No. 5 Elm,Ash (2)", "Ash > Elm N|Elm > Ash N", "ranks"),
    ("home,away,winner|(3) Ash,Elm,Ash|Elm,Ash,(1) Ash", "Ash > Elm|Elm < Ash", "ranks"),
    ("winner,loser|Ash (3-0),Elm (1-2)|Ash (4-0),Oak", "Ash > Elm N|Ash > Oak N", "ranks"),
    (
        "winner,loser|Ash (1),Ash (2)|Miami (FL),Miami (OH)",
        "Ash (1) > Ash (2) N|Miami (FL) > Miami (OH) N",
    ),
    (
        "home_city,home_name,away_city,away_name,result|Ash,Owls,Elm,Jets,H|Elm,Jets,Oak,Owls,A",
        "Ash Owls > Elm Jets|Elm Jets < Oak Owls",
    ),
    (
        "home_id,home_name,away_id,away_name,result|1,Owls,2,Jets,H|2,Jets,3,Owls,A",
        "Owls > Jets|Jets < Owls",
        "more than one home_id",
    ),
    (f"{S}|P,Q,2,1|P,(bye),,|Bye Week,Q,,|R,,BYE,", "P 2-1 Q", "3 byes"),
    ("winner,loser|Byers,P", "Byers > P N"),
    ("winner,loser|Ann & Bo,P|Bo & Ann,P", "Ann & Bo > P N|Bo & Ann > P N", "look like one"),
    ("winner,loser|run_1_12,run_11_2", "run_1_12 > run_11_2 N"),
]
COUNTS = [
    ("winner,loser,n|P,Q,7|Q,P,2", "P > Q N x7|Q > P N x2", "counts as"),
    ("n,winner,loser|1,P,Q|2,Q,P", "P > Q N|Q > P N", "left out"),
    ("winner,loser,count,weight|P,Q,3,2", "P > Q N x6", "counts as"),
    (
        "player1,player2,wins1,wins2,draws|P,Q,3,0,2|Q,R,1,4,0",
        "P > Q N x3|P = Q N x2|Q > R N|Q < R N x4",
        "wins",
    ),
    ("home.team,away.team,home.wins,away.wins|P,Q,4,3", "P > Q x4|P < Q x3", "wins"),
    ("team,opponent,wins,losses|P,Q,4,3|Q,P,3,4", "P > Q N x4|P < Q N x3", "wins"),
    ("Wins||Team,Q,P,Total|P,2,-,2|Q,x,1,1|Total,2,1,3", "P > Q N x2|Q > P N", "'Total'"),
    (",P,Q|P,,1.5|Q,0.5,", "P > Q N|P = Q N", "winners"),
    ("Home \\ Away,P,Q|P,—,2\u20131|Q,0\u20133,—", "P 2-1 Q|Q 0-3 P", "home teams"),
]
VENUES = [
    ("Week,Date,Winner/tie,,Loser/tie,,PtsW,PtsL|1,2020-09-09,P,box,Q,@,9,7", "Q 7-9 P"),
    ("winner,where,loser|P,,Q|P,@,Q|P,N,Q", "P > Q|Q < P|P > Q N"),
    ("winner,loser,venue,H/A|P,Q,Yew Park,A|P,Q,Yew Park,", "Q < P|P > Q"),
    ("team1,,team2,score|P,at,Q,2-1|P,vs,Q,2-1", "Q 1-2 P|P 2-1 Q"),
    ("team1,,team2,score|P,vs,Q,2-1", "P 2-1 Q N"),
    ("winner,loser,site|P,Q,H|P,Q,", "P > Q|P > Q N"),
    ("team1,team2,score" + "|P,Q,2-1" * 8, "|".join(["P 2-1 Q N"] * 8), "is it the host?"),
]
TEAM_ROWS = [
    ("game_id,team,pts,pf,wl,q1,q2|1,P,90,22,W,1,2|1,Q,80,25,L,3,4", "P 90-80 Q N"),
    ("team,opponent,pts,gf,ga|P,Q,3,2,1", "P 2-1 Q N"),
    ("team,opponent,team_score,opponent_score,gf,ga|P,Q,30,20,2,1", "P 30-20 Q N"),
    ("date,team,opponent,result|2020-01-01,P,@ Q,W 3-1|2020-01-01,Q,P,L 3-1", "Q 1-3 P", "first"),
    ("date,team,opponent,result|2020-01-01,P,vs Q,W 3-1|2020-01-01,Q,at P,L 1-3", "P 3-1 Q"),
    (
        "week,team,opp,pf,pa|1,P,Q,3,1|1,Q,P,1,3|1,P,R,2,0|2,P,Q,3,1",
        "P 3-1 Q N|P 2-0 R N|P 3-1 Q N",
        "lack",
    ),
    ("Date,Team,,Opp,W/L,Tm,Opp|2020-01-01,P,@,Q,W,9,7|2020-01-01,Q,,P,L,7,9", "Q 7-9 P"),
    ("date,team,opponent,points,is_home|2020-01-01,P,Q,3,0|2020-01-01,Q,P,1,1", "Q 1-3 P"),
    (
        "date,team,opponent,gf,ga|2020-01-01,P,Q,3,1|2020-01-01,P,Q,0,2"
        "|2020-01-01,Q,P,2,0|2020-01-01,Q,P,1,3",
        "P 3-1 Q N|P 0-2 Q N",
    ),
    ("date,team,opponent,gf,ga|2020-01-01,P,Q,,|2020-01-01,Q,P,2,0", "Q 2-0 P N"),
    ("date,team,opponent,venue,result|2020-01-01,P,Q,H,W|2020-01-01,Q,P,H,L", "P > Q N", "differ"),
    ("game_id,team,score,home_away|7,P,3,away|8,R,1,home|7,Q,2,home", "Q 2-3 P", "no row"),
    ("week,matchup_id,name,points|1,1,P,9|1,1,Q,7|2,1,P,5|2,1,R,6", "P 9-7 Q N|P 5-6 R N"),
    ("gameid,side,teamname,result|a,Blue,P,0|a,Red,Q,1", "P < Q N"),
    ("match,player,won|1,P,true|1,Q,false", "P > Q N"),
    ("game_id,team,opponent,wl|1,Ash Owls,ELM,W|1,Elm Jets,ASH,L", "Ash Owls > Elm Jets N"),
    ("team,game_date,matchup,wl|P,2020-01-01,P @ Q,W|P,2020-01-02,P vs. R,L", "Q < P|P < R"),
    ("player,opponent,result|P,Q,W|Q,P,L|P,R,L", "P > Q N|P < R N"),
    ("player,opponent,result|P,Q,W|Q,P,W", "P > Q N|Q > P N"),
    ("week,team,opponent,result|1,P,Q,W|2,P,Bye Week,", "P > Q N", "1 bye"),
]
CELLS = [
    (
        "home,away,score|P,Q,2-1 (1-0)|P,Q,3:2 a.e.t.|P,Q,4-3 2OT|P,Q,v",
        "P 2-1 Q|P 3-2 Q|P 4-3 Q|P ? Q",
    ),
    ("home,away,score|P,Q,1-1 (4-3 pens)|P,Q,2-2 5-4 on pens", "P 1-1 Q=|P 2-2 Q=", "shoot-outs"),
    (f"{S}|P,Q,1 (4),1 (3)", "P 1-1 Q=", "shoot-outs"),
    ('player1,player2,result|P,Q,"6-7(5), 6-3, [10-8]"|P,Q,4-6', "P 2-1 Q N|P 0-1 Q N", "sets"),
    ("winner,loser,date|P,Q,Sat Sep 13|P,Q,20/09", "P > Q N|P > Q N", "no year"),
]
HOMONYMS = [
    (f"{S},Draw|P,Q,2,1,3.4|P,Q,0,1,2.9", "P 2-1 Q|P 0-1 Q"),
    ("Draw,team1,team2,score|1,P,Q,7-3|2,P,Q,3-5", "P 7-3 Q N|P 3-5 Q N"),
    ("team1,team2,wins1,wins2,draw|P,Q,2,0,1", "P > Q N x2|P = Q N", "wins"),
    (f"Kickoff,{S},Completed|15:00,P,Q,2,1,2024-01-13", "P 2-1 Q"),
    ("team1,team2,score,Home|P,Q,2-1,1.85|P,Q,2-1,2", "P 2-1 Q N|P 2-1 Q N"),
    ("winner,loser,third|P,Q,R", "P > Q N", "left out the column 'third'"),
    ("home,away,score|P,Q,1-1 (4-3)", "P 1-1 Q=", "shoot-outs"),
    ("home,away,score|P,Q,1-1 (1-0)", "P 1-1 Q="),
    ("timestamp,winner,loser|17,P,Q", "P > Q N"),
    ("winner,loser,count|P,Q,3-2", "P > Q N", "left out the column 'count'"),
    ("winner,loser,games|P,Q,3|P,Q,5", "P > Q N|P > Q N", "left out the column 'games'"),
    ("a,b,score,Who Won|P,Q,21-10,Q|P,Q,21-9,Q", "P 10-21 Q N|P 9-21 Q N", "come first"),
    ("home,away,score|P,Q,2-1|P,Q,19:45", "P 2-1 Q|P ? Q", "starting time"),
    ("home,away,score|P,Q,2:1|P,Q,15:00|P,Q,-:-", "P 2-1 Q|P ? Q|P ? Q", "starting time"),
    ("home,away,score|P,Q,31:29|P,Q,19:25", "P 31-29 Q|P 19-25 Q"),
    (f"{S},status|P,Q,2,1,Final (postponed from May)", "P 2-1 Q"),
    (f"{S},status|P,Q,0,0,|P,Q,0,0,FT|P,Q,2,1,FT", "P ? Q|P 0-0 Q=|P 2-1 Q", "unplayed"),
    (f"{S}|P,Q,99,99{GOALS}", f"P ? Q|{SHOWN}", "unplayed"),
    (f"{S}|P,Q,99,99|P,Q,98,90", "P 99-99 Q=|P 98-90 Q"),
    ("winner,loser|@P,Q|P,@ Q|P,Q", "P > Q|Q < P|P > Q N", "marks the host"),
    ("winner,loser|@p,@q|@p,r", "@p > @q N|@p > r N"),
    ("team1,team2,score,host|P,Q,2-1,Q|P,Q,2-1,P|P,Q,2-1,", "Q 1-2 P|P 2-1 Q|P 2-1 Q N"),
    ("team1,team2,score,home|P,Q,2-1,2|P,Q,2-1,1", "Q 1-2 P|P 2-1 Q"),
    ("winner,loser,location|P,Q,Q|P,Q,P|P,Q,Yew", "Q < P|P > Q|P > Q N"),
    ("winner,loser|3 Ash,Elm*|Ash,Elm", "3 Ash > Elm* N|Ash > Elm N", "look like one"),
    (
        "game_id,team_city,team_name,pts|1,Ash,Owls,3|1,Elm,Owls,1",
        "Ash Owls 3-1 Elm Owls N",
    ),
    (",P,Q,R|P,,2-1,0-3|Q,1-2,,|R,3-0,,", "P 2-1 Q N|P 0-3 R N", "each game twice"),
]


@pytest.mark.parametrize(
    "case",
    HOMONYMS + WINNERS + SIDES + UNPLAYED + NAMES + COUNTS + VENUES + TEAM_ROWS + CELLS,
    ids=lambda case: case[0],
)
def test_read(case):
    check(*case)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{S},result|P,Q,2,1,H|P,Q,2,1,D", "line 3: result is 'D', which contradicts the score"),
        (f"{S},home_win|P,Q,2,1,1|P,Q,0,1,0|P,Q,2,1,0", "line 4: home_win is '0', which contra"),
        (f"{S},tie|P,Q,2,1,yes", "line 2: tie is 'yes', which contradicts"),
        (f"{S},forfeit|P,Q,2,1,|P,Q,2,1,home", "--column forfeit="),
        (f"{S},status|P,Q,2,1,Postponed", "line 2: status is 'Postponed', yet it has a winner"),
        ("home,away,winner,result|P,Q,P,A", "line 2: winner 'P' contradicts result 'A'"),
        ("home,away,winner,score|P,Q,P,1-2|P,Q,P,2-1", "line 2: winner is 'P', which contradicts"),
        ("Div,Date,HomeTeam,AwayTeam,FTHG,FTAG,FTR|E0,09/08/19,P,Q,4,1,A", "line 2: FTR is 'A'"),
        (
            "home,away,winner,score|P,Q,Q,2-1|P,Q,Q,2-1|P,Q,Z,2-1",
            "line 4: the winner's score comes",
        ),
        (f"{S}|P,Q,12.10 (82),13.2 (80)", "line 2: hg is '12.10 (82)', not a number"),
        ("home,away,score|P,Q,12.10 (82) - 13.2 (80)", "not a score"),
        ("Red 1,Red 2,Blue 1,Blue 2,Red Score,Blue Score|1,2,3,4,9,7", "a game has two sides"),
        ("p1,p2,p3,p4,score|P,Q,R,S,2-1", "further players in 'p3', 'p4'"),
        ("model_a,model_b,winner|P,Q,0|P,Q,1", "could be either side"),
        ("left,right,choice|P,Q,1|P,Q,0", "line 3: a winner of 0 could be either side"),
        ("left,right,choice|P,Q,-1|P,Q,1", "line 2: a winner of -1 could be either side"),
        ("left,right,winner|P,Q,left|P,Q,lfet", "line 3: winner is 'lfet'"),
        ("player1,player2,score|P,Q,6-4 2-1 RET", "not a score"),
        ("home,away,score|P,Q,0-2|P,Q,2025-01-03 00:00:00", "line 3: score is '2025-01-03"),
        ("home,away,result|P,Q,Feb-00", "turned a score into a date"),
        ("home,away,score|P,Q,45660", "turned a score into a date"),
        ("winner,loser,count|P,Q,0.5", "not a whole number"),
        (",P,Q|P,,0.7|Q,0.3,", "line 2: a cell is '0.7', not a number of wins"),
        (",P,Q|P,,1|Q,2,|R,1,1", "line 4: the matrix has no column for 'R'"),
        ("winner,winner_partner,loser,loser_partner|P,Q,R,S", "a game has two sides"),
        ("Team 1 Player 1,Team 1 Player 2,Team 2 Player 1,Team 2 Player 2|P,Q,R,S", "two sides"),
        ("game_id,player,score|1,P,3|1,Q,2|1,R,1", "has 3 rows, and a game has two sides"),
        ("date,team,opponent,gf,ga|2020-01-01,P,Q,3,1|2020-01-01,Q,P,2,3", "line 3; if each row"),
        ("game_id,team,opponent,wl|1,P,R,W|1,Q,P,L|2,R,Q,W", "line 2: 'R' is not the team in"),
        ("team,opponent,result|P,Q,W|Q,P,L|P,Q,W", "line 4: the opponent does not list"),
        ("date,opponent,result|2020-01-01,Q,W", "no column names the team"),
        ("us,them,q1,q2,score|P,Q,7,3,21-14", "not in a known layout"),
        ("1st,2nd,3rd|P,Q,R", "a game has two sides"),
        ("date,team,pts|2020-01-01,P,3", "one row for each team"),
        ("us,them,result|P,Q,W", "--column team1=HEADER"),
    ],
)
def test_refused(text, message):
    with pytest.raises(fr.InputError, match=re.escape(message)):
        read(text)


def test_what_a_message_advises_works():
    check("Team 1,Team 2,Score 1,Score 2|P,Q,2,1", "P 2-1 Q", columns={"home": 1, "away": 2})
    check(f"{S},status|P,Q,2,1,Postponed", "P 2-1 Q", columns={"status": None})
    check("winner,loser,Weight|P,Q,125", "P > Q N", columns={"weight": None})
    check("model_a,model_b,winner|P,Q,0", "P < Q N", columns={"result": "winner"})
    names = {"team1": "team", "team2": "opponent"}
    check("team,opponent,result|P,Q,W|Q,P,L", "P > Q N|Q < P N", columns=names)
    check("team,opponent,gf,ga|P,Q,2,1|Q,P,1,2", "P 2-1 Q N|Q 1-2 P N", columns=names)
    check("team,opponent,result|P,Q,L 9-7", "P < Q N", columns={"score": None})
    check("Tie,Team,Pts|1,P,3|1,Q,2", "P 3-2 Q N", columns={"game": "Tie"})


def test_a_mapping_that_calls_losers_winners_is_refused():
    with pytest.raises(fr.InputError, match="line 3: the row says that its winner lost"):
        read("us,them,result|P,Q,W|P,Q,L", columns={"winner": "us", "loser": "them"})


def test_each_team_in_a_file_of_its_own():
    """Any league, listed by both teams in any order, gives its games once."""
    random = np.random.default_rng(0)
    home = random.integers(0, 6, 300)
    games = pl.DataFrame(
        {"home": home, "away": (home + random.integers(1, 6, 300)) % 6}
        | {"hg": random.integers(1, 4, 300), "ag": random.integers(0, 4, 300)}
        | {"date": np.datetime64("2020-01-01") + random.integers(0, 9, 300).astype("m8[D]")}
    )
    sides = [
        games.select("date", team=a, opponent=b, gf=x, ga=y, venue=pl.lit(venue))
        for a, b, x, y, venue in (
            ("home", "away", "hg", "ag", "H"),
            ("away", "home", "ag", "hg", "A"),
        )
    ]
    files = pl.concat(sides).sample(fraction=1, shuffle=True, seed=0).partition_by("team")
    assert sorted(listing(fr.read(files))) == sorted(listing(fr.read(games)))


def test_frames_are_read_by_their_cells_too():
    wins = pd.DataFrame([[0, 2], [1, 0]], ["P", "Q"], ["P", "Q"])
    crossed = pd.crosstab(pd.Series([*"PPQ"], name="winner"), pd.Series([*"QQP"], name="loser"))
    for matrix in (wins, crossed, pl.DataFrame({"": ["P", "Q"], "P": [0, 1], "Q": [2, 0]})):
        assert fr.read(matrix).records.tolist() == [[2, 1, 0], [1, 2, 0]]
    columns = {"winner": ["P", "P"], "x": [None, "@"], "loser": ["Q", "Q"]}
    for frame in (pd.DataFrame(columns), pl.DataFrame(columns), pl.LazyFrame(columns)):
        assert listing(fr.read(frame)) == ["P > Q", "Q < P"]


@pytest.mark.parametrize(
    "moment", ["1447552800", "1447552800.25", "1447552800000", "1447552800000000000"]
)
@pytest.mark.parametrize("header", ["date", "tstamp"])
def test_unix_times(header, moment):
    text = f"winner,loser,{header}|P,Q,{moment}"
    assert (days(read(text)), "UTC" in read(text).notes[0]) == (["2015-11-15"], True)
    assert days(read(text + "|P,Q,", timezone="America/Chicago")) == ["2015-11-14", "NaT"]


def test_a_time_of_day_is_no_date():
    assert days(read("winner,loser,time|P,Q,19:30")) == ["NaT"]


@pytest.mark.parametrize(
    "column", ["playoff|P,Q,|P,Q,w", "is_postseason|P,Q,0|P,Q,1", "week|P,Q,3|P,Q,Wild Card"]
)
def test_postseason(column):
    assert read(f"winner,loser,{column}").rows.stage.tolist() == [0, Stage.POSTSEASON]


def test_names_match_across_underscores_and_spaces():
    games = read("winner,loser|Ohio_St,Air Force|Air Force,Navy", aliases={"navy": "US_Navy"})
    ranking = fr.colley(games.select(members=["Ohio St", "air_force", "US Navy"]))
    assert ranking["ohio st"] > ranking["Air_Force"] > ranking["US Navy"]
