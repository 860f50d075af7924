"""Real random walkers."""

from .simulation import Simulation, simulate
from .walk import Walk, walk_chains

__all__ = ["Simulation", "Walk", "simulate", "walk_chains"]
