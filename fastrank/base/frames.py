"""Polars frames, made from whole columns.

A query (`select`, `filter`, `sort`, `concat` and so on) runs on Polars' own threads. Those do not
survive a fork, so it would hang in a worker of the user's `multiprocessing` pool.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from .errors import InputError
from .names import Name

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl
    from matplotlib.figure import Figure as _Figure

# Names for annotations, which load no library.
Frame: TypeAlias = "pl.DataFrame"
PandasFrame: TypeAlias = "pd.DataFrame"
Figure: TypeAlias = "_Figure"


def frame_of(columns: Mapping[str, Any]) -> Frame:
    """NaN becomes null."""
    import polars as pl

    return pl.DataFrame(columns, nan_to_null=True)


def as_pandas(frame: Frame) -> PandasFrame:
    try:
        import pandas as pd
    except ImportError:
        raise InputError("to_pandas needs pandas: pip install pandas") from None
    return pd.DataFrame(frame.to_dict(as_series=False))


def team_column(teams: Sequence[Name]) -> "pl.Series":
    """Names as a column: integers if all are, else text."""
    import polars as pl

    numbered = all(isinstance(team, int) for team in teams)
    return pl.Series("team", teams if numbered else [str(team) for team in teams])


def optional_column(values: Any, blank: int = 0) -> "pl.Series":
    """Whole numbers, such as ranks, with null for `blank`."""
    import polars as pl

    values = np.asarray(values)
    return pl.Series(values).scatter(np.flatnonzero(values == blank), None)


def rows_of(frame: Frame, index: np.ndarray) -> Frame:
    return frame_of({column.name: column.gather(index) for column in frame.iter_columns()})


def without(frame: Frame, names: Collection[str]) -> Frame:
    return frame[:, [name for name in frame.columns if name not in names]]


def without_blanks(frame: Frame) -> Frame:
    """Only the columns that hold something; or all, if there are no rows."""
    return without(frame, [c.name for c in frame.iter_columns() if 0 < c.null_count() == len(c)])


def stacked(frames: Sequence[Frame]) -> Frame:
    """The frames end to end. A column that is text in any of them is text in all."""
    import polars as pl

    columns = []
    for parts in zip(*(frame.get_columns() for frame in frames), strict=True):
        kinds = {part.dtype for part in parts}
        whole = pl.Series(parts[0].name, dtype=kinds.pop() if len(kinds) == 1 else pl.String)
        for part in parts:
            whole.append(part.cast(whole.dtype))
        columns.append(whole.rechunk())
    return pl.DataFrame(columns)
