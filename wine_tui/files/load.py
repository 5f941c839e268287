"""From a source to a table. A file's first bytes choose its reader, not its name."""

import io
from dataclasses import replace

import numpy as np

from wine_tui.arrays import Array
from wine_tui.demos import balls as demo
from wine_tui.errors import DataError
from wine_tui.files import memory
from wine_tui.files.input import Input
from wine_tui.files.source import Progress, Source
from wine_tui.table.table import MOSTLY_EMPTY, Column, Table, check_width, extents

NPY = b"\x93NUMPY"
UNREAD = {
    b"BZh91": "compressed with bzip2; unpack it, or pipe it in",
    b"\xfd7zXZ": "compressed with xz; unpack it, or pipe it in",
    b"\x28\xb5\x2f\xfd": "compressed with zstd; unpack it, or pipe it in",
    b"ARROW1": "an Arrow file; save it as Parquet or CSV",
    b'{"': "JSON; save it as CSV or Parquet",
    b"[{": "JSON; save it as CSV or Parquet",
}


def load(source: Source, progress: Progress = lambda _: None) -> Table:
    if source.path is None:
        memory.require_table(source.points * len(demo.RADII), 3, bytes_per_number=12)
        points = demo.balls(source.points, source.data_seed, progress)
        table = _array_table("demo", points, list("XYZ"))
        return replace(table, rows_per_ball=source.points)
    file = Input(source.path)
    try:
        if file.is_file and file.head().startswith(NPY):
            return _npy(file.path, file.name, source)
        return _table(file, source, progress)
    except OSError as error:
        raise DataError(f"cannot read {file.path}: {error.strerror or error}") from error


def _table(file: Input, source: Source, progress: Progress) -> Table:
    from wine_tui.files.cells import convert as cells
    from wine_tui.files.readers import binary
    from wine_tui.files.readers.delimited import reader as delimited

    data = file.read(progress)
    progress(f"Parsing {file.name}")
    for start, what in UNREAD.items():
        if data.startswith(start):
            raise DataError(f"{file.name} is {what}")
    if data.startswith(NPY):
        return _npy(io.BytesIO(data), file.name, source)
    if data.startswith(b"PAR1"):
        found = binary.read_parquet(data, file.name)
    elif data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        found = binary.read_workbook(data, file.name, source)
    else:
        found = delimited.read(data, file, source)
    del data  # the table is built in the room that this frees
    return cells.to_table(found, file.name, source, progress)


def _npy(file: str | io.BytesIO, name: str, source: Source) -> Table:
    try:
        array = np.load(file, mmap_mode="r" if isinstance(file, str) else None, allow_pickle=False)
    except (ValueError, EOFError) as error:
        raise DataError(f"{name} is damaged or is not an array of numbers ({error})") from error
    if array.dtype.kind not in "biuf" or array.ndim not in (1, 2) or not array.size:
        raise DataError(
            f"{name} holds {array.dtype} in the shape {array.shape}; save rows × columns of numbers"
        )
    numbers = np.asarray(array).reshape(len(array), -1)
    check_width(numbers.shape[1])
    memory.require_table(*numbers.shape, bytes_per_number=4)
    if source.na:
        from wine_tui.files.cells.spelling import missing_numbers

        numbers = np.where(np.isin(numbers, missing_numbers(source.na)), np.nan, numbers)
    return _array_table(name, numbers, [f"c{place + 1}" for place in range(numbers.shape[1])])


def _array_table(name: str, numbers: Array, names: list[str]) -> Table:
    """An array has no identifiers or codes: every column with enough values is a measurement."""
    columns = [
        Column(column, "number", int(missing), float(low), float(high))
        for column, low, high, missing in zip(names, *extents(numbers), strict=True)
    ]
    for place, column in enumerate(columns):
        if 3 * column.missing > len(numbers):
            columns[place] = replace(column, reason=MOSTLY_EMPTY)
    return Table(name, tuple(columns), numbers, default_scale="none")
