"""Rows that wait to be grouped, in bounded memory.

A median or a count of distinct values cannot be put together from those of the batches, and the
rows of one customer lie all along a file. So rows that outgrow their room are dealt out by key to
a temporary file, and each share is then grouped by itself. The file has no name, so nothing is
left behind however the process ends.
"""

import io
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from typing import IO, Literal, NamedTuple

import polars as pl
from polars.io.plugins import register_io_source

from wine_tui.errors import DataError
from wine_tui.files import memory
from wine_tui.grouping.identities import fingerprints

HELD_BYTES = 600_000_000
PARTITIONS = 64
TEXT_BYTES = 16
"""What a cell of text takes besides its letters, which polars does not count."""


class RowsOfKeys(NamedTuple):
    """All the rows of some keys, in the file's order, and the engine that can group them."""

    rows: pl.LazyFrame
    engine: Literal["in-memory", "streaming"]


class Partitions(ExitStack):
    """Takes frames with the same columns, and gives their rows back, each key in one partition."""

    def __init__(self, keys: Sequence[str]) -> None:
        super().__init__()
        self._keys = list(keys)
        self._room = min(HELD_BYTES, memory.available() / 4)
        self._held: list[pl.DataFrame] = []
        self._bytes = 0
        self._empty: pl.DataFrame | None = None
        """No rows, in types that hold every batch: a key can turn from integers to text."""
        self._file: IO[bytes] | None = None
        self._pieces: dict[int, list[tuple[int, int]]] = {}

    def add(self, frame: pl.DataFrame) -> None:
        """Takes a batch of rows."""
        self._held.append(frame)
        self._empty = self._widened(frame.clear())
        texts = frame.dtypes.count(pl.String())
        self._bytes += int(frame.estimated_size()) + TEXT_BYTES * texts * frame.height
        while self._bytes > self._room and self._held:
            try:
                self._spill(self._held.pop(0))
            except OSError as error:
                raise DataError(
                    f"cannot keep the rows to be grouped in {tempfile.gettempdir()}: "
                    f"{error.strerror}; set TMPDIR to a folder with more room"
                ) from error

    def __iter__(self) -> Iterator[RowsOfKeys]:
        if self._file is None:
            yield RowsOfKeys(pl.concat(map(self._widened, self._held)).lazy(), "in-memory")
            return
        for pieces in self._pieces.values():
            # One key can hold most of a file. Otherwise in memory, where sums repeat to the bit.
            if sum(size for _, size in pieces) > self._room / 2:
                yield RowsOfKeys(self._scan(self._file, pieces), "streaming")
            else:
                frames = [self._read(self._file, piece) for piece in pieces]
                yield RowsOfKeys(pl.concat(frames).lazy(), "in-memory")

    def _spill(self, frame: pl.DataFrame) -> None:
        self._file = self._file or self.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        keys = pl.DataFrame({key: fingerprints(frame[key]) for key in self._keys})
        shares = (keys.hash_rows() % PARTITIONS).cast(pl.UInt8).alias("\t")
        parts = frame.with_columns(shares).partition_by("\t", as_dict=True, include_key=False)
        for (share,), part in parts.items():
            part.write_ipc(data := io.BytesIO())
            piece = self._file.tell(), self._file.write(data.getbuffer())
            self._pieces.setdefault(share, []).append(piece)

    def _scan(self, file: IO[bytes], pieces: list[tuple[int, int]]) -> pl.LazyFrame:
        def frames(
            columns: list[str] | None, condition: pl.Expr | None, *_: object
        ) -> Iterator[pl.DataFrame]:
            for piece in pieces:
                frame = self._read(file, piece).filter(True if condition is None else condition)
                yield frame.select(columns or pl.all())

        return register_io_source(frames, schema=self._read(file, pieces[0]).schema)

    def _read(self, file: IO[bytes], piece: tuple[int, int]) -> pl.DataFrame:
        start, size = piece
        file.seek(start)
        return self._widened(pl.read_ipc(file.read(size)))

    def _widened(self, frame: pl.DataFrame) -> pl.DataFrame:
        if self._empty is None or frame.schema == self._empty.schema:
            return frame
        return pl.concat([self._empty, frame], how="vertical_relaxed")
