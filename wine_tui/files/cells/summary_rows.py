"""Rows that are about the data rather than of it. They are saved, but never clustered.

A statistic is a row that is called one, such as Total or Mean, and whose numbers are that
statistic of the rows above (or below, for a total on top): a word alone is never enough. A note is
a row without any number that has words where numbers belong, or nothing but a comment or footnote.
"""

import re
from collections.abc import Callable, Sequence, Set

import numpy as np
import polars as pl

from wine_tui.arrays import Indices, Values
from wine_tui.errors import DataError
from wine_tui.files.cells.cells import Cells, text_of
from wine_tui.table.spelling import is_comment, is_missing, is_number
from wine_tui.wording import counted, some

TOTAL = (
    r"(?i)\b(?:sub-?|grand )?totals?\b|(?:ergebnis|totaal)\s*$"
    r"|^\s*(?:suma?|summe|gesamt|insgesamt|totale|totaal|合计|合計|итого|всего)\b"
)
Aggregate = Callable[[Values], float]
STATISTICS: dict[str, tuple[Aggregate, ...]] = {
    rf"{TOTAL}|^(?:all|overall):?$": (np.sum, np.mean),  # ratios and prices do not add up
    r"(?i)^(?:mean|average|avg):?$": (np.mean,),
    r"(?i)^median:?$": (np.median,),
    r"(?i)^min(?:imum)?:?$": (np.min,),
    r"(?i)^max(?:imum)?:?$": (np.max,),
    r"(?i)^(?:count|n):?$": (len,),
    r"(?i)^variance:?$": (
        np.var,
        lambda values: np.var(values) * len(values) / max(len(values) - 1, 1),
    ),
    r"(?i)^(?:sd|std|st(?:andar)?d?\.? ?dev(?:iation|\.)?):?$": (
        np.std,
        lambda values: np.std(values) * (len(values) / max(len(values) - 1, 1)) ** 0.5,
    ),
}
LAST_ROWS = 12
SEARCHED_ROWS = 100_000
"""A longer table is searched for subtotals only if it ends in a total."""
CHECKED_COLUMNS = 50
ROUNDED = 5e-3


def find_summary_rows(
    cells: Cells, numbers: dict[int, Values], name: str, *, na: Set[str], whole: bool
) -> tuple[Indices, tuple[str, ...]]:
    """Finds the rows that are totals or notes, and gives a phrase for each kind.

    `whole` is false for a sample or a later batch.
    """
    notes = _notes(cells, numbers, name, na)
    data = np.delete(np.arange(cells.rows), notes) if notes else np.arange(cells.rows)
    worded = [column for column in cells.columns if not column.dtype.is_numeric()][:3]
    measured = [
        values[data] if notes else values for values in list(numbers.values())[:CHECKED_COLUMNS]
    ]
    totals = []
    if measured and len(data) > 1:
        totals = data[
            _statistics(
                measured,
                [column.gather(data) if notes else column for column in worded],
                whole=whole,
            )
        ].tolist()
    leading = sum(row == place for place, row in enumerate(notes))
    phrases = []
    if leading:
        phrases.append(f"{counted(leading, 'row')} of text under the header (questions or units)")
    if totals:
        phrases.append(f"totals in row {some([f'{row + 1:,}' for row in totals])}")
    if len(notes) > leading:
        phrases.append(f"{counted(len(notes) - leading, 'row')} of notes")
    return np.array(sorted({*notes, *totals}), np.intp), tuple(phrases)


def _notes(cells: Cells, numbers: dict[int, Values], name: str, na: Set[str]) -> list[int]:
    rows = np.arange(cells.rows)
    for values in numbers.values():
        rows = (
            rows[np.isnan(values[rows])]
            if len(rows) < cells.rows
            else np.flatnonzero(np.isnan(values))
        )
        if not len(rows):  # as in most tables, which are spared the text below
            return []
    texts = pl.DataFrame(
        {
            str(at): text_of(column.gather(rows)).str.strip_chars().fill_null("")
            for at, column in enumerate(cells.columns)
        }
    )
    has_words = (
        pl.sum_horizontal(pl.lit(0), *(pl.col(str(at)).str.len_bytes() > 0 for at in numbers)) > 0
    )
    alone = pl.all_horizontal(
        pl.lit(value=True), *(pl.col(each) == "" for each in texts.columns[1:])
    )
    repeats_header = pl.col("0") == cells.header[0].strip()
    suspects = texts.with_columns(row=pl.Series(rows)).filter(has_words | alone | repeats_header)
    header = [each.strip() for each in cells.header]
    notes: list[int] = []
    for *typed, row in reversed(suspects.rows()):
        said = (typed[at] for at in numbers if not is_missing(typed[at], na))
        words = [cell for cell in said if not is_number(cell)]  # a number here is a missing code
        is_names = len(words) == len(numbers) > 0
        if any(typed[1:]) or len(typed) == 1:
            is_note = (
                typed == header
                or is_comment(typed[0])
                or (is_names and len(typed) > 1 and _is_leading(row, rows))
            )
            if (
                is_names
                and len(words) > 1
                and not is_note
                and row in cells.after_blank
                and row + 1 not in rows
                and row + 1 < cells.rows
            ):
                raise DataError(
                    f"{name} has a second table after data row {row:,} ({some(words)}); "
                    "put each table in a file or sheet of its own"
                )
        else:
            at_end = row == cells.rows - 1 - len(notes)
            is_sentence = ":" in typed[0] or len(typed[0].split()) > 3
            is_note = (
                is_comment(typed[0]) or (0 in numbers and bool(words)) or (at_end and is_sentence)
            )
        if is_note:
            notes.append(row)
    return notes[::-1]


def _is_leading(row: int, rows_without_numbers: Indices) -> bool:
    return row < len(rows_without_numbers) and bool(rows_without_numbers[row] == row)


def _statistics(columns: list[Values], labels: Sequence[pl.Series], *, whole: bool) -> list[int]:
    count = len(columns[0])
    called = {}
    for row in range(count - 1, max(count - 1 - LAST_ROWS, 0), -1):
        words = [(text_of(column[row : row + 1])[0] or "").strip()[:100] for column in labels]
        kinds = [
            each
            for pattern, each in STATISTICS.items()
            if any(re.search(pattern, word) for word in words)
        ]
        if not kinds:
            break
        called[row] = kinds[0]
    subtotals = _subtotals(columns, labels) if called or count <= SEARCHED_ROWS else []
    # People can be called Max, so the data may reach into the rows that are called something.
    for end in sorted(called):
        data = [
            np.delete(values[:end], [row for row in subtotals if row < end]) for values in columns
        ]
        rest = [row for row in called if row >= end and row not in subtotals]
        if all(
            _is_statistic([values[row] for values in columns], data, called[row], whole=whole)
            for row in rest
        ):
            return sorted({*subtotals, *rest})
    if not subtotals and count >= (4 if labels else 6) and _last_row_sums_the_rest(columns, labels):
        return [count - 1]
    on_top = any(text_of(column[:1]).str.contains(TOTAL).any() for column in labels)
    if on_top and not subtotals and whole and count > 3:
        claims, data = [values[0] for values in columns], [values[1:] for values in columns]
        return [0] if _is_statistic(claims, data, (np.sum,), whole=True) else []
    return subtotals


def _is_statistic(
    claims: list[float], data: list[Values], statistics: tuple[Aggregate, ...], *, whole: bool
) -> bool:
    matches = []
    for claim, values in zip(claims, data, strict=True):
        values = values[np.isfinite(values)]
        if np.isfinite(claim) and len(values):
            if (
                np.sum in statistics
                and claim
                and (_is_near(claim, values.sum()) or (not whole and claim > values.sum() > 0))
            ):
                return True
            matches.append(
                any(_is_near(claim, statistic(values), rounded=True) for statistic in statistics)
            )
    return 2 * sum(matches) > len(matches)


def _is_near(claim: float, exact: float, *, rounded: bool = False) -> bool:
    """`rounded` also allows for a claim that is given to two digits."""
    if rounded and claim in (float(f"{exact * nudge:.2g}") for nudge in (1 - 1e-9, 1 + 1e-9)):
        return True  # a half is rounded either way
    return bool(abs(claim - exact) <= ROUNDED * abs(exact))


def _subtotals(columns: list[Values], labels: Sequence[pl.Series]) -> list[int]:
    """Rows called a total that sum the rows since the last such. If few do, it is a category."""
    called = sorted(
        {row for column in labels for row in text_of(column).str.contains(TOTAL).arg_true()}
    )
    if not called or len(called) > len(columns[0]) / 2 + 1:
        return []
    rows = np.array(called)
    stated, matched = np.zeros((2, len(rows)), int)
    for values in columns:
        summed = np.nan_to_num(values)
        summed[rows] = 0
        says = np.isfinite(values[rows]) & (values[rows] != 0)
        stated += says
        parts = np.diff(np.cumsum(summed)[rows], prepend=0)
        matched += says & np.isclose(values[rows], parts, rtol=ROUNDED, atol=0)
    is_subtotal = (matched > 0) & (2 * matched >= stated)
    inner = np.count_nonzero(is_subtotal | (rows < len(columns[0]) - 1))
    return [int(row) for row in rows[is_subtotal]] if 2 * is_subtotal.sum() > inner else []


def _last_row_sums_the_rest(columns: list[Values], labels: Sequence[pl.Series]) -> bool:
    """Without a word to say so, it takes two sums, or one sum beside only empty cells."""
    stated = [values for values in columns if np.isfinite(values[-1]) and values[-1]]
    filled = sum(np.isfinite(values[-1]) for values in columns)
    filled += sum(bool((text_of(column[-1:])[0] or "").strip()) for column in labels)
    has_other_columns = len(columns) + len(labels) > 1
    stands_alone = has_other_columns and len(stated) == filled == 1
    return (len(stated) > 1 or stands_alone) and all(
        np.isclose(values[-1], np.nansum(values[:-1]), rtol=1e-6, atol=0)
        and np.count_nonzero(np.nan_to_num(values[:-1])) >= 3
        for values in stated
    )
