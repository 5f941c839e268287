"""Cells of text to numbers, with each column's decimal mark and unit taken from the evidence."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from wine_tui.arrays import Indices, Mask, Values
from wine_tui.sampling import spread_rows
from wine_tui.table import spelling
from wine_tui.table.roles import LETTERED
from wine_tui.table.units import CURRENCY_SIGNS, UNITS, conversion

JUDGED_CELLS = 200
THOUSANDS = {"k": 1e3, "K": 1e3, "m": 1e6, "M": 1e6, "B": 1e9, "G": 1e9, "T": 1e12}


def _no_rows() -> Indices:
    return np.empty(0, np.intp)


@dataclass(eq=False)
class Numbers:
    """One column's numbers, while they are being worked out."""

    text: pl.Series
    values: Values
    marks: str = ""
    """The decimal marks that its cells prove."""
    unsettled: Indices = field(default_factory=_no_rows)
    """Rows such as 1,200, whose value for now takes their mark as the decimal one."""
    with_units: Indices = field(default_factory=_no_rows)
    units: pl.Series = field(default_factory=lambda: pl.Series(dtype=pl.String))
    """Of the rows `with_units`."""
    unit: str = ""
    doubt: str = ""
    has_bounds: bool = False
    """Whether cells such as <0.5 or 3+ were taken as their numbers."""

    def quote(self, row: int) -> str:
        return f"'{self.text[int(row)].strip()}' in row {row + 1:,}"


def shared_unit(cells: list[str]) -> str | None:
    """For a column of numbers: a word after every one of them, or else "". None for any other."""
    units = [spelling.unit_of(cell) for cell in cells]
    numbers = sum(unit == "" or unit in spelling.UNIT_WORDS for unit in units)
    if 2 * numbers >= len(cells):
        return ""
    word = units[0]
    is_unit = word is not None and len(set(units)) == 1 and len(word) > 1 and word != "th"
    return word if is_unit else None


def read_numbers(text: pl.Series, stored: pl.Series | None, own_unit: str) -> Numbers:
    """Three tiers, each for the cells that the one before leaves: plain, comma, decorated."""
    written = text if stored is None else text.set(stored.is_not_null(), None)
    few = written.gather(spread_rows(len(text), JUDGED_CELLS))
    plain = written
    if few.str.contains(",", literal=True).any():
        plain = written.str.replace(",", ".", literal=True)
    parsed = plain.cast(pl.Float64, strict=False)
    found = Numbers(text, parsed.to_numpy(writable=True))
    _weigh_marks(found, written, parsed.is_not_null().to_numpy(), few)
    if parsed.null_count() > written.null_count():
        _read_decorated(
            found, (parsed.is_null() & written.is_not_null()).arg_true().to_numpy(), own_unit
        )
    if stored is not None:
        found.values = np.where(stored.is_null().to_numpy(), found.values, stored.to_numpy())
    return found


def settle_marks(column: Numbers, marks: str, usual: str) -> None:
    """Decides cells such as 1,200. `marks` is the best evidence there is; `usual` as in `Cells`."""
    rows = column.unsettled
    if not len(rows):
        return
    has_comma = _has(column.text.gather(rows), "[,，]")
    if len(marks) != 1:
        unclear = np.where(has_comma, "," not in usual, "." not in usual)
        if marks or unclear.any() or ("," not in usual and _jumps(column.values, rows)):
            column.doubt = (
                f"{column.quote(rows[unclear.argmax()])} could have a decimal mark or a thousands "
                "separator; name the decimal mark: --decimal . or --decimal ,"
            )
        marks = "."
    thousands = rows[has_comma != (marks == ",")]
    column.values[thousands] = np.rint(column.values[thousands] * 1000)


def settle_units(column: Numbers) -> None:
    """Puts the numbers into the column's commonest unit, or doubts those that do not relate."""
    rows, units = column.with_units, column.units
    counts = Counter(dict(units.value_counts(name="rows").sort(units.name).iter_rows()))
    if not counts:
        return
    unread = column.text.filter(pl.Series(np.isnan(column.values)))
    if unread.filter(unread.str.contains(LETTERED)).n_unique() >= max(3, len(rows) / 20):
        column.values[rows] = np.nan  # beside 85123A and 85123C, 85123B is no number of bytes
        return
    if _settle_thousands(column, set(counts)):
        return
    if "m" in counts and any(unit in counts for unit in ("s", "h", "d", "ms")):
        units, counts["min"] = units.replace("m", "min"), counts.pop("m")
    column.unit = counts.most_common(1)[0][0]
    factors = {unit: conversion(unit, column.unit) for unit in counts}
    bare = np.isfinite(column.values) & (column.values != 0)
    bare[rows] = False
    # ls -h and du -h print bytes without a unit, up to the first kilobyte.
    bytes_are_bare = "K" in counts and not (column.values[bare] >= 1024).any()
    bare_factor = conversion("B" if bytes_are_bare else "", column.unit)

    odd = [
        rows[(units == unit).to_numpy()][0] for unit, factor in factors.items() if factor is None
    ]
    if bare.any() and bare_factor is None:
        odd.append(bare.argmax())
    if odd:
        usual = rows[(units == column.unit).to_numpy()][0]
        column.doubt = column.doubt or (
            f"{column.quote(odd[0])} and {column.quote(usual)} are not in the same unit; "
            "write them alike, or leave the column out"
        )
        return
    column.values[rows] *= units.replace_strict(factors, return_dtype=pl.Float64).to_numpy()
    column.values[bare] *= bare_factor or 1


def _settle_thousands(column: Numbers, units: set[str]) -> bool:
    """K, M and B multiply, rather than measure bytes, beside money, a small k or a broken B."""
    rows = column.with_units
    if not units & THOUSANDS.keys() or not units <= {*THOUSANDS, *CURRENCY_SIGNS}:
        return False
    signs = column.text.gather(rows).str.extract(f"([{CURRENCY_SIGNS}])").drop_nulls().unique()
    billions = column.values[rows[(column.units == "B").to_numpy()]]
    if len(signs) > 1 or not (len(signs) or "k" in units or (billions % 1).any()):
        return False
    factors = column.units.replace_strict(THOUSANDS, default=1.0, return_dtype=pl.Float64)
    column.values[rows] = np.round(column.values[rows] * factors.to_numpy(), 6)
    column.unit = "".join(signs)
    return True


def undecorated(cells: pl.Series) -> pl.Series:
    cells = cells.str.replace(spelling.NO_MONEY, "0")
    plain = cells.str.replace_all(spelling.DECORATION, "").str.replace_all(spelling.MINUS, "-")
    return plain.str.replace(spelling.PRICE, "${1}").str.replace(spelling.NEGATIVE, "-${1}${2}${3}")


def _weigh_marks(found: Numbers, written: pl.Series, parsed: Mask, few: pl.Series) -> None:
    """Among cells that are only digits and one mark."""
    for mark, other in ((".", ","), (",", ".")):
        proved = few.str.contains(rf"^-?[0-9]+[{mark}](?:[0-9]{{1,2}}|[0-9]{{4,}})$").any()
        if proved and not written.str.contains(other, literal=True).any():
            found.marks = mark  # and then no cell can be in doubt
            return
    for mark in ".,":
        marked = _has(written, mark, literal=True) & parsed
        if not marked.any():
            continue
        ambiguous = marked & _has(written, spelling.AMBIGUOUS)
        found.unsettled = np.concatenate([found.unsettled, np.flatnonzero(ambiguous)])
        found.marks += mark if (marked & ~ambiguous).any() else ""


def _read_decorated(found: Numbers, rows: Indices, own_unit: str) -> None:
    """Each different spelling is read once."""
    cells = found.text.gather(rows)
    spellings = cells.unique()
    places = (
        cells.cast(pl.Enum(spellings)).to_physical().to_numpy()
        if 2 * len(spellings) < len(cells)
        else None
    )
    bare = (cells if places is None else spellings).str.strip_chars()
    bare = bare.str.replace_many(list(spelling.WIDE), list(spelling.NARROW))
    found.has_bounds = bare.str.contains(spelling.BOUND).any()
    plain = undecorated(bare.str.replace(spelling.BOUND, "") if found.has_bounds else bare)
    units = plain.str.extract(spelling.SUFFIX, 2).alias("unit")
    if units.null_count() < len(units):
        known = units.is_in([*spelling.UNIT_WORDS, own_unit]).fill_null(value=False)
        plain, units = (
            plain.str.replace(spelling.SUFFIX, "${1}").zip_with(known, plain),
            units.set(~known, None),
        )
    by_point, by_comma = _value(plain, "."), _value(plain, ",")
    ambiguous = _has(plain, spelling.AMBIGUOUS)
    comma_first = np.isnan(by_point) | (ambiguous & _has(plain, ",", literal=True))
    values = np.where(comma_first, by_comma, by_point)
    if np.isnan(values).any():
        seconds = _seconds(bare)
        is_duration = np.isnan(values) & np.isfinite(seconds)
        values[is_duration], units = seconds[is_duration], units.set(pl.Series(is_duration), "s")
    proves = np.isfinite(values) & ~ambiguous & (np.isfinite(by_point) != np.isfinite(by_comma))
    marks = {"," if is_comma else "." for is_comma in np.unique(comma_first[proves]).tolist()}
    found.marks = "".join(mark for mark in ".," if mark in marks or mark in found.marks)
    units = units.fill_null(bare.str.extract(f"([{CURRENCY_SIGNS}])")).set(
        pl.Series(np.isnan(values)), None
    )
    if places is not None:
        values, ambiguous, units = values[places], ambiguous[places], units.gather(places)
    found.values[rows] = values
    found.unsettled = np.concatenate([found.unsettled, rows[ambiguous]])
    found.with_units, found.units = rows[units.is_not_null().to_numpy()], units.drop_nulls()


def _value(plain: pl.Series, decimal: str) -> Values:
    other = "," if decimal == "." else r"\."
    digits = plain.str.replace_all(f"{other}|{spelling.GROUPING}", "").str.replace("[dD]", "e")
    values = digits.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False).to_numpy()
    return np.where(_has(plain, spelling.number_pattern(decimal)), values, np.nan)


def _seconds(cells: pl.Series) -> Values:
    """Of 0:30:33 and 1h30m; NaN for any other cell."""

    def parts(pattern: str) -> Values:
        groups = cells.str.extract_groups(pattern).struct.unnest()
        return groups.cast(pl.Float64, strict=False).to_numpy(writable=True)

    clock, spelled = parts(spelling.CLOCK), parts(spelling.LONG_DURATION)
    no_hours = np.isnan(clock[:, 3])
    clock[no_hours, 2:], clock[no_hours, 1] = clock[no_hours, 1:3], np.nan
    either = np.where(np.isnan(clock), spelled, clock)
    seconds = np.nan_to_num(either) @ [UNITS[unit].size for unit in ("d", "h", "min", "s")]
    return np.where(np.isnan(either).all(axis=1), np.nan, seconds)


def _jumps(values: Values, rows: Indices) -> bool:
    """Whether, as in 948, 985, 1.022, these rows fit the others only as thousands."""
    others = np.abs(np.delete(values, rows))
    others = others[others > 0]
    return bool(len(others) and np.median(others) > 30 * np.median(np.abs(values[rows])))


def _has(cells: pl.Series, pattern: str, *, literal: bool = False) -> Mask:
    return (
        cells.str.contains(pattern, literal=literal).fill_null(value=False).to_numpy(writable=True)
    )
