"""Parquet files. Their stored types are believed.

polars reads the columns. It has no types for some of them and drops the file's metadata, so rows
that are saved as Parquet again are read by pyarrow, which keeps both.
"""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING

import polars as pl

from wine_tui.errors import DataError
from wine_tui.files.cells.cells import Cells, of_frame
from wine_tui.files.input import InputFile
from wine_tui.files.options import ReadOptions
from wine_tui.files.readers.base import Batch, Reader
from wine_tui.files.readers.parquet_types import in_ordinary_type
from wine_tui.table.records import Original
from wine_tui.table.roles import Role
from wine_tui.table.table import check_width

if TYPE_CHECKING:
    import pyarrow as pa
    import pyarrow.parquet as pq

ROWS_FOR_SIZE = 200
NANOSECONDS = pl.Datetime("ns")
UNNAMED_INDEX = "__index_level_0__"


@dataclass(frozen=True, eq=False)
class ParquetRows(Original):
    """Rows with their file's own schema and metadata."""

    table: "Callable[[], pa.Table]"
    metadata: "Callable[[], pq.FileMetaData]"


class ParquetReader(Reader):
    """Reads Parquet files. An index that pandas stored is a column, and an identifier."""

    def recognises(self, head: bytes) -> bool:
        """Whether the file starts as Parquet. A CSV can have the same letters, but is text."""
        return head.startswith(b"PAR1") and b"\0" in head

    def batches(self, file: InputFile, options: ReadOptions, size: int) -> Iterator[Batch]:
        """Slices of about `size` bytes, going by the first rows."""
        # Without this, polars panics at a time zone that is an offset, such as +05:30.
        os.environ.setdefault("POLARS_IGNORE_TIMEZONE_PARSE_ERROR", "1")
        data = file.local_path or file.read(expansion=2)
        with _explained(file):
            scan = pl.scan_parquet(data, glob=False, hive_partitioning=False)
            check_width(len(schema := scan.collect_schema()))
            if _passes_nanoseconds(scan, schema) and _has_int96(data):
                coarse = {
                    name: pl.Datetime("us") if dtype == NANOSECONDS else dtype
                    for name, dtype in schema.items()
                }
                scan = pl.scan_parquet(data, glob=False, hive_partitioning=False, schema=coarse)
            rows = scan.select(pl.len()).collect().item()
            probe = scan.head(ROWS_FOR_SIZE).collect()
            index = _pandas_index(pl.read_parquet_metadata(data).get("pandas"))
        wanted = pl.nth(_places_needed(schema.names(), options.only))
        some = probe.select(wanted)
        row_bytes = some.estimated_size() / max(some.height, 1) + 8 * some.width
        step = max(min(int(size / max(row_bytes, 1)), rows), 1)
        arrow = _ArrowFile(file, data, step, "ns" if "'ns'" in str(probe.schema) else "us")
        uuids = arrow.uuid_columns() if pl.Binary in schema.dtypes() else set()

        def stored(start: int, *, whole: bool) -> pl.DataFrame:
            file.check_unchanged()
            with _explained(file):
                return (scan if whole else scan.select(wanted)).slice(start, step).collect()

        def cells(read: Callable[..., pl.DataFrame], start: int, *, saving: bool) -> Cells:
            frame = read(whole=saving or not options.only)
            columns = [
                in_ordinary_type(each.alias(""), is_uuid=each.name in uuids, saving=saving).alias(
                    each.name
                )
                for each in frame
            ]
            frame, roles = _with_index(pl.DataFrame(columns), index, start)
            found = of_frame(frame, flat=not saving, known_roles=roles)
            if not saving:
                return found
            # An index that only the metadata holds can stay there, unless files are joined.
            header = frame.columns if options.paths == (file.path,) else schema.names()
            table = partial(arrow.rows, start, frame.height)
            return replace(found, original=ParquetRows(header, table, lambda: arrow.file.metadata))

        for start in range(0, rows, step):
            read = partial(cells, cache(partial(stored, start)), start)
            yield Batch(partial(read, saving=False), partial(read, saving=True))


class _ArrowFile:
    """pyarrow cannot start in the middle of a group of rows, so it reads on from where it was."""

    def __init__(self, file: InputFile, data: str | bytes, step: int, int96_unit: str) -> None:
        self._input, self._data, self._step, self._unit = file, data, step, int96_unit
        self._batches: Iterator[pa.RecordBatch] | None = None
        self._held: list[pa.RecordBatch] = []
        self._first_held = self._read = 0

    @cached_property
    def file(self) -> "pq.ParquetFile":
        import pyarrow as pa
        import pyarrow.parquet as pq

        data = self._data if isinstance(self._data, str) else pa.BufferReader(self._data)
        with _explained(self._input, pa.ArrowException):
            return pq.ParquetFile(
                data, buffer_size=1 << 16, pre_buffer=False, coerce_int96_timestamp_unit=self._unit
            )

    def uuid_columns(self) -> set[str]:
        fields = self.file.schema_arrow
        return {
            each.name for each in fields if getattr(each.type, "extension_name", "") == "arrow.uuid"
        }

    def rows(self, start: int, count: int) -> "pa.Table":
        import pyarrow as pa

        self._input.check_unchanged()
        if self._batches is None or start < self._first_held:
            self._batches = self.file.iter_batches(self._step, use_threads=False)
            self._held, self._first_held, self._read = [], 0, 0
        with _explained(self._input, pa.ArrowException):
            while self._read < start + count:
                self._held.append(next(self._batches))
                self._read += len(self._held[-1])
        table = pa.Table.from_batches(self._held).slice(start - self._first_held)
        rest = table.slice(count)
        self._held, self._first_held = rest.to_batches() if len(rest) else [], start + count
        return table.slice(0, count).replace_schema_metadata(self.file.schema_arrow.metadata)


@contextmanager
def _explained(file: InputFile, other: type[Exception] = OSError) -> Iterator[None]:
    failures = (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError, other)
    try:
        yield
    except MemoryError:
        raise
    except failures as error:
        cause = str(error).splitlines()[0]
        raise DataError(
            f"cannot read {file.name} as Parquet ({cause}); if it is damaged, copy it again"
        ) from error


def _passes_nanoseconds(scan: pl.LazyFrame, schema: pl.Schema) -> bool:
    """Spark's INT96 times, such as the year 9999, can lie beyond the last nanosecond, in 2262."""
    places = [at for at, dtype in enumerate(schema.dtypes()) if dtype == NANOSECONDS]
    ticks = pl.nth(places).to_physical()
    beyond = pl.any_horizontal((ticks == 2**63 - 1) | (ticks == -(2**63))).any()
    return bool(scan.select(beyond).collect(engine="streaming").item())


def _has_int96(data: str | bytes) -> bool:
    import pyarrow as pa
    import pyarrow.parquet as pq

    schema = pq.read_metadata(data if isinstance(data, str) else pa.BufferReader(data)).schema
    return any(column.physical_type == "INT96" for column in schema)


def _places_needed(header: list[str], only: tuple[str, ...]) -> list[int]:
    """The columns that have, or have within them, the names in `only`; all, if in doubt."""
    names = [name.casefold() for name in header]
    found = [
        [at for at, name in enumerate(names) if f"{each.casefold()}.".startswith(f"{name}.")]
        for each in only
    ]
    return sorted(set().union(*found)) if found and all(found) else list(range(len(names)))


def _pandas_index(metadata: str | None) -> list[object]:
    """Names of stored columns, or descriptions of ranges."""
    try:
        return list(json.loads(metadata or "{}").get("index_columns", []))
    except (ValueError, AttributeError, TypeError):
        return []


def _with_index(
    frame: pl.DataFrame, index: list[object], first_row: int
) -> tuple[pl.DataFrame, dict[str, Role]]:
    """pandas stores an index that counts evenly as three numbers, not as a column."""
    roles = {}
    for part in index:
        if isinstance(part, str):
            roles[part] = Role.IDENTIFIER
        elif isinstance(part, dict):
            name, start, step = part.get("name"), part.get("start"), part.get("step")
            if (name, start, step) == (None, 0, 1):
                continue  # the index of a frame that was given none
            name = str(name or UNNAMED_INDEX)
            if name not in frame.columns and isinstance(start, int) and isinstance(step, int):
                rows = pl.int_range(first_row, first_row + frame.height, eager=True)
                frame = frame.hstack([(rows * step + start).alias(name)])
                roles[name] = Role.IDENTIFIER
    return frame, roles
