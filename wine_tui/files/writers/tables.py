"""Writing records in the format that a file's name asks for. `WRITERS` registers the formats."""

from collections.abc import Callable
from typing import BinaryIO

from wine_tui.files.writers import destination
from wine_tui.files.writers.delimited import write_csv, write_tsv
from wine_tui.files.writers.typed import write_json_lines, write_parquet
from wine_tui.files.writers.workbook import check_rows, write_workbook
from wine_tui.progress import Progress
from wine_tui.table.records import Batches

WRITERS: dict[str, Callable[[Batches, BinaryIO, Progress], list[str]]] = {
    ".csv": write_csv,
    ".tsv": write_tsv,
    ".parquet": write_parquet,
    ".jsonl": write_json_lines,
    ".xlsx": write_workbook,
}


def write_table(
    batches: Batches, rows: int, path: str, *, force: bool, progress: Progress
) -> list[str]:
    """Returns notes for the user."""
    ending = destination.format_of(path)
    if ending == ".xlsx":
        check_rows(rows)
    with destination.writing(path, force=force) as file:
        return WRITERS[ending](batches, file, progress)
