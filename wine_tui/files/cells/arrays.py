"""From an array of numbers to a table, without polars and without a copy."""

import numpy as np

from wine_tui.arrays import Points
from wine_tui.files.options import ReadOptions
from wine_tui.table.spelling import missing_numbers
from wine_tui.table.table import Table, place_names

_USUAL_TYPES = {"bool": "uint8", "float16": "float32"}


def array_table(name: str, array: Points, options: ReadOptions) -> Table:
    """The table whose columns are those of the array, which it may change."""
    array = array.astype(array.dtype.newbyteorder("="), copy=False)
    array = array.astype(_USUAL_TYPES.get(array.dtype.name, array.dtype), copy=False)
    if codes := missing_numbers(options.na):
        array = array if array.dtype.kind == "f" else array.astype(np.float64)
        with np.errstate(over="ignore"):
            array[np.isin(array, np.array(codes, array.dtype))] = np.nan
    return Table.of_array(name, array, place_names(array.shape[1]))
