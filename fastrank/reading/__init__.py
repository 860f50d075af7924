"""Files into `Games`: bytes (`files`), cells (`grids`), a layout's columns (`sheets`), rows."""

from .reader import read
from .side_tables import read_members, read_table

__all__ = ["read", "read_members", "read_table"]
