"""The rows below the header. polars parses them, once what it would misread is tidied."""

import csv
import io
import re
from collections.abc import Mapping
from contextlib import suppress

import numpy as np
import polars as pl

from wine_tui.errors import DataError
from wine_tui.files.readers.delimited.dialect import (
    Dialect,
    QuoteError,
    Ruled,
    Separated,
    Spaced,
    is_blank,
)
from wine_tui.table.spelling import is_comment, is_number

QUOTE = ord('"')
SCANNED_BYTES = 1 << 20


class Body:
    """One piece of a file, which starts and ends where rows do."""

    def __init__(self, data: bytes, dialect: Dialect, width: int, *, name: str, line: int) -> None:
        """`line` is the number of the file's lines above it."""
        self._data, self._dialect, self._width = data, dialect, width
        self._name, self._line = name, line
        self._separator = self._regular_separator()
        self._tidied = False

    def read(self, types: Mapping[int, pl.DataType], missing: str) -> list[pl.Series]:
        """Columns of text, but for those of `types` whose every cell is so, or is `missing`."""
        if not self._separator:
            self._tidy()
        try:
            return self._read(types, missing)
        except pl.exceptions.PolarsError:
            if self._tidied:
                raise
            # A line has too many cells, and polars does not say which, or whether they are empty.
            self._tidy()
            return self._read(types, missing)

    def _read(self, types: Mapping[int, pl.DataType], missing: str) -> list[pl.Series]:
        numbers = [at for at, dtype in types.items() if dtype.is_numeric()]
        # Looking for a word slows every cell, and one byte shows quickly that none has it.
        may_occur = missing.encode()[0] in self._data
        words = dict.fromkeys(map(str, numbers), missing) if may_occur else {}
        with suppress(pl.exceptions.ComputeError):
            columns = self._parse(types, missing=words)
            if not _has_row_of_nulls([columns[at] for at in numbers]):  # which may be blank, or not
                return columns
        # A null may now be "$3" or "oops", so those columns that have any are read as text.
        columns = self._parse(types, lenient=True)
        doubted = {at for at in numbers if columns[at].has_nulls()}
        return self._parse({at: dtype for at, dtype in types.items() if at not in doubted})

    def _parse(
        self,
        types: Mapping[int, pl.DataType],
        *,
        missing: dict[str, str] | None = None,
        lenient: bool = False,
    ) -> list[pl.Series]:
        # polars would try to unzip rows that start as x^2 does, with the bytes of zlib.
        is_shielded = self._data.startswith((b"x", b"(", b"\x1f"))
        return pl.read_csv(
            b"\n" + self._data if is_shielded else self._data,
            skip_lines=int(is_shielded),
            has_header=False,
            separator=self._separator,
            schema={str(at): types.get(at, pl.String()) for at in range(self._width)},
            null_values=missing or None,
            ignore_errors=lenient,
            raise_if_empty=False,
        ).get_columns()

    def _regular_separator(self) -> str:
        """The one byte that parts the cells, if polars can read the piece as it is; else empty."""
        data, dialect = self._data, self._dialect
        if dialect == Spaced():
            padding = (b"\t", b"  ", b"\n ", b" \n", b" \r")
            separator = (
                "" if data.startswith(b" ") or any(each in data for each in padding) else " "
            )
        elif isinstance(dialect, Separated) and dialect.separator.isascii() and not dialect.padded:
            separator = dialect.separator
        else:
            return ""
        if not separator or (b"\r" in data and re.search(rb"\r[^\n]", data)):
            return ""
        first = next(
            dialect.split(io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="")), (0, [])
        )
        regular = len(first[1]) == self._width and _quotes_wrap_cells(data, separator)
        if (
            separator == " "
            and data.count(b" ") < (self._width - 1) * data.rstrip().count(b"\n") + self._width - 1
        ):
            return ""
        return separator if regular else ""

    def _tidy(self) -> None:
        out = io.TextIOWrapper(buffer := io.BytesIO(), "utf-8", newline="")
        lines = io.TextIOWrapper(io.BytesIO(self._data), "utf-8", newline="")
        try:
            csv.writer(out).writerows(
                cells if len(cells) == self._width else self._fitted(line, cells)
                for line, cells in self._dialect.split(lines, strict=True)
            )
        except QuoteError as error:
            raise self._bad_line(
                error.line,
                "a quote does not close at the end of its cell; remove it, or wrap the cell in "
                'quotes and write it as ""',
            ) from error
        out.flush()
        self._data, self._separator, self._tidied = buffer.getvalue(), ",", True

    def _fitted(self, line: int, cells: list[str]) -> list[str]:
        """Only where cells are aligned does a short line leave in doubt which cell is missing."""
        separated = isinstance(self._dialect, Separated | Ruled)
        if is_blank(cells[self._width :] if separated else cells):
            return (cells + [""] * self._width)[: self._width]
        if is_comment(cells[0]) or not any(map(is_number, cells)):
            joiner = self._dialect.separator if isinstance(self._dialect, Separated) else " "
            return [joiner.join(cells), *[""] * (self._width - 1)]
        raise self._bad_line(
            line,
            f"{len(cells)} cells where the table has {self._width}; "
            "mend that line, or set --separator",
        )

    def _bad_line(self, line: int, problem: str) -> DataError:
        return DataError(f"{self._name}, line {self._line + line + 1:,}: {problem}")


def _has_row_of_nulls(columns: list[pl.Series]) -> bool:
    if not columns or not all(column.has_nulls() for column in columns):
        return False
    return bool(pl.DataFrame(columns).select(pl.all_horizontal(pl.all().is_null()).any()).item())


def _quotes_wrap_cells(data: bytes, separator: str) -> bool:
    if b'"' not in data:
        return True
    codes = np.frombuffer(data, np.uint8)
    may_adjoin = np.isin(np.arange(256), (ord(separator), QUOTE, ord("\n"), ord("\r")))
    seen = 0
    for start in range(0, len(codes), SCANNED_BYTES):
        quotes = (codes[start : start + SCANNED_BYTES] == QUOTE).nonzero()[0] + start
        outside = np.concatenate([quotes[seen % 2 :: 2] - 1, quotes[1 - seen % 2 :: 2] + 1])
        if not may_adjoin[codes.take(outside, mode="clip")].all():
            return False
        seen += len(quotes)
    return seen % 2 == 0
