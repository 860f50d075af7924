"""Drawing the games of a block of simulated seasons."""

from typing import NamedTuple

import numpy as np

from ..core.generator import bits
from ..core.jit import inline, subroutine
from ..core.vectors import (
    LANES,
    Lanes,
    absolute,
    add,
    every,
    floor,
    if_above,
    larger,
    load,
    normal_distribution,
    smaller,
    store,
)
from .networks import HOSTED_SUM, Block, add_game

# Games are alike if their winners had like edges: band = floor(edge / WIDTH) + EVEN, clipped.
BANDS, BAND_WIDTH, EVEN_BAND = 8, 0.45, 2
QUANTILES = 32  # margins kept for each band
OUTCOMES = (2, 3, BANDS, QUANTILES)  # neutral or hosted; away win, tie or home win; the margin


class Fixtures(NamedTuple):
    """The games to come, week by week, and the model that draws them."""

    week_start: np.ndarray
    home: np.ndarray
    away: np.ndarray
    hosted: np.ndarray
    weight: np.ndarray
    head_start: np.ndarray  # the home side's edge between equals
    fixed: np.ndarray  # the result, or -1 to draw it
    pair: np.ndarray  # by game and side: `Conferences.pair`, or -1 outside the conference
    slope: np.ndarray  # by stage: the edge for one standard deviation of rating
    home_edge: float
    close_draws: float
    blind_draws: float
    terms: np.ndarray  # by outcome: what `add_game` takes


class Results(NamedTuple):
    outcome: np.ndarray  # by game, title games last
    wins: np.ndarray
    losses: np.ndarray
    pair_wins: np.ndarray
    record: np.ndarray
    terms: np.ndarray  # scratch, 4 rows
    scratch: np.ndarray  # 4 rows


@subroutine
def _draw(
    table: np.ndarray,
    results: Results,
    keys: np.ndarray,
    game: int,
    edge: Lanes,
    close_draws: float,
    blind_draws: float,
    fixed: float,
    hosted: bool | np.bool_,
) -> Lanes:
    """The home side's result; its outcome and that outcome's terms go into `results`."""
    scratch, terms = results.scratch, results.terms
    for lane in range(LANES):
        draw = bits(keys[lane], game)
        scratch[0, lane] = np.int32(draw >> np.uint64(41))
        scratch[1, lane] = np.int32(draw & np.uint64(QUANTILES - 1))
    # `Odds.chance` and `Odds.draw`, in lanes. A draw takes the same width from each side.
    chance = normal_distribution(edge)
    close = smaller(chance * (1.0 - chance) * (2 * close_draws), smaller(chance, 1.0 - chance))
    half_draw = close * (1 - blind_draws) + blind_draws / 2
    lead = chance * (1 - blind_draws) + blind_draws / 2 - (load(scratch, 0) + 0.5) * 2.0**-23
    result = if_above(lead, half_draw, 1.0, if_above(lead + half_draw, 0.0, 0.5, 0.0))
    if fixed >= 0:
        result = every(fixed)
    band = floor(edge * (result - 0.5) * (2 / BAND_WIDTH)) + EVEN_BAND
    band = smaller(larger(band, 0.0), BANDS - 1)
    kind = (result * 2.0 + 3 * hosted) * BANDS + band
    store(results.outcome, game, kind * QUANTILES + load(scratch, 1))
    for lane in range(LANES):
        outcome = np.uint32(results.outcome[game, lane])
        for term in range(4):
            terms[term, lane] = table[outcome, term]
    return result


@inline
def result_of(outcome: float) -> int:
    """0 for an away win, 1 for a tie and 2 for a home win."""
    return int(outcome) // (BANDS * QUANTILES) % 3


@subroutine
def play_week(
    fixtures: Fixtures,
    room: np.ndarray,
    block: Block,
    results: Results,
    keys: np.ndarray,
    week: int,
) -> None:
    for game in range(fixtures.week_start[week], fixtures.week_start[week + 1]):
        home, away, hosted = fixtures.home[game], fixtures.away[game], fixtures.hosted[game]
        gap = load(block.strength, home) - load(block.strength, away)
        edge = gap * fixtures.slope[week] + fixtures.head_start[game]
        close, blind = fixtures.close_draws, fixtures.blind_draws
        fixed, weight = fixtures.fixed[game], fixtures.weight[game]
        result = _draw(fixtures.terms, results, keys, game, edge, close, blind, fixed, hosted)
        add_game(room, block, home, away, every(weight), results.terms)
        add(block.scalars, HOSTED_SUM, load(results.terms, 2) * (weight * hosted))
        for side in range(2):
            team, own = (away, 1.0 - result) if side else (home, result)
            add(results.wins, team, floor(own))
            add(results.losses, team, floor(1.0 - own))
            if fixtures.pair[game, side] >= 0:
                add(results.pair_wins, fixtures.pair[game, side], own)
                add(results.record, team, own)


@subroutine
def play_title_games(
    fixtures: Fixtures,
    title_game: np.ndarray,
    room: np.ndarray,
    block: Block,
    results: Results,
    keys: np.ndarray,
    finalists: np.ndarray,
    champions: np.ndarray,
) -> None:
    """Pairings differ between lanes, so each is added as a game that weighs nothing elsewhere."""
    scratch, size = results.scratch, len(block.end)
    slope = fixtures.slope[len(fixtures.week_start) - 1]
    for conference in range(len(finalists)):
        first, second = finalists[conference, 0], finalists[conference, 1]
        for lane in range(LANES):
            champions[conference, lane] = first[lane]
        if not title_game[conference]:
            continue
        for lane in range(LANES):
            scratch[2, lane] = (
                block.strength[first[lane], lane] - block.strength[second[lane], lane]
            )
            scratch[3, lane] = first[lane] * size + second[lane]
        game, edge = len(fixtures.home) + conference, load(scratch, 2) * slope
        no_ties, unfixed, hosted = np.float64(0), np.float64(-1), np.bool_(False)
        result = _draw(fixtures.terms, results, keys, game, edge, no_ties, no_ties, unfixed, hosted)
        store(scratch, 2, result)
        for lane in range(LANES):
            if scratch[2, lane] == 0:
                champions[conference, lane] = second[lane]
            if scratch[3, lane] >= 0:
                pairings = load(scratch, 3)
                apart = absolute(pairings - scratch[3, lane])
                store(scratch, 3, if_above(apart, 0.5, pairings, -1.0))
                weight = if_above(apart, 0.5, 0.0, 1.0)
                add_game(room, block, first[lane], second[lane], weight, results.terms)
