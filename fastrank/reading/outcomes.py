"""Each game's result, from every column that speaks of it. Columns that disagree are an error."""

import itertools

import numpy as np

from fastrank.games.build import result_from_scores
from fastrank.sources.columns import is_missing

from . import values
from .roles import BY_WINNER
from .scores import Scores, is_written_backwards, read_scores
from .sheets import Arrays, Sheet
from .statements import ANY, FIRST, SECOND, TIE, Statement, mirrored, read_statement
from .unplayed import false_ties, states
from .values import GameStatus

_NAMING = ("winner", "result", "won1", "loser", "won2")
_OF_THE_LOSER = ("loser", "won2", "forfeit")
# The result for each set of possible outcomes. "Did not win", alone, is a loss.
_RESULTS = np.array([np.nan, 0, 0.5, 0, 1, np.nan, 1, np.nan])
_POSSIBLE = np.array([SECOND, TIE, FIRST, ANY], np.int8)  # for 0, 1/2, 1 and NaN


def read_outcome(sheet: Sheet, circumstances: Arrays) -> Arrays:
    """`result`, and the scores if there are any, for the first side and the second."""
    scores = read_scores(sheet)
    state = states(sheet)
    result = None if scores is None else result_from_scores(*scores)
    if sheet.sides == BY_WINNER and scores is not None:
        _check_winners_score(sheet, *scores)
    statements = _statements(sheet, result, state)
    stated: np.ndarray | bool = False
    if statements:
        scores = scores and _winners_score_first(sheet, scores, statements)
        result, stated = _agreed(sheet, scores, statements)
    elif result is None:
        result = np.full(len(sheet), np.nan)
    if sheet.sides == BY_WINNER:
        result[np.isnan(result) & ((scores is None) | (state == GameStatus.AWARDED))] = 1

    unplayed = _stopped(sheet, state, result) | sheet.called_off
    if scores is not None and not sheet.layout.knows_called_off:
        vouched = stated | (state == GameStatus.PLAYED)
        unplayed |= false_ties(
            sheet, scores, (result == 0.5) & np.logical_not(unplayed), vouched, circumstances
        )
    if "notes" in sheet and sheet.layout.is_generic:  # free text decides no game, but casts doubt
        doubtful = sheet.test("notes", values.is_irregular) & ~(np.isnan(result) | unplayed)
        sheet.note_rows(doubtful, "a game counts as it stands, though noted as", "notes")
    arrays = {"result": result}
    if scores is not None:
        arrays |= {"home_score": scores[0], "away_score": scores[1]}
    if np.any(unplayed):
        arrays = {name: np.where(unplayed, np.nan, column) for name, column in arrays.items()}
    return arrays


def _check_winners_score(sheet: Sheet, high: np.ndarray, low: np.ndarray) -> None:
    advice = _winners_alone(sheet)
    sheet.refuse(
        high < low, lambda i: f"the winner's score {high[i]:g} is below {low[i]:g}{advice}"
    )
    says_so = "tie" in sheet or "result" in sheet or "tie" in sheet.header("winner")
    if sheet.layout.is_generic and not says_so:
        level = (high == low) & (high > 0)
        sheet.note_rows(level, "a winner and a loser with level scores have tied")


def _winners_alone(sheet: Sheet) -> str:
    return f". To go by the winners alone, {sheet.how_to_ignore('score', 'the scores')}"


def _statements(sheet: Sheet, result: np.ndarray | None, state: np.ndarray) -> list[Statement]:
    roles = [role for role in (*_NAMING, "forfeit") if role in sheet and role not in sheet.sides]
    by_score = _as_possible(result) if result is not None and roles else None
    found = []
    for role in roles:
        reverse = role in _OF_THE_LOSER
        if role == "forfeit" and values.are_flags(sheet.columns[role].texts):
            continue
        hint = mirrored(by_score) if reverse and by_score is not None else by_score
        _, possible, unread = read_statement(sheet, role, hint)
        if role == "forfeit":  # it says who lost, or nothing; `states` has the rest
            possible = np.where((possible == FIRST) | (possible == SECOND), possible, ANY)
            unread = np.zeros_like(unread)
        found.append(Statement(role, mirrored(possible) if reverse else possible, unread))
    for role, outcome in (("tie", TIE), ("forfeit1", SECOND), ("forfeit2", FIRST)):
        if role in sheet:
            flags = sheet.flags(role)
            found.append(Statement(role, np.where(flags, outcome, ANY), np.zeros_like(flags)))
    if not found:
        return found
    decided = (state > GameStatus.PLAYED) | (result is not None) | (sheet.sides == BY_WINNER)
    for statement in found:
        decided = decided | (statement.possible != ANY)
    for role, _, unread in found:
        _report_unread(sheet, role, unread, needed=~decided | (role in sheet.mapped))
    return found


def _report_unread(sheet: Sheet, role: str, unread: np.ndarray, needed: np.ndarray) -> None:
    """A cell that cannot be read is an error, unless another column decides its game."""
    column, header = sheet.columns[role], sheet.header(role)
    wanted = "not one of the teams, their side, or a tie"
    sheet.refuse(unread & needed, lambda i: f"{header} is {column[i][:60]!r}, {wanted}")
    sheet.note_rows(unread, f"left out {header} where it names no side, as", role)


def _as_possible(result: np.ndarray) -> np.ndarray:
    return _POSSIBLE[np.fmin(2 * result, 3).astype(np.int8)]


def _winners_score_first(sheet: Sheet, scores: Scores, statements: list[Statement]) -> Scores:
    """Scores in one cell belong to the winner and the loser, if the higher is always first."""
    if "score" not in sheet or sheet.sides == BY_WINNER:
        return scores
    high, low = scores[::-1] if is_written_backwards(sheet) else scores
    possible = np.bitwise_and.reduce([statement.possible for statement in statements])
    agrees = possible & _as_possible(result_from_scores(*scores))
    told = (possible == FIRST) | ((possible & FIRST) == 0)
    against, untold = np.count_nonzero((high > low) & (agrees == 0)), (high > low) & ~told
    if (high < low).any() or against <= untold.any():  # one such row may be a slip
        return scores
    sheet.refuse(untold, lambda _: "the winner's score comes first, and no team is named as winner")
    sheet.note(f"in {sheet.header('score')}, the winner's score is taken to come first")
    return np.where(possible == FIRST, high, low), np.where(possible == FIRST, low, high)


def _agreed(
    sheet: Sheet, scores: Scores | None, statements: list[Statement]
) -> tuple[np.ndarray, np.ndarray]:
    """The result that all columns allow, and where some column states it."""
    by_score = np.full(len(sheet), ANY)
    if scores is not None:
        by_score = _as_possible(result_from_scores(*scores))
    # A level score, or a result of "tie", may have been followed by a tie-break.
    level = by_score == TIE
    decisive = np.where(level, ANY, by_score)
    firm, told_tie = [], np.zeros(len(sheet), bool)
    for role, possible, _ in statements:
        if scores is not None:
            _check_against_score(sheet, role, possible & decisive == 0, possible, scores)
        if role == "result":
            told_tie = possible == TIE
            possible = np.where(told_tie, ANY, possible)
        firm.append((role, possible))
    for (role, ours), (other, theirs) in itertools.combinations(firm, 2):
        _check_against(sheet, role, other, ours & theirs == 0)
    possible = np.bitwise_and.reduce([its for _, its in firm])
    stated = told_tie | (possible == FIRST) | (possible == SECOND) | (possible == TIE)
    level |= told_tie
    broken = level & (possible & TIE == 0)
    sheet.note_rows(broken, "the winner that is named wins a level game")
    result = _RESULTS[np.where(level & (possible & TIE > 0), TIE, possible & decisive)]
    if scores is not None:
        # Flags and formulas fill in the rows of games to come, too.
        vague = (by_score == ANY) & (possible != FIRST) & (possible != SECOND)
        tied = vague & stated
        sheet.note_rows(tied, "a tie with no score is taken as unplayed")
        result[vague] = np.nan
    return result, stated


def _check_against_score(
    sheet: Sheet, role: str, differs: np.ndarray, possible: np.ndarray, scores: Scores
) -> None:
    def cause(row: int) -> str:
        complete = not ((possible == ANY) & (np.abs(scores[0] - scores[1]) > 0)).any()
        advice = _winners_alone(sheet) if complete else f"; {sheet.how_to_ignore(role)}"
        told = f"{sheet.header(role)} is {sheet.columns[role][row]!r}"
        return f"{told}, which contradicts the score {scores[0][row]:g}-{scores[1][row]:g}{advice}"

    sheet.refuse(differs, cause)


def _check_against(sheet: Sheet, role: str, other: str, differs: np.ndarray) -> None:
    def cause(row: int) -> str:
        ours, theirs = (f"{sheet.header(r)} {sheet.columns[r][row]!r}" for r in (role, other))
        return f"{ours} contradicts {theirs}; {sheet.how_to_ignore(other, 'the second')}"

    sheet.refuse(differs, cause)


def _stopped(sheet: Sheet, state: np.ndarray, result: np.ndarray) -> np.ndarray | bool:
    """The games that have no result after all, by what the file says of their state."""
    if sheet.sides == BY_WINNER and (lost := result == 0).any():
        advice = "map the two names as team1 and team2 instead"
        sheet.refuse(lost, lambda _: f"the row says that its winner lost; {advice}")
    if state.max() <= GameStatus.PLAYED:
        return False
    decided = np.abs(result - 0.5) == 0.5
    if "status" in sheet and sheet.sides != BY_WINNER:
        status, advice = sheet.columns["status"], sheet.how_to_ignore("status")
        early = status.map(
            lambda t: not is_missing(t) and values.state(t) == GameStatus.NOT_STARTED
        )
        sheet.refuse(
            early & decided,
            lambda i: f"{sheet.header('status')} is {status[i]!r}, yet it has a winner; {advice}",
        )
    unknown = (state == GameStatus.AWARDED) & ~decided
    sheet.note_rows(unknown, "a forfeit with no winner is taken as unplayed")
    cut = (state == GameStatus.STOPPED) & decided
    sheet.note_rows(cut, "an unfinished game is unplayed, whatever its score")
    return (state > GameStatus.AWARDED) | unknown
