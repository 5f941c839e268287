"""Delimited text: decode it, find its table, and read that."""

import codecs
import io
import re
from itertools import islice

import numpy as np
import polars as pl

from wine_tui.errors import DataError
from wine_tui.files import memory
from wine_tui.files.cells.convert import Cells
from wine_tui.files.cells.spelling import AMBIGUOUS
from wine_tui.files.input import Input
from wine_tui.files.origin import Style
from wine_tui.files.readers.delimited import dialect
from wine_tui.files.readers.delimited.body import Body
from wine_tui.files.readers.delimited.layout import SAMPLE_ROWS, Layout, find_layout
from wine_tui.files.source import Progress, Source

SAMPLE_BYTES = 1 << 17
_WHOLE = re.compile(r"-?[1-9][0-9]{0,17}|0")
_PLAIN = re.compile(r"-?(?:[0-9]*\.[0-9]+(?:[eE][+-]?[0-9]+)?|[0-9]+)")
_UNTELLING = re.compile(f"{AMBIGUOUS}|-?[0-9]+")
"""Says nothing of the decimal mark."""


def read(data: bytes, file: Input, source: Source) -> Cells:
    marked = data.startswith(codecs.BOM_UTF8) and not data[3:].isascii()
    data = _as_utf8(data, file.name, source.encoding)
    lines = _first_lines(data, source.skip or 0)
    separator = source.separator
    if hint := re.fullmatch(r'"?sep=(.)"?[,;\t]*\s*', lines[0] if lines else ""):
        separator, lines[0] = separator or hint[1], "\n"
    separator = separator or dialect.choose_separator(lines, source.decimal)
    layout = find_layout(dialect.first_rows(lines, separator, SAMPLE_ROWS), file.name, source)
    line_length = max(sum(map(len, lines)) / len(lines), len(layout.header))
    memory.require_table(int(len(data) / line_length), len(layout.header), bytes_per_number=12)
    body = Body(file.name, separator, layout)

    def as_typed(progress: Progress) -> pl.DataFrame:
        return body.read(_as_utf8(file.read(progress), file.name, source.encoding), {})

    header = layout.header
    if separator != ",":  # trailing commas are left by a re-save with the wrong separator
        header = [name.rstrip(",") for name in header]
    keeps = separator in ",;|" or (separator == "\t" and ".csv" in file.name.lower())
    style = Style(separator if keeps else ",", byte_order_mark=marked)
    frame = body.read(data, _plain_numbers(layout, data, separator))
    return Cells(frame, header, layout.notes, as_typed, style, _default_marks(separator))


def _default_marks(separator: str) -> str:
    """The marks whose meaning in `1,200` and `1.200` goes without saying beside this separator."""
    return {",": ".,", ";": ""}.get(separator, ".")


def _as_utf8(data: bytes, name: str, encoding: str | None) -> bytes:
    """UTF-8 with no byte-order mark, no lone CR as a line end, and no blank lines at the end."""
    if encoding or not data.isascii():
        try:
            data = data.decode(encoding or "utf-8").removeprefix("\ufeff").encode()
        except UnicodeError as error:
            line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
            raise DataError(
                f"{name} is not {encoding or 'UTF-8'} text (line {line:,}); "
                "name its encoding with --encoding, such as cp1252 or utf-16"
            ) from error
    if b"\0" in data[:SAMPLE_BYTES]:
        raise DataError(
            f"{name} is not a table in UTF-8 text; if it is text, try --encoding utf-16"
        )
    if b"\r" in data and re.search(rb"\r[^\n]", data):
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data.rstrip(b"\r\n") if data.endswith((b"\n\n", b"\n\r\n")) else data


def _first_lines(data: bytes, skip: int) -> list[str]:
    """Lines to be skipped are blanked, so that the rest keep their numbers."""
    stream = io.BytesIO(data)
    lines = ["\n" for _ in islice(stream, skip)]
    taken = stream.readlines(SAMPLE_BYTES)
    taken += islice(stream, max(12 - len(taken), 0))
    return lines + [line.decode() for line in taken[: 4 * SAMPLE_ROWS]]


def _plain_numbers(layout: Layout, data: bytes, separator: str) -> dict[str, pl.DataType]:
    """Columns that polars can read straight as numbers: no sign yet of any other spelling."""
    rows = [cells for _, cells in layout.body[: max(min(50, 20_000 // len(layout.header)), 3)]]
    found: dict[str, pl.DataType] = {}
    for place, cells in enumerate(zip(*rows, strict=False)):
        if all(map(_WHOLE.fullmatch, cells)):
            found[str(place)] = pl.Int64()
        elif all(map(_PLAIN.fullmatch, cells)) and not all(map(_UNTELLING.fullmatch, cells)):
            found[str(place)] = pl.Float64()
    if pl.Int64() in found.values() and _may_hold_codes(data, separator):
        return {place: dtype for place, dtype in found.items() if dtype.is_float()}
    return found


def _may_hold_codes(data: bytes, separator: str) -> bool:
    """Whether any cell starts like 007 or +49, which reading it as a number would hide."""
    codes = np.frombuffer(data, np.uint8)
    for start in range(0, len(codes), 1 << 18):
        piece = codes[start : start + (1 << 18) + 2]
        before, first, second = piece[:-2], piece[1:-1], piece[2:]
        starts = (before == separator.encode()[-1]) | (before <= ord('"'))
        if (starts & ((first == ord("0")) | (first == ord("+"))) & (second - ord("0") < 10)).any():
            return True
    return False
