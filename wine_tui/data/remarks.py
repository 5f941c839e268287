"""Rows that are about the data rather than of it: totals, footnotes and comments."""

import numpy as np
import polars as pl

from wine_tui.arrays import Array
from wine_tui.data.numbers import Reading
from wine_tui.data.spelling import is_comment, is_missing
from wine_tui.wording import counted, some

TOTAL = (
    r"(?i)\b(?:sub-?|grand )?totals?\b|^\s*(?:sum|summe|gesamt|insgesamt|totale|totaal|suma?"
    r"|average|avg|mean|all|overall|合计|合計|итого|всего)\b"
)
MOST_CANDIDATES = 2000
JUDGED_COLUMNS = 50


def find_remarks(
    numbers: Array, strings: dict[int, pl.Series], readings: dict[int, Reading]
) -> tuple[Array, tuple[str, ...]]:
    """Those rows, and a phrase for each kind found."""
    worded = [strings[place] for place, reading in readings.items() if reading.words][:3]
    numeric = [
        place
        for place in range(numbers.shape[1])
        if place not in readings or readings[place].numbers > readings[place].words
    ]
    comments = _comments(numbers, strings) if 0 in readings and readings[0].words else []
    totals = _totals(numbers, numeric[:JUDGED_COLUMNS], worded, comments)
    notes = []
    if totals:
        notes.append(f"totals in row {some([f'{row + 1:,}' for row in totals])}")
    if comments:
        notes.append(f"{counted(len(comments), 'row')} of notes")
    return np.array(sorted({*totals, *comments}), np.intp), tuple(notes)


def _comments(numbers: Array, strings: dict[int, pl.Series]) -> list[int]:
    """Rows of one cell: marked as comments, or standing below the table."""
    if len(strings) < numbers.shape[1]:
        return []
    rows = np.flatnonzero(np.isnan(numbers[:, 0]) & np.isnan(numbers[:, -1]))
    for place in range(1, numbers.shape[1]):
        if len(rows):
            rows = rows[
                (strings[place].gather(rows).fill_null("").str.strip_chars() == "").to_numpy()
            ]
    below = rows == np.arange(len(numbers) - len(rows), len(numbers))
    cells = strings[0].gather(rows).fill_null("")
    return [
        int(row)
        for row, cell, last in zip(rows, cells, below, strict=True)
        if is_comment(cell) or (last and numbers.shape[1] > 1 and not is_missing(cell))
    ]


def _totals(
    numbers: Array, numeric: list[int], worded: list[pl.Series], notes: list[int]
) -> list[int]:
    """A row called a total needs one column to bear it out; any other row needs them all."""
    called = sorted(
        {row for cells in worded for row in cells.str.contains(TOTAL).arg_true()} - {*notes}
    )
    if len(called) > min(MOST_CANDIDATES, len(numbers) / 2):
        called = called[-1:] if called[-1] == len(numbers) - 1 else []
    last = len(numbers) - 1
    while last in notes:
        last -= 1
    candidates = sorted({*called, max(last, 0)})
    agreeing = np.zeros(len(candidates), int)
    stated = np.zeros(len(candidates), int)
    for place in numeric:
        values = numbers[:, place]
        claims = values[candidates]
        stated += np.isfinite(claims) & (claims != 0)
        agreeing += _bears_out(values, candidates, called) & (claims != 0)
    enough = len(numbers) >= (4 if worded else 6) and len(numeric) > 1
    return [
        row
        for row, agree, of in zip(candidates, agreeing, stated, strict=True)
        if (agree > 0 if row in called else enough and agree == of > 1)
    ]


def _bears_out(values: Array, candidates: list[int], called: list[int]) -> Array:
    """Whether each candidate is the sum of the other rows, or of those since the last total."""
    present = np.isfinite(values)
    present[called] = False
    data = values if present.all() else np.where(present, values, 0)
    claims, is_called = values[candidates], np.isin(candidates, called)
    whole = data.sum() - data[candidates]
    # A called row may be rounded, or a mean; any other must match closely.
    found = np.isclose(claims, whole, rtol=np.where(is_called, 5e-3, 1e-6), atol=0)
    if called:
        running = np.cumsum(data)[candidates]
        for expected in (np.diff(running, prepend=0), whole / max(present.sum(), 1)):
            found |= is_called & np.isclose(claims, expected, rtol=5e-3, atol=0)
    return np.asarray(found)
