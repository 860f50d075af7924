"""Game results, and the rules that decide who is ranked."""

from .games import Games
from .names import Name
from .rows import Rows, Stage

__all__ = ["Games", "Name", "Rows", "Stage"]
