"""Any source as cells of text, with nothing known yet of games."""

from .types import TableSource as TableSource
