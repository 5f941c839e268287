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
from wine_tui.files.readers.delimited.layout import LAYOUT_ROWS, Layout, find_layout
from wine_tui.files.threads import read_ahead
from wine_tui.table.reading import Kind, Reading
from wine_tui.table.spelling import AMBIGUOUS, MISSING_WORDS, unit_of
from wine_tui.table.style import Style
from wine_tui.table.table import unique_names

TEXT_PIECE_BYTES = 1 << 24
LAYOUT_BYTES = 1 << 17
SCANNED = 1 << 18
WIDE_FILE = 1000
"""With more columns, what each costs in a piece outweighs its cells."""
CATEGORICAL_BYTES = 1 << 18
"""Of a piece, for each column that polars reads as categories. Each takes megabytes by itself."""
_WHOLE = re.compile(r"-?[1-9][0-9]{0,17}|0")
_PLAIN = re.compile(r"-?(?:[0-9]*\.[0-9]+(?:[eE][+-]?[0-9]+)?|[0-9]+)")
_UNTELLING = re.compile(f"{AMBIGUOUS}|-?[0-9]+")
"""Says nothing of the decimal mark."""


class DelimitedReader(Reader):
    """Reads any text that is of no other format."""

    def recognises(self, head: bytes) -> bool:
        """Takes any file, so it is asked last."""
        return True

    def batches(self, file: InputFile, options: ReadOptions, size: int) -> Iterator[Batch]:
        """The rows below the header, in pieces that end where rows do."""
        if b"\0" in file.head and not options.encoding:
            raise DataError(
                f"{file.name} holds NUL bytes, so it is no table in UTF-8 text; "
                "if it is text, remove them or try --encoding utf-16"
            )
        # Cells take about four times their text. The first piece must show the layout.
        piece_bytes = min(max(size // 4, LAYOUT_BYTES), size, TEXT_PIECE_BYTES)
        pieces = _whole_rows(file.text_pieces(piece_bytes, options.encoding))
        first = next(pieces, b"")
        lines = _first_lines(first, options.skip or 0)
        dialect, layout = _dialect_and_layout(lines, file.name, options)
        header, missing = _header(layout, dialect), _usual_missing(layout)
        types = _likely_types(
            layout, options.readings_of(unique_names(header)), options.decimal, len(first)
        )
        separator = dialect.separator if isinstance(dialect, Separated) else " "
        template = Cells(
            header=header,
            columns=[],
            notes=layout.notes,
            style=Style(
                separator
                if separator in ",;|" or (separator == "\t" and ".csv" in file.name.lower())
                else ",",
                byte_order_mark=file.head.startswith(codecs.BOM_UTF8) and not first.isascii(),
            ),
            usual_marks={",": ".,", ";": ""}.get(separator, "."),
            has_parsed_numbers=True,
        )

        def read(body: Body, types: dict[int, pl.DataType]) -> Cells:
            columns = body.read(types, missing)
            has_points = any(column.dtype.is_float() for column in columns)
            style = replace(template.style, decimal="." if has_points else "")
            return without_blank_rows(replace(template, columns=columns, style=style))

        def scanned(pieces: Iterator[bytes], line: int) -> Iterator[Batch]:
            for piece in pieces:
                if piece.endswith((b"\n\n", b"\n\r\n")):
                    piece = piece.rstrip(b"\r\n")
                if piece:
                    body = Body(piece, dialect, len(header), name=file.name, line=line)
                    safe = _safe_types(types, piece, separator)
                    yield Batch(partial(read, body, safe), partial(read, body, {}))
                    line += _count(piece, b"\n")

        above = sum(len(each.encode()) for each in islice(_lines(first), layout.first_line))
        pieces = chain([first[above:]], pieces)
        if len(header) > WIDE_FILE:
            pieces = _together(pieces, max(min(size // TEXT_PIECE_BYTES, 8), 1))
        yield from read_ahead(scanned(pieces, layout.first_line))


def _usual_missing(layout: Layout) -> str:
    """polars takes one word for missing. Any other makes a column slower to read, not wrong."""
    cells = Counter(cell for _, cells in layout.body for cell in cells[:200] if cell)
    return next((cell for cell, _ in cells.most_common() if cell.lower() in MISSING_WORDS), "NA")


def _whole_rows(pieces: Iterator[bytes]) -> Iterator[bytes]:
    """A piece that ends inside quotes is joined with the next."""
    held = b""
    for piece in pieces:
        piece = held + piece
        held = piece if _ends_inside_quotes(piece) and len(piece) < 8 * TEXT_PIECE_BYTES else b""
        if not held:
            yield piece
    if held:
        yield held


def _together(pieces: Iterator[bytes], count: int) -> Iterator[bytes]:
    while some := list(islice(pieces, count)):
        yield b"".join(some)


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
    for count, line in enumerate(islice(stream, 4 * LAYOUT_ROWS)):
        if count >= 12 and size > LAYOUT_BYTES:
            break
        lines.append(line)
        size += len(line)
    return lines


def _dialect_and_layout(
    lines: list[str], name: str, options: ReadOptions
) -> tuple[Dialect, Layout]:
    separator = options.separator
    if hint := re.fullmatch(r'"?sep=(.)"?[,;\t]*\s*', lines[0] if lines else ""):
        separator, lines = separator or hint[1], ["\n", *lines[1:]]
    dialect = choose_dialect(lines, separator, options.decimal)
    return dialect, find_layout(first_rows(lines, dialect, LAYOUT_ROWS), name, options)


def _header(layout: Layout, dialect: Dialect) -> list[str]:
    header, width = layout.header, len(layout.body[-1][1])
    if isinstance(dialect, Spaced | Aligned) and len(header) > width == len(layout.body[0][1]):
        return [*header[: width - 1], " ".join(header[width - 1 :])]  # such as "Mounted on"
    if dialect != Separated(","):  # trailing commas are left by a re-save with the wrong separator
        return [name.rstrip(",") for name in header]
    return header


def _likely_types(
    layout: Layout, readings: list[Reading], decimal: str | None, size: int
) -> dict[int, pl.DataType]:
    """What polars can read straight as numbers or categories, going by the first rows."""
    rows = [cells for _, cells in layout.body[: max(min(100, 20_000 // len(layout.header)), 3)]]
    is_wide = len(layout.header) > WIDE_FILE
    wholes, fractions, words, has_point = [], [], [], False
    for place, (column, reading) in enumerate(
        zip(zip(*rows, strict=False), readings, strict=False)
    ):
        cells = {cell for cell in column if cell.lower() not in MISSING_WORDS}
        if reading.kind in (Kind.CATEGORY, Kind.YES_NO):
            words.append(place)
        elif reading.kind not in (None, Kind.NUMBER) or not (cells or is_wide):
            continue
        elif all(map(_WHOLE.fullmatch, cells)):
            wholes.append(place)
        elif all(map(_PLAIN.fullmatch, cells)):
            is_telling = not all(map(_UNTELLING.fullmatch, cells))
            if "," not in (decimal, reading.decimal) and any("." in cell for cell in cells):
                fractions.append(place)
                has_point |= is_telling
        elif 2 * len(cells) < len(column) and all(unit_of(cell) is None for cell in cells):
            words.append(place)
    types: dict[int, pl.DataType] = dict.fromkeys(wholes, pl.Int64())
    if has_point:
        # So few rows were judged that a column of 0, 0 and 3 may well go on with 1.5.
        others = [place for place in wholes if place and readings[place].decimal != ","]
        types |= dict.fromkeys(fractions + (others if is_wide else []), pl.Float64())
    if len(words) * CATEGORICAL_BYTES <= size:
        types |= dict.fromkeys(words, pl.Categorical())
    return types


def _safe_types(
    types: dict[int, pl.DataType], data: bytes, separator: str
) -> dict[int, pl.DataType]:
    """Without the columns of whole numbers that could hold a code such as 007."""
    wholes = {place for place, dtype in types.items() if dtype == pl.Int64}
    first, later = _padded_cells(data, separator) if wholes else (False, False)
    unsafe = {place for place in wholes if (later if place else first)}
    return {place: dtype for place, dtype in types.items() if place not in unsafe}


def _padded_cells(data: bytes, separator: str) -> tuple[bool, bool]:
    """Whether a cell starts like 07 or +49: in the first column, and in any other."""
    first, later = bool(re.match(rb'[ "]?[0+][0-9]', data)), False
    codes, mark = np.frombuffer(data, np.uint8), separator.encode()[-1]
    has_plus = b"+" in data
    for start in range(0, len(codes), SCANNED):
        piece = codes[start : start + SCANNED + 3]
        before, sign = piece[:-2], piece[1:-1]
        starts = sign == ord("0")
        if has_plus:
            starts |= sign == ord("+")
        starts &= (before == mark) | (before <= ord('"'))
        starts &= piece[2:] - ord("0") < 10
        if not starts.any():
            continue
        found = np.flatnonzero(starts)
        after = piece.take(found + 3, mode="clip")
        # Not the start of 01/02/2024 or 09:30.
        found = found[(after - ord("0") < 10) | (after == mark) | (after <= ord('"'))]
        first |= bool((before[found] != mark).any())
        later |= bool((before[found] != ord("\n")).any())
    return first, later
