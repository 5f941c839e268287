"""Rows that are about the data rather than of it: totals, footnotes and comments."""

import numpy as np
import polars as pl

from wine_tui.arrays import Array
from wine_tui.errors import DataError
from wine_tui.files.cells.numbers import Reading
from wine_tui.files.cells.spelling import is_comment, is_missing
from wine_tui.wording import counted, some

TOTAL = (
    r"(?i)\b(?:sub-?|grand )?totals?\b"
    r"|^\s*(?:suma?|summe|gesamt|insgesamt|totale|totaal|合计|合計|итого|всего)\b"
)
SUMMARY = r"(?i)^\s*(?:average|avg|mean|all|overall):?\s*$"
"""Also ordinary words, so they count only in the last rows."""
STATISTIC = (
    r"(?i)^\s*(?:min(?:imum)?|max(?:imum)?|count|n|median|mean|average|avg|sum|total|variance"
    r"|sd|std|st(?:andar)?d?\.? ?dev(?:iation|\.)?):?\s*$"
)
LAST_ROWS = 3
MOST_SUBTOTALS = 2000
SUMMED_COLUMNS = 50
ROUNDED = 5e-3


def find_summary_rows(
    numbers: Array, strings: dict[int, pl.Series], readings: dict[int, Reading]
) -> tuple[Array, tuple[str, ...]]:
    """Those rows, and a phrase for each kind found."""
    worded = [strings[place] for place, reading in readings.items() if reading.words][:3]
    numeric = [
        place
        for place in range(numbers.shape[1])
        if place not in readings or readings[place].numbers > readings[place].words
    ]
    comments = []
    if 0 in readings and readings[0].words:
        comments = _comments(numbers, strings, first_is_numeric=0 in numeric)
    end = len(numbers)
    while end - 1 in comments:
        end -= 1
    statistics = _statistics([cells[:end] for cells in worded])
    end -= len(statistics)
    columns = [numbers[:end, place] for place in numeric[:SUMMED_COLUMNS]]
    totals = _totals(columns, [cells[:end] for cells in worded]) if columns and end else []
    totals += statistics
    notes = []
    if totals:
        notes.append(f"totals in row {some([f'{row + 1:,}' for row in totals])}")
    if comments:
        notes.append(f"{counted(len(comments), 'row')} of notes")
    return np.array(sorted({*totals, *comments}), np.intp), tuple(notes)


def check_for_second_table(
    numbers: Array, strings: dict[int, pl.Series], header: list[str], filled: Array, name: str
) -> None:
    """Other names after a blank row would put other measurements into these columns."""
    numeric = np.flatnonzero(np.isfinite(numbers[:50]).any(axis=0))[:SUMMED_COLUMNS].tolist()
    after_blank = (np.cumsum(filled) - 1)[1:][filled[1:] & ~filled[:-1]]
    for row in after_blank[np.isnan(numbers[after_blank]).all(axis=1)][:MOST_SUBTOTALS].tolist():
        cells = {place: (strings[place][row] or "").strip() for place in numeric}
        renamed = all(
            not is_missing(cell) and cell != header[at].strip() for at, cell in cells.items()
        )
        if len(cells) > 1 and renamed and np.isfinite(numbers[row + 1 : row + 2]).any():
            raise DataError(
                f"{name} has a second table after data row {row:,} ({some(list(cells.values()))}); "
                "put each table in a file or sheet of its own"
            )


def _comments(numbers: Array, strings: dict[int, pl.Series], first_is_numeric: bool) -> list[int]:
    """Rows of one cell: marked as comments, or sentences below the table."""
    if len(strings) < numbers.shape[1]:
        return []
    rows = np.flatnonzero(np.isnan(numbers[:, 0]) & np.isnan(numbers[:, -1]))
    for place in range(1, numbers.shape[1]):
        if len(rows):
            empty = strings[place].gather(rows).fill_null("").str.strip_chars() == ""
            rows = rows[empty.to_numpy()]

    def is_footnote(cell: str) -> bool:
        no_name = first_is_numeric or ":" in cell or len(cell.split()) > 3
        return no_name and numbers.shape[1] > 1 and not is_missing(cell)

    below = rows == np.arange(len(numbers) - len(rows), len(numbers))
    cells = strings[0].gather(rows).fill_null("")
    return [
        int(row)
        for row, cell, last in zip(rows, cells, below, strict=True)
        if is_comment(cell) or (last and is_footnote(cell))
    ]


def _statistics(labels: list[pl.Series]) -> list[int]:
    """Two or more last rows called Min, Max, Count and the like, as no other row is."""
    for cells in labels:
        if cells.tail(2).str.contains(STATISTIC).sum() == 2:
            rows = cells.str.contains(STATISTIC).arg_true().to_list()
            if 0 < rows[0] == len(cells) - len(rows) and cells.tail(len(rows)).is_unique().all():
                return rows
    return []


def _totals(columns: list[Array], labels: list[pl.Series]) -> list[int]:
    """A word is never enough: the numbers have to bear it out."""
    count = len(columns[0])
    called = {row for cells in labels for row in cells.str.contains(TOTAL).arg_true()}
    for cells in labels:
        summaries = cells.str.contains(SUMMARY).arg_true().to_list()
        if summaries and summaries[0] >= count - LAST_ROWS:
            called.update(summaries)
    if len(called) > min(MOST_SUBTOTALS, count / 2):
        called = {row for row in called if row >= count - 1}
    found = _called_totals(columns, np.array(sorted(called))) if called else []
    if not found and count >= (4 if labels else 6) and _last_row_sums_the_rest(columns):
        return [count - 1]
    return found


def _called_totals(columns: list[Array], rows: Array) -> list[int]:
    stated, whole, mean, part = np.zeros((4, len(rows)), int)
    for values in columns:
        present = np.isfinite(values)
        present[rows] = False
        claims, running = values[rows], np.cumsum(np.where(present, values, 0))
        says = np.isfinite(claims) & (claims != 0)
        stated += says
        for votes, expected in (
            (whole, running[-1]),
            (mean, running[-1] / max(present.sum(), 1)),
            (part, np.diff(running[rows], prepend=0)),
        ):
            votes += says & np.isclose(claims, expected, rtol=ROUNDED, atol=0)
    last = rows >= len(columns[0]) - LAST_ROWS
    # Ratios and prices do not add up, so a total need not agree in every column.
    grand = (2 * whole > stated) | last & ((whole > 0) | (2 * mean > stated))
    subtotal = (part > 0) & (2 * part >= stated) & ~grand
    if 2 * subtotal.sum() <= (~grand).sum():  # then "total" is a category, and these are chance
        subtotal[:] = False
    return [int(row) for row in rows[grand | subtotal]]


def _last_row_sums_the_rest(columns: list[Array]) -> bool:
    """Without a word to say so, it takes every number of the row, and at least two."""
    stated = [values for values in columns if np.isfinite(values[-1]) and values[-1]]
    return len(stated) > 1 and all(
        np.isclose(values[-1], np.nansum(values[:-1]), rtol=1e-6, atol=0)
        and np.count_nonzero(np.nan_to_num(values[:-1])) >= 3
        for values in stated
    )
