"""Excel workbooks. A number that a cell stores is never parsed again."""

import io
import re
import zipfile
from collections.abc import Iterator
from datetime import datetime
from typing import TYPE_CHECKING, Literal

import polars as pl

from wine_tui.errors import DataError
from wine_tui.files import memory
from wine_tui.files.cells.cells import Cells, mixed, without_blank_rows
from wine_tui.files.input import InputFile
from wine_tui.files.options import ReadOptions
from wine_tui.files.readers.base import Batch, Reader
from wine_tui.files.readers.delimited.dialect import is_blank
from wine_tui.files.readers.delimited.layout import SAMPLE_ROWS, find_layout
from wine_tui.table.spelling import CODE, is_number
from wine_tui.wording import some

if TYPE_CHECKING:
    import fastexcel

BYTES_PER_CELL = 100
SPARSE_CELLS = 5_000_000


class WorkbookReader(Reader):
    def recognises(self, head: bytes) -> bool:
        return head.startswith(b"PK\x03\x04")

    def batches(self, file: InputFile, source: ReadOptions, size: int) -> Iterator[Batch]:
        import fastexcel

        data = file.read(expansion=2)
        _check_archive(data, file.name)
        try:
            cells = _cells(fastexcel.read_excel(data), file.name, source)
        except fastexcel.FastExcelError as error:
            if found := re.search(r"cell error value '(.*?)'", str(error)):
                raise DataError(
                    f"{file.name} has a cell that shows {found[1]}, an error that cannot be read; "
                    "mend its formula, or save the sheet as CSV"
                ) from error
            cause = str(error).splitlines()[0]
            raise DataError(
                f"{file.name} is not a readable workbook ({cause}); save it as CSV"
            ) from error
        yield Batch(lambda: cells, lambda: cells)


def _check_archive(data: bytes, name: str) -> None:
    """fastexcel holds every cell of a sheet's rectangle, however empty, and aborts if it cannot."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        parts = archive.namelist()
        if all(part.endswith(".npy") for part in parts):
            raise DataError(
                f"{name} is an .npz archive of {some(parts)}; "
                f"try: unzip -p FILE {parts[0]} | wine-tui -"
            )
        if not any(part.startswith("xl/") or part == "content.xml" for part in parts):
            raise DataError(f"{name} is a zip archive of {some(parts)}; unzip it first")
        memory.require(4 * sum(part.file_size for part in archive.infolist()))
        for part in parts:
            if re.fullmatch(r"xl/worksheets/[^/]*\.xml", part):
                _check_sheet(archive.read(part), name)
    except (zipfile.BadZipFile, NotImplementedError, RuntimeError, EOFError) as error:
        raise DataError(f"{name} is not a readable workbook ({error}); copy it again") from error


def _check_sheet(xml: bytes, name: str) -> None:
    filled = rb' r="(%b)(\d+)"[^>]*(?<!/)>'
    last = re.findall(
        filled % b"[A-Z]+", xml[max(xml.rfind(b"v>"), xml.rfind(b"is>"), 2000) - 2000 :]
    )
    rows = max((int(row) for _, row in last), default=0)
    if rows * 16_384 < SPARSE_CELLS:
        return
    letters = max(
        re.findall(filled % b"[A-Z]{2,3}", xml),
        key=lambda cell: (len(cell[0]), cell[0]),
        default=(b"Z",),
    )[0]
    columns = sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(letters)))
    if rows * columns > max(SPARSE_CELLS, 100 * xml.count(b' r="')):
        raise DataError(
            f"{name} has a stray cell far from its table, out to row {rows:,}"
            f"{f' and column {letters.decode()}' if columns > 26 else ''}; "
            "delete it (Ctrl+End goes there), or save the table as CSV"
        )
    if columns > 26:
        memory.require(rows * columns * BYTES_PER_CELL)


def _cells(workbook: "fastexcel.ExcelReader", name: str, source: ReadOptions) -> Cells:
    def load(title: str, dtype: Literal["string", "float", "boolean"]) -> "fastexcel.ExcelSheet":
        return workbook.load_sheet(title, header_row=None, skip_rows=0, dtypes=dtype)

    titles = workbook.sheet_names
    for title in _asked_sheets(titles, name, source.sheet):
        sheet = load(title, "string")
        text = sheet.to_polars().cast(pl.String)
        if sheet.visible == "visible" and _has_table(text):
            break
    numbers = load(title, "float").to_polars().cast(pl.Float64)
    if source.decimal == "," or any(each.str.contains(r"\d,\d").any() for each in text):
        # Text such as 1.200 also comes back as a float, but only a stored number as a boolean.
        stored = load(title, "boolean").to_polars()
        numbers = pl.DataFrame(
            [each.set(flags.is_null(), None) for each, flags in zip(numbers, stored, strict=True)]
        )

    skip = source.skip or 0
    top = text.head(2 * SAMPLE_ROWS + skip).fill_null("").iter_rows()
    rows = [
        (line, list(cells))
        for line, cells in enumerate(top)
        if line >= skip and not is_blank(cells)
    ]
    layout = find_layout(rows, name, source)
    others = [other for other in titles if other != title]
    notes = (f"the sheets besides {title}: {some(others)}",) if others and not source.sheet else ()
    start = layout.first_line
    columns = [_column(*pair) for pair in zip(text[start:], numbers[start:], strict=True)]
    return without_blank_rows(
        Cells(header=layout.header, columns=columns, notes=layout.notes + notes)
    )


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
    top = text.head(SAMPLE_ROWS)
    if top.width > 1 and top.drop_nulls().height >= 10:
        return True
    return any(sum(map(is_number, cells.drop_nulls())) >= 3 for cells in top)


def _column(text: pl.Series, numbers: pl.Series) -> pl.Series:
    """fastexcel gives every cell as text, and as a float where it can."""
    as_written = text.cast(pl.Float64, strict=False)
    is_stored = as_written.is_finite().fill_null(value=False) & ~text.str.contains(CODE).fill_null(
        value=False
    )
    numbers = numbers.set(
        ~is_stored | (text.str.contains(r"^\d{16,}$")).fill_null(value=False), None
    )
    if numbers.null_count() == text.null_count():
        whole = ((numbers == numbers.round()) & (numbers.abs() < 1e15)).all()
        return numbers.cast(pl.Int64) if whole else numbers
    if numbers.null_count() < len(numbers):
        rounded = (as_written != numbers).fill_null(value=False)  # its text stops at nine decimals
        return mixed(numbers.cast(pl.String).zip_with(rounded, text), numbers)
    return _as_times(text)


def _as_times(text: pl.Series) -> pl.Series:
    """Dates, times of day and durations all come as moments, the last two counted from 1900."""
    if not text.drop_nulls().head(1).str.contains(r"^\d{4}-\d\d-\d\d \d\d:").all():
        return text
    moments = text.str.to_datetime("%Y-%m-%d %H:%M:%S%.f", time_unit="ms", strict=False)
    if moments.null_count() > text.null_count():
        return text.str.replace(r"^1899-12-31 | 00:00:00$", "")
    if (moments < datetime(1900, 1, 1)).all():
        return moments.dt.time()
    if (moments < datetime(1901, 1, 1)).all():
        seconds = (moments - datetime(1899, 12, 31)).dt.total_seconds()
        seconds += 86_400 * (moments >= datetime(1900, 3, 1)).cast(
            int
        )  # Excel has a 29 February 1900
        return (seconds // 3600).cast(pl.String) + moments.dt.strftime(":%M:%S%.f")
    return moments.dt.date() if (moments == moments.dt.truncate("1d")).all() else moments
