"""Parquet files. Their stored types are believed."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import polars as pl

from wine_tui.errors import DataError
from wine_tui.files.cells.cells import Cells, of_frame
from wine_tui.files.input import InputFile
from wine_tui.files.options import ReadOptions
from wine_tui.files.readers.base import Batch, Reader
from wine_tui.table.roles import Role
from wine_tui.table.table import check_width

PROBED_ROWS = 200
UNNAMED_INDEX = "__index_level_0__"


class ParquetReader(Reader):
    def recognises(self, head: bytes) -> bool:
        return head.startswith(b"PAR1") and b"\0" in head  # a CSV can start so too, but is text

    def batches(self, file: InputFile, source: ReadOptions, size: int) -> Iterator[Batch]:
        # Without this, polars panics at a time zone that is an offset, such as +05:30.
        os.environ.setdefault("POLARS_IGNORE_TIMEZONE_PARSE_ERROR", "1")
        data = file.local_path or file.read(expansion=2)
        with _explained(file):
            scan = pl.scan_parquet(data, glob=False, hive_partitioning=False)
            check_width(len(schema := scan.collect_schema()))
            offsets = [name for name, dtype in schema.items() if _has_offset(dtype)]
            scan = scan.with_columns(
                pl.col(name).cast(pl.Int64).cast(_in_utc(schema[name])) for name in offsets
            )
            rows = scan.select(pl.len()).collect().item()
            probe = scan.head(PROBED_ROWS).collect()
            index = _pandas_index(pl.read_parquet_metadata(data).get("pandas"))
        row_bytes = probe.estimated_size() / max(probe.height, 1) + 8 * probe.width
        step = max(min(int(size / max(row_bytes, 1)), rows), 1)

        def read(start: int, *, flat: bool) -> Cells:
            file.check_unchanged()
            with _explained(file):
                frame = scan.slice(start, step).collect()
            frame, roles = _with_index(frame, index, start)
            return of_frame(frame, flat=flat, known_roles=roles)

        for start in range(0, rows, step):
            yield Batch(partial(read, start, flat=True), partial(read, start, flat=False))


@contextmanager
def _explained(file: InputFile) -> Iterator[None]:
    try:
        yield
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        cause = str(error).splitlines()[0]
        raise DataError(
            f"cannot read {file.name} as Parquet ({cause}); if it is damaged, copy it again"
        ) from error


def _has_offset(dtype: pl.DataType) -> bool:
    return isinstance(dtype, pl.Datetime) and (dtype.time_zone or "").startswith(("+", "-"))


def _in_utc(dtype: pl.DataType) -> pl.DataType:
    return pl.Datetime(dtype.time_unit, "UTC") if isinstance(dtype, pl.Datetime) else dtype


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
        elif isinstance(part, dict) and (part.get("name"), part.get("start"), part.get("step")) != (
            None,
            0,
            1,
        ):
            name = str(part.get("name") or UNNAMED_INDEX)
            if name not in frame.columns and all(
                isinstance(part.get(key), int) for key in ("start", "step")
            ):
                rows = pl.int_range(first_row, first_row + frame.height, eager=True)
                frame = frame.with_columns((rows * part["step"] + part["start"]).alias(name))
                roles[name] = Role.IDENTIFIER
    return frame, roles
