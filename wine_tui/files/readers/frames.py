"""pandas and polars data frames, for the Python calls.

pandas itself is never imported, and polars' own conversion needs pyarrow and refuses mixed
columns. So each column is converted here, by the quickest way that its type allows.
"""

import re
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from wine_tui.errors import DataError
from wine_tui.files.cells.cells import Cells, fields_of, nameless
from wine_tui.files.options import ReadOptions
from wine_tui.files.readers.base import Batch
from wine_tui.table.roles import Role
from wine_tui.table.table import check_width, place_names, unique_names
from wine_tui.table.words import FEW_CELLS


def frame_batch(options: ReadOptions) -> Batch:
    """All the rows of `options.frame`, which may also be an array of rows × columns."""
    frame = options.frame
    roles: dict[str, Role] = {}
    if isinstance(frame, pl.LazyFrame):
        frame = frame.collect()
    if isinstance(frame, np.ndarray) and frame.ndim == 2 and frame.dtype.kind in "iuf":
        names = place_names(frame.shape[1])
        cells = Cells(
            header=names, columns=[pl.Series(each.copy()) for each in frame.T], is_array=True
        )
        return Batch(lambda: cells, lambda: cells)
    if isinstance(frame, pl.DataFrame):
        columns = frame.get_columns()
    elif hasattr(frame, "iloc") and hasattr(frame, "columns"):
        columns, roles = _from_pandas(frame, options)
    elif isinstance(frame, np.ndarray) and frame.ndim == 2:
        raise DataError(f"this array holds {frame.dtype}, and not numbers; pass a data frame")
    else:
        raise DataError(
            "the table must be a path, a pandas or polars data frame, or an array of numbers in "
            f"rows and columns, not this {type(frame).__name__}"
        )
    check_width(len(columns))

    def read(*, flat: bool) -> Cells:
        parts = [part for each in columns for part in fields_of(each)] if flat else columns
        header = [part.name for part in parts]
        return Cells(header=header, columns=nameless(parts), known_roles=roles, has_types=True)

    return Batch(partial(read, flat=True), partial(read, flat=False))


def _from_pandas(frame: Any, options: ReadOptions) -> tuple[list[pl.Series], dict[str, Role]]:
    """A named index is kept. It is a copy, so that changing the frame cannot change a result."""
    parts = [
        (name, frame.index.get_level_values(name))
        for name in frame.index.names
        if name is not None and name not in frame.columns
    ]
    indexes = len(parts)
    parts += list(frame.items())
    names = unique_names(
        [" ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name, _ in parts]
    )
    asked = options.asked_for(names) or range(len(names))
    columns = [_series(parts[at][1]).alias(names[at]) for at in sorted(asked)]
    return columns, dict.fromkeys(names[:indexes], Role.IDENTIFIER)


def _series(values: Any) -> pl.Series:
    """From a pandas Series or Index."""
    dtype = values.dtype
    if isinstance(dtype, np.dtype) and dtype.kind in "biuf":
        return pl.Series(values.to_numpy(copy=True), nan_to_null=True)
    if isinstance(dtype, np.dtype) and dtype.kind in "mM":
        return pl.Series(values.to_numpy().astype(f"{dtype.kind}8[us]"))
    zone = str(getattr(dtype, "tz", ""))
    if re.fullmatch(r"UTC|\w+/[\w/+-]+", zone):
        utc = pl.Series(values.array.tz_convert(None).to_numpy().astype("M8[us]"))
        return utc.dt.replace_time_zone("UTC").dt.convert_time_zone(zone)
    if len(values) <= FEW_CELLS:
        return _of_objects(values)
    if dtype.name == "category":
        codes, levels = pl.Series(values.array.codes), _series(values.array.categories)
        if levels.dtype == pl.String and levels.is_unique().all():
            levels = levels.cast(pl.Enum(levels))
        return levels.gather(codes.set(codes < 0, None))
    if getattr(dtype, "storage", None) == "pyarrow" and dtype.type is str:
        return pl.Series(values.array.__arrow_array__())  # which cannot change
    if getattr(dtype, "numpy_dtype", np.dtype(object)).kind in "biuf":  # Int64, boolean and so on
        known = values.to_numpy(dtype=dtype.numpy_dtype, na_value=dtype.numpy_dtype.type(0))
        return pl.Series(known.copy()).set(pl.Series(np.asarray(values.isna())), None)
    return _of_objects(values)


def _of_objects(values: Any) -> pl.Series:
    cells = values.to_numpy(dtype=object, na_value=None).tolist()
    # polars takes a column's type from its first cells, and would drop those of another.
    types = set(map(type, cells)) - {type(None)}
    if types <= {str}:
        return pl.Series(cells, dtype=pl.String)
    if types <= {int, float, np.int64, np.float64} and types - {int, np.int64}:
        return pl.Series(cells, dtype=pl.Float64, strict=False)
    if types <= {list, tuple, np.ndarray}:
        return _of_lists(cells)
    if getattr(values.dtype, "tz", None) is None and len(types) == 1:
        if (series := pl.Series(cells, strict=False)).dtype != pl.Object:
            return series
    # As text, a time keeps an offset that polars has no zone for.
    return pl.Series([None if cell is None else str(cell) for cell in cells], dtype=pl.String)


def _of_lists(cells: list[Any]) -> pl.Series:
    """Lists of numbers stay so. Any others, such as tags, become text."""
    with suppress(ValueError):  # from lists of lists of unequal lengths
        vectors = [np.asarray(cell) for cell in cells if cell is not None]
        types = {
            each.dtype if each.ndim == 1 else np.dtype(object) for each in vectors if each.size
        }
        if types and all(each.kind in "iuf" for each in types):
            common = np.result_type(*types)
            # polars takes no None among arrays, so those are put in afterwards.
            missing = pl.Series([cell is None for cell in cells])
            places = ((~missing).cum_sum().cast(pl.Int64) - 1).set(missing, None)  # in `vectors`
            lists = pl.Series([each.astype(common, copy=False) for each in vectors])
            return lists.gather(places) if missing.any() else lists
    return pl.Series([None if cell is None else str(list(cell)) for cell in cells], dtype=pl.String)
