"""Parquet files and Excel workbooks."""

import io

import polars as pl

from wine_tui.errors import DataError
from wine_tui.files import memory
from wine_tui.files.cells.convert import Cells
from wine_tui.files.cells.spelling import is_number
from wine_tui.files.origin import Style
from wine_tui.files.readers.delimited import dialect
from wine_tui.files.readers.delimited.layout import SAMPLE_ROWS, find_layout
from wine_tui.files.source import Source
from wine_tui.table.table import check_width
from wine_tui.wording import some


def read_parquet(data: bytes, name: str) -> Cells:
    try:
        scan = pl.scan_parquet(io.BytesIO(data))
        check_width(width := len(scan.collect_schema()))
        memory.require_table(scan.select(pl.len()).collect().item(), width)
        frame = scan.collect()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        cause = str(error).splitlines()[0]
        raise DataError(f"{name} is a damaged Parquet file ({cause}); copy it again") from error
    return _cells(frame, frame.columns, (), Style(has_types=True))


def read_workbook(data: bytes, name: str, source: Source) -> Cells:
    import fastexcel

    try:
        workbook = fastexcel.read_excel(data)
        names = workbook.sheet_names
        for title in _asked_sheet(names, name, source.sheet):
            sheet = workbook.load_sheet(title, header_row=None, skip_rows=0, dtypes="string")
            text = sheet.to_polars()
            if sheet.visible == "visible" and _has_table(text):
                break
        floats = workbook.load_sheet(title, header_row=None, skip_rows=0, dtypes="float")
        numbers = floats.to_polars()
    except fastexcel.FastExcelError as error:
        raise DataError(
            f"{name} is not a readable workbook; if it is an archive, unzip it"
        ) from error

    frame = pl.DataFrame([_unrounded(*pair) for pair in zip(text, numbers, strict=True)])
    top = enumerate(frame.head(2 * SAMPLE_ROWS + (source.skip or 0)).fill_null("").iter_rows())
    rows = [(line, list(cells)) for line, cells in top if line >= (source.skip or 0)]
    layout = find_layout([row for row in rows if not dialect.is_blank(row[1])], name, source)
    others = [other for other in names if other != title]
    notes = (f"the sheets besides {title}: {some(others)}",) if others and not source.sheet else ()
    return _cells(frame[layout.body[0][0] :], layout.header, layout.notes + notes, Style())


def _asked_sheet(names: list[str], file: str, asked: str | None) -> list[str]:
    if asked is None:
        return [*names, *names[:1]]  # the first again, if none has a table
    found = [name for name in names if name.casefold() == asked.casefold()]
    if not found and asked.isdecimal() and 1 <= int(asked) <= len(names):
        found = [names[int(asked) - 1]]
    if not found:
        raise DataError(f"{file} has no sheet '{asked}'; its sheets are {some(names, 10)}")
    return found


def _has_table(text: pl.DataFrame) -> bool:
    """Rather than a cover page: some column starts with a few numbers."""
    columns = text.head(SAMPLE_ROWS).cast(pl.String).iter_columns()
    return any(sum(map(is_number, cells.drop_nulls())) >= 3 for cells in columns)


def _unrounded(text: pl.Series, numbers: pl.Series) -> pl.Series:
    """fastexcel's text for a number stops at nine decimals."""
    text, numbers = text.cast(pl.String), numbers.cast(pl.Float64)
    rounded = (text.cast(pl.Float64, strict=False) != numbers) & numbers.is_not_nan()
    return numbers.cast(pl.String).zip_with(rounded.fill_null(False), text).alias(text.name)


def _cells(frame: pl.DataFrame, header: list[str], notes: tuple[str, ...], style: Style) -> Cells:
    frame = frame.clone()
    frame.columns = [str(place) for place in range(frame.width)]
    return Cells(frame, header, notes, lambda _: frame, style, ".", typed=True)
