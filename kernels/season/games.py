"""The games of simulated seasons: luck, strengths that drift, margins, and each team's totals."""

from typing import NamedTuple

import numpy as np

from ..core.generator import bits, stream_key
from ..core.jit import subroutine, vector_kernel
from ..core.vectors import (
    LANES,
    absolute,
    add,
    every,
    floor,
    if_above,
    larger,
    load,
    multiply_add,
    plain_loops,
    smaller,
    store,
)

# The home side's lead is slope * (its strength less the visitor's) + head_start + a standard
# normal. A lead within `band` of 0 is a tie; beyond it, each unit is `scale` steps of margin.
FIXTURE = np.dtype(
    [
        ("home", "u4"),
        ("away", "u4"),
        ("slope", "f4"),
        ("head_start", "f4"),
        ("band", "f4"),
        ("scale", "f4"),
        ("fixed", "f4"),  # the sign of the margin, or `DRAWN`
    ]
)
DRAWN = 2
WIDEST_MARGIN = 512  # in steps


class Drift(NamedTuple):
    """From one week to the next, a team's form fades, and news moves its form and its strength."""

    form_share: np.ndarray  # by team: the part of its first draw that is form
    kept: np.ndarray  # by week: the share of form that is left
    strength_gain: np.ndarray  # by week and team, for a standard normal piece of news
    form_gain: np.ndarray


@vector_kernel
def draw_values(
    seed: np.uint64,
    first_season: int,
    first_draw: int,
    values: np.ndarray,
    keys: np.ndarray,
    table: np.ndarray,
) -> None:
    """Fill the table with random ones of the values, of which there are up to 2^16, a power of 2.

    A draw depends on its season's number and its own alone. Each 64 random bits give four.
    `keys` is scratch, one for each lane.
    """
    plain_loops()
    mask, last = np.uint64(len(values) - 1), table.shape[1] - 1
    for block in range(len(table)):
        for lane in range(LANES):
            keys[lane] = stream_key(seed, first_season + block * LANES + lane)
        for row in range(0, last + 1, 4):
            first, second = table[block, row], table[block, min(row + 1, last)]
            third, fourth = table[block, min(row + 2, last)], table[block, min(row + 3, last)]
            for lane in range(LANES):
                draw = bits(keys[lane], first_draw + row)
                fourth[lane] = values[draw >> np.uint64(48) & mask]
                third[lane] = values[draw >> np.uint64(32) & mask]
                second[lane] = values[draw >> np.uint64(16) & mask]
                first[lane] = values[draw & mask]


@vector_kernel
def multiply(matrix: np.ndarray, widths: np.ndarray, table: np.ndarray, out: np.ndarray) -> None:
    """The matrix times each season's column. Past its width, a row of the matrix is all 0."""
    for block in range(len(table)):
        rows, product = table[block], out[block]
        for row in range(0, len(matrix), 2):  # two at a time, which share their loads
            other = min(row + 1, len(matrix) - 1)
            first = second = every(0.0)
            for column in range(max(widths[row], widths[other])):
                value = load(rows, column)
                first = multiply_add(matrix[row, column], value, first)
                second = multiply_add(matrix[other, column], value, second)
            store(product, row, first)
            store(product, other, second)


@subroutine
def play_games(
    fixtures: np.ndarray,
    start: int,
    stop: int,
    strength: np.ndarray,
    luck: np.ndarray,
    margin: np.ndarray,
) -> None:
    """One block's margins, in whole steps."""
    for game in range(start, stop):
        fixture, lead = fixtures[game], load(luck, game)
        if fixture["fixed"] == DRAWN:
            gap = load(strength, fixture["home"]) - load(strength, fixture["away"])
            lead += multiply_add(gap, fixture["slope"], fixture["head_start"])
            beyond = absolute(lead) - fixture["band"]
            sign = if_above(0.0, beyond, 0.0, if_above(lead, 0.0, 1.0, -1.0))
        else:
            beyond, sign = absolute(lead), every(fixture["fixed"])
        store(margin, game, sign * smaller(floor(beyond * fixture["scale"]) + 1.0, WIDEST_MARGIN))


@vector_kernel
def play_week(
    fixtures: np.ndarray,
    start: int,
    stop: int,
    strength: np.ndarray,
    luck: np.ndarray,
    margin: np.ndarray,
) -> None:
    for block in range(len(margin)):
        play_games(fixtures, start, stop, strength[block], luck[block], margin[block])


@vector_kernel
def play_drifting(
    fixtures: np.ndarray,
    week_start: np.ndarray,
    drift: Drift,
    news: np.ndarray,
    luck: np.ndarray,
    form: np.ndarray,
    strengths: np.ndarray,
    margin: np.ndarray,
) -> None:
    """Play each week, and move the strengths on to the next. `form` is one block of scratch."""
    size = len(form)
    for block in range(len(margin)):
        strength, told = strengths[block], news[block]
        for team in range(size):
            store(form, team, load(strength, team) * drift.form_share[team])
        for week in range(len(drift.kept)):
            start, stop = week_start[week], week_start[week + 1]
            play_games(fixtures, start, stop, strength, luck[block], margin[block])
            for team in range(size):
                piece, old = load(told, week * size + team), load(form, team)
                left = old * drift.kept[week]
                add(
                    strength, team, multiply_add(piece, drift.strength_gain[week, team], left - old)
                )
                store(form, team, multiply_add(piece, drift.form_gain[week, team], left))


@vector_kernel
def add_up(
    fixtures: np.ndarray,
    games: np.ndarray,
    cap: float,
    start: np.ndarray,
    margin: np.ndarray,
    totals: np.ndarray,
) -> None:
    """Each team's wins, losses and capped margins: those of `start`, and in these games."""
    for block in range(len(margin)):
        margins = margin[block]
        wins, losses, difference = totals[0, block], totals[1, block], totals[2, block]
        for team in range(len(wins)):
            store(wins, team, start[0, team])
            store(losses, team, start[1, team])
            store(difference, team, start[2, team])
        for game in games:
            home, away, lead = fixtures[game]["home"], fixtures[game]["away"], load(margins, game)
            won, lost = if_above(lead, 0.0, 1.0, 0.0), if_above(0.0, lead, 1.0, 0.0)
            lead = smaller(larger(lead, -cap), cap)
            add(wins, home, won)
            add(losses, home, lost)
            add(difference, home, lead)
            add(wins, away, lost)
            add(losses, away, won)
            add(difference, away, 0.0 - lead)
