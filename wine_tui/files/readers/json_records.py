"""JSON Lines, and a JSON array of records."""

import codecs
import io
import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

import polars as pl

from wine_tui.errors import DataError
from wine_tui.files import memory
from wine_tui.files.cells.cells import of_frame
from wine_tui.files.input import InputFile
from wine_tui.files.options import ReadOptions
from wine_tui.files.readers.base import Batch, Reader
from wine_tui.table.table import check_width

DEEPEST = 100
LARGEST_PIECE = 1 << 28
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))
_TEXT_OR_NOT_A_NUMBER = re.compile(rb'("[^"\\]*(?:\\.[^"\\]*)*")|\bNaN\b|-?\bInfinity\b')
"""Python writes these words for gaps, although JSON has none."""


class JsonReader(Reader):
    def recognises(self, head: bytes) -> bool:
        start = head.removeprefix(codecs.BOM_UTF8).replace(b"\0", b"").lstrip(b"\xff\xfe")
        return bool(
            re.match(
                rb'(?:\s*(?:#|//|```).*\n)?\s*(?:\[\s*)?\{\s*(?:"(?:[^"\\]|\\.)*"\s*:|\})', start
            )
        )

    def batches(self, file: InputFile, source: ReadOptions, size: int) -> Iterator[Batch]:
        def pieces() -> Iterator[bytes]:
            found = file.text_pieces(min(size // 2, LARGEST_PIECE), source.encoding)
            return (piece for piece in found if piece.strip())

        first = list(islice(pieces(), 2))
        if first[0].lstrip().startswith(b"["):
            frames: Iterator[pl.DataFrame] = iter([_array(file, pieces())])
        elif len(first) == 1:
            frames = iter([_lines(file, first[0], None)])
        else:
            del first
            # A key can first appear anywhere, and every batch must have the same columns.
            empty = [_lines(file, piece, None).clear() for piece in pieces()]
            schema = pl.concat(empty, how="diagonal_relaxed").schema
            frames = (_lines(file, piece, schema) for piece in pieces())
        for frame in frames:
            check_width(frame.width)
            by_columns = frame.width > 1 and all(each.is_nested() for each in frame.dtypes)
            if frame.height == 1 and (by_columns or any(map(_holds_records, frame.dtypes))):
                raise _not_records(file)
            yield Batch(partial(of_frame, frame, flat=True), partial(of_frame, frame, flat=False))


def _array(file: InputFile, pieces: Iterator[bytes]) -> pl.DataFrame:
    buffer = io.BytesIO()
    for piece in pieces:
        buffer.write(piece)
        memory.require(15 * buffer.tell())
    try:
        return _parsed(file, buffer.getvalue(), partial(pl.read_json, infer_schema_length=None))
    except (pl.exceptions.PolarsError, TypeError) as error:
        raise DataError(f"{file.name} is not valid JSON ({str(error).splitlines()[0]})") from error


def _lines(file: InputFile, data: bytes, schema: pl.Schema | None) -> pl.DataFrame:
    if b"\n" not in data:
        data = data.replace(b"\r", b"\n")
    try:
        return _parsed(file, data, partial(pl.read_ndjson, schema=schema, infer_schema_length=None))
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise _first_bad_line(file, data, error) from error


def _parsed(
    file: InputFile, data: bytes, read: Callable[[io.BytesIO], pl.DataFrame]
) -> pl.DataFrame:
    if b"[" * DEEPEST in data.translate(None, _NOT_BRACKETS).replace(b"{", b"["):
        raise DataError(f"{file.name} is nested more than {DEEPEST} deep; flatten it first")
    try:
        return read(io.BytesIO(data))
    except pl.exceptions.PolarsError:
        if b"NaN" not in data and b"Infinity" not in data:
            raise
        return read(io.BytesIO(_TEXT_OR_NOT_A_NUMBER.sub(lambda found: found[1] or b"null", data)))


def _first_bad_line(file: InputFile, data: bytes, error: BaseException) -> DataError:
    for line in io.BytesIO(data):
        try:
            is_record = not line.strip() or isinstance(json.loads(line), dict)
        except ValueError:
            is_record = False
        if not is_record:
            if line.rstrip().endswith((b"{", b"[")):
                return _not_records(file)
            start = line.strip()[:40].decode(errors="replace")
            return DataError(
                f"{file.name}: the line that starts {start} is no JSON record; mend it"
            )
    return DataError(f"cannot read {file.name} as JSON Lines ({str(error).splitlines()[0]})")


def _holds_records(dtype: pl.DataType) -> bool:
    return isinstance(dtype, pl.List) and dtype.inner.is_nested()


def _not_records(file: InputFile) -> DataError:
    return DataError(
        f"{file.name} is JSON, but not an array of records or one record a line; "
        "pick the records out, as in jq -c '.rows[]', or save it with orient='records'"
    )
