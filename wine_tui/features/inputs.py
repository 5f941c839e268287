"""A clustered column and what is done with it, as a result stores it; and reading it so."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from msgspec import Struct

from wine_tui.errors import DataError
from wine_tui.features import surveys
from wine_tui.features.selection import Treatment
from wine_tui.limits import LARGEST
from wine_tui.table.columns import Column, NumberColumn
from wine_tui.table.dates import as_days
from wine_tui.table.table import Table
from wine_tui.table.units import conversion
from wine_tui.table.vector_column import VectorColumn


class Input(Struct, kw_only=True, frozen=True, omit_defaults=True):
    """One clustered column, and how its values are taken."""

    name: str
    treatment: Treatment
    reason: str = ""
    """Why it is treated so, in a few words."""
    weight: float = 1.0
    """How many columns it counts as."""
    share: float = 1.0
    """Its part of that weight, where several columns state one fact between them."""
    as_is: bool = False
    """The user asked for plain numbers, so nothing is clipped, ranked or taken as a code."""
    unit: str | None = None
    """None where the unit was not recorded, as in format 1."""
    missing_codes: tuple[float, ...] = ()
    """Values such as -9999 that stand for a missing one."""
    blank_is_zero: bool = False
    """As in a debit column beside a credit column."""
    levels: tuple[str, ...] = ()
    """For ordered words: those that count as 1, 2 and so on."""

    @property
    def multiplier(self) -> float:
        """What its coordinates are multiplied by. Distances are squared, hence the root."""
        return float((self.weight * self.share) ** 0.5)


def read_inputs(table: Table, inputs: Sequence[Input]) -> dict[str, Column]:
    """The table's columns of those names, each in the form that its treatment needs."""
    return {each.name: _read(table.find(each.name, by_place=False), each) for each in inputs}


def _read(column: Column, input_: Input) -> Column:
    match input_.treatment:
        case Treatment.CATEGORY | Treatment.ANSWERS:
            return column.as_typed_categories()
        case Treatment.DATE:
            return as_days(column)
        case Treatment.TICK:
            return surveys.as_ticks(column)
        case Treatment.ORDERED:
            return surveys.as_levels(column.as_typed_categories(), input_.levels)
    if input_.treatment is Treatment.VECTOR or isinstance(column, VectorColumn):
        return column
    numbers = _in_unit(column.as_numbers(), input_.unit)
    if input_.missing_codes:
        is_code = np.isin(numbers.values, input_.missing_codes)
        numbers = replace(numbers, values=np.where(is_code, np.nan, numbers.values))
    if input_.blank_is_zero:
        numbers = replace(numbers, values=np.nan_to_num(numbers.values))
    if max(-numbers.extent[0], numbers.extent[1]) > LARGEST:
        raise DataError(
            f"column {column.name} has values beyond {LARGEST:g}; "
            "leave it out, or name the value with --na"
        )
    return numbers


def _in_unit(column: NumberColumn, unit: str | None) -> NumberColumn:
    if unit is None or unit == column.unit or column.missing == len(column.values):
        return column
    factor = conversion(column.unit, unit)
    if factor is None:
        now, then = (f"in {each}" if each else "without a unit" for each in (column.unit, unit))
        raise DataError(
            f"column {column.name} has numbers {now}, and the result was fitted on numbers {then}; "
            "write the column the same way in both files"
        )
    return replace(column, values=column.values * factor, unit=unit)
