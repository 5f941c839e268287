"""A file's batches for grouping, with each column judged before any row is summed up.

A mean hides what went into it, so nothing can be put right afterwards. The first batch usually
shows what each column holds; where it does not, the file is sampled all along first.
"""

from collections.abc import Callable, Iterator, Mapping
from itertools import chain
from typing import TypeAlias

import numpy as np
from msgspec.structs import replace

from wine_tui.files.source import Source
from wine_tui.files.threads import read_ahead
from wine_tui.grouping.summaries import why_no_days
from wine_tui.progress import Progress
from wine_tui.table.columns import Column, NumberColumn
from wine_tui.table.reading import Kind, Reading
from wine_tui.table.table import Table

CodeFinder: TypeAlias = Callable[[Table], Mapping[str, tuple[float, ...]]]
"""Gives, by column, the numbers that stand for a missing value, such as -9999."""


def batches_read_alike(
    source: Source, find_codes: CodeFinder, progress: Progress
) -> tuple[Table, Iterator[Table], list[str]]:
    """Rows that show what each column holds; all the batches, read likewise; and notes."""
    judged, batches = _judged(source, progress)
    readings, notes = readings_with_codes(judged, source, find_codes)
    if readings:
        judged, batches = _judged(source.with_readings(readings), progress)
    return judged, batches, notes


def readings_with_codes(
    table: Table, source: Source, find_codes: CodeFinder
) -> tuple[dict[str, Reading], list[str]]:
    """For each undecided column with such codes, a reading that makes them missing; and notes."""
    readings, notes = {}, []
    for name, numbers in find_codes(table).items():
        if name not in source.readings:
            codes, reading = [f"{each:.15g}" for each in numbers], table.find(name).reading
            readings[name] = replace(reading, missing=(*reading.missing, *codes))
            notes.append(f"{' and '.join(codes)} in {name} (taken as missing)")
    return readings, notes


def _judged(source: Source, progress: Progress) -> tuple[Table, Iterator[Table]]:
    batches = read_ahead(source.tables())
    first = next(batches)
    undecided = (column for column in first.columns if column.name not in source.readings)
    if first.is_part and any(map(_shows_too_little, undecided)):
        judged = source.preview(progress)  # from all along the file, which takes a second pass
        return judged, read_ahead(source.with_readings(judged.readings).tables())
    return first, chain([first], batches)


def _shows_too_little(column: Column) -> bool:
    """As the first rows of a sorted file can: no value, one number, or only days up to the 12th."""
    if isinstance(column, NumberColumn):
        return bool(column.doubt) or not np.less(*column.extent)
    return column.kind is Kind.DATE and bool(why_no_days(column))
