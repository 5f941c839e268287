"""From a source to a table: whole, as a sample, or a batch at a time."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from wine_tui.arrays import Mask
from wine_tui.files import memory
from wine_tui.files.input import InputFile, find_inputs
from wine_tui.files.options import ReadOptions
from wine_tui.files.readers import reader_for
from wine_tui.files.readers.base import Batch, NoRows
from wine_tui.progress import Progress, silent
from wine_tui.table.table import Table

if TYPE_CHECKING:
    from wine_tui.files.cells.cells import Cells

Keep = Callable[[Table], Mask]
BATCH_BYTES = 1 << 25
EXPANSION = 3.5
"""Columns, points and the engine's copy take about this many times the cells that were read."""
PREVIEW_BYTES = 1 << 24
MOST_SAMPLED = 1_000_000
"""Rows that are taken when a table does not fit. More would hardly move a centroid."""


def whole(source: ReadOptions, progress: Progress, keep: Keep | None) -> Table:
    reading = _Reading(source, progress)
    if source.sample is not None:
        return reading.sample(lambda _: source.sample or 0)
    room = memory.available()
    if len(reading.files) == 1:
        file = reading.files[0]
        if table := reader_for(file).table(file, source, room):
            return table
    if table := reading.whole(room / EXPANSION):
        return table
    return reading.sample(
        lambda row_bytes: _round(min(room / EXPANSION / 4 / row_bytes, MOST_SAMPLED))
    )


def preview(source: ReadOptions, progress: Progress, keep: Keep | None) -> Table:
    reading = _Reading(source, progress)
    return reading.whole(BATCH_BYTES) or reading.sample(
        lambda row_bytes: _round(PREVIEW_BYTES / row_bytes)
    )


def in_batches(source: ReadOptions) -> Iterator[Table]:
    from wine_tui.files.cells.convert import to_table

    reading, first = _Reading(source, silent), True
    for batch in reading.batches(BATCH_BYTES):
        if (cells := batch.for_reading()).rows:
            table = to_table(
                cells, reading.name, source, silent, for_saving=_saved(batch), whole=first
            )
            source = replace(source, earlier_decimal=table.style.decimal or source.earlier_decimal)
            first = False
            yield table
    if first:
        raise NoRows(f"{reading.name} has no rows of data")


def _saved(batch: Batch) -> "Callable[[Progress], list[Cells]]":
    return lambda _: [batch.for_saving()]


def _round(rows: float) -> int:
    """Down to one digit, for a command that people will read."""
    digits = str(max(int(rows), 10))
    return int(digits[0].ljust(len(digits), "0"))


class _Reading:
    def __init__(self, source: ReadOptions, progress: Progress) -> None:
        self._source, self._progress = source, progress
        self.files = find_inputs(source.paths)
        for file in self.files:
            progress(f"Reading {file.name}")
            file.wait(progress)
        self.name = _name(source, self.files)

    def batches(self, size: float) -> Iterator[Batch]:
        """Of all the files, each batch with the first file's columns in their order."""
        from wine_tui.files.readers.frames import frame_batch
        from wine_tui.files.several import Matcher

        if not self.files:
            yield frame_batch(self._source.frame)
            return
        matcher = Matcher() if len(self.files) > 1 else None
        for file in self.files:
            try:
                for batch in reader_for(file).batches(file, self._source, int(min(size, 1e12))):
                    yield matcher.matched(batch, file.name) if matcher else batch
            except NoRows:
                if not matcher:
                    raise

    def whole(self, room: float) -> Table | None:
        """None as soon as the cells turn out to take more than `room` bytes."""
        parts, size, rows = [], 0, 0
        for batch in self.batches(max(room, BATCH_BYTES)):
            if size > room:
                return None
            parts.append(batch.for_reading())
            size, rows = size + parts[-1].size, rows + parts[-1].rows
            self._progress(f"Reading {self.name} · {rows:,} rows")
        return self._table(parts)

    def sample(self, rows_for: Callable[[float], int]) -> Table:
        """`rows_for` says how many rows to take, given the bytes of one."""
        from wine_tui.files.sampling import Reservoir

        sampler = None
        for batch in self.batches(BATCH_BYTES):
            cells = batch.for_reading()
            if cells.rows:
                sampler = sampler or Reservoir(
                    rows_for(max(cells.size / cells.rows, 8 * len(cells.columns)))
                )
                sampler.offer(cells)
                self._progress(f"Sampling {self.name} · {sampler.seen:,} rows")
        if sampler is None:
            return self._table([])
        cells, sampled = sampler.taken()
        return replace(self._table([cells]), sampled=sampled)

    def _table(self, parts: "list[Cells]") -> Table:
        from wine_tui.files.cells.cells import joined
        from wine_tui.files.cells.convert import to_table

        if not parts:
            raise NoRows(f"{self.name} has no rows of data")
        cells = joined(parts)
        parts.clear()
        return to_table(cells, self.name, self._source, self._progress, for_saving=self._again)

    def _again(self, progress: Progress) -> "Iterator[Cells]":
        """The files are read again for saving, rather than held twice."""
        for batch in self.batches(BATCH_BYTES):
            progress("Saving")
            yield batch.for_saving()


def _name(source: ReadOptions, files: list[InputFile]) -> str:
    if len(files) == 1:
        return files[0].name
    if len(source.paths) == 1:
        return f"{Path(source.paths[0]).resolve().name}/"
    return f"{len(files):,} files" if files else "the data frame"
