"""Writing a workbook: numbers as numbers, dates as dates, and text that is never a formula."""

import io
import math
import tempfile
from datetime import date, datetime, time
from typing import TYPE_CHECKING, BinaryIO

import polars as pl

from wine_tui.errors import DataError
from wine_tui.files.cells.cells import text_of
from wine_tui.progress import Progress
from wine_tui.table.records import Batches, Records

if TYPE_CHECKING:
    from xlsxwriter import Workbook

SHEET_ROWS, SHEET_COLUMNS, CELL_CHARACTERS = 1_048_576, 16_384, 32_767
INSTEAD = "save it as .csv or .parquet"
DATE_FORMATS = {date: "yyyy-mm-dd", datetime: "yyyy-mm-dd hh:mm:ss", time: "hh:mm:ss"}


def check_rows(rows: int) -> None:
    if rows >= SHEET_ROWS:
        raise DataError(
            f"a sheet holds {SHEET_ROWS - 1:,} rows, and this table has {rows:,}; {INSTEAD}"
        )


def write_workbook(batches: Batches, file: BinaryIO, progress: Progress) -> list[str]:
    import xlsxwriter

    # Rows wait in a folder of our own, which goes away also if the work is cancelled.
    with tempfile.TemporaryDirectory() as folder:
        options = {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
        workbook = xlsxwriter.Workbook(buffer := io.BytesIO(), options)
        sheet = _Sheet(workbook)
        for records in batches():
            sheet.add(records, progress)
        workbook.close()
    file.write(buffer.getbuffer())
    return []


class _Sheet:
    def __init__(self, workbook: "Workbook") -> None:
        self._sheet = workbook.add_worksheet()
        self._bold = workbook.add_format({"bold": True})
        self._dates = {
            kind: workbook.add_format({"num_format": shown}) for kind, shown in DATE_FORMATS.items()
        }
        self._row = 0

    def add(self, records: Records, progress: Progress) -> None:
        if not self._row:
            self._write_header(records.header)
        columns = [
            _values(column, records.numbers.get(at)) for at, column in enumerate(records.columns)
        ]
        for values in zip(*columns, strict=True):
            if self._row % 1000 == 1:
                progress(f"Saving · {self._row - 1:,} rows")
            for place, value in enumerate(values):
                self._write(place, value)
            self._row += 1

    def _write_header(self, header: list[str]) -> None:
        if len(header) > SHEET_COLUMNS:
            raise DataError(
                f"a sheet holds {SHEET_COLUMNS:,} columns, and this table has more; {INSTEAD}"
            )
        self._sheet.freeze_panes(1, 0)
        for place, name in enumerate(header):
            self._sheet.set_column(place, place, min(max(len(name) + 2, 12), 40))
            self._write_text(place, name, self._bold)
        self._row = 1

    def _write(self, place: int, value: object) -> None:
        if isinstance(value, bool):
            self._sheet.write_boolean(self._row, place, value)
        elif (
            isinstance(value, float | int)
            and math.isfinite(value)
            and (isinstance(value, float) or abs(value) < 1e15)
        ):
            self._sheet.write_number(self._row, place, value)
        elif type(value) in self._dates and getattr(value, "year", 1900) >= 1900:
            self._sheet.write_datetime(self._row, place, value, self._dates[type(value)])
        elif value is not None:
            self._write_text(place, str(value), None)

    def _write_text(self, place: int, text: str, style: object) -> None:
        if len(text) > CELL_CHARACTERS:
            raise DataError(
                f"a workbook's cell holds {CELL_CHARACTERS:,} characters, and one in row "
                f"{self._row:,} has {len(text):,}; {INSTEAD}"
            )
        if text.startswith("<r>") and text.endswith("</r>"):
            # xlsxwriter would take this for its own rich text, and write it as XML.
            self._sheet.write_rich_string(
                self._row, place, text[:1], self._bold, text[1:2], text[2:]
            )
        else:
            self._sheet.write_string(self._row, place, text, style)


def _values(column: pl.Series, numbers: pl.Series | None) -> list[object]:
    if numbers is not None:
        return [
            text if number is None else number for text, number in zip(column, numbers, strict=True)
        ]
    if column.dtype.is_float() or column.dtype == pl.Decimal:
        shortest = column.cast(pl.String) if column.dtype == pl.Float32 else column
        return shortest.cast(pl.Float64).fill_nan(None).to_list()
    has_zone = isinstance(column.dtype, pl.Datetime) and column.dtype.time_zone
    is_native = column.dtype.is_integer() or column.dtype in (
        pl.Boolean,
        pl.Date,
        pl.Datetime,
        pl.Time,
    )
    return (column if is_native and not has_zone else text_of(column)).to_list()
