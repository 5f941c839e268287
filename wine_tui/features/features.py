"""From a table to the points that are clustered: chosen columns, whole rows, scaled."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wine_tui.arrays import Array
from wine_tui.errors import DataError
from wine_tui.features import numbers as scaling
from wine_tui.features.numbers import Scaling
from wine_tui.files import memory
from wine_tui.files.source import Progress, Selection
from wine_tui.limits import LARGEST
from wine_tui.table.table import Table
from wine_tui.wording import counted, some

SCALED_AT_ONCE = 1 << 16


@dataclass(frozen=True, eq=False)
class Features:
    table: Table
    columns: list[int]
    """The places in the table of the columns used."""
    label: int | None
    rows: Array | None
    """The table's row for each point; None if every row is one."""
    points: Array
    scaling: Scaling
    fill: Array | None
    """What stands in for a missing value, if anything does."""
    skewed: list[str]
    """Columns that `log` would change, when it is not in use."""

    @cached_property
    def names(self) -> list[str]:
        return [self.table.columns[place].name for place in self.columns]

    @property
    def rows_skipped(self) -> int:
        return len(self.table.numbers) - len(self.points)

    @cached_property
    def columns_skipped(self) -> dict[str, str]:
        used = set(self.columns)
        return {
            column.name: "label" if place == self.label else column.reason or "not chosen"
            for place, column in enumerate(self.table.columns)
            if place not in used
        }

    def table_rows(self, points: Array) -> Array:
        return points if self.rows is None else self.rows[points]

    def first_gaps(self, most: int) -> list[int]:
        """The first rows that were left out for a missing value."""
        if self.rows is None:
            return []
        rows, summary_rows = self.rows, set(self.table.summary_rows.tolist())
        # The nth row left out comes right after the points with at most n left out before them.
        counts = range(min(self.rows_skipped, most + len(summary_rows)))
        gaps = (n + bisect_right(range(len(rows)), n, key=lambda at: rows[at] - at) for n in counts)
        return [row for row in gaps if row not in summary_rows][:most]

    def unscaled(self, points: Array) -> Array:
        """Those points in the file's units."""
        return _gather(self.table.numbers, self.table_rows(points), self.columns, self.fill)

    def categories(self, column: int) -> tuple[Array, list[str]]:
        codes, names = self.table.categories(column)
        return (codes if self.rows is None else codes[self.rows]), names

    def known_groups(self) -> tuple[Array, list[str]] | None:
        """Each point's place among the label's values, and those values."""
        if self.label is not None:
            return self.categories(self.label)
        if size := self.table.rows_per_ball:
            balls = np.arange(len(self.points) // size, dtype=np.int8)
            return np.repeat(balls, size), [f"ball {ball + 1}" for ball in balls]
        return None

    @cached_property
    def notes(self) -> list[str]:
        """Whatever was skipped or filled, as phrases."""
        skipped = []
        if gaps := self.rows_skipped - len(self.table.summary_rows):
            skipped.append(f"{counted(gaps, 'row')} with missing values")
        skipped += self.table.notes
        by_reason = defaultdict(list)
        for name, reason in self.columns_skipped.items():
            if reason not in ("label", "not chosen"):
                by_reason[reason].append(name)
        skipped += [f"{some(names)} ({reason})" for reason, names in by_reason.items()]
        notes = [f"Left out {'; '.join(skipped)}"] if skipped else []
        filled = sum(self.table.columns[place].missing for place in self.columns)
        if filled and self.fill is not None:
            notes.append(f"Filled {counted(filled, 'missing value')} with the mean")
        return notes


def chosen_columns(table: Table, selection: Selection) -> list[int]:
    places = [table.find(name) for name in selection.columns]
    places = places or [place for place, column in enumerate(table.columns) if not column.reason]
    unwanted = {table.find(name) for name in selection.exclude}
    unwanted |= set() if selection.label is None else {table.find(selection.label)}
    chosen = [place for place in dict.fromkeys(places) if place not in unwanted]
    if not chosen and places:
        raise DataError("no column is left to cluster; exclude fewer, or name some with --columns")
    if not chosen and len(table.numbers) == 1 and np.isfinite(table.numbers).any():
        raise DataError(f"{table.name} has only one row of data; clustering takes two or more")
    if not chosen:
        found = some([f"{column.name} ({column.reason})" for column in table.columns])
        raise DataError(
            f"{table.name} has no numeric column to cluster, only {found}; "
            "name one with --columns, or check --separator and --decimal"
        )
    return chosen


def prepare(table: Table, selection: Selection, progress: Progress = lambda _: None) -> Features:
    columns = chosen_columns(table, selection)
    _check_usable(table, columns)
    fill = None
    if selection.missing == "mean":
        values = (table.numbers[:, place] for place in columns)
        fill = np.array([np.mean(each, where=np.isfinite(each), dtype=float) for each in values])
    label = None if selection.label is None else table.find(selection.label)
    method = selection.scale or table.default_scale
    rows, points = _points(table, columns, fill, method == "none", progress)
    low = np.array([table.columns[place].low for place in columns])
    fitted = scaling.fit(method, points, low, lambda: _blocks(points, progress))
    suggested = method == "standard" and scaling.log_shifts(points, low)
    skewed = [table.columns[columns[place]].name for place in np.flatnonzero(suggested)]
    _scale(points, fitted, progress)
    return Features(table, columns, label, rows, points, fitted, fill, skewed)


def prepare_as_before(
    table: Table, columns: list[int], fitted: Scaling, fill: Array | None, progress: Progress
) -> Features:
    """With the scaling and fill values of an earlier result."""
    _check_usable(table, columns, may_be_empty=True)
    rows, points = _points(table, columns, fill, fitted.method == "none", progress)
    _scale(points, fitted, progress)
    return Features(table, columns, None, rows, points, fitted, fill, [])


def _check_usable(table: Table, columns: list[int], may_be_empty: bool = False) -> None:
    for column in (table.columns[place] for place in columns):
        if column.doubt:
            raise DataError(
                f"in column {column.name}, {column.doubt} could have a decimal mark or a thousands "
                "separator; name the decimal mark: --decimal . or --decimal ,"
            )
        if np.isnan(column.low) and not (may_be_empty and column.kind == "number"):
            raise DataError(f"column {column.name} holds no numbers; leave it out")
        if max(-column.low, column.high) > LARGEST:
            raise DataError(
                f"column {column.name} has values beyond {LARGEST:g}; "
                "leave it out, or name the value with --na"
            )


def _points(
    table: Table, columns: list[int], fill: Array | None, unscaled: bool, progress: Progress
) -> tuple[Array | None, Array]:
    """The rows to cluster and their values: the table's own array, where that will do."""
    numbers = table.numbers
    gappy = [p for p in columns if table.columns[p].missing or table.columns[p].kind == "text"]
    whole = not gappy and not len(table.summary_rows)
    if whole and unscaled and table.text is None and columns == list(range(numbers.shape[1])):
        return None, numbers
    rows = None
    if not whole:
        kept = np.ones(len(numbers), bool)
        kept[table.summary_rows] = False
        for place in gappy if fill is None else ():
            kept &= np.isfinite(numbers[:, place])
        rows = None if kept.all() else np.flatnonzero(kept)
        if not kept.any():
            raise DataError("every row has a missing value; use fewer columns, or --missing mean")
    count = len(numbers) if rows is None else len(rows)
    if count * len(columns) > 1e6:
        memory.require_table(count, len(columns), bytes_per_number=12)
    points = np.empty((count, len(columns)))
    start = 0
    for block in _blocks(points, progress):
        part = slice(start, start := start + len(block))
        block[:] = _gather(numbers, part if rows is None else rows[part], columns, fill)
    return rows, points


def _gather(numbers: Array, rows: Array | slice, columns: list[int], fill: Array | None) -> Array:
    values = numbers[rows]
    if columns != list(range(numbers.shape[1])):
        values = values[:, columns]
    values = np.asarray(values, np.float64)
    return values if fill is None else np.where(np.isfinite(values), values, fill)


def _blocks(points: Array, progress: Progress) -> Iterator[Array]:
    step = max(SCALED_AT_ONCE // points.shape[1], 64)
    for start in range(0, len(points), step):
        progress("Scaling the columns")
        yield points[start : start + step]


def _scale(points: Array, fitted: Scaling, progress: Progress) -> None:
    if fitted.method != "none":
        for block in _blocks(points, progress):
            fitted.apply(block)
