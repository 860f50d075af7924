"""Cells of text into `Games`: a layout's columns (`sheets`), their meaning, and then rows."""

from .reader import read

__all__ = ["read"]
