"""JSON Lines, and a JSON array of records.

A key can first appear anywhere, and every batch must have the same columns, so the whole file is
parsed before the first batch is given. An array is rewritten as lines, and so is read alike.
"""

import codecs
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeAlias

import msgspec
import polars as pl

from wine_tui.errors import DataError
from wine_tui.files import memory
from wine_tui.files.cells.cells import Cells, of_frame
from wine_tui.files.input import InputFile
from wine_tui.files.options import ReadOptions
from wine_tui.files.readers.base import Batch, Reader
from wine_tui.files.readers.json_lines import LineParser, not_records, too_deep
from wine_tui.table.records import Original

JSON_PIECE_BYTES = 1 << 24
_START = re.compile(rb'(?:\s*(?:#|//|```).*\n)?\s*(?:\[\s*)?\{\s*(?:"(?:[^"\\]|\\.)*"\s*:|\})')
Pieces: TypeAlias = Callable[[], Iterable[bytes]]


@dataclass(frozen=True, eq=False)
class JsonLines(Original):
    """Records as their file spells them."""

    pieces: Pieces
    """Gives whole lines, each of which is a record or blank."""


class JsonReader(Reader):
    """Reads JSON Lines, and arrays of records.

    A nested field becomes a column, and a key whose values are of mixed kinds is text.
    """

    def recognises(self, head: bytes) -> bool:
        """Whether the file starts as JSON; also in UTF-16 or after a comment, to say so."""
        start = head.removeprefix(codecs.BOM_UTF8).replace(b"\0", b"").lstrip(b"\xff\xfe")
        return bool(_START.match(start))

    def batches(self, file: InputFile, options: ReadOptions, size: int) -> Iterator[Batch]:
        """One batch if the columns fit in `size` bytes, and otherwise one for each piece."""
        pieces: Pieces = partial(_pieces, file, options, min(size // 2, JSON_PIECE_BYTES))
        if file.head.lstrip(codecs.BOM_UTF8 + b"\xff\xfe\0 \t\r\n").startswith(b"["):
            pieces = _array_as_lines(file.name, pieces(), min(size // 2, JSON_PIECE_BYTES)).copy
        parser = LineParser(file.name)
        frames, held = [], 0.0
        for piece in pieces():
            frames.append(parser.learn(piece))
            held += frames[-1].estimated_size()
            if held > size:
                frames.clear()
        if not frames:
            for piece in pieces():
                yield _batch(parser.parse(piece), [piece].copy)
            return
        if any(frame.schema != frames[-1].schema for frame in frames):
            frames = [
                frame if frame.schema == frames[-1].schema else parser.parse(piece)
                for frame, piece in zip(frames, pieces(), strict=True)
            ]
        whole = pl.concat(frames, rechunk=False)
        if whole.height == 1 and _holds_a_table(whole):
            raise not_records(file.name)
        yield _batch(whole, pieces)


def _batch(frame: pl.DataFrame, pieces: Pieces) -> Batch:
    def for_saving() -> Cells:
        return replace(of_frame(frame, flat=False), original=JsonLines(frame.columns, pieces))

    return Batch(partial(of_frame, frame, flat=True), for_saving)


def _pieces(file: InputFile, options: ReadOptions, size: int) -> Iterator[bytes]:
    for piece in file.text_pieces(size, options.encoding):
        if piece and not piece.isspace():
            yield piece if b"\n" in piece else piece.replace(b"\r", b"\n")


def _array_as_lines(name: str, pieces: Iterable[bytes], size: int) -> list[bytes]:
    """Pieces of about `size` bytes, in which each record is spelled as it was, but on one line."""
    buffer = io.BytesIO()
    for piece in pieces:
        buffer.write(piece)
        memory.require(8 * buffer.tell())
    text = re.sub(rb"\n\s*", b" ", buffer.getvalue().replace(b"\r", b""))
    try:
        try:
            records: list[bytes] = msgspec.json.decode(text, type=list[msgspec.Raw])
        except msgspec.DecodeError:  # Python's own parser also takes NaN, and half an emoji
            records = [json.dumps(record).encode() for record in json.loads(buffer.getvalue())]
    except RecursionError as error:
        raise too_deep(name) from error
    except ValueError as error:
        raise DataError(f"{name} is not valid JSON ({error}); mend it there") from error
    step = max(len(records) * size // len(text), 1)
    return [b"\n".join(records[at : at + step]) for at in range(0, len(records), step)]


def _holds_a_table(record: pl.DataFrame) -> bool:
    """Whether one record is really a whole table: by columns, or as a list under some key."""
    by_columns = record.width > 1 and all(
        dtype.is_nested() or str(cell).startswith(("{", "["))
        for dtype, cell in zip(record.dtypes, record.row(0), strict=True)
    )
    return by_columns or any(
        isinstance(dtype, pl.List) and dtype.inner.is_nested() for dtype in record.dtypes
    )
