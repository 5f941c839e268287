"""What is said of each column for a group of rows: its mean, its commonest value, and so on.

The summary follows from the column's kind and role, so that `--by CustomerID` alone gives the
recency, frequency and amounts that people segment customers by.
"""

from dataclasses import dataclass

import polars as pl

from wine_tui.errors import DataError
from wine_tui.grouping.identities import fingerprints, identities
from wine_tui.grouping.recipe import Summary
from wine_tui.table.columns import CategoryColumn, Column, Kind, TextColumn
from wine_tui.table.dates import as_days
from wine_tui.table.roles import Role
from wine_tui.table.table import Table

_PREFIXES = {Summary.DAYS_SINCE: "days_since_", Summary.DISTINCT: "distinct_"}
_IDENTIFYING = (Role.IDENTIFIER, Role.CODE, Role.ROW_COUNTER)


def summary_of(table: Table, column: Column) -> Summary:
    """The usual summary of a column; sentences, times of day and vectors have none."""
    role = table.role(column)
    if role in _IDENTIFYING:
        return Summary.DISTINCT
    if role is Role.DATE:
        return Summary.NONE if why_no_days(column) else Summary.DAYS_SINCE
    if isinstance(column, TextColumn):
        return Summary.DISTINCT if column.typical_words <= 1 else Summary.NONE
    if isinstance(column, CategoryColumn):
        return Summary.COMMONEST
    return Summary.MEAN if column.kind is Kind.NUMBER else Summary.NONE


def why_no_days(column: Column) -> str:
    """What keeps a column of dates from being counted in days; empty if nothing does."""
    try:
        as_days(column)
    except DataError as error:
        return str(error).removeprefix(f"in column {column.name}, ")
    return ""


def summary_name(column: str, summary: Summary) -> str:
    """What the grouped table calls that summary of that column."""
    return _PREFIXES.get(summary, "") + column


@dataclass(frozen=True)
class SummedUp:
    """One of the file's columns, and the column of the grouped table that it becomes."""

    column: str
    summary: Summary
    name: str
    slot: str
    """Its name among the rows that wait."""

    @classmethod
    def of(cls, column: Column, summary: Summary) -> "SummedUp":
        """That summary of a column, under its usual name.

        SQL sees the same numbers as a mean does, so they share a slot.
        """
        is_shared = summary is Summary.MEAN and column.kind is Kind.NUMBER
        slot = column.name if is_shared else f"\t{column.name}"
        return cls(column.name, summary, summary_name(column.name, summary), slot)

    @property
    def is_in_kind(self) -> bool:
        """Whether the summary is a value such as the column itself holds."""
        return self.summary in (Summary.MEAN, Summary.COMMONEST)

    def values(self, table: Table) -> pl.Series:
        """What is kept of each of a batch's rows."""
        column = table.find(self.column, by_place=False)
        if self.summary is Summary.DISTINCT:
            return fingerprints(identities(column))
        if self.summary is Summary.COMMONEST:
            found = column.as_categories()
            return pl.Series([*found.names, None], dtype=pl.Categorical).gather(found.codes)
        numbers = as_days(column) if self.summary is Summary.DAYS_SINCE else column.as_numbers()
        return numbers.as_series()

    def aggregate(self) -> pl.Expr:
        """The expression that sums up a group's rows.

        For a date it is the last day, and of equally common values the first.
        """
        values = pl.col(self.slot)
        if self.summary is Summary.DISTINCT:
            return (values.n_unique() - values.is_null().any().cast(pl.UInt32)).alias(self.name)
        if self.summary is Summary.DAYS_SINCE:
            return values.max().alias(self.name)
        if self.summary is Summary.COMMONEST:
            return values.drop_nulls().mode().cast(pl.String).min().alias(self.name)
        return values.cast(pl.Float64).mean().alias(self.name)

    def commonest(self, rows: pl.LazyFrame, keys: list[str]) -> pl.LazyFrame:
        """Each key with its commonest value, in steps that polars can stream, unlike `mode`."""
        counts = rows.group_by(*keys, self.slot).len("\t").drop_nulls(self.slot)
        most = counts.filter(pl.col("\t") == pl.col("\t").max().over(keys))
        return most.group_by(keys).agg(pl.col(self.slot).cast(pl.String).min().alias(self.name))
