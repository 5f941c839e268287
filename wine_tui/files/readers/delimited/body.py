"""The rows below the header. polars parses them; `csv` first tidies what polars would misread."""

import csv
import io
from collections.abc import Mapping
from itertools import islice

import numpy as np
import polars as pl

from wine_tui.errors import DataError
from wine_tui.files.cells.spelling import is_comment, is_number
from wine_tui.files.readers.delimited import dialect
from wine_tui.files.readers.delimited.dialect import GAPS, SPACES
from wine_tui.files.readers.delimited.layout import Layout

QUOTE = ord('"')
PIECE = 1 << 20


class Body:
    def __init__(self, name: str, separator: str, layout: Layout) -> None:
        self._name = name
        self._separator = separator
        self._width = len(layout.header)
        self._start = layout.body[0][0]
        self._untidy = len(layout.body[0][1]) != self._width

    def read(self, data: bytes, numbers: Mapping[str, pl.DataType]) -> pl.DataFrame:
        """Columns named by their place, all text but for `numbers` that turn out to be plain."""
        self._untidy = self._untidy or not self._is_regular(data)
        if self._untidy:
            data = self._tidy(data)
        try:
            frame = self._scan(data, numbers).collect()
        except (pl.exceptions.ComputeError, pl.exceptions.SchemaError):
            if self._untidy:
                raise
            # A line has too many cells, and polars does not say which, or whether they are empty.
            self._untidy = True
            return self.read(data, numbers)
        # A gap in a column read as numbers may be "NA", "$3" or "oops", so look at its text.
        if gaps := [cells.name for cells in frame if cells.name in numbers and cells.has_nulls()]:
            frame = frame.with_columns(self._scan(data, {}).select(gaps).collect())
        if b'"' in data:
            self._check_for_swallowed_rows(frame)
        return frame

    def _scan(self, data: bytes, numbers: Mapping[str, pl.DataType]) -> pl.LazyFrame:
        schema = {str(place): pl.String() for place in range(self._width)}
        return pl.scan_csv(
            data,
            has_header=False,
            separator="," if self._untidy else self._separator,
            skip_lines=0 if self._untidy else self._start,
            schema={**schema, **numbers},
            ignore_errors=bool(numbers),
        )

    def _is_regular(self, data: bytes) -> bool:
        """One byte parts the cells, and every quote wraps a whole cell."""
        offset = sum(map(len, islice(io.BytesIO(data), self._start)))
        if len(self._separator.encode()) > 1:
            return False
        padding = (b"\t", b"  ", b"\n ", b" \n", b" \r")
        if self._separator == SPACES and (
            data[offset] == ord(" ") or any(data.find(gap, offset) >= 0 for gap in padding)
        ):
            return False
        if data.find(b'"', offset) < 0:
            return True
        codes = np.frombuffer(data, np.uint8, offset=offset)
        may_adjoin = np.isin(np.arange(256), (ord(self._separator), QUOTE, ord("\n"), ord("\r")))
        seen = 0
        for start in range(0, len(codes), PIECE):
            quotes = (codes[start : start + PIECE] == QUOTE).nonzero()[0] + start
            outside = np.concatenate([quotes[seen % 2 :: 2] - 1, quotes[1 - seen % 2 :: 2] + 1])
            if not may_adjoin[codes.take(outside, mode="clip")].all():
                return False
            seen += len(quotes)
        return seen % 2 == 0

    def _tidy(self, data: bytes) -> bytes:
        out = io.TextIOWrapper(buffer := io.BytesIO(), "utf-8", newline="")
        lines = islice(io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="\n"), self._start, None)
        try:
            csv.writer(out).writerows(
                cells if len(cells) == self._width else self._fitted(line, cells)
                for line, cells in dialect.split(lines, self._separator, strict=True)
            )
        except dialect.QuoteError as error:
            raise self._bad_quote(error.line) from error
        out.flush()
        return buffer.getvalue()

    def _fitted(self, line: int, cells: list[str]) -> list[str]:
        """Only where cells are aligned does a short line leave in doubt which cell is missing."""
        aligned = self._separator in (SPACES, GAPS)
        if dialect.is_blank(cells if aligned else cells[self._width :]):
            return (cells + [""] * self._width)[: self._width]
        if is_comment(cells[0]) or not any(map(is_number, cells)):
            return [self._separator.join(cells), *[""] * (self._width - 1)]
        raise DataError(
            f"{self._name}, line {self._start + line + 1:,}: {len(cells)} cells where the table "
            f"has {self._width}; mend that line, or set --separator"
        )

    def _check_for_swallowed_rows(self, frame: pl.DataFrame) -> None:
        """Two stray quotes make one cell of the rows between them, and break no rule of CSV."""
        for column in frame.select(pl.col(pl.String)).iter_columns():
            breaks = column.str.count_matches("\n", literal=True)
            if self._width == 1 or not breaks.sum():
                continue
            parts = column.str.count_matches(self._separator, literal=True)
            for row in ((breaks > 0) & (parts >= breaks * (self._width - 1))).arg_true():
                cells = column[row].replace("\n", self._separator).split(self._separator)
                if sum(map(is_number, cells)) >= breaks[row]:
                    raise self._bad_quote(row + int(breaks[:row].sum()))

    def _bad_quote(self, line: int) -> DataError:
        return DataError(
            f"{self._name}, line {self._start + line + 1:,}: a quote does not close at the end of "
            'its cell; remove it, or wrap the cell in quotes and write it as ""'
        )
