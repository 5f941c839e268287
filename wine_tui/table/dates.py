"""Dates: shown as they were typed, and counted in days when they are clustered."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from wine_tui.arrays import Indices, Mask, Values
from wine_tui.errors import DataError
from wine_tui.sampling import spread_rows
from wine_tui.table.columns import Column, Kind, NumberColumn

if TYPE_CHECKING:
    import polars as pl

DAY_SECONDS = 86_400
SPREADSHEET_EPOCH = 25_569
"""A spreadsheet's day number for 1 January 1970."""
_DAY_FIRST = ("%d/%m/%y", "%d/%m/%Y", "%d-%m-%Y")
_MONTH_FIRST = ("%m/%d/%y", "%m/%d/%Y", "%m-%d-%Y")
_UNAMBIGUOUS = ("%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d %b %Y", "%d-%b-%Y", "%b %d, %Y", "%Y%m%d")
_TIMES = ("", " %H:%M", " %H:%M:%S%.f", "T%H:%M:%S%.f", "T%H:%M:%S%.f%#z", " %H:%M:%S%.f%#z")


@dataclass(frozen=True, eq=False)
class DateColumn(Column):
    typed: "pl.Series"
    """Text, or one of polars' own types for dates and times."""
    kind: ClassVar[Kind] = Kind.DATE

    def present(self) -> Mask:
        return self.typed.is_not_null().to_numpy()

    def cells(self, rows: Indices) -> list[str]:
        return ["" if cell is None else str(cell) for cell in self.typed.gather(rows)]

    def as_series(self) -> "pl.Series":
        try:
            return self._moments.alias(self.name)
        except DataError:
            return self.typed.alias(self.name)

    def as_numbers(self) -> "DayCounts":
        microseconds = self._moments.dt.epoch("us").cast(float).to_numpy()
        return DayCounts(self.name, microseconds / (DAY_SECONDS * 1e6))

    def sort_keys(self) -> Values:
        try:
            return self.as_numbers().values
        except DataError:
            return super().sort_keys()

    @cached_property
    def _moments(self) -> "pl.Series":
        import polars as pl

        if self.typed.dtype in (pl.Date, pl.Datetime):
            return self.typed
        if self.typed.dtype != pl.String:
            raise DataError(f"column {self.name} holds times of day, not dates; leave it out")
        cells = self.typed.str.strip_chars().str.replace(r"^(\d{4}-\d\d)$", "${1}-01")
        if (moments := _parsed(cells, _UNAMBIGUOUS)) is not None:
            return moments
        day_first, month_first = _parsed(cells, _DAY_FIRST), _parsed(cells, _MONTH_FIRST)
        found = [moments for moments in (day_first, month_first) if moments is not None]
        if found and found[0].equals(found[-1]):
            return found[0]
        problem = "could have the day or the month first" if found else "cannot be read"
        raise DataError(
            f"in column {self.name}, dates such as '{cells.drop_nulls().first()!s}' {problem}; "
            "write them as 2024-01-31"
        )


@dataclass(frozen=True, eq=False)
class DayCounts(NumberColumn):
    """Dates as days since 1970."""

    kind: ClassVar[Kind] = Kind.DATE

    def cells(self, rows: Indices) -> list[str]:
        return [self.show(value) for value in self.values[rows].tolist()]

    def show(self, value: float) -> str:
        if not abs(value) < 1e7:
            return ""
        moment = np.datetime64(round(value * DAY_SECONDS), "s")
        spans_weeks = self.extent[1] - self.extent[0] > 14
        return str(np.datetime_as_string(moment, "D" if spans_weeks else "m")).replace("T", " ")

    @cached_property
    def is_small_code(self) -> bool:
        return False


def as_days(column: Column) -> NumberColumn:
    """Any column that holds dates: also 20240131, Unix times and a spreadsheet's day numbers."""
    if isinstance(column, DateColumn):
        return column.as_numbers()
    if not isinstance(column, NumberColumn):
        return DateColumn(column.name, column.as_series()).as_numbers()
    if is_year_month_day(column):
        return DateColumn(column.name, column.as_series().cast(int).cast(str)).as_numbers()
    if is_year_month(column):
        return DateColumn(column.name, column.as_series().cast(int).cast(str) + "01").as_numbers()
    values = np.asarray(column.values, np.float64)
    highest = column.extent[1]
    if not highest > 1e6:
        return DayCounts(column.name, values - SPREADSHEET_EPOCH)
    ticks_per_second = 1000 ** max(int(np.log10(highest) - 8) // 3, 0)
    return DayCounts(column.name, values / ticks_per_second / DAY_SECONDS)


def is_year_month_day(column: NumberColumn) -> bool:
    sample = column.sample
    if not column.is_whole or sample[0] < 1900_01_01 or sample[-1] > 2100_12_31:
        return False
    months, days = sample // 100 % 100, sample % 100
    return bool(((months >= 1) & (months <= 12) & (days >= 1) & (days <= 31)).all())


def is_year_month(column: NumberColumn) -> bool:
    sample = column.sample
    if not column.is_whole or sample[0] < 1970_01 or sample[-1] > 2100_12:
        return False
    return bool(((sample % 100 >= 1) & (sample % 100 <= 12)).all())


def _parsed(cells: "pl.Series", days: tuple[str, ...]) -> "pl.Series | None":
    """By the first format that fits every cell."""
    few = cells.gather(spread_rows(len(cells), 20))
    for pattern in (day + time for day in days for time in _TIMES):
        if few.str.to_datetime(pattern, strict=False).null_count() == few.null_count():
            moments = cells.str.to_datetime(pattern, time_unit="us", strict=False)
            if moments.null_count() == cells.null_count():
                return moments
    return None
