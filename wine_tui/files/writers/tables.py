"""Writing records in the format that a file's name asks for.

A writer is imported only when its format is asked for, since pyarrow is slow to import.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import BinaryIO, TypeAlias

import polars as pl

from wine_tui.files.writers import destination
from wine_tui.files.writers.numbers import exact_numbers
from wine_tui.progress import Progress
from wine_tui.table.records import Batches, Records
from wine_tui.table.spelling import MISSING_WORDS

Writer: TypeAlias = Callable[[Batches, BinaryIO, Progress], list[str]]
Tolerance: TypeAlias = Callable[[pl.Series], bool]
"""Whether a format can have these words in a column of numbers."""


def write_table(
    batches: Batches, rows: int, path: str, *, force: bool, progress: Progress
) -> list[str]:
    """Writes the `rows` rows of the batches, whole or not at all. Returns notes for the user."""
    write = _writer(destination.format_of(path), rows)
    with destination.writing(path, force=force) as file:
        return write(batches, file, progress)


def _writer(ending: str, rows: int) -> Writer:
    if ending == ".parquet":
        from wine_tui.files.writers.parquet import write_parquet

        return _with_numbers(write_parquet, lambda words: words.is_empty())
    if ending == ".jsonl":
        from wine_tui.files.writers.json_lines import write_json_lines

        return _with_numbers(write_json_lines, _all_mean_missing)
    if ending == ".xlsx":
        from wine_tui.files.writers.workbook import check_rows, write_workbook

        check_rows(rows)
        return _with_numbers(partial(write_workbook, rows=rows), lambda _: True)
    from wine_tui.files.writers.delimited import write_csv, write_tsv

    return write_tsv if ending == ".tsv" else write_csv


def _all_mean_missing(words: pl.Series) -> bool:
    return bool(words.str.strip_chars().str.to_lowercase().is_in(MISSING_WORDS).all())


def _with_numbers(write: Writer, takes_words: Tolerance) -> Writer:
    """Leaves only exact numbers in the records. A column has them in every batch, or in none."""

    def write_consistently(batches: Batches, file: BinaryIO, progress: Progress) -> list[str]:
        texts: set[int] = set()
        numbered: set[int] = set()

        def checked() -> Iterator[Records]:
            for records in batches():
                # Without their names, since polars takes one such as ^a$ for a pattern.
                columns, numbers = [column.alias("") for column in records.columns], {}
                for at, cells in enumerate(columns):
                    if at in texts or cells.dtype != pl.String:
                        continue
                    read = records.numbers.get(at)
                    found = None if read is None else exact_numbers(cells, read)
                    if found is not None and takes_words(_words(cells, found)):
                        numbers[at] = found
                    else:
                        texts.add(at)
                numbered.update(numbers)
                yield replace(records, columns=columns, numbers=numbers)

        notes = write(checked, file, progress)
        if texts & numbered:  # a late cell showed that a column is text
            file.seek(0)
            file.truncate()
            notes = write(checked, file, progress)
        return notes

    return write_consistently


def _words(cells: pl.Series, numbers: pl.Series) -> pl.Series:
    return cells.filter(numbers.is_null()).drop_nulls()
