"""Writing Parquet. Rows that came as Parquet keep their schema and metadata.

A file has one schema, but a late batch or a later file can need a wider type. That is rare, so
the first batch's schema is tried, and the file is written again if it turns out too narrow.
"""

import json
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, BinaryIO

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from wine_tui.files.readers.parquet import ParquetRows
from wine_tui.files.writers.columns import as_text, distinct_names, places_in
from wine_tui.progress import Progress
from wine_tui.table.records import Batches, Records

ROW_GROUP = 1 << 17
TEXT = pa.large_string()
SPARK_SCHEMA = b"org.apache.spark.sql.parquet.row.metadata"
_SPARK_TYPES = {pa.int32(): "integer", pa.int64(): "long", pa.float64(): "double"}
_SPARK_TYPES |= {pa.float32(): "float", pa.bool_(): "boolean"}


def write_parquet(batches: Batches, file: BinaryIO, progress: Progress) -> list[str]:
    """Writes the rows, each batch while the next is prepared. It has no notes for the user."""
    schema, fits = None, False
    while not fits:
        file.seek(0)
        file.truncate()
        writer, fits, done = None, True, 0
        with ExitStack() as stack:
            for records in batches():
                progress(f"Saving · {done:,} rows")
                table = _table(records, schema)
                fits = fits and (writer is None or table.schema == schema)
                schema = table.schema
                if fits:
                    writer = writer or stack.enter_context(_writer(file, schema, records))
                    writer.write(table)
                done += records.rows
    return []


class _Background:
    """Writes one table at a time on another thread, since pyarrow uses only one core for it."""

    def __init__(self, writer: pq.ParquetWriter, pool: ThreadPoolExecutor) -> None:
        self._writer, self._pool = writer, pool
        self._writing: Future[None] | None = None

    def write(self, table: pa.Table) -> None:
        self.wait()
        self._writing = self._pool.submit(self._writer.write_table, table, ROW_GROUP)

    def wait(self) -> None:
        if self._writing:
            self._writing.result()


@contextmanager
def _writer(file: BinaryIO, schema: pa.Schema, first: Records) -> Iterator[_Background]:
    options: dict[str, Any] = {
        "compression": "zstd",
        "use_dictionary": [each.name for each in schema if not pa.types.is_floating(each.type)],
    }
    if isinstance(first.original, ParquetRows):
        options |= _options_like(first.original.metadata())
    with pq.ParquetWriter(file, schema, **options) as writer, ThreadPoolExecutor(1) as pool:
        yield (background := _Background(writer, pool))
        background.wait()


def _options_like(metadata: pq.FileMetaData) -> dict[str, Any]:
    """So that whatever could read that file can read this one."""
    group = metadata.row_group(0)
    columns = [group.column(at) for at in range(group.num_columns)]
    codec = columns[0].compression
    return {
        "compression": codec if codec in ("SNAPPY", "GZIP", "ZSTD", "BROTLI", "LZ4") else "NONE",
        "use_deprecated_int96_timestamps": any(each.physical_type == "INT96" for each in columns),
        "use_compliant_nested_type": not any(
            ".list.item" in each.path_in_schema for each in columns
        ),
    }


def _table(records: Records, schema: pa.Schema | None) -> pa.Table:
    """The records in that schema, or in the narrowest one that is wide enough for both."""
    original = records.original if isinstance(records.original, ParquetRows) else None
    stored = original.table() if original else pa.table({})
    places = places_in(original, records) if original else [None] * len(records.header)
    fields: list[pa.Field] = []
    arrays, added = [], []
    for at, (name, place) in enumerate(zip(distinct_names(records), places, strict=True)):
        if place is None:
            array = _array(records.numbers.get(at, records.columns[at]))
            added.append(field := pa.field(name, array.type))
        elif place < stored.num_columns:
            array, field = stored.column(place), stored.field(place).with_name(records.header[at])
        else:
            continue  # an index that the metadata holds
        if schema is not None and field != schema.field(len(fields)):
            field, array = _widened(schema.field(len(fields)), field, array, records.columns[at])
        fields.append(field)
        arrays.append(array)
    metadata = _with_fields(stored.schema.metadata, added) if schema is None else schema.metadata
    return pa.Table.from_arrays(arrays, schema=pa.schema(fields, metadata))


def _array(column: pl.Series) -> pa.Array:
    if column.dtype in (pl.Categorical, pl.Enum):
        return _array(column.cast(pl.String)).dictionary_encode()
    if column.dtype in (pl.Int128, pl.UInt128, pl.Object) or "Struct({})" in str(column.dtype):
        column = as_text(column)  # Parquet has no such types
    return column.to_arrow(compat_level=pl.CompatLevel.oldest())


def _widened(
    earlier: pa.Field, field: pa.Field, array: pa.Array, cells: pl.Series
) -> tuple[pa.Field, pa.Array]:
    """A field for the earlier values and these, and these in its type. At worst that is text."""
    if array.null_count == len(array):
        return earlier.with_nullable(True), pa.nulls(len(array), earlier.type)
    with suppress(pa.ArrowException):  # which is also how a cast refuses to change a value
        both = [pa.schema([each]) for each in (earlier, field)]
        wider = pa.unify_schemas(both, promote_options="permissive").field(0)
        is_rounded = pa.types.is_decimal(field.type) and not pa.types.is_decimal(wider.type)
        if earlier.type != TEXT and not is_rounded:  # text is final, so the rewriting ends
            return wider, array.cast(wider.type)
    text = _array(as_text(cells))
    return pa.field(field.name, TEXT), text


def _with_fields(
    metadata: dict[bytes, bytes] | None, added: list[pa.Field]
) -> dict[bytes, bytes] | None:
    """Spark believes its own copy of the schema, and would not show a column that is not in it."""
    if not metadata or SPARK_SCHEMA not in metadata:
        return metadata
    spark = json.loads(metadata[SPARK_SCHEMA])
    spark["fields"] += [
        {"name": each.name, "type": _SPARK_TYPES.get(each.type, "string"), "nullable": True}
        | {"metadata": {}}
        for each in added
    ]
    return metadata | {SPARK_SCHEMA: json.dumps(spark).encode()}
