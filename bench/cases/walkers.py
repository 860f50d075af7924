import functools
import itertools
import multiprocessing

import numpy as np

import fastrank as fr
from fastrank.benchmarks.peers import quantecon_chain
from fastrank.kernels.walk.crowd import walk_crowd
from fastrank.walkers.tables import Transitions
from tests.leagues import acc5

from ..harness import Sides, case, data, fresh, real_season

PEER = "QuantEcon simulate_indices"
STEPS = 10**9


def beside_quantecon(load, steps=STEPS, peer_steps=2_000_000, p=0.75):
    """The peer gets its chain ready made and sparse, its fastest form, and does not count."""
    games = load()
    chain = functools.cache(lambda: quantecon_chain(games, p))

    def agree(ours, path):
        assert ours.steps == steps
        seen = np.bincount(path, minlength=len(games.teams))
        assert np.corrcoef(seen, ours.walk.visits.sum(axis=0))[0, 1] > 0.7

    rng = np.random.default_rng(0)
    return Sides(
        lambda: fr.simulate(fresh(games), p=p, steps=steps, threads=1),
        lambda: chain().simulate_indices(peer_steps, init=0, random_state=rng),
        steps,
        peer_steps,
        "steps",
        agree,
    )


def from_file(name):
    return lambda: fr.read(data(name))


for job, target, arguments in [
    ("a season, 10^9 steps", 125, (real_season,)),
    ("a season at p = 0.6, 10^9 steps", 125, (real_season, STEPS, 2_000_000, 0.6)),
    ("a season at p = 0.93, 10^9 steps", 125, (real_season, STEPS, 2_000_000, 0.93)),
    ("a season, 10^10 steps", 200, (real_season, 10**10)),
    ("a season, 10^6 steps", 10, (real_season, 10**6, 10**6)),
    ("2020 at p = 0.97, 10^8 steps", None, (from_file("cfbd/2020.csv"), 10**8, 2_000_000, 0.97)),
    ("five teams, 10^9 steps", None, (acc5,)),
    ("basketball, 10^10 steps", 75, (from_file("massey/2019games.txt"), 10**10)),
    ("international soccer, 10^10 steps", 75, (from_file("soccer/results.csv"), 10**10)),
    ("100,000 teams, 10^10 steps", 200, (lambda: fr.synthetic(100_000), 10**10, 10_000_000)),
]:
    prepare = functools.partial(beside_quantecon, *arguments)
    case(f"simulate, {job}", peer=PEER, target=target)(prepare)


@case("simulate, a season, 10^9 steps", peer="NumPy, 8,192 walkers abreast")
def beside_numpy():
    """The peer gets its alias table ready made, and counts its warm-up too."""
    games = real_season()
    rows = Transitions.of(fr.random_walk(games).chain)
    first, degree = rows.first.astype(np.intp), np.diff(rows.first).astype(float)
    slots = rows.alias_slots().reshape(-1, 3)
    edge, onward = slots[:, 0] / 2**32 + np.arange(len(slots)), slots[:, 1:].astype(np.intp).ravel()
    rng, walkers, rounds = np.random.default_rng(0), 8192, 500

    def walk():
        at, visits = rng.integers(len(degree), size=walkers), np.zeros(len(degree), int)
        for _ in range(rounds):
            draw = first.take(at) + degree.take(at) * rng.random(walkers)
            slot = draw.astype(np.intp)
            at = onward.take(2 * slot + (draw >= edge.take(slot)))
            visits += np.bincount(at, minlength=len(degree))
        return visits

    def agree(ours, visits):
        assert np.corrcoef(visits, ours.walk.visits.sum(axis=0))[0, 1] > 0.99

    def ours():
        return fr.simulate(fresh(games), steps=STEPS, threads=1)

    return Sides(ours, walk, STEPS, walkers * rounds, "steps", agree)


@case("simulate, a season, 10^9 steps", peer="its own kernel on one dense crowd")
def ceiling():
    """No plan and no warm-up, and 100,000 walkers a team: the most that the kernel could give."""
    games = real_season()
    forks, teams = Transitions.of(fr.random_walk(games).chain).forks(), len(games.teams)
    crowd, visits = np.full(teams, 100_000, np.uint32), np.zeros((1, teams), np.int64)
    return Sides(
        lambda: fr.simulate(fresh(games), steps=STEPS, threads=1),
        lambda: walk_crowd(*forks, crowd, np.array([STEPS]), np.uint64(0), visits),
        STEPS,
        STEPS,
        "steps",
    )


def _alone(seed, threads=1):
    return fr.simulate(_season(), steps=STEPS * 2 * threads, seed=seed, threads=threads).steps


_season = functools.cache(real_season)


@case("simulate, two threads", peer="one thread", target=1.8, threads=2)
def second_thread():
    return Sides(lambda: _alone(0, 2), lambda: _alone(0), 4 * STEPS, 2 * STEPS, "steps")


@case("simulate, two threads", peer="two independent processes", target=1, threads=2)
def second_process():
    pool = multiprocessing.get_context("spawn").Pool(2)
    seeds = itertools.count()
    return Sides(
        lambda: _alone(0, 2),
        lambda: pool.map(_alone, [next(seeds), next(seeds)], chunksize=1),
        4 * STEPS,
        4 * STEPS,
        "steps",
    )
