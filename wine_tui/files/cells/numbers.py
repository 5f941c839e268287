"""Cells of text to numbers, with each column's decimal mark taken from the evidence."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from wine_tui.arrays import Array
from wine_tui.files.cells import spelling
from wine_tui.files.origin import spells_missing
from wine_tui.files.source import Progress, Source

BATCH_CELLS = 1 << 20
_LOOKS_NUMERIC = f"^[^0-9]{{0,7}}[0-9]|{spelling.NO_MONEY}"


@dataclass
class Reading:
    """What one column's text showed."""

    words: int = 0
    """Cells that are neither a number nor a spelling of missing."""
    numbers: int = 0
    codes: bool = False
    """Whether any cell is like 007 or +4930123456."""
    marks: str = ""
    """The decimal marks that cells prove."""
    doubt: str = ""


@dataclass(frozen=True)
class _Parsed:
    """Columns × rows of each."""

    values: Array
    words: Array
    codes: Array
    points: Array
    commas: Array
    ambiguous: Array
    """Such a cell's value takes its mark as the decimal one."""


def read_columns(
    columns: dict[int, pl.Series],
    out: Array,
    source: Source,
    defaults: str,
    point_seen: bool,
    progress: Progress,
) -> tuple[dict[int, Reading], str]:
    """Fills those columns of `out`; returns their readings, and any decimal mark of the file.

    `defaults` has "." if, lacking evidence, `1.200` is a fraction, and "," if `1,200` is whole.
    `point_seen` says that the other columns have shown a decimal point.
    """
    readings: dict[int, Reading] = {}
    unsettled: dict[int, tuple[Array, Array]] = {}
    places = list(columns)
    step = max(BATCH_CELLS // len(out), 1)
    # Many short columns go through polars as one long one.
    for start in range(0, len(places), step):
        progress(f"Reading numbers · column {start + 1:,} of {len(places):,}")
        batch = places[start : start + step]
        cells = _read(
            pl.concat([columns[place] for place in batch], rechunk=True), len(batch), source
        )
        out[:, batch] = cells.values.T
        found = np.isfinite(cells.values).sum(axis=1)
        words, codes = cells.words.sum(axis=1), cells.codes.sum(axis=1)
        points, commas = (
            (seen & ~cells.ambiguous).sum(axis=1) for seen in (cells.points, cells.commas)
        )
        for line, place in enumerate(batch):
            marks = "." * bool(points[line]) + "," * bool(commas[line])
            readings[place] = Reading(int(words[line]), int(found[line]), bool(codes[line]), marks)
        for line in np.flatnonzero(cells.ambiguous.any(axis=1)).tolist():
            rows = np.flatnonzero(cells.ambiguous[line])
            unsettled[batch[line]] = rows, cells.commas[line, rows]

    shown = {mark for each in readings.values() if each.numbers > each.words for mark in each.marks}
    shown |= {"."} if point_seen else set()
    for place, (rows, has_comma) in unsettled.items():
        reading = readings[place]
        marks = source.decimal or reading.marks or "".join(shown) or source.earlier_decimal
        if marks == "," and "," in defaults and not (source.decimal or reading.marks):
            marks = ".,"  # between commas, another column's "1,2" may as well be a list
        if len(marks) != 1:
            unclear = has_comma & ("," not in defaults) | ~has_comma & ("." not in defaults)
            if marks or unclear.any() or ("," not in defaults and _jumps(out[:, place], rows)):
                row = int(rows[unclear.argmax()])
                reading.doubt = f"'{columns[place][row].strip()}' in row {row + 1:,}"
            marks = "."
        thousands = rows[has_comma != (marks == ",")]
        out[thousands, place] = np.rint(out[thousands, place] * 1000)
    return readings, source.decimal or ("".join(shown) if len(shown) == 1 else "")


def _jumps(values: Array, rows: Array) -> bool:
    """Whether, as in 948, 985, 1.022, these rows fit the others only as thousands."""
    others = np.abs(np.delete(values, rows))
    others = others[others > 0]
    return bool(len(others) and np.median(others) > 30 * np.median(np.abs(values[rows])))


def _read(text: pl.Series, columns: int, source: Source) -> _Parsed:
    """Three tiers, each for the cells that the one before leaves: plain, comma, decorated."""
    values = text.cast(pl.Float64, strict=False)
    bare = text
    if values.null_count() > text.null_count():
        bare = text.str.replace_many(list(spelling.WIDE), list(spelling.NARROW)).str.strip_chars()
        values = bare.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    numbers = values.to_numpy(writable=True)
    points, commas = (_has(bare, mark, literal=True) for mark in ".,")
    codes = np.zeros(len(text), bool) if points.all() else _has(bare, spelling.CODE)
    marked = points.any() or commas.any()
    ambiguous = _has(bare, spelling.AMBIGUOUS) if marked else np.zeros(len(text), bool)
    words = np.zeros(len(text), bool)

    rest = np.flatnonzero(values.is_null().to_numpy() & text.is_not_null().to_numpy())
    if len(rest):
        words[rest] = ~spells_missing(bare.gather(rest), source.na).to_numpy()
        rest = rest[words[rest] & _has(bare.gather(rest), _LOOKS_NUMERIC)]
    if len(rest):
        plain = undecorated(bare.gather(rest))
        by_point, by_comma = (_value(plain, mark) for mark in ".,")
        ambiguous[rest] = _has(plain, spelling.AMBIGUOUS)
        by_comma_first = np.isnan(by_point) | ambiguous[rest] & commas[rest]
        numbers[rest] = np.where(by_comma_first, by_comma, by_point)
        points[rest] = ~by_comma_first & (by_point != by_comma)
        commas[rest] = by_comma_first
        codes[rest] = _has(plain, spelling.CODE)
        words[rest] = np.isnan(numbers[rest])
    found = np.isfinite(numbers)
    flags = (words, codes, points & found, commas & found, ambiguous & found)
    return _Parsed(*(each.reshape(columns, -1) for each in (numbers, *flags)))


def undecorated(cells: pl.Series) -> pl.Series:
    cells = cells.str.replace(spelling.NO_MONEY, "0")
    plain = cells.str.replace_all(spelling.DECORATION, "").str.replace_all(spelling.MINUS, "-")
    return plain.str.replace(spelling.PRICE, "${1}").str.replace(spelling.NEGATIVE, "-${1}${2}${3}")


def _value(plain: pl.Series, decimal: str) -> Array:
    other = "," if decimal == "." else r"\."
    digits = plain.str.replace_all(f"{other}|{spelling.GROUPING}", "").str.replace("[dD]", "e")
    values = digits.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False).to_numpy()
    return np.where(_has(plain, spelling.number_pattern(decimal)), values, np.nan)


def _has(cells: pl.Series, pattern: str, literal: bool = False) -> Array:
    return cells.str.contains(pattern, literal=literal).fill_null(False).to_numpy(writable=True)
