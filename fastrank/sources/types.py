"""What a user may give where a table is wanted."""

import os
from typing import IO, TYPE_CHECKING, Any, TypeAlias, Union

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl

# A path, an http(s) URL, "-" for standard input, an open file, or a frame.
TableSource: TypeAlias = Union[
    str, os.PathLike[str], IO[Any], "pd.DataFrame", "pl.DataFrame", "pl.LazyFrame"
]
