"""Dates: shown as they were typed, compared as moments, and counted in days when clustered.

Most date columns are only shown, so their cells are parsed when they are first needed.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

import numpy as np
from msgspec.structs import replace

from wine_tui.arrays import Indices, Mask, Values
from wine_tui.errors import DataError
from wine_tui.table.columns import Column, NumberColumn
from wine_tui.table.reading import DateFormat, Kind
from wine_tui.table.units import DAY_SECONDS

if TYPE_CHECKING:
    import polars as pl

    from wine_tui.table.moments import Moments

SPREADSHEET_EPOCH = 25_569
"""A spreadsheet's day number for 1 January 1970."""
_UNIX: tuple[DateFormat, ...] = ("unix s", "unix ms", "unix us", "unix ns")


@dataclass(frozen=True, eq=False)
class DateColumn(Column):
    """Dates, perhaps with times; or times of day alone."""

    typed: "pl.Series"
    """Text, or one of polars' own types for dates and times."""
    kind: ClassVar[Kind] = Kind.DATE

    def present(self) -> Mask:
        """Which rows have a cell. One that turns out to be no date is missing once it is used."""
        return self.typed.is_not_null().to_numpy()

    def cells(self, rows: Indices) -> list[str]:
        """Those rows' cells as they were typed."""
        return ["" if cell is None else str(cell) for cell in self.typed.gather(rows)]

    def as_series(self) -> "pl.Series":
        """The days and times as the cells have them, whatever their zones."""
        return self.moments.local.alias(self.name)

    def as_text(self) -> "pl.Series":
        """The cells as they were typed."""
        return self.typed.cast(str).str.strip_chars().alias(self.name)

    def as_numbers(self) -> "DayCounts":
        """Days since 1970, in UTC where the cells have zones."""
        import polars as pl

        if self.moments.utc.dtype == pl.Time:
            raise DataError(f"column {self.name} holds times of day, not dates; leave it out")
        microseconds = self.moments.utc.dt.epoch("us").cast(float).to_numpy()
        return DayCounts(self.name, microseconds / (DAY_SECONDS * 1e6), reading=self.reading)

    def sort_keys(self) -> Values:
        """Numbers that sort the rows by time; or by text, if the dates cannot be read."""
        try:
            return self.moments.utc.to_physical().cast(float).to_numpy()
        except DataError:
            return super().sort_keys()

    @cached_property
    def moments(self) -> "Moments":
        """The cells, parsed. It is an error if the order of day and month is in doubt."""
        import polars as pl

        from wine_tui.table.moments import Moments, parsed

        if self.typed.dtype == pl.String:
            return parsed(self.name, self.typed, self.reading.date_format)
        if self.typed.dtype == pl.Time:
            return Moments(self.typed, self.typed)
        zoned = isinstance(self.typed.dtype, pl.Datetime)
        local = self.typed.dt.replace_time_zone(None) if zoned else self.typed
        utc = self.typed.dt.epoch("us")
        return Moments(local.cast(pl.Datetime("us")), utc.cast(pl.Datetime("us")))


@dataclass(frozen=True, eq=False)
class DayCounts(NumberColumn):
    """Dates as days since 1970."""

    kind: ClassVar[Kind] = Kind.DATE

    def cells(self, rows: Indices) -> list[str]:
        """Those rows' dates."""
        return [self.show(value) for value in self.values[rows].tolist()]

    def show(self, value: float) -> str:
        """A number of days as a date; with the time, if the column spans only a few days."""
        if not abs(value) < 1e7:
            return ""
        moment = np.datetime64(round(value * DAY_SECONDS), "s")
        spans_weeks = self.extent[1] - self.extent[0] > 14
        return str(np.datetime_as_string(moment, "D" if spans_weeks else "m")).replace("T", " ")

    @cached_property
    def is_small_code(self) -> bool:
        """Never: a few neighbouring days are no rating."""
        return False


def as_dates(column: Column) -> DateColumn:
    """The column as dates. It may also hold 20240131, Unix times or a spreadsheet's day numbers."""
    import polars as pl

    from wine_tui.table.moments import date_format_of

    if isinstance(column, DateColumn):
        return column
    if isinstance(column, NumberColumn) and _number_format(column) != "digits":
        days = as_days(column)
        microseconds = pl.Series(np.round(days.values * DAY_SECONDS * 1e6), nan_to_null=True)
        moments = microseconds.cast(pl.Int64, strict=False).cast(pl.Datetime("us"))
        return DateColumn(column.name, moments, reading=days.reading)
    if isinstance(column, NumberColumn):
        text = column.as_series().cast(pl.Int64, strict=False).cast(str)
        return DateColumn(column.name, text, reading=replace(column.reading, date_format="digits"))
    text = column.as_text()
    written = column.reading.date_format or date_format_of(text)
    return DateColumn(column.name, text, reading=replace(column.reading, date_format=written))


def as_days(column: Column) -> NumberColumn:
    """Any column that `as_dates` takes, as days since 1970."""
    if isinstance(column, DayCounts):
        return column
    if not isinstance(column, NumberColumn) or (written := _number_format(column)) == "digits":
        return as_dates(column).as_numbers()
    values = np.asarray(column.values, np.float64)
    if written == "spreadsheet":
        days = values - SPREADSHEET_EPOCH
    else:
        days = values / 1000 ** _UNIX.index(written) / DAY_SECONDS
    return DayCounts(column.name, days, reading=replace(column.reading, date_format=written))


def are_date_digits(column: NumberColumn) -> bool:
    """Whether its numbers are all like 20240131, or all like 202401."""
    low, high = column.extent
    has_days = 1900_01_01 <= low <= high <= 2100_12_31
    if not (has_days or 1970_01 <= low <= high <= 2100_12) or not column.is_whole:
        return False
    digits = column.sample if has_days else 100 * column.sample + 1
    months, days = digits // 100 % 100, digits % 100
    return bool(((months >= 1) & (months <= 12) & (days >= 1) & (days <= 31)).all())


def _number_format(column: NumberColumn) -> DateFormat:
    written = column.reading.date_format
    if written is not None and written in ("digits", "spreadsheet", *_UNIX):
        return written
    if are_date_digits(column):
        return "digits"
    highest = column.extent[1]
    if not highest > 1e6:
        return "spreadsheet"
    return _UNIX[min(max(int(np.log10(highest) - 8) // 3, 0), 3)]
