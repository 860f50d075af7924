"""Rating a block of simulated seasons again, starting from the week before."""

from ..core.jit import inline, subroutine
from ..core.vectors import (
    Lanes,
    absolute,
    add,
    all_within,
    every,
    larger,
    load,
    logarithm,
    multiply_add,
    root,
    smaller,
    store,
)
from .block_solvers import LARGEST, LEAST_SPREAD, diagonal, eliminate, relax, settle
from .networks import (
    CONSISTENT,
    HOME_EDGE,
    HOSTED_SUM,
    PLAIN,
    SHARE,
    SPREAD,
    STEPS,
    VOTES,
    Block,
    Network,
)

_MOST_HOME_STEPS = 50


@subroutine
def rate(network: Network, block: Block, stage: int, tolerance: float) -> bool:
    """Set `block.strength` to within `tolerance`; false if that cannot be done."""
    if network.form == CONSISTENT:
        solved = settle(network, block, stage, tolerance)
    else:
        solved = _solve(network, block, stage, load(block.scalars, SPREAD) * tolerance)
    return solved and _standardise(network, block, stage)


@inline
def _solve(network: Network, block: Block, stage: int, error: Lanes) -> bool:
    """Solve the linear equations, and with them least squares' home edge by Newton's method."""
    size, evidence = len(block.end), network.home_evidence[stage]
    edge = load(block.scalars, HOME_EDGE) * (evidence > 0)
    step, before = every(0.0), every(0.0)
    for turn in range(_MOST_HOME_STEPS):
        for team in range(size):
            right = load(block.source, team) - edge * network.net_home[stage, team]
            right += network.ridge[stage] * network.anchor[team]
            idle = network.group[stage, team] < 0
            store(block.right, team, every(1.0) if idle and network.form != PLAIN else right)
        if not (network.omega[stage] and relax(network, block, stage, error)):
            eliminate(network, block, stage)
        if evidence == 0:
            return True
        unexplained = load(block.scalars, HOSTED_SUM)
        unexplained -= edge * network.hosted[stage]
        for team in range(size):
            unexplained -= load(block.x, team) * network.net_home[stage, team]
        curvature = every(evidence)
        if turn:  # title games add evidence that differs by lane, so the secant measures it
            secant = larger((before - unexplained) / step, evidence)
            curvature = smaller(secant, network.hosted[stage])
        step, before = unexplained / curvature, unexplained
        edge += step
        store(block.scalars, HOME_EDGE, edge)
        if all_within(absolute(step), error * 0.5):
            return True
    return False


@subroutine
def _standardise(network: Network, block: Block, stage: int) -> bool:
    size, group, form = len(block.end), network.group[stage], network.form
    sums, members = block.right, block.lists[0]
    for team in range(size):
        members[team] = 0
        store(sums, team, 0.0)
    in_range = True
    for team in range(size):
        if group[team] < 0:
            continue
        value = load(block.x, team)
        if form == STEPS:
            value *= load(block.activity, team)
        elif form == VOTES:
            value *= diagonal(network, block, stage, team)
        in_range &= all_within(absolute(value), LARGEST)
        if SHARE <= form <= VOTES:
            in_range &= all_within(1 / LARGEST, value)
            value = logarithm(value)
        store(block.strength, team, value)
        add(sums, group[team], value)
        members[group[team]] += 1
    squares, rated = every(0.0), 0
    for team in range(size):
        value = every(0.0)
        if group[team] >= 0:
            mean = load(sums, group[team]) * (1 / members[group[team]])
            value = load(block.strength, team) - mean
            rated += 1
        store(block.strength, team, value)
        squares = multiply_add(value, value, squares)
    spread = larger(root(squares / rated), LEAST_SPREAD * network.unit)
    store(block.scalars, SPREAD, spread)
    scale = 1.0 / spread
    for team in range(size):
        store(block.strength, team, load(block.strength, team) * scale)
    return in_range
