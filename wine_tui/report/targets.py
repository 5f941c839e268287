"""The things that can be saved, for the app, the command line and Python alike.

A target is checked before the work and written after it, so a wrong name never costs a long run.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING

import numpy as np

from wine_tui.arrays import Matrix
from wine_tui.errors import DataError
from wine_tui.files.writers import destination
from wine_tui.model.model import row_distances, row_labels
from wine_tui.model.result import Result
from wine_tui.progress import Progress, silent
from wine_tui.report.result_json import to_json

if TYPE_CHECKING:
    from wine_tui.table.records import Records

TABLE_FORMATS = (".csv", ".tsv", ".xlsx", ".parquet", ".jsonl", ".npy")


class Output(StrEnum):
    """What is saved."""

    ROWS = "rows"
    CENTROIDS = "centroids"
    REPORT = "report"
    RESULT = "result"


FORMATS = {
    Output.ROWS: TABLE_FORMATS,
    Output.CENTROIDS: TABLE_FORMATS,
    Output.REPORT: (".html", ".htm"),
    Output.RESULT: (".json",),
}


@dataclass(frozen=True)
class Target:
    """One thing to save, and where. The path "-" is standard output."""

    output: Output
    path: str
    force: bool = False
    distances: bool = False
    """For rows: whether to add each one's distance, and whether it is unusual."""

    def check(self, *inputs: str) -> None:
        """Refuses before any work what could not be written after it."""
        if self.distances and destination.format_of(self.path) == ".npy":
            raise DataError(
                "an .npy file holds only the labels; save distances as .csv or .parquet"
            )
        destination.check(self.path, FORMATS[self.output], inputs, force=self.force)

    def write(self, result: Result, progress: Progress = silent) -> list[str]:
        """Saves that part of the result, whole or not at all. Returns notes for the user."""
        progress("Saving")
        if self.output in (Output.RESULT, Output.REPORT):
            text = to_json(result) if self.output is Output.RESULT else _page(result)
            progress("Saving")
            with destination.writing(self.path, force=self.force) as file:
                file.write(text.encode(errors="backslashreplace"))
            return []
        if destination.format_of(self.path) == ".npy":
            return self._write_array(result, progress)
        from wine_tui.files.writers.tables import write_table  # and with it polars
        from wine_tui.report import records

        notes: list[str] = []

        def batches() -> "Iterator[Records]":
            if self.output is Output.CENTROIDS:
                yield records.of_centroids(result)
                return
            for clusters in result.batches(progress):
                table = clusters.features.table
                far = row_distances(clusters) if self.distances else None
                added = records.added_columns(row_labels(clusters), result.settings.names, far)
                rows, notes[:] = records.with_columns(records.of_table(table, progress), added)
                yield from rows

        table = result.features.table
        count = table.sampled.total if table.sampled else table.rows
        count = result.k if self.output is Output.CENTROIDS else count
        written = write_table(batches, count, self.path, force=self.force, progress=progress)
        return written + notes

    def _write_array(self, result: Result, progress: Progress) -> list[str]:
        with destination.writing(self.path, force=self.force) as file:
            if self.output is Output.ROWS:
                table = result.features.table
                rows = table.sampled.total if table.sampled else table.rows
                header = {"descr": "<i4", "fortran_order": False, "shape": (rows,)}
                np.lib.format.write_array_header_1_0(file, header)
                for clusters in result.batches(progress):
                    file.write(row_labels(clusters).astype("<i4").tobytes())
                return []
            numbers, others = _numeric_centres(result)
            np.lib.format.write_array(file, numbers)
        return (
            [f"An .npy file holds only numbers, so it lacks {', '.join(others)}"] if others else []
        )


def _numeric_centres(result: Result) -> tuple[Matrix, list[str]]:
    """K × numbers, with a vector spread out; and the names of the columns that are no numbers."""
    parts, others = [np.empty((result.k, 0))], []
    by_column = zip(*result.reported_centres, strict=True)
    for name, cells in zip(result.features.columns, by_column, strict=True):
        if any(isinstance(cell, str) for cell in cells):
            others.append(name)
            continue
        width = max(len(cell) if isinstance(cell, list) else 1 for cell in cells)
        parts.append(np.array([np.full(width, np.nan if cell is None else cell) for cell in cells]))
    return np.hstack(parts), others


def _page(result: Result) -> str:
    from wine_tui.report.page import page  # and with it Jinja

    return page(result)
