"""What kind of column some cells make. Stored types are believed; text is judged on a sample."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from wine_tui.files.cells import vectors
from wine_tui.files.cells.cells import MIXED, text_of
from wine_tui.sampling import spread_rows
from wine_tui.table import spelling
from wine_tui.table.columns import (
    NO,
    YES,
    CategoryColumn,
    Column,
    NumberColumn,
    TextColumn,
    YesNoColumn,
)
from wine_tui.table.dates import DateColumn
from wine_tui.table.numbers import JUDGED_CELLS, Numbers, read_numbers, shared_unit

MOST_CATEGORIES = 1000
"""In a sample. With more, or with a new value in every other row, a column is text."""
_TIME_OF_DAY = re.compile(r"(?i)time|start|end|clock|hour|arriv|depart|(?:^|[ _])at$|^c\d+$")


def column_of(name: str, cells: pl.Series, na: tuple[str, ...]) -> Column | Numbers:
    """Text that holds numbers still needs its decimal mark, which other columns may show."""
    dtype = cells.dtype
    if dtype.is_numeric():
        return _stored_numbers(name, cells, na)
    if dtype == pl.Duration:
        return NumberColumn(name, cells.dt.total_microseconds().to_numpy() / 1e6, "s")
    if dtype.is_temporal():
        return DateColumn(name, cells)
    if isinstance(dtype, pl.List | pl.Array) and dtype.inner.is_numeric():
        if vector := vectors.from_lists(name, cells, of_floats=dtype.inner.is_float()):
            return vector
    if dtype in (pl.String, pl.Categorical, pl.Enum, MIXED):
        return _from_text(name, cells, na)
    text = text_of(cells)
    return _categories(name, text, na) if dtype == pl.Boolean else TextColumn(name, text)


def _stored_numbers(name: str, cells: pl.Series, na: tuple[str, ...]) -> NumberColumn:
    exact = cells if cells.dtype in (pl.Float32, pl.Float64) else cells.cast(pl.Float64)
    values = exact.to_numpy()
    with np.errstate(over="ignore"):
        codes = np.array(spelling.missing_numbers(na), values.dtype)  # -999.9 as float32 has it
    gaps = np.isinf(values) | np.isin(values, codes) if len(codes) else np.isinf(values)
    if gaps.any():
        values = np.where(gaps, np.nan, values)
    too_long = cells.dtype.is_integer() and bool((exact.abs() >= 2**53).any())
    return NumberColumn(name, values, typed=cells if too_long else None)


def _from_text(name: str, cells: pl.Series, na: tuple[str, ...]) -> Column | Numbers:
    sample = _filled_sample(cells)
    few = sample.gather(spread_rows(len(sample), JUDGED_CELLS)).to_list()
    few = [cell for cell in few if not spelling.is_missing(cell, na)]
    if few and 2 * sum(bool(re.match(spelling.VECTOR, cell)) for cell in few[:20]) > len(few[:20]):
        if vector := vectors.from_text(name, text_of(cells)):
            return vector
    has_words = sample.str.to_lowercase().is_in(["none", "nil", "missing"]).any()
    unit = shared_unit(few) if few else None if has_words else ""
    if unit is not None and (_are_times_of_day(name, few) or _are_years_or_times(cells, few)):
        return DateColumn(name, _without_gaps(text_of(cells), na))
    if unit is not None:
        stored = cells.struct.field("as stored") if cells.dtype == MIXED else None
        return read_numbers(_without(text_of(cells), na), stored, unit)
    if 2 * sum(bool(re.match(spelling.DATE, cell)) for cell in few) > len(few):
        return DateColumn(name, _without_gaps(text_of(cells), na))
    distinct = sample.n_unique()
    if distinct <= min(len(sample) / 2, MOST_CATEGORIES) or _are_yes_and_no(few):
        return _categories(name, text_of(cells) if cells.dtype == MIXED else cells, na)
    return TextColumn(name, _without_gaps(text_of(cells), na))


def _filled_sample(cells: pl.Series) -> pl.Series:
    if cells.null_count() > len(cells) / 2:
        cells = cells.drop_nulls()
    sample = text_of(cells.gather(spread_rows(len(cells))))
    return sample.drop_nulls().str.slice(0, 100_000).str.strip_chars()


def _are_times_of_day(name: str, cells: list[str]) -> bool:
    """09:30 can be a time or a duration. It is a time if the hours and any name say so."""
    hours = [int(found[1]) for cell in cells if (found := re.match(r"([0-9]{1,2}):[0-9]{2}", cell))]
    if not hours or max(hours) > 24:
        return False
    return bool(_TIME_OF_DAY.search(name)) and float(np.median(hours)) >= 6


def _are_years_or_times(cells: pl.Series, few: list[str]) -> bool:
    """As ls prints them: a time for a recent file, and a year for an older one."""
    if not all(re.fullmatch(r"(?:19|20)\d\d|\d\d:\d\d", cell) for cell in few):
        return False
    has_colon = text_of(cells).str.contains(":", literal=True)
    return has_colon.any() and not has_colon.all()


def _are_yes_and_no(values: list[str]) -> bool:
    words = {value.casefold() for value in values}
    return bool(words & YES and words & NO) and words <= YES | NO


def _gap_words(na: tuple[str, ...]) -> set[str]:
    return {*spelling.MISSING_WORDS, *(word.strip().lower() for word in na)}


def _without(text: pl.Series, words: Sequence[str]) -> pl.Series:
    if not words or not (found := text.is_in(words).fill_null(value=False)).any():
        return text
    return text.set(found, None)


def _without_gaps(text: pl.Series, na: tuple[str, ...]) -> pl.Series:
    """Names are many, so only the usual spellings of a gap are looked for."""
    return _without(text, [*_gap_words(na), *na, "NA", "N/A", "#N/A", "NULL", "NaN", "NaT", " "])


def _meant_as_values(typed: list[str]) -> set[str]:
    """NA is a region among codes such as EU, and - is a grade beside +."""
    others = [value for value in typed if value.lower() not in spelling.MISSING_WORDS]
    are_codes = all(re.fullmatch("[A-Z]{2,5}", value) for value in others)
    meant = {"NA"} if others and are_codes and not _are_yes_and_no(others) else set()
    return meant | ({"-", "--"} if "+" in others else set())


def _categories(name: str, cells: pl.Series, na: tuple[str, ...]) -> CategoryColumn:
    """Spaces around a value do not make it another, and nor does the case of a yes or a no."""
    cells = cells if cells.dtype == pl.Enum else cells.cast(pl.Categorical)
    spellings = cells.unique().drop_nulls()
    gaps = _gap_words(na)
    typed = [spelled.strip() for spelled in spellings.cast(pl.String)]
    meant = _meant_as_values(typed) - set(na)
    values = [value if value in meant or value.lower() not in gaps else "" for value in typed]
    is_yes_no = _are_yes_and_no([value for value in values if value])
    if is_yes_no:
        yes, no = (min(each for each in values if each.casefold() in words) for words in (YES, NO))
        values = [value and (yes if value.casefold() in YES else no) for value in values]
    names = tuple(sorted(set(values) - {""}))
    places = {value: place for place, value in enumerate(names)}
    physical = spellings.to_physical().to_numpy()
    gap = int(physical.max(initial=0)) + 1
    codes = np.full(gap + 1, -1, np.min_scalar_type(-len(names) - 2))
    codes[physical] = [places.get(value, -1) for value in values]
    rows = cells.to_physical().cast(pl.UInt32).fill_null(gap).to_numpy()
    return (YesNoColumn if is_yes_no else CategoryColumn)(name, codes[rows], names)
