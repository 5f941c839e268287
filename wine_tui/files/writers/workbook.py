"""Writing a workbook of one sheet, straight into its zip archive.

Libraries take a Python call for each cell, which is several seconds for 50,000 rows, and keep the
rows in a temporary folder meanwhile. Here polars spells a slice of rows at a time as XML.
"""

import io
import zipfile
from collections.abc import Iterator
from itertools import chain
from typing import BinaryIO
from xml.sax.saxutils import quoteattr

import numpy as np
import polars as pl

from wine_tui.errors import DataError
from wine_tui.files.readers.sheet_xml import NumberFormat
from wine_tui.files.readers.workbook import SheetRows
from wine_tui.files.writers.columns import places_in
from wine_tui.files.writers.sheet_cells import INSTEAD, cells_of
from wine_tui.limits import SHEET_COLUMNS, SHEET_ROWS
from wine_tui.progress import Progress
from wine_tui.table.records import Batches, Records

SLICE_CELLS = 1 << 18
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f"{_SCHEMAS}/spreadsheetml/2006/main"
_LINKS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_FIRST_OWN_FORMAT = 164


def check_rows(rows: int) -> None:
    """Refuses more rows than a sheet holds below its header."""
    if rows >= SHEET_ROWS:
        raise DataError(
            f"a sheet holds {SHEET_ROWS - 1:,} rows, and this table has {rows:,}; {INSTEAD}"
        )


def write_workbook(batches: Batches, file: BinaryIO, progress: Progress, *, rows: int) -> list[str]:
    """Writes the header and the `rows` rows of the batches. It has no notes for the user."""
    parts = batches()
    first = next(parts)
    if len(first.header) > SHEET_COLUMNS:
        raise DataError(
            f"a sheet holds {SHEET_COLUMNS:,} columns, and this table has more; {INSTEAD}"
        )
    sheet = _SheetWriter(first)
    # Some spreadsheets cannot open the form of zip that is needed beyond 2 GB.
    row_bytes = sum(100 + 2 * each.estimated_size() / first.rows for each in first.columns)
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=2) as archive:
        for name, xml in _fixed_parts(counts_from_1904=sheet.counts_from_1904).items():
            archive.writestr(name, _XML + xml)
        with archive.open(
            "xl/worksheets/sheet1.xml", "w", force_zip64=rows * row_bytes > 2e9
        ) as out:
            out.write(_opening(first.header).encode() + sheet.header(first))
            for records in chain([first], parts):
                for xml_rows in sheet.rows(records):
                    progress(f"Saving · {sheet.written - 1:,} rows")
                    out.write(xml_rows)
            out.write(b"</sheetData></worksheet>")
        archive.writestr("xl/styles.xml", _XML + _styles(list(sheet.styles)))
    return []


class _SheetWriter:
    """Spells rows as XML, and collects the styles that they use."""

    def __init__(self, first: Records) -> None:
        original = first.original
        self.counts_from_1904 = isinstance(original, SheetRows) and original.counts_from_1904
        self.styles: dict[tuple[NumberFormat, bool], int] = {(0, False): 0}
        """The number of each style, by its format and whether it is bold."""
        self.written = 0

    def header(self, records: Records) -> bytes:
        names = pl.Series([name or None for name in records.header], dtype=pl.String)
        cells, _ = cells_of(names, None, from_1904=False)
        original, places = self._original(records)
        formats: list[NumberFormat] = [*(original.formats if original else ()), 0]
        cells = cells.with_columns(style=pl.lit(len(formats) - 1, pl.Int32))
        stored = [original.names[at] if original and at is not None else None for at in places]
        columns = [cells.slice(at, 1) if each is None else each for at, each in enumerate(stored)]
        return self._xml(columns, formats, bold=True)

    def rows(self, records: Records) -> Iterator[bytes]:
        original, places = self._original(records)
        start = 0
        for large in records.slices():
            for part in large.iter_slices(max(SLICE_CELLS // large.width, 1)):
                columns, formats = [], list(original.formats if original else ())
                for at, (column, place) in enumerate(zip(part, places, strict=True)):
                    if original and place is not None:
                        columns.append(original.columns[place].slice(start, part.height))
                        continue
                    numbers = records.numbers.get(at)
                    numbers = None if numbers is None else numbers.slice(start, part.height)
                    cells, shown = cells_of(column, numbers, from_1904=self.counts_from_1904)
                    style = pl.Series("style", np.full(part.height, len(formats), np.int32))
                    columns.append(cells.hstack([style]))
                    formats.append(shown)
                yield self._xml(columns, formats, bold=False)
                start += part.height

    def _original(self, records: Records) -> tuple[SheetRows | None, list[int | None]]:
        """With each column's place in it. Days that count from another year are of no use."""
        original = records.original
        if isinstance(original, SheetRows) and original.counts_from_1904 == self.counts_from_1904:
            return original, places_in(original, records)
        return None, [None] * len(records.header)

    def _xml(
        self, columns: list[pl.DataFrame], formats: list[NumberFormat], *, bold: bool
    ) -> bytes:
        """The next rows. All their cells are spelled at once, so that a wide table is no slower."""
        height, width = columns[0].height, len(columns)
        row, place = np.divmod(np.arange(height * width), width)
        cells = pl.concat(columns, rechunk=True)[place * height + row]
        attributes = {
            style: f' s="{self.styles.setdefault((formats[style], bold), len(self.styles))}"'
            for style in sorted(cells["style"].drop_nulls().unique())
            if bold or formats[style] != 0
        }
        cells = cells.with_columns(
            pl.col("style").replace_strict(attributes, default="", return_dtype=pl.String),
            letters=pl.Series([_letters(at) for at in range(width)]).gather(place),
            line=pl.Series(row + self.written + 1).cast(pl.String),
        )
        self.written += height
        kind, value, style, letters = map(pl.col, ("type", "value", "style", "letters"))
        rest = (
            pl.when(value.is_null())
            .then(pl.when(style != "").then(pl.lit("/>")))
            .when(kind == "n")
            .then("><v>" + value + "</v></c>")
            .when(kind == "s")
            .then(' t="inlineStr"><is><t xml:space="preserve">' + value + "</t></is></c>")
            .otherwise(' t="' + kind + '"><v>' + value + "</v></c>")
        )
        spelled = pl.concat_str(
            pl.when(letters == "A").then(pl.format('<row r="{}">', "line")),
            pl.format('<c r="{}{}"{}{}', letters, "line", style, rest),
            pl.when(letters == _letters(width - 1)).then(pl.lit("</row>")),
            ignore_nulls=True,
        )
        cells.lazy().select(spelled).collect().write_csv(
            buffer := io.BytesIO(), include_header=False, quote_style="never", line_terminator=""
        )
        return buffer.getvalue()


def _letters(place: int) -> str:
    return (_letters(place // 26 - 1) if place >= 26 else "") + chr(ord("A") + place % 26)


def _opening(header: list[str]) -> str:
    """The sheet up to its first row: the header stays in view, and columns fit their names."""
    widths = "".join(
        f'<col min="{at}" max="{at}" width="{min(max(len(name) + 2, 19), 40)}" customWidth="1"/>'
        for at, name in enumerate(header, 1)
    )
    return (
        f'{_XML}<worksheet xmlns="{_MAIN}"><sheetViews><sheetView workbookViewId="0">'
        '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
        f"</sheetView></sheetViews><cols>{widths}</cols><sheetData>"
    )


def _styles(styles: list[tuple[NumberFormat, bool]]) -> str:
    codes = dict.fromkeys(code for code, _ in styles if isinstance(code, str))
    numbers: dict[NumberFormat, int] = {
        code: at for at, code in enumerate(codes, _FIRST_OWN_FORMAT)
    }
    formats = "".join(
        f'<numFmt numFmtId="{numbers[code]}" formatCode={quoteattr(code)}/>' for code in codes
    )
    font = '<sz val="11"/><name val="Calibri"/></font>'
    used = "".join(
        f'<xf numFmtId="{numbers.get(code, code)}" fontId="{int(bold)}" fillId="0" borderId="0" '
        'xfId="0" applyNumberFormat="1" applyFont="1"/>'
        for code, bold in styles
    )
    return (
        f'<styleSheet xmlns="{_MAIN}">'
        + (f'<numFmts count="{len(codes)}">{formats}</numFmts>' if codes else "")
        + f'<fonts count="2"><font>{font}<font><b/>{font}</fonts><fills count="2">'
        '<fill><patternFill patternType="none"/></fill>'
        '<fill><patternFill patternType="gray125"/></fill></fills>'
        '<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>'
        '<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/>'
        f'</cellStyleXfs><cellXfs count="{len(styles)}">{used}</cellXfs><cellStyles count="1">'
        '<cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
    )


def _fixed_parts(*, counts_from_1904: bool) -> dict[str, str]:
    """The parts of the archive that say where the sheet and the styles are."""
    kinds = {"workbook": "sheet.main", "worksheets/sheet1": "worksheet", "styles": "styles"}
    types = "".join(
        f'<Override PartName="/xl/{part}.xml" ContentType="application/'
        f'vnd.openxmlformats-officedocument.spreadsheetml.{kind}+xml"/>'
        for part, kind in kinds.items()
    )
    return {
        "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        '<Default Extension="rels" '
        'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f'<Default Extension="xml" ContentType="application/xml"/>{types}</Types>',
        "_rels/.rels": _links(officeDocument="xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": _links(
            worksheet="worksheets/sheet1.xml", styles="styles.xml"
        ),
        "xl/workbook.xml": f'<workbook xmlns="{_MAIN}" xmlns:r="{_LINKS}">'
        f'<workbookPr date1904="{int(counts_from_1904)}"/><bookViews><workbookView/></bookViews>'
        '<sheets><sheet name="Sheet1" sheetId="1" r:id="rId1"/></sheets></workbook>',
    }


def _links(**targets: str) -> str:
    links = "".join(
        f'<Relationship Id="rId{at}" Type="{_LINKS}/{kind}" Target="{target}"/>'
        for at, (kind, target) in enumerate(targets.items(), 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{links}</Relationships>'
