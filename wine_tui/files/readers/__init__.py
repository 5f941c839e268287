"""One reader for each format. `_readers` registers them."""

from collections.abc import Iterator

from wine_tui.errors import DataError
from wine_tui.files.input import InputFile
from wine_tui.files.readers.base import Reader

# What other files start with, and the way in.
UNREAD = {
    b"SQLite format 3": "an SQLite database; "
    "try: sqlite3 -header -csv FILE 'select * from TABLE' | wine-tui -",
    b"BZh91AY": "compressed with bzip2; try: bzcat FILE | wine-tui -",
    b"\xfd7zXZ": "compressed with xz; try: xzcat FILE | wine-tui -",
    b"\x28\xb5\x2f\xfd": "compressed with zstd; try: zstdcat FILE | wine-tui -",
    b"ARROW1\0": "an Arrow file; save it as Parquet or CSV",
    b"\xd0\xcf\x11\xe0": "an old (.xls) or password-protected workbook; save it as .xlsx or CSV",
    b"\x89HDF": "an HDF5 file; save the array that you want with numpy.save",
    b"%PDF-": "a PDF; copy its table into a spreadsheet, and save that",
    b"\x80\x04\x95": "a pickle, which is never opened; save the data as Parquet or .npy",
    b"\x80\x05\x95": "a pickle, which is never opened; save the data as Parquet or .npy",
}


def reader_for(file: InputFile) -> Reader:
    """The reader of a file's format, which its first bytes decide, and not its name."""
    for start, what in UNREAD.items():
        if file.head.startswith(start):
            raise DataError(f"{file.name} is {what}")
    return next(reader for reader in _readers() if reader.recognises(file.head))


def _readers() -> Iterator[Reader]:
    """Imported as they are reached, so that an .npy file does not wait for polars."""
    from wine_tui.files.readers.npy import NpyReader

    yield NpyReader()

    from wine_tui.files.readers.json_records import JsonReader
    from wine_tui.files.readers.parquet import ParquetReader
    from wine_tui.files.readers.workbook import WorkbookReader

    yield from (ParquetReader(), WorkbookReader(), JsonReader())

    from wine_tui.files.readers.delimited.reader import DelimitedReader

    yield DelimitedReader()
