"""pandas and polars data frames, for the Python calls. pandas itself is never imported."""

from functools import partial
from typing import Any

import numpy as np
import polars as pl

from wine_tui.errors import DataError
from wine_tui.files.cells.cells import Cells, of_frame
from wine_tui.files.readers.base import Batch
from wine_tui.table.roles import Role
from wine_tui.table.table import check_width, unique_names


def frame_batch(frame: object) -> Batch:
    roles: dict[str, Role] = {}
    if isinstance(frame, pl.LazyFrame):
        frame = frame.collect()
    elif isinstance(frame, np.ndarray) and frame.ndim == 2 and frame.dtype.kind in "iuf":
        names = [f"c{place + 1}" for place in range(frame.shape[1])]
        cells = Cells(
            header=names, columns=[pl.Series(each.copy()) for each in frame.T], is_array=True
        )
        return Batch(lambda: cells, lambda: cells)
    elif hasattr(frame, "iloc") and hasattr(frame, "columns"):
        frame, roles = _from_pandas(frame)
    if not isinstance(frame, pl.DataFrame):
        raise DataError(
            f"the table must be a path or a pandas or polars data frame, not {type(frame).__name__}"
        )
    check_width(frame.width)
    read = partial(of_frame, frame, known_roles=roles)
    return Batch(partial(read, flat=True), partial(read, flat=False))


def _from_pandas(frame: Any) -> tuple[pl.DataFrame, dict[str, Role]]:
    """Column by column, since polars' own conversion needs pyarrow. A named index is kept.

    It is a copy, so that a later change to the frame cannot change a result.
    """
    parts = [
        (name, frame.index.get_level_values(name)) for name in frame.index.names if name is not None
    ]
    parts = [part for part in parts if part[0] not in frame.columns]
    indexes = len(parts)
    parts += list(frame.items())
    names = unique_names(
        [" ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name, _ in parts]
    )
    columns = [_series(values).alias(name) for name, (_, values) in zip(names, parts, strict=True)]
    return pl.DataFrame(columns), dict.fromkeys(names[:indexes], Role.IDENTIFIER)


def _series(values: Any) -> pl.Series:
    if isinstance(values.dtype, np.dtype) and values.dtype.kind in "biuf":
        return pl.Series(values.to_numpy(copy=True), nan_to_null=True)
    if isinstance(values.dtype, np.dtype) and values.dtype.kind in "mM":
        return pl.Series(values.to_numpy().astype(f"{values.dtype.kind}8[us]"))
    cells = values.to_numpy(dtype=object, na_value=None).tolist()
    # polars takes a column's type from its first cells, and would drop those of another.
    types = set(map(type, cells)) - {type(None)}
    if types <= {int, float, np.int64, np.float64} and types - {int, np.int64}:
        return pl.Series(cells, dtype=pl.Float64, strict=False)
    if types and types <= {list, tuple, np.ndarray}:
        return pl.Series(
            [None if cell is None else np.asarray(cell) for cell in cells], strict=False
        )
    if len(types) == 1 and (series := pl.Series(cells, strict=False)).dtype != pl.Object:
        return series
    return pl.Series([None if cell is None else str(cell) for cell in cells], dtype=pl.String)
