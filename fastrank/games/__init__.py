"""Game results, and the rules that decide who is ranked."""

from fastrank.base.names import Name

from .games import Games
from .rows import Rows, Stage

__all__ = ["Games", "Name", "Rows", "Stage"]
