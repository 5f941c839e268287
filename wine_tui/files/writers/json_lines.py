"""Writing JSON Lines. A record that came as JSON is copied, with the new keys put at its end."""

import io
from dataclasses import replace
from typing import BinaryIO

import polars as pl

from wine_tui.files.readers.json_records import JsonLines
from wine_tui.files.writers.columns import as_text, distinct_names, places_in
from wine_tui.progress import Progress
from wine_tui.table.records import Batches, Records

SPACE = " \t\r"


def write_json_lines(batches: Batches, file: BinaryIO, progress: Progress) -> list[str]:
    """Writes a record for each row. It has no notes for the user."""
    done = 0
    for records in batches():
        progress(f"Saving · {done:,} rows")
        if isinstance(records.original, JsonLines):
            _copy(records, records.original, file)
        else:
            columns = [_for_json(records, at) for at in range(len(records.columns))]
            names = distinct_names(records)
            for part in replace(records, columns=columns).slices():
                part.columns = names
                file.write(_encoded(part))
        done += records.rows
    return []


def _copy(records: Records, original: JsonLines, file: BinaryIO) -> None:
    names, places = distinct_names(records), places_in(original, records)
    added = pl.DataFrame(
        {names[at]: _for_json(records, at) for at, place in enumerate(places) if place is None}
    )
    done = 0
    for piece in original.pieces():
        lines = _lines(piece)
        closed = lines.str.strip_chars_end(SPACE)
        opened = closed.str.strip_suffix("}")
        keys = _lines(_encoded(added.slice(done, len(lines)))).str.strip_prefix("{")
        keys = keys.zip_with(opened.str.contains(r"\{\s*$"), "," + keys)  # in {} none comes before
        joined = (opened + keys + lines.str.strip_prefix(closed)).to_frame()
        joined.write_csv(buffer := io.BytesIO(), include_header=False, quote_style="never")
        file.write(buffer.getbuffer())
        done += len(lines)


def _lines(text: bytes) -> pl.Series:
    lines = pl.Series([text]).cast(pl.String).str.split("\n").explode()
    return lines.filter(lines.str.contains(r"\S"))


def _encoded(frame: pl.DataFrame) -> bytes:
    """Through memory, so that a full disk raises OSError like any other write."""
    frame.write_ndjson(buffer := io.BytesIO())
    return buffer.getvalue()


def _for_json(records: Records, at: int) -> pl.Series:
    column = records.numbers.get(at, records.columns[at])
    if column.dtype.is_float() and column.is_infinite().any():
        return as_text(column.fill_nan(None))  # JSON has no such number
    if column.dtype in (pl.Time, pl.Duration, pl.Object) or "Binary" in str(column.dtype):
        return as_text(column)
    return column
