"""Cells of text as numbers, with a column's decimal mark and unit.

Plain numbers are one cast. Any other cell is reduced to its shape ($9,999.99), of which a column
has few, and `spelled` says for each shape where the digits are. What a cell leaves open, such as
the mark in 1,200, comes from the column's reading, or is decided once and put into it.
"""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl
from msgspec.structs import replace

from wine_tui.arrays import Indices, Mask, Values
from wine_tui.sampling import spread_rows
from wine_tui.table import spelling
from wine_tui.table.reading import Reading, Suffixes
from wine_tui.table.spelling import Digits, Spelled
from wine_tui.table.units import UNITS, conversion
from wine_tui.table.words import distinct, without

JUDGED_CELLS = 200
MULTIPLES = {"k": 1e3, "K": 1e3, "m": 1e6, "M": 1e6, "B": 1e9, "G": 1e9, "T": 1e12}
_TRUTHS = {"false": 0.0, "true": 1.0}
_BARE = Spelled(())


@dataclass(frozen=True)
class Evidence:
    """What is known of the decimal mark from outside the column."""

    asked: str = ""
    shown: str = ""
    """The marks that the file's columns prove."""
    usual: str = "."
    """Has "." if `1.200` is a fraction for want of other evidence, and "," if `1,200` is whole."""


class Settled(NamedTuple):
    """A column's numbers, NaN where missing, and the reading that gives them again."""

    values: Values
    reading: Reading
    doubt: str
    """Why they cannot be trusted, or else empty."""
    unread: Indices
    """The rows that hold something which is no number, and does not say that it is missing."""
    has_bounds: bool


class Numbers:
    """One column's numbers, parsed as far as each cell says by itself."""

    def __init__(self, text: pl.Series, stored: pl.Series | None, reading: Reading) -> None:
        """`stored` has the cells that the format holds as numbers, which are never parsed."""
        self._reading, self._doubt = reading, ""
        self.text = text = without(text, reading.missing) if reading.missing else text
        """The cells, without those that `--na` names."""
        self.proved: set[str] = set()
        """The decimal marks that its cells prove."""
        self._held: set[str] = set()
        self._ambiguous = np.empty(0, np.intp)
        """Rows such as 1,200, whose value for now takes their mark as the decimal one."""
        self._shapes: dict[Spelled, Indices] = {}
        """The rows of the numbers that are not plain, by all but their digits."""
        self._unread = np.empty(0, np.intp)

        written = text if stored is None else text.set(stored.is_not_null(), None)
        few = written.gather(spread_rows(len(text), JUDGED_CELLS))
        has_commas = few.str.contains(",", literal=True).any()
        plain = written.str.replace(",", ".", literal=True) if has_commas else written
        parsed = plain.cast(pl.Float64, strict=False)
        self._values = parsed.to_numpy(writable=True)
        self._weigh_marks(written, parsed.is_not_null().to_numpy(), few)
        if parsed.null_count() > written.null_count():
            self._read_shapes((parsed.is_null() & written.is_not_null()).arg_true().to_numpy())
        if stored is not None:
            self._values = np.where(stored.is_null().to_numpy(), self._values, stored.to_numpy())

    def settle(self, evidence: Evidence) -> Settled:
        """Applies the reading, after deciding what it leaves open. Call it once."""
        reading, values = self._with_mark(evidence), self._values
        codes = spelling.missing_numbers(reading.missing)
        values[np.isinf(values) | np.isin(values, codes)] = np.nan
        bare = np.isfinite(values) & (values != 0)
        for rows in self._shapes.values():
            bare[rows] = False
        shapes = {**self._shapes, _BARE: np.flatnonzero(bare)} if bare.any() else self._shapes
        reading = self._with_unit(reading, shapes)
        unread = [self._unread]
        for shape, rows in shapes.items():
            factor = _factor(shape, reading)
            if factor is None:
                self._doubt = self._doubt or self._odd_unit(rows[0], shapes, reading)
            elif np.isnan(factor):
                values[rows] = np.nan
                unread.append(rows)
            elif factor != 1:
                exact = values[rows] * factor
                values[rows] = exact.round(6) if reading.suffixes == "multiples" else exact
        has_bounds = any(shape.is_bound for shape in shapes)
        return Settled(values, reading, self._doubt, np.sort(np.concatenate(unread)), has_bounds)

    def _weigh_marks(self, written: pl.Series, parsed: Mask, few: pl.Series) -> None:
        """Among cells that are only digits and one mark."""
        for mark, other in (".,", ",."):
            if few.str.contains(rf"^-?[0-9]+[{mark}](?:[0-9]{{1,2}}|[0-9]{{4,}})$").any():
                if not written.str.contains(other, literal=True).any():
                    self.proved, self._held = {mark}, {mark}  # and then no cell is in doubt
                    return
        for mark in ".,":
            marked = _has(written, mark, literal=True) & parsed
            if not marked.any():
                continue
            self._held.add(mark)
            ambiguous = marked & _has(written, spelling.AMBIGUOUS)
            self._ambiguous = np.concatenate([self._ambiguous, np.flatnonzero(ambiguous)])
            if (marked & ~ambiguous).any():
                self.proved.add(mark)

    def _read_shapes(self, rows: Indices) -> None:
        cells = self.text.gather(rows).str.replace_many(
            list(spelling.UNUSUAL_FORMS), list(spelling.ASCII_FORMS)
        )
        forms, places = distinct(cells.str.replace_many(list("012345678"), ["9"] * 9))
        keys = 2 * places + _has(cells, "^[^0-9]*0")  # 0,125 is no thousand
        order = np.argsort(keys, kind="stable")
        found, starts = np.unique(keys[order], return_index=True)
        shapes: dict[Spelled, list[Indices]] = {}
        ambiguous, unread = [self._ambiguous], [self._unread]
        for key, own in zip(found.tolist(), np.split(order, starts[1:]), strict=True):
            form = forms[key // 2].replace("9", "0", key % 2)
            if (shape := spelling.spelled(form)) is None:
                self._values[rows[own]] = _TRUTHS.get(word := form.strip().lower(), np.nan)
                if word not in _TRUTHS and not spelling.is_missing(word):
                    unread.append(rows[own])
                continue
            alike = cells.gather(own)
            self._values[rows[own]] = sum(_value(alike, part, shape) for part in shape.parts)
            self._held.update(shape.marks)
            if shape.is_ambiguous:
                ambiguous.append(rows[own])
            else:
                self.proved.update(shape.decimal)
            suffix = shape._replace(parts=(), marks="", decimal="", is_ambiguous=False)
            if suffix != _BARE:
                shapes.setdefault(suffix, []).append(rows[own])
        self._ambiguous, self._unread = np.concatenate(ambiguous), np.concatenate(unread)
        self._shapes = {shape: np.sort(np.concatenate(own)) for shape, own in shapes.items()}

    def _with_mark(self, evidence: Evidence) -> Reading:
        """Settles cells such as 1,200, and gives the reading with the mark that did it."""
        rows, reading = np.sort(self._ambiguous), self._reading
        has_comma = _has(self.text.gather(rows), "[,，]")
        marks = self._likely_marks({",": bool(has_comma.any()), ".": not has_comma.all()}, evidence)
        if len(rows) and len(marks) != 1:
            usual = evidence.usual
            unclear = np.where(has_comma, "," not in usual, "." not in usual)
            if marks or unclear.any() or ("," not in usual and _jumps(self._values, rows)):
                self._doubt = (
                    f"{self._quote(rows[unclear.argmax()])} could have a decimal mark or a "
                    "thousands separator; name the decimal mark: --decimal . or --decimal ,"
                )
                return reading
            marks = "."
        thousands = rows[has_comma != (marks == ",")]
        self._values[thousands] = np.rint(self._values[thousands] * 1000)
        if len(marks) != 1 or (reading.suffixes and not evidence.asked):
            return reading
        return replace(reading, decimal=marks, marks="".join(sorted(self._held)))

    def _likely_marks(self, in_doubt: dict[str, bool], evidence: Evidence) -> str:
        """The evidence, best first: the user, the column, its reading, the file, a former file."""
        reading, proved = self._reading, "".join(self.proved)
        if evidence.asked or len(proved) == 1:
            return evidence.asked or proved
        if reading.marks and all(mark in reading.marks for mark in ".," if in_doubt[mark]):
            return reading.decimal
        if proved:
            return proved
        if evidence.shown == "," and "," in evidence.usual:
            return ".,"  # between commas, another column's "1,2" may as well be a list
        if evidence.shown:
            return evidence.shown
        # A former file says little where this one's separator suggests the other mark.
        if reading.decimal == ",":
            return ".," if any(in_doubt[mark] for mark in evidence.usual) else ","
        return reading.decimal if "." in evidence.usual else ""

    def _with_unit(self, reading: Reading, shapes: dict[Spelled, Indices]) -> Reading:
        """Decides what the suffixes mean, and takes the commonest unit."""
        words = {shape.unit for shape in shapes}
        own = {word for word in words if words == {word} and is_own_unit(word)}
        known = {"", *spelling.UNIT_WORDS, *own}
        flagged = {shape.unit for shape in shapes if shape.has_flag}
        are_flags = bool(flagged) and ("" in words or not flagged <= known)
        if reading.remarks is None:
            reading = replace(reading, remarks=are_flags or any(s.has_remark for s in shapes))
        counts: Counter[str] = Counter()
        for shape, rows in shapes.items():
            if shape.unit in known and not (are_flags and shape.has_flag):
                counts[shape.unit or shape.currency] += len(rows)
        del counts[""]
        if reading.suffixes is None:
            # ls -h and du -h print bytes without a unit, up to the first kilobyte.
            bare = self._values[shapes.get(_BARE, np.empty(0, np.intp))]
            suffixes = self._suffixes(shapes, known, counts.total())
            are_bytes = suffixes == "units" and "K" in counts and not (bare >= 1024).any()
            reading = replace(reading, suffixes=suffixes, bare_unit="B" if are_bytes else "")
        if reading.unit is not None:
            return reading
        if reading.suffixes != "units":
            return replace(reading, unit=max((shape.currency for shape in shapes), default=""))
        if "m" in counts and any(map(_is_time, counts)):
            counts["min"] += counts.pop("m")
        unit = max(sorted(counts), key=counts.__getitem__, default="")
        is_balance = conversion(unit, "Cr") and unit in UNITS  # debits are below zero
        return replace(reading, unit="Cr" if is_balance else unit)

    def _suffixes(self, shapes: dict[Spelled, Indices], known: set[str], count: int) -> Suffixes:
        """Beside 85123A, 85123B is a code. Beside money, a small k or 1.5B, letters multiply."""
        words = {shape.unit for shape in shapes} - {""}
        if not words:
            return "units"
        strange = (rows for shape, rows in shapes.items() if shape.unit not in known)
        unread = self.text.gather(np.concatenate([self._unread, *strange]))
        if unread.filter(unread.str.contains(spelling.LETTERED)).n_unique() >= max(3, count / 20):
            return "codes"
        multiply = "k" in words or any(
            shape.currency or (shape.unit == "B" and (self._values[rows] % 1).any())
            for shape, rows in shapes.items()
        )
        return "multiples" if multiply and words & known <= MULTIPLES.keys() else "units"

    def _odd_unit(self, row: int, shapes: dict[Spelled, Indices], reading: Reading) -> str:
        for shape, rows in shapes.items():
            if self._reading.unit is None and _factor(shape, reading) == 1:
                return (
                    f"{self._quote(row)} and {self._quote(rows[0])} are not in the same unit; "
                    "write them alike, or leave the column out"
                )
        then = f"in {reading.unit}" if reading.unit else "without a unit"
        return (
            f"{self._quote(row)} is in another unit, as the result was fitted on numbers {then}; "
            "write it as it was then, or fit again on this file"
        )

    def _quote(self, row: int) -> str:
        return f"'{self.text[int(row)].strip()}' in row {row + 1:,}"


def is_own_unit(word: str) -> bool:
    """Whether a word that follows every number of a column is its unit, unlike the A of 12A."""
    return len(word) > 1 and word != "th"


def _factor(shape: Spelled, reading: Reading) -> float | None:
    """What puts such a cell into the reading's unit: NaN if it is no number, None if nothing."""
    unit, wanted = shape.unit, reading.unit or ""
    if (shape.has_remark and not reading.remarks) or (unit and reading.suffixes == "codes"):
        return np.nan
    if reading.suffixes == "multiples" and unit in MULTIPLES:
        return MULTIPLES[unit] if conversion(shape.currency, wanted) else None
    if shape.has_flag and reading.remarks and not conversion(unit, wanted):
        unit = ""
    if unit not in ("", wanted) and unit not in spelling.UNIT_WORDS:
        return np.nan
    if unit == "m" and _is_time(wanted):
        unit = "min"
    return conversion(unit or shape.currency or reading.bare_unit, wanted)


def _is_time(unit: str) -> bool:
    return unit in UNITS and UNITS[unit].measures == "time"


def _value(cells: pl.Series, part: Digits, shape: Spelled) -> Values:
    """One part of some cells that have the same shape."""
    digits = cells.str.slice(part.start, part.length)
    changes = dict.fromkeys(spelling.GROUPING + shape.marks, "") | {"d": "e", "D": "e"}
    changes[shape.decimal or "."] = "."
    plain = digits.str.replace_many(list(changes), list(changes.values()))
    return np.asarray(plain.cast(pl.Float64).to_numpy() * part.factor)


def _jumps(values: Values, rows: Indices) -> bool:
    """Whether, as in 948, 985, 1.022, these rows fit the others only as thousands."""
    others = np.abs(np.delete(values, rows))
    others = others[others > 0]
    return bool(len(others) and np.median(others) > 30 * np.median(np.abs(values[rows])))


def _has(cells: pl.Series, pattern: str, *, literal: bool = False) -> Mask:
    return cells.str.contains(pattern, literal=literal).fill_null(value=False).to_numpy()
