"""What kind of column some cells make, where no reading says so yet.

Stored types are believed. Text is judged on a sample from all along the column.
"""

import re
from collections import Counter

import numpy as np
import polars as pl
from msgspec.structs import replace

from wine_tui.files.cells.cells import MIXED, text_of
from wine_tui.sampling import spread_rows
from wine_tui.table import spelling
from wine_tui.table.moments import DATE
from wine_tui.table.numbers import JUDGED_CELLS, is_own_unit
from wine_tui.table.reading import Kind, Reading
from wine_tui.table.words import are_yes_and_no, with_not_missing

MOST_CATEGORIES = 1000
"""In a sample. With more, or with a new value in every other row, a column is text."""
MOST_LEVELS = 24
COMMON = 0.05
"""Among so few different numbers, a word in this share of the rows is a value like them."""
_TIME_OF_DAY = re.compile(r"(?i)time|start|end|clock|hour|arriv|depart|(?:^|[ _])at$|^c\d+$")


def with_kind(name: str, cells: pl.Series, reading: Reading) -> Reading:
    """The reading, with the kind that these cells show."""
    dtype = cells.dtype
    if dtype.is_numeric():
        return replace(reading, kind=Kind.NUMBER)
    if dtype.is_temporal():
        return replace(reading, kind=Kind.DATE)
    if dtype == pl.Boolean:
        return replace(reading, kind=Kind.YES_NO)
    if isinstance(dtype, pl.List | pl.Array) and dtype.inner.is_numeric():
        return replace(reading, kind=Kind.VECTOR)
    if dtype not in (pl.String, pl.Categorical, pl.Enum, MIXED):
        return replace(reading, kind=Kind.TEXT)
    if cells.null_count() > len(cells) / 2:
        cells = cells.drop_nulls()
    sample = text_of(cells.gather(spread_rows(len(cells)))).drop_nulls()
    plain = sample.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    if not plain.has_nulls():  # the quick way
        return replace(reading, kind=Kind.NUMBER)
    top = [cell.strip() for cell in sample.gather(spread_rows(len(sample), 20))]
    top = [cell for cell in top if not spelling.is_missing(cell)]
    if 2 * sum(bool(re.match(spelling.VECTOR, cell)) for cell in top) > len(top):
        return replace(reading, kind=Kind.VECTOR)
    typed = [cell.strip() for cell in sample.str.slice(0, 1000).to_list()]
    counts = Counter(typed)
    missing = {cell for cell in counts if spelling.is_missing(cell, reading.missing)}
    filled = [cell for cell in typed if cell not in missing] if missing else typed
    kind = _kind_of(name, filled, counts, missing)
    if kind in (Kind.CATEGORY, Kind.TEXT):
        reading = with_not_missing(reading, counts)
    return replace(reading, kind=kind)


def _kind_of(name: str, filled: list[str], counts: Counter[str], missing: set[str]) -> Kind:
    """`counts` are of all the sampled cells, and `filled` is those that are not `missing`."""
    few = [filled[row] for row in spread_rows(len(filled), JUDGED_CELLS).tolist()]
    repeats = len(counts) <= min(counts.total() / 2, MOST_CATEGORIES)
    if not few and all(
        cell.lower() in spelling.MISSING_WORDS or spelling.is_number(cell) for cell in missing
    ):
        return Kind.NUMBER  # and empty
    if are_yes_and_no(cell for cell in counts if cell.lower() not in spelling.MISSING_WORDS):
        return Kind.YES_NO
    numbers = _numbers_among(set(few))
    if _are_most(numbers, few):
        if _are_times_of_day(name, few):
            return Kind.DATE
        # A repeated header is no value.
        words = (cell for cell in set(few) - {name} if spelling.spelled(cell) is None)
        is_value = any(counts[word] >= max(COMMON * counts.total(), 2) for word in words)
        return Kind.CATEGORY if is_value and repeats and len(counts) <= MOST_LEVELS else Kind.NUMBER
    if _are_most({cell for cell in set(few) if re.match(DATE, cell)}, few):
        return Kind.DATE
    return Kind.CATEGORY if repeats else Kind.TEXT


def _numbers_among(cells: set[str]) -> set[str]:
    units = {cell: spelling.unit_of(cell) for cell in cells}
    if len(words := set(units.values())) == 1 and is_own_unit(words.pop() or ""):
        return cells
    return {cell for cell, unit in units.items() if unit == "" or unit in spelling.UNIT_WORDS}


def _are_most(some: set[str], cells: list[str]) -> bool:
    """Of the cells, or of the different ones: a stand-in such as TBD can fill most rows."""
    by_rows = 2 * sum(cell in some for cell in cells) >= len(cells)
    return bool(some) and (by_rows or 2 * len(some) > len(set(cells)))


def _are_times_of_day(name: str, cells: list[str]) -> bool:
    """09:30 can be a time or a duration. It is a time if the hours and any name say so."""
    hours = [int(found[1]) for cell in cells if (found := re.match(r"([0-9]{1,2}):[0-9]{2}", cell))]
    if not hours or max(hours) > 24:
        return False
    return bool(_TIME_OF_DAY.search(name)) and float(np.median(hours)) >= 6
