"""NumPy's .npy files. One that fits in memory is read without polars, which is slow to import."""

import io
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from wine_tui.arrays import Points
from wine_tui.errors import DataError
from wine_tui.files.cells.arrays import array_table
from wine_tui.files.input import InputFile
from wine_tui.files.options import ReadOptions
from wine_tui.files.readers.base import Batch, Reader
from wine_tui.table.table import Table, check_width, place_names

if TYPE_CHECKING:
    from wine_tui.files.cells.cells import Cells

MAGIC = b"\x93NUMPY"


class NpyReader(Reader):
    """Reads NumPy's .npy files.

    Rows are copied out of the file, so that rewriting it later cannot change them.
    """

    def recognises(self, head: bytes) -> bool:
        """Whether the file starts with the bytes that NumPy writes."""
        return head.startswith(MAGIC)

    def table(self, file: InputFile, options: ReadOptions, room: float) -> Table | None:
        """The whole array as a table, if it fits in `room` bytes beside its points."""
        mapped = _mapped(file)
        if mapped.nbytes + 4 * mapped.size + 40 * len(mapped) > room:
            return None
        path = file.local_path
        array = np.load(path).reshape(mapped.shape) if path else mapped.copy()
        file.check_unchanged()
        return array_table(file.name, array, options)

    def batches(self, file: InputFile, options: ReadOptions, size: int) -> Iterator[Batch]:
        """Slices of about `size` bytes."""
        whole = _mapped(file)
        step, in_memory = max(size // whole[0].nbytes, 1), file.local_path is None
        for start in range(0, len(whole), step):
            # Mapped afresh, so that the rows that are done leave this process's memory.
            cells = partial(_cells, (whole if in_memory else _mapped(file))[start : start + step])
            yield Batch(cells, cells)


def _mapped(file: InputFile) -> Points:
    path = file.local_path
    try:
        if path:
            array = np.load(path, mmap_mode="r", allow_pickle=False)
            with open(path, "rb") as stream:
                stream.seek(array.offset + array.nbytes)
                rest = stream.read(len(MAGIC))
        else:
            array = np.load(data := io.BytesIO(file.read(expansion=3)), allow_pickle=False)
            rest = data.read(len(MAGIC))
    except (ValueError, EOFError) as error:
        raise DataError(
            f"{file.name} is damaged or is not an array of numbers ({error})"
        ) from error
    if rest:
        cause = "several arrays, one after another" if rest == MAGIC else "more than its array"
        raise DataError(
            f"{file.name} holds {cause}; save all the rows in one call of numpy.save, "
            "or each array as a file of its own in one folder"
        )
    if array.dtype.kind not in "biuf" or array.ndim not in (1, 2) or not array.size:
        raise DataError(
            f"{file.name} holds {array.dtype} in the shape {array.shape}; "
            "save rows × columns of numbers"
        )
    rows: Points = np.asarray(array).reshape(len(array), -1)
    check_width(rows.shape[1])
    return rows


def _cells(rows: Points) -> "Cells":
    import polars as pl

    from wine_tui.files.cells.cells import Cells

    rows = np.array(rows, np.promote_types(rows.dtype, np.uint8).newbyteorder("="), order="F")
    rows = rows.astype(np.float32) if rows.dtype == np.float16 else rows
    names = place_names(rows.shape[1])
    return Cells(header=names, columns=[pl.Series(values) for values in rows.T], is_array=True)
