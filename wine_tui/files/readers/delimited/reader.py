"""Delimited and aligned text: find its table in the first lines, and read that in pieces."""

import codecs
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice

import numpy as np
import polars as pl

from wine_tui.errors import DataError
from wine_tui.files.cells.cells import Cells, without_blank_rows
from wine_tui.files.input import InputFile
from wine_tui.files.options import ReadOptions
from wine_tui.files.readers.base import Batch, Reader
from wine_tui.files.readers.delimited.body import Body
from wine_tui.files.readers.delimited.dialect import (
    Aligned,
    Dialect,
    Separated,
    Spaced,
    choose_dialect,
    first_rows,
)
from wine_tui.files.readers.delimited.layout import SAMPLE_ROWS, Layout, find_layout
from wine_tui.table.spelling import AMBIGUOUS, unit_of
from wine_tui.table.style import Style

PIECE_BYTES = 1 << 24
SAMPLE_BYTES = 1 << 17
USUAL_GAPS = ("NA", "N/A", "NaN", "nan", "null", "NULL", "?")
SCANNED = 1 << 18
_WHOLE = re.compile(r"-?[1-9][0-9]{0,17}|0")
_PLAIN = re.compile(r"-?(?:[0-9]*\.[0-9]+(?:[eE][+-]?[0-9]+)?|[0-9]+)")
_UNTELLING = re.compile(f"{AMBIGUOUS}|-?[0-9]+")
"""Says nothing of the decimal mark."""


class DelimitedReader(Reader):
    def recognises(self, head: bytes) -> bool:
        return True

    def batches(self, file: InputFile, source: ReadOptions, size: int) -> Iterator[Batch]:
        if b"\0" in file.head and not source.encoding:
            raise DataError(
                f"{file.name} holds NUL bytes, so it is no table in UTF-8 text; "
                "if it is text, remove them or try --encoding utf-16"
            )
        pieces = _whole_rows(file.text_pieces(min(size, PIECE_BYTES), source.encoding))
        first = next(pieces, b"")
        lines = _first_lines(first, source.skip or 0)
        dialect, layout = _dialect_and_layout(lines, file.name, source)
        types, gap = _likely_types(layout), _usual_gap(layout)
        separator = dialect.separator if isinstance(dialect, Separated) else " "
        template = Cells(
            header=_header(layout, dialect),
            columns=[],
            notes=layout.notes,
            style=Style(
                separator
                if separator in ",;|" or (separator == "\t" and ".csv" in file.name.lower())
                else ",",
                byte_order_mark=file.head.startswith(codecs.BOM_UTF8) and not first.isascii(),
            ),
            usual_marks={",": ".,", ";": ""}.get(separator, "."),
        )

        def read(data: bytes, line: int, *, as_typed: bool) -> Cells:
            body = Body(data, dialect, len(template.header), name=file.name, line=line)
            columns = body.read({} if as_typed else _safe_types(types, data, separator), gap)
            has_points = any(column.dtype.is_float() for column in columns)
            style = replace(template.style, decimal="." if has_points else "")
            return without_blank_rows(replace(template, columns=columns, style=style))

        line = layout.first_line
        above = sum(len(each.encode()) for each in islice(_lines(first), line))
        for piece in chain([first[above:]], pieces):
            if piece.endswith((b"\n\n", b"\n\r\n")):
                piece = piece.rstrip(b"\r\n")
            if piece:
                yield Batch(
                    partial(read, piece, line, as_typed=False),
                    partial(read, piece, line, as_typed=True),
                )
                line += _count(piece, b"\n")


def _usual_gap(layout: Layout) -> str:
    """polars takes one word for a gap in a column. Any other makes it slower to read, not wrong."""
    seen = Counter(cell for _, cells in layout.body for cell in cells[:200] if cell in USUAL_GAPS)
    return max(USUAL_GAPS, key=seen.__getitem__)


def _whole_rows(pieces: Iterator[bytes]) -> Iterator[bytes]:
    """A piece that ends inside quotes is joined with the next."""
    held = b""
    for piece in pieces:
        piece = held + piece
        held = piece if _ends_inside_quotes(piece) and len(piece) < 8 * PIECE_BYTES else b""
        if not held:
            yield piece
    if held:
        yield held


def _ends_inside_quotes(data: bytes) -> bool:
    return b'"' in data and _count(data, b'"') % 2 == 1


def _count(data: bytes, byte: bytes) -> int:
    """Several times faster than `bytes.count`."""
    codes = np.frombuffer(data, np.uint8)
    parts = np.array_split(codes, len(codes) // SCANNED + 1)
    return sum(int(np.count_nonzero(part == byte[0])) for part in parts)


def _lines(data: bytes) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="")


def _first_lines(data: bytes, skip: int) -> list[str]:
    """Lines to be skipped are blanked, so that the rest keep their numbers."""
    stream = _lines(data)
    lines = ["\n" for _ in islice(stream, skip)]
    size = 0
    for count, line in enumerate(islice(stream, 4 * SAMPLE_ROWS)):
        if count >= 12 and size > SAMPLE_BYTES:
            break
        lines.append(line)
        size += len(line)
    return lines


def _dialect_and_layout(lines: list[str], name: str, source: ReadOptions) -> tuple[Dialect, Layout]:
    separator = source.separator
    if hint := re.fullmatch(r'"?sep=(.)"?[,;\t]*\s*', lines[0] if lines else ""):
        separator, lines = separator or hint[1], ["\n", *lines[1:]]
    dialect = choose_dialect(lines, separator, source.decimal)
    return dialect, find_layout(first_rows(lines, dialect, SAMPLE_ROWS), name, source)


def _header(layout: Layout, dialect: Dialect) -> list[str]:
    header, width = layout.header, len(layout.body[-1][1])
    if isinstance(dialect, Spaced | Aligned) and len(header) > width == len(layout.body[0][1]):
        return [*header[: width - 1], " ".join(header[width - 1 :])]  # such as "Mounted on"
    if dialect != Separated(","):  # trailing commas are left by a re-save with the wrong separator
        return [name.rstrip(",") for name in header]
    return header


def _likely_types(layout: Layout) -> dict[int, pl.DataType]:
    """What polars can read straight as numbers or categories, going by the first rows."""
    rows = [cells for _, cells in layout.body[: max(min(100, 20_000 // len(layout.header)), 3)]]
    types: dict[int, pl.DataType] = {}
    for place, column in enumerate(zip(*rows, strict=False)):
        cells = [cell for cell in column if cell and cell not in USUAL_GAPS]
        if cells and all(map(_WHOLE.fullmatch, cells)):
            types[place] = pl.Int64()
        elif all(map(_PLAIN.fullmatch, cells)) and not all(map(_UNTELLING.fullmatch, cells)):
            types[place] = pl.Float64()
        elif 2 * len(set(cells)) < len(cells) and all(unit_of(cell) is None for cell in set(cells)):
            types[place] = pl.Categorical()
    return types


def _safe_types(
    types: dict[int, pl.DataType], data: bytes, separator: str
) -> dict[int, pl.DataType]:
    if pl.Int64() in types.values() and _may_hold_codes(data, separator):
        return {place: dtype for place, dtype in types.items() if dtype != pl.Int64}
    return types


def _may_hold_codes(data: bytes, separator: str) -> bool:
    """Whether any cell starts like 007 or +49, which reading it as a number would hide."""
    if re.match(rb"[0+][0-9]{2}", data):
        return True
    codes = np.frombuffer(data, np.uint8)
    for start in range(0, len(codes), SCANNED):
        piece = codes[start : start + SCANNED + 3]
        before, first = piece[:-3], piece[1:-2]
        starts = (before == separator.encode()[-1]) | (before <= ord('"'))
        starts &= (first == ord("0")) | (first == ord("+"))
        if (starts & (piece[2:-1] - ord("0") < 10) & (piece[3:] - ord("0") < 10)).any():
            return True
    return False
