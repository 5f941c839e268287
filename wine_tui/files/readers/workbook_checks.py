"""What is refused before a workbook is loaded.

fastexcel holds every cell of a sheet's rectangle, however empty, and aborts the process if it
cannot. So the archive's size and its sheets' far corners are looked at first.
"""

import re
import zipfile

from wine_tui.errors import DataError
from wine_tui.files import memory
from wine_tui.files.readers.sheet_xml import column_number
from wine_tui.limits import MOST_SPARSE_CELLS, SHEET_COLUMNS
from wine_tui.wording import some

BYTES_PER_CELL = 100


def check_archive(archive: zipfile.ZipFile, name: str) -> None:
    """Refuses a zip archive that is no workbook, or one that would not fit in memory."""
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


def _check_sheet(xml: bytes, name: str) -> None:
    filled = rb' r="(%b)(\d+)"[^>]*(?<!/)>'
    last = re.findall(
        filled % b"[A-Z]+", xml[max(xml.rfind(b"v>"), xml.rfind(b"is>"), 2000) - 2000 :]
    )
    rows = max((int(row) for _, row in last), default=0)
    if rows * SHEET_COLUMNS < MOST_SPARSE_CELLS:
        return
    letters = max(
        re.findall(filled % b"[A-Z]{2,3}", xml),
        key=lambda cell: (len(cell[0]), cell[0]),
        default=(b"Z",),
    )[0]
    columns = column_number(letters.decode())
    if rows * columns > max(MOST_SPARSE_CELLS, 100 * xml.count(b' r="')):
        raise DataError(
            f"{name} has a stray cell far from its table, out to row {rows:,}"
            f"{f' and column {letters.decode()}' if columns > 26 else ''}; "
            "delete it (Ctrl+End goes there), or save the table as CSV"
        )
    if columns > 26:
        memory.require(rows * columns * BYTES_PER_CELL)
