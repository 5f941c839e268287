"""From files or a data frame to a table: whole, as a sample, or a batch at a time.

However the rows are cut, each column is read one way. A sample decides that on rows from all along
the files, and batches follow the readings that they are given, or else those of the first.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from wine_tui.arrays import Mask
from wine_tui.errors import DataError
from wine_tui.files import memory
from wine_tui.files.folders import find_inputs
from wine_tui.files.input import InputFile
from wine_tui.files.options import ReadOptions
from wine_tui.files.readers import reader_for
from wine_tui.files.readers.base import Batch, NoRows
from wine_tui.progress import Progress, silent
from wine_tui.sampling import JUDGED_ROWS
from wine_tui.table.table import Sampled, Table

if TYPE_CHECKING:
    from wine_tui.files.cells.cells import Cells

Keep: TypeAlias = Callable[[Table], Mask]
"""Says which rows of a batch meet a condition."""
BATCH_BYTES = 1 << 25
EXPANSION = 3.5
"""Columns, points and the engine's copy take about this many times the cells that were read."""
PREVIEW_BYTES = 1 << 24
MOST_SAMPLED = 1_000_000
"""Rows that are taken when a table does not fit. More would hardly move a centroid."""


def read_whole(options: ReadOptions, progress: Progress, keep: Keep | None) -> Table:
    """All rows; or a sample of those to `keep`, if one is asked for or they do not fit."""
    loader = _Loader(options, progress)
    if options.sample is not None:
        return loader.sample(lambda _: options.sample or 0, keep)
    room = memory.available()
    if len(loader.files) == 1:
        file = loader.files[0]
        if table := reader_for(file).table(file, options, room):
            return table
    return loader.whole(room / EXPANSION) or loader.sample(
        lambda row_bytes: _round(min(room / EXPANSION / 4 / row_bytes, MOST_SAMPLED)), keep
    )


def read_preview(options: ReadOptions, progress: Progress, keep: Keep | None) -> Table:
    """All rows if they are one batch, and otherwise a small sample of those to `keep`."""
    loader = _Loader(options, progress)
    return loader.whole(BATCH_BYTES) or loader.sample(
        lambda row_bytes: _round(PREVIEW_BYTES / row_bytes), keep
    )


def read_batches(options: ReadOptions) -> Iterator[Table]:
    """All rows in order, a few megabytes at a time."""
    return (table for _, table in _Loader(options, silent).tables())


def _round(rows: float) -> int:
    """Down to one digit, for a command that people will read."""
    digits = str(max(int(rows), 10))
    return int(digits[0].ljust(len(digits), "0"))


class _Loader:
    def __init__(self, options: ReadOptions, progress: Progress) -> None:
        self._options, self._progress = options, progress
        self.files = find_inputs(options.paths)
        for file in self.files:
            progress(f"Reading {file.name}")
            file.wait(progress)
        self._name = _name(options, self.files)

    def whole(self, room: float) -> Table | None:
        """None as soon as the cells turn out to take more than `room` bytes."""
        from wine_tui.files.cells.cells import joined

        parts: list[Cells] = []
        size = rows = 0
        for batch in self._batches(max(room, BATCH_BYTES)):
            size += parts[-1].size if parts else 0
            if size > room:
                return None
            parts.append(batch.for_reading())
            rows += parts[-1].rows
            self._progress(f"Reading {self._name} · {rows:,} rows")
        if not parts:
            raise self._no_rows()
        return self._table(joined(parts))

    def tables(self) -> "Iterator[tuple[Cells, Table]]":
        """Each batch, as cells and as a table."""
        from wine_tui.files.cells.convert import to_table

        options, done = self._options, 0
        batches = self._batches(BATCH_BYTES)
        following = next(batches, None)
        while (batch := following) is not None:
            following = next(batches, None)
            if not (cells := batch.for_reading()).rows:
                continue
            saved = partial(_for_saving, batch)
            table = to_table(
                cells, self._name, options, silent, for_saving=saved, is_later=done > 0
            )
            is_part = done > 0 or following is not None
            if following is not None:
                # A column that is empty so far has shown nothing.
                shown = {c.name: c.reading for c in table.columns if c.missing < table.rows}
                options = replace(options, readings={**options.readings, **shown})
            done += table.rows
            yield cells, replace(table, is_part=True) if is_part else table
        if not done:
            raise self._no_rows()

    def sample(self, rows_for: Callable[[float], int], keep: Keep | None) -> Table:
        """`rows_for` says how many rows to take, given the bytes of one."""
        from wine_tui.files.reservoir import Reservoir

        reservoir, size = None, 0
        for batch in self._batches(BATCH_BYTES):
            if (cells := batch.for_reading()).rows:
                if reservoir is None:
                    row_bytes = max(cells.size / cells.rows, 8 * len(cells.columns))
                    size = rows_for(row_bytes)
                    # A small sample does not show how a column is written.
                    reservoir = Reservoir(max(size, min(JUDGED_ROWS, int(BATCH_BYTES / row_bytes))))
                reservoir.offer(cells)
                self._progress(f"Sampling {self._name} · {reservoir.seen:,} rows")
        if reservoir is None:
            raise self._no_rows()
        judged = self._table(*reservoir.taken())
        if judged.sampled is None and judged.rows <= size:
            return judged
        if keep is None and judged.rows == size:
            return judged
        self._options = replace(self._options, readings=judged.readings)
        if keep is not None:
            reservoir = Reservoir(size)
            for cells, table in self.tables():
                kept = keep(replace(table, is_part=True)).copy()
                kept[table.summary_rows] = False
                reservoir.offer(cells, np.flatnonzero(kept))
                self._progress(f"Sampling {self._name} · {reservoir.seen:,} rows")
            if not reservoir.offered:
                return judged  # in which no row meets the condition either
        return self._table(*reservoir.taken(size))

    def _batches(self, size: float) -> Iterator[Batch]:
        """Of all the files, each batch with the first file's columns in their order."""
        from wine_tui.files.readers.frames import frame_batch
        from wine_tui.files.several import Matcher, partitions

        options = self._options
        if not self.files:
            yield frame_batch(options)
            return
        names = [file.name for file in self.files]
        matcher = Matcher(names) if len(names) > 1 or partitions(names[0]) else None
        for file in self.files:
            try:
                for batch in reader_for(file).batches(file, options, int(min(size, 1e12))):
                    yield matcher.matched(batch, file.name) if matcher else batch
            except NoRows:
                if not matcher:
                    raise

    def _table(self, cells: "Cells", sampled: Sampled | None = None) -> Table:
        from wine_tui.files.cells.convert import to_table

        rows = None if sampled is None else sampled.rows
        table = to_table(
            cells, self._name, self._options, self._progress, for_saving=self._again, sampled=rows
        )
        return table if sampled is None else replace(table, sampled=sampled, is_part=True)

    def _again(self, progress: Progress) -> "Iterator[Cells]":
        """The files are read again for saving, rather than held twice."""
        for batch in self._batches(BATCH_BYTES):
            progress("Saving")
            yield batch.for_saving()

    def _no_rows(self) -> DataError:
        return NoRows(f"{self._name} has no rows of data")


def _for_saving(batch: Batch, _: Progress) -> "list[Cells]":
    return [batch.for_saving()]


def _name(options: ReadOptions, files: list[InputFile]) -> str:
    if len(files) == 1:
        return files[0].name
    if len(options.paths) == 1:
        return f"{Path(options.paths[0]).resolve().name}/"
    return f"{len(files):,} files" if files else "the data frame"
