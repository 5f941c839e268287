"""Excel workbooks. A number that a cell stores is never parsed again.

fastexcel gives every cell as text, which is enough to find the table. Numbers, and what only a
cell's format tells (that it is a duration, say), are then put in the place of their text.
"""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal
from xml.etree import ElementTree

import numpy as np
import polars as pl

from wine_tui.arrays import Indices
from wine_tui.errors import DataError
from wine_tui.files.cells.cells import Cells, mixed
from wine_tui.files.clock import clock_text
from wine_tui.files.input import InputFile
from wine_tui.files.options import ReadOptions
from wine_tui.files.readers.base import Batch, Reader
from wine_tui.files.readers.delimited.dialect import is_blank
from wine_tui.files.readers.delimited.layout import LAYOUT_ROWS, find_layout
from wine_tui.files.readers.sheet_xml import NumberFormat, sheets_of, shows
from wine_tui.files.readers.workbook_checks import check_archive
from wine_tui.table.records import Original
from wine_tui.table.spelling import CODE, is_number
from wine_tui.wording import some

if TYPE_CHECKING:
    import fastexcel

A_DAY = 86_400_000
LONGEST_SUM_OF_TIMES = 3650
"""In days. A larger number that is shown as a time of day is a date with its day hidden."""
_BROKEN = (zipfile.BadZipFile, zlib.error, ElementTree.ParseError, RuntimeError, EOFError)


@dataclass(frozen=True, eq=False)
class SheetRows(Original):
    """Cells as their workbook stores them: with the `type`, `value` and `style` of `SheetXml`."""

    names: list[pl.DataFrame | None]
    """Each column's cell in the header, if its name is that of one cell."""
    columns: list[pl.DataFrame]
    formats: list[NumberFormat]
    counts_from_1904: bool


class WorkbookReader(Reader):
    """Reads the first visible sheet that holds a table, or the one that is asked for."""

    def recognises(self, head: bytes) -> bool:
        """Whether it is any zip archive, so that one of another kind is named as such."""
        return head.startswith(b"PK\x03\x04")

    def batches(self, file: InputFile, options: ReadOptions, size: int) -> Iterator[Batch]:
        """One batch, since a sheet can only be loaded whole."""
        with _explained(file.name):
            sheet = _SheetReader(file, options)
        yield Batch(
            _explained(file.name)(sheet.for_reading), _explained(file.name)(sheet.for_saving)
        )


@contextmanager
def _explained(name: str) -> Iterator[None]:
    import fastexcel

    try:
        yield
    except (fastexcel.FastExcelError, *_BROKEN) as error:
        if found := re.search(r"cell error value '(.*?)'", str(error)):
            raise DataError(
                f"{name} has a cell that shows {found[1]}, an error that cannot be read; "
                "mend its formula, or save the sheet as CSV"
            ) from error
        cause = str(error).partition("\n")[0]
        raise DataError(
            f"{name} is not a readable workbook ({cause}); copy it again, or save it as CSV"
        ) from error


class _SheetReader:
    """The table of one sheet: its header, and the lines below that which are not blank."""

    def __init__(self, file: InputFile, options: ReadOptions) -> None:
        import fastexcel

        data = file.read(expansion=2)
        check_archive(archive := zipfile.ZipFile(io.BytesIO(data)), file.name)
        self._workbook, self._decimal = fastexcel.read_excel(data), options.decimal
        # Only .xlsx has its cells in this XML; fastexcel also reads .xlsb and .ods.
        sheets = sheets_of(archive)
        titles = list(sheets) or self._workbook.sheet_names
        for self._title in _asked_sheets(titles, file.name, options.sheet):
            sheet = self._load("string")
            self._text = sheet.to_polars().cast(pl.String)
            if sheet.visible == "visible" and _has_table(self._text):
                break
        self._xml = sheets.get(self._title)
        skip = options.skip or 0
        top = enumerate(self._text.head(2 * LAYOUT_ROWS + skip).fill_null("").iter_rows())
        rows = [(line, list(cells)) for line, cells in top if line >= skip and not is_blank(cells)]
        layout = find_layout(rows, file.name, options)
        self._names_line = max((line for line, _ in rows if line < layout.first_line), default=None)
        self._first_column = sheet.selected_columns[0].absolute_index
        self._lines = _filled_lines(self._text, layout.first_line)
        others = [] if options.sheet else [other for other in titles if other != self._title]
        notes = (f"the sheets besides {self._title}: {some(others)}",) if others else ()
        self._template = Cells(
            header=layout.header,
            columns=[],
            notes=layout.notes + notes,
            after_blank=np.flatnonzero(np.diff(self._lines) > 1) + 1,
        )

    def for_reading(self) -> Cells:
        """Text that spells a number counts as that number, as it would in a CSV."""
        numbers = self._load("float").to_polars().cast(pl.Float64)
        if self._decimal == "," or any(each.str.contains(r"\d,\d").any() for each in self._text):
            # Text such as 1.200 also comes back as a float, but only a stored number as a boolean.
            stored = self._load("boolean").to_polars()
            numbers = pl.DataFrame(
                [each.set(flag.is_null(), None) for each, flag in zip(numbers, stored, strict=True)]
            )
        texts = self._text[self._lines].get_columns()
        if self._xml and self._clocks and any(map(_has_moments, texts)):
            cells = self._by_column(self._xml.cells(list(self._clocks)), self._lines)
            texts = [self._with_clocks(*pair) for pair in zip(texts, cells, strict=True)]
        pairs = zip(texts, numbers[self._lines], strict=True)
        columns = [_column(text, _unless_a_code(text, number)) for text, number in pairs]
        return replace(self._template, columns=columns)

    def for_saving(self) -> Cells:
        """Each cell is of the type that the workbook gives it, whatever it looks like."""
        if self._xml is None:
            return self.for_reading()
        found, header = self._xml.cells(), self._template.header
        cells = self._by_column(found, self._lines)
        names: list[pl.DataFrame | None] = [None] * len(header)
        if (line := self._names_line) is not None:
            above = zip(self._by_column(found, np.array([line])), self._text.row(line), strict=True)
            names = [
                cell if typed == name else None
                for (cell, typed), name in zip(above, header, strict=True)
            ]
        return replace(
            self._template,
            columns=[
                self._stored(*pair) for pair in zip(self._text[self._lines], cells, strict=True)
            ],
            original=SheetRows(header, names, cells, self._xml.formats, self._xml.counts_from_1904),
        )

    def _load(self, dtype: Literal["string", "float", "boolean"]) -> "fastexcel.ExcelSheet":
        return self._workbook.load_sheet(self._title, header_row=None, skip_rows=0, dtypes=dtype)

    @cached_property
    def _clocks(self) -> dict[int, str]:
        """The styles that show a number as a time or a duration, and which of those."""
        shown = enumerate(map(shows, self._xml.formats if self._xml else []))
        return {style: kind for style, kind in shown if kind in ("time", "duration")}

    def _by_column(self, cells: pl.DataFrame, lines: Indices) -> list[pl.DataFrame]:
        """For each of the table's columns, its cell in each of these lines; nulls for none."""
        height, width = self._text.shape
        cells = cells.with_columns(pl.col("column") - self._first_column)
        cells = cells.filter(pl.col("row") < height, pl.col("column").is_between(0, width - 1))
        places = np.full((width, height), cells.height, np.uint32)
        places[cells["column"].to_numpy(), cells["row"].to_numpy()] = np.arange(cells.height)
        cells = cells.select("type", "value", "style")
        cells = pl.concat([cells, cells.clear(1)], rechunk=True)
        return [cells[column[lines]] for column in places]

    def _with_clocks(self, text: pl.Series, cells: pl.DataFrame) -> pl.Series:
        """fastexcel gives times and durations as moments around 1900. These are as in a CSV."""
        shown = cells["style"].replace_strict(self._clocks, default=None, return_dtype=pl.String)
        days = cells["value"].set(shown.is_null() | (cells["type"] != "n"), None)
        days = days.cast(pl.Float64, strict=False)
        days = days.set((shown == "time") & (days > LONGEST_SUM_OF_TIMES), None)
        if days.is_null().all():
            return text
        lengths = (days * A_DAY).round().cast(pl.Int64, strict=False).cast(pl.Duration("ms"))
        is_time = (shown == "time") & days.is_between(0, 1, closed="left")
        if is_time.sum() == text.count():
            return (lengths.to_physical() % A_DAY * 1_000_000).cast(pl.Time)
        return clock_text(lengths).fill_null(text)

    def _stored(self, text: pl.Series, cells: pl.DataFrame) -> pl.Series:
        types, values = cells["type"].set(cells["value"].is_null(), None), cells["value"]
        if types.count() and (types == "b").all():
            return values.is_in(["1", "true"])
        text = values.zip_with(types.eq_missing("e"), text)  # such as #N/A
        is_number = types.eq_missing("n") & text.cast(pl.Float64, strict=False).is_not_null()
        numbers = values.set(~is_number, None).cast(pl.Float64, strict=False)
        if types.count() and (types == "s").all():
            return text
        return _column(self._with_clocks(text, cells), numbers)


def _filled_lines(text: pl.DataFrame, first: int) -> Indices:
    """The lines from the `first` on that have more than spaces."""
    blank = pl.int_range(first, text.height, eager=True)
    for column in text:
        blank = blank.filter(~column.gather(blank).str.contains(r"\S").fill_null(value=False))
    return np.setdiff1d(np.arange(first, text.height), blank.to_numpy(), assume_unique=True)


def _asked_sheets(titles: list[str], file: str, asked: str | None) -> list[str]:
    if asked is None:
        return [*titles, *titles[:1]]  # the first again, if none has a table
    found = [title for title in titles if title.casefold() == asked.casefold()]
    if not found and asked.isdecimal() and 1 <= int(asked) <= len(titles):
        found = [titles[int(asked) - 1]]
    if not found:
        raise DataError(f"{file} has no sheet '{asked}'; its sheets are {some(titles, 10)}")
    return found


def _has_table(text: pl.DataFrame) -> bool:
    """Rather than a cover page: some column starts with a few numbers, or many rows are full."""
    top = text.head(LAYOUT_ROWS)
    if top.width > 1 and top.drop_nulls().height >= 10:
        return True
    return any(sum(map(is_number, cells.drop_nulls())) >= 3 for cells in top)


def _unless_a_code(text: pl.Series, numbers: pl.Series) -> pl.Series:
    """fastexcel also makes floats of booleans, and of text such as 007."""
    if text.dtype != pl.String:
        return numbers.clear(len(numbers))
    is_plain = text.cast(pl.Float64, strict=False).is_finite() & ~text.str.contains(CODE)
    is_long = text.str.contains(r"^\d{16,}$") & (numbers < 1e21)  # an account, not 6e23
    return numbers.set(~(is_plain & ~is_long).fill_null(value=False), None)


def _column(text: pl.Series, numbers: pl.Series) -> pl.Series:
    """Numbers if every cell has one; else text beside those that have; else dates or text."""
    if numbers.null_count() == text.null_count():
        whole = ((numbers == numbers.round()) & (numbers.abs() < 1e15)).all()
        return numbers.cast(pl.Int64) if whole else numbers
    if numbers.count():
        # The text of a number stops at nine decimals.
        rounded = (text.cast(pl.Float64, strict=False) != numbers).fill_null(value=False)
        return mixed(numbers.cast(pl.String).zip_with(rounded, text), numbers)
    if not _has_moments(text):
        return text
    moments = text.str.to_datetime("%Y-%m-%d %H:%M:%S%.f", time_unit="ms", strict=False)
    if moments.null_count() > text.null_count():
        return text.str.replace(r"^(\d{4}-\d\d-\d\d) 00:00:00$", "${1}")
    return moments.dt.date() if (moments == moments.dt.truncate("1d")).all() else moments


def _has_moments(text: pl.Series) -> bool:
    return text.dtype == pl.String and text.str.contains(r"^\d{4}-\d\d-\d\d \d\d:").any()
