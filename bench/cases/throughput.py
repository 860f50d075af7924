"""The jobs of `fastrank bench`, on its larger leagues: what a second thread gives."""

import dataclasses
import functools

import fastrank as fr
from fastrank.benchmarks.jobs import JOBS

from ..harness import case


def second_thread(job):
    games = fr.synthetic(job.teams[-1])
    one, two = job.prepare(games, 1, 1), job.prepare(games, 2, 1)
    return dataclasses.replace(two, peer=one.ours, peer_work=one.our_work, agree=None)


for name, job in JOBS.items():
    register = case(f"{name}, {job.teams[-1]:,} teams", peer="one thread", threads=2)
    register(functools.partial(second_thread, job))
