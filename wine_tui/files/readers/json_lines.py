"""From lines of JSON to a data frame, in one pass of polars where that can be shown to be right.

A few lines give the columns and their types. polars refuses a value of another type, but passes
over a key that it was not told of, so the keys in the text are counted against the values that
came back. Lines that fail either way are decoded in Python, which is slower and takes anything.
"""

import io
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec
import numpy as np
import polars as pl

from wine_tui.errors import DataError
from wine_tui.files.readers.json_shape import EXACT_IN_A_FLOAT, Shape
from wine_tui.limits import DEEPEST_JSON, MOST_SPARSE_CELLS, MOST_SPARSE_KEYS
from wine_tui.table.table import check_width

FIELD_SAMPLE_BYTES = 1 << 16
COUNTED_BYTES = 1 << 18
# Python writes NaN for a missing number, although JSON has no such word.
_DECODER = json.JSONDecoder(parse_constant=lambda word: None if word == "NaN" else word)
_ESCAPE_OR_HALF_A_PAIR = re.compile(
    rb"(?i)(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..",
)


class LineParser:
    """Parses the pieces of one file. Each piece can add columns, or widen their types."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._shape = Shape()
        self._rows = 0

    def learn(self, piece: bytes) -> pl.DataFrame:
        """The piece's records, in the columns that fit it and all the pieces before it."""
        self._add(self._records(_sample(piece)), piece)
        frame = _read_if_exact(piece, self._shape.schema())
        if frame is None:
            records = self._records(io.BytesIO(piece))
            self._add(records, piece)
            frame = self._read_decoded(records)
        self._rows += frame.height
        return frame

    def parse(self, piece: bytes) -> pl.DataFrame:
        """The records of a piece that `learn` has seen, in the columns of the whole file."""
        frame = _read_if_exact(piece, self._shape.schema())
        return self._read_decoded(self._records(io.BytesIO(piece))) if frame is None else frame

    def _add(self, records: list[Any], piece: bytes) -> None:
        try:
            self._shape.add(records)
        except RecursionError as error:
            raise too_deep(self._name) from error
        keys = len(self._shape.fields)
        if self._shape.is_sparse and keys * (self._rows + piece.count(b"\n")) > MOST_SPARSE_CELLS:
            raise DataError(
                f"{self._name} has over {MOST_SPARSE_KEYS} different keys, and each record has few "
                "of them; pick the keys to cluster, as in jq -c '{price, size}'"
            )
        check_width(keys)

    def _read_decoded(self, records: list[Any]) -> pl.DataFrame:
        if not self._shape.fields:
            return pl.DataFrame()
        self._shape.spell_out(records)
        return pl.read_ndjson(
            msgspec.json.Encoder().encode_lines(records), schema=self._shape.schema()
        )

    def _records(self, lines: Iterable[bytes]) -> list[Any]:
        records = []
        for line in lines:
            if line.isspace():
                continue
            try:
                record = _decoded(line)
            except RecursionError as error:
                raise too_deep(self._name) from error
            except ValueError:
                record = None
            if not isinstance(record, dict):
                if line.rstrip().endswith((b"{", b"[")):
                    raise not_records(self._name)
                start = line.strip()[:40].decode(errors="replace")
                raise DataError(
                    f"{self._name}: the line that starts {start} is no JSON record; mend it"
                )
            records.append(record)
        return records


def not_records(name: str) -> DataError:
    """The error for JSON of another layout."""
    return DataError(
        f"{name} is JSON, but not an array of records or one record a line; "
        "pick the records out, as in jq -c '.rows[]', or save it with orient='records'"
    )


def too_deep(name: str) -> DataError:
    """The error for values that are nested past the limit."""
    return DataError(f"{name} is nested more than {DEEPEST_JSON} deep; flatten it first")


def _decoded(line: bytes) -> object:
    try:
        return msgspec.json.decode(line)
    except msgspec.DecodeError:
        # Half of an emoji, as a cut text has, is no character, and becomes the sign for that.
        whole = _ESCAPE_OR_HALF_A_PAIR.sub(lambda found: found[1] or rb"\ufffd", line)
        return _DECODER.decode(whole.decode())


def _sample(piece: bytes) -> Iterator[bytes]:
    """The first line, and others from all along the piece."""
    stream = io.BytesIO(piece)
    while line := stream.readline():
        yield line
        if skipped := len(line) * (len(piece) // FIELD_SAMPLE_BYTES):
            stream.seek(skipped, io.SEEK_CUR)
            stream.readline()


def _read_if_exact(piece: bytes, schema: pl.Schema) -> pl.DataFrame | None:
    if not schema:
        return None
    try:
        frame = pl.read_ndjson(piece, schema=schema)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException):
        return None
    columns = [each for column in frame for each in _with_inner(column, has_key=True)]
    texts = [column for column, _ in columns if column.dtype == pl.String]
    floats = [column for column, _ in columns if column.dtype == pl.Float64]
    if any(text.str.contains("\0", literal=True).any() for text in texts):
        return None  # which is what polars makes of half an emoji
    if any((column.abs() >= EXACT_IN_A_FLOAT).any() for column in floats):
        return None  # it may have been a whole number, and rounded

    def in_texts(mark: str) -> int:
        return sum(int(text.str.count_matches(mark, literal=True).sum()) for text in texts)

    # Outside texts, a colon follows every key and nothing else.
    unread = _colons(piece) - in_texts(":") - sum(each.count() for each, key in columns if key)
    for null in (": null", ":null"):
        if unread:
            unread -= piece.count(null.encode()) - in_texts(null)
    return None if unread else frame


def _with_inner(column: pl.Series, *, has_key: bool) -> Iterator[tuple[pl.Series, bool]]:
    """The column and all that is nested in it, each with whether its values stand after a key."""
    column = column.alias("")  # polars takes a name such as ^a$ for a pattern
    yield column, has_key
    if isinstance(column.dtype, pl.Struct):
        for field in column.struct.unnest():
            yield from _with_inner(field, has_key=True)
    elif isinstance(column.dtype, pl.List):
        yield from _with_inner(column.explode(), has_key=False)


def _colons(piece: bytes) -> int:
    """Several times faster than `bytes.count`."""
    codes = np.frombuffer(piece, np.uint8)
    starts = range(0, len(codes), COUNTED_BYTES)
    return sum(int(np.count_nonzero(codes[at : at + COUNTED_BYTES] == ord(":"))) for at in starts)
