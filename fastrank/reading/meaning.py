"""A sheet's text as the columns of `Rows`."""

from functools import partial

import numpy as np

from fastrank.games.build import result_from_scores
from fastrank.sources.columns import is_missing

from . import values
from .dates import read_days
from .sheets import SCORES_OF, Sheet

Arrays = dict[str, np.ndarray]


def interpret(sheet: Sheet) -> Arrays:
    """`home` and `away` index the texts of the first side and then those of the second."""
    if sheet.layout.mend:
        sheet.layout.mend(sheet)
    first, second = (sheet.columns[side] for side in sheet.sides)
    arrays = {"home": first.codes, "away": second.codes + len(first.texts)}
    arrays |= _winner_outcome(sheet) if sheet.sides[0] == "winner" else _home_outcome(sheet)
    arrays |= _circumstances(sheet) | sheet.known
    if "completed" in sheet or np.any(sheet.called_off):
        over = sheet.flags("completed", True)
        over &= np.logical_not(sheet.called_off)
        for name in arrays.keys() & {"result", "home_score", "away_score"}:
            arrays[name] = np.where(over, arrays[name], np.nan)
    if "weight" in sheet:
        weight = sheet.parse("weight", values.number, "a number")
        # A played game's missing weight is refused later.
        arrays["weight"] = np.where(np.isnan(weight) & np.isnan(arrays["result"]), 1.0, weight)

    venue = arrays.pop("venue") if "venue" in arrays else _venue(sheet)
    arrays["neutral"] = venue == 0
    if (road := venue < 0).any():
        arrays["result"] = np.where(road, 1 - arrays["result"], arrays["result"])
        for home, away in (("home", "away"), ("home_score", "away_score")):
            if home in arrays:
                a, b = arrays[home], arrays[away]
                arrays[home], arrays[away] = np.where(road, b, a), np.where(road, a, b)
    return arrays


def _scores(sheet: Sheet) -> tuple[np.ndarray, np.ndarray]:
    first, second = (sheet.parse(role, values.score, "a number") for role in SCORES_OF[sheet.sides])
    if not sheet.table.ends_cleanly and np.isnan(first[-1]) != np.isnan(second[-1]):
        raise sheet.table.error(int(sheet.lines[-1]), "one score is missing; the file is cut short")
    return first, second


def _paired_scores(sheet: Sheet, role: str) -> list[np.ndarray]:
    sides = (partial(values.score_in_pair, side=side) for side in (0, 1))
    return [sheet.parse(role, side, "a score such as 21-14") for side in sides]


def _winner_outcome(sheet: Sheet) -> Arrays:
    tie = sheet.flags("tie")
    tie |= sheet.test("result", lambda text: text.lower() in ("d", "t", "draw", "tie"))
    if "winner_score" in sheet:
        high, low = _scores(sheet)
    elif "score" in sheet.mapped & sheet.columns.keys() or _holds_pairs(sheet, "score"):
        pair = _paired_scores(sheet, "score")
        high, low = np.max(pair, axis=0), np.min(pair, axis=0)
    else:
        return {"result": np.where(tie, 0.5, 1.0)}
    sheet.refuse(high < low, lambda i: f"the winner's score {high[i]:g} is below {low[i]:g}")
    sheet.refuse(tie & (high > low), lambda i: f"{high[i]:g}-{low[i]:g} is marked as a tie")
    return {"result": result_from_scores(high, low), "home_score": high, "away_score": low}


def _holds_pairs(sheet: Sheet, role: str) -> bool:
    texts = [t for t in sheet.columns[role].texts if not is_missing(t)] if role in sheet else []
    return bool(texts) and all(map(values.is_score_pair, texts))


def _home_outcome(sheet: Sheet) -> Arrays:
    told = next((role for role in ("result", "winner") if role in sheet), None)
    if SCORES_OF[sheet.sides][0] in sheet:
        home, away = _scores(sheet)
    elif "score" in sheet or _holds_pairs(sheet, "result"):
        role = "score" if "score" in sheet else "result"
        told = None if told == role else told
        home, away = _paired_scores(sheet, role)
        if sheet.places[sheet.sides[0]] > sheet.places[sheet.sides[1]]:
            home, away = away, home
    else:
        result = _told_result(sheet, told) if told else np.full(len(sheet), np.nan)
        return {"result": np.where(sheet.flags("tie"), 0.5, result)}
    result = result_from_scores(home, away)
    if "tie" in sheet.mapped:
        result[sheet.flags("tie")] = 0.5
    if told in sheet.mapped:
        stated = _told_result(sheet, told)
        against = np.abs(stated - result) == 1
        sheet.refuse(against, lambda i: f"{sheet.headers[told] or told} contradicts the score")
        result = np.where(np.isnan(stated), result, stated)
    return {"result": result, "home_score": home, "away_score": away}


def _told_result(sheet: Sheet, role: str) -> np.ndarray:
    """From a column that holds the winner's name, or a code such as H, D or A."""
    column = sheet.columns[role]
    result = column.map(lambda text: values.RESULTS.get(text.lower(), np.nan), float)
    home_won, away_won = (sheet.same_text(role, side) for side in sheet.sides)
    if {"0", "2"} <= set(column.texts):
        coded = column.map("2".__eq__) & ~home_won & ~away_won
        sheet.refuse(coded, lambda _: "results of both 0 and 2 are unclear; write H, D or A")
    if role == "winner" or (home_won | away_won | column.map(is_missing)).all():
        result = np.where(home_won, 1.0, np.where(away_won, 0.0, result))
    else:
        result = np.where(np.isnan(result) & (home_won | away_won), home_won, result)
    header, unknown = sheet.headers[role] or role, np.isnan(result) & ~column.map(is_missing)
    sheet.refuse(unknown, lambda i: f"{header} is {column[i]!r}, not one of the teams, H, D or A")
    return result


def _venue(sheet: Sheet) -> np.ndarray:
    """1, 0 or -1: the first side is at home, on a neutral field, or away."""
    by_winner = sheet.sides[0] == "winner"
    hosted = sheet.sides[0] == "home" or (not by_winner and "neutral" in sheet)
    venue = np.full(len(sheet), hosted, np.int8)
    # A column called venue more often names stadiums.
    worded = sheet.test("venue", lambda text: text.lower() in values.VENUES).any()
    if sheet.sides[0] == "home":
        venue[sheet.test("venue", lambda text: text.lower() in ("n", "neutral"))] = 0
    elif worded or ("venue" in sheet and "venue" in sheet.mapped):
        wanted = "home, away or neutral"
        venue = sheet.parse("venue", lambda t: values.VENUES[t.lower()], wanted, 0, np.int8)
    elif by_winner and "home" in sheet:
        won, lost = (sheet.same_text("home", side) for side in sheet.sides)
        venue = won.astype(np.int8) - lost
    if "neutral" in sheet:
        words = values.FLAGS | {"neutral": True, "home": False, "h": False}
        # N means no beside Y or alone, and neutral beside blanks or H.
        texts = {text.lower() for text in sheet.columns["neutral"].texts}
        words["n"] = "y" not in texts and not texts.isdisjoint(("", "h"))
        venue[sheet.parse("neutral", lambda t: words[t.lower()], "true or false", False, bool)] = 0
    return venue


def _circumstances(sheet: Sheet) -> Arrays:
    arrays = {}
    if "date" in sheet and "date" not in sheet.known:
        arrays["date"] = read_days(sheet)
    if "season" in sheet or "year" in sheet:
        role = "season" if "season" in sheet else "year"
        season = sheet.parse(role, values.season, "a year", 0, np.int16)
        # A year that only repeats the date's would put January bowls in the wrong season.
        dated = role == "year" and "date" in arrays
        if not dated or (arrays["date"].astype("M8[Y]").view(int) + 1970 != season).any():
            arrays["season"] = season
    if "week" in sheet:
        arrays["week"] = sheet.columns["week"].map(values.week, np.int16)
    if "stage" in sheet:
        arrays["stage"] = sheet.columns["stage"].map(values.stage, np.int8)
    if "conference_game" in sheet:
        arrays["conference_game"] = sheet.flags("conference_game", -1)
    return arrays
