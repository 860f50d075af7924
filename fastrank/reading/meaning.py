"""A sheet's text as the columns of `Rows`."""

import numpy as np

from fastrank.games.rows import Stage

from . import values
from .dates import read_days
from .outcomes import read_outcome
from .sheets import Arrays, Sheet
from .tallies import weights
from .venues import read_venues


def interpret(sheet: Sheet) -> tuple[Arrays, np.ndarray]:
    """The columns, and the rows in which the second side has become `home`.

    `home` and `away` index the texts of the first side and then those of the second.
    """
    if sheet.layout.mend:
        sheet.layout.mend(sheet)
    first, second = (sheet.columns[side] for side in sheet.sides)
    arrays = _circumstances(sheet) | sheet.known
    arrays |= read_outcome(sheet, arrays)
    arrays |= {"home": first.codes, "away": second.codes + len(first.texts)}
    if (weight := weights(sheet, arrays["result"])) is not None:
        arrays["weight"] = weight

    venue = arrays.pop("venue") if "venue" in arrays else read_venues(sheet, arrays["result"])
    arrays["neutral"] = venue == 0
    if (road := venue < 0).any():
        arrays["result"] = np.where(road, 1 - arrays["result"], arrays["result"])
        for home, away in (("home", "away"), ("home_score", "away_score")):
            if home in arrays:
                a, b = arrays[home], arrays[away]
                arrays[home], arrays[away] = np.where(road, b, a), np.where(road, a, b)
    return arrays, road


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
    if "stage" in sheet or "week" in sheet:  # a round of the playoffs may stand for a week
        arrays["stage"] = sheet.columns["stage" if "stage" in sheet else "week"].map(
            values.stage, np.int8
        )
    if "postseason" in sheet:
        late = sheet.test("postseason", values.marks_postseason)
        arrays["stage"] = np.where(late, Stage.POSTSEASON, arrays.get("stage", Stage.REGULAR))
    if "conference_game" in sheet:
        arrays["conference_game"] = sheet.flags("conference_game", -1)
    return arrays
