"""What a column is for: something to cluster on, or something that only tells rows apart.

Values outweigh names. A column with fractions or a unit is a measurement, whatever it is called.
Whole numbers are one too, unless they are written as codes are (007, A-17), count the rows, or
stand under a name whose last word says that they identify something.
"""

import re
from enum import StrEnum

import numpy as np

from wine_tui.sampling import spread_rows
from wine_tui.table.columns import CategoryColumn, Column, Kind, NumberColumn
from wine_tui.table.dates import is_year_month, is_year_month_day

ENOUGH_ROWS = 20
"""To trust a pattern in the values without help from the name."""

LETTERED = r"^\s*[A-Za-z].*\d\s*$|\d[A-Za-z]{1,2}\s*$"
"""A cell such as C536379 or 85123A."""

_THINGS = (
    "user|customer|client|order|product|item|store|account|patient|session|record|member|ticket"
    "|employee|student|transaction|invoice|device|sample|subject|person|object|movie|passenger"
    "|serial|part|phone|case|row|card|policy|reference|ref|kunden|cust|emp|acct|flight"
)
_IDENTIFIER = re.compile(
    rf"(?:^| )(?:(?:p|pp|u|uu|g|gu|t)?id\d?(?: hash| number)?|sku|ean|upc|isbn|ssn|mrn|acct)$"
    rf"|rownames$|^id |^unnamed 0|^index level"
    rf"|(?:{_THINGS}) ?(?:id|no|nr|num|number|nummer|key|ref|#)$|编号$"
)
_CODE = re.compile(
    r"(?:^| )(?:zip\d?|zipcode|post(?:al)? ?code|plz|fips|pincode)$|^(?:tele)?phone$"
)
_SERIAL = re.compile(rf"^(?:no|nr|#|n|key|pk|index|idx|row|{_THINGS})$|(?:^| )(?:code|no|nr)$")
_TIME = re.compile(r"(?:^| )(?:date|timestamp|datetime|epoch|ts|created|updated|at|time)$")
_DAY = re.compile(
    r"(?<!to )date$|^(?:day|dob|opened|closed|created|updated|joined|due)(?: on| at)?$"
)


class Role(StrEnum):
    """The value is the reason that users are given when the column is left out."""

    FEATURE = "measurement"
    LABEL = "label"
    TEXT = "text"
    DATE = "date"
    CONSTANT = "constant"
    EMPTY = "empty"
    ROW_COUNTER = "row counter"
    IDENTIFIER = "identifier"
    CODE = "code"
    SOURCE = "source file"


def role_of(column: Column, rows: int) -> Role:
    if column.missing == rows:
        return Role.EMPTY
    name = _spaced(column.name)
    if isinstance(column, NumberColumn):
        return _role_of_numbers(column, name)
    if column.kind is Kind.DATE:
        return Role.DATE
    if isinstance(column, CategoryColumn) and len(column.names) == 1:
        return Role.CONSTANT
    if column.kind is not Kind.VECTOR and _IDENTIFIER.search(name):
        return Role.IDENTIFIER
    return Role.TEXT if column.kind is Kind.TEXT else Role.FEATURE


def _role_of_numbers(column: NumberColumn, name: str) -> Role:
    low, high = column.extent
    if low == high:
        return Role.CONSTANT
    if column.unit or not len(column.sample):
        return Role.FEATURE
    if _is_date(column, name):
        return Role.DATE
    if not column.is_whole or low < -1:  # -1 stands for "none" among identifiers
        return Role.FEATURE
    count = len(column.values) - column.missing
    distinct = len(np.unique(column.sample)) / len(column.sample)
    named = bool(_IDENTIFIER.search(name))
    if high - low + 1 == count and (np.diff(column.values[column.present()]) == 1).all():
        # Ages and the x of a graph can go up by one too.
        looks_so = count >= ENOUGH_ROWS and not 1 < low < 1000 and column.name != "x"
        if looks_so or named or _SERIAL.search(name):
            return Role.ROW_COUNTER
    if named and not _is_percentage(column, name):
        return Role.IDENTIFIER
    if _CODE.search(name) or (name == "mobile" and low > 1e8) or _is_written_as_codes(column):
        return Role.CODE
    same_length = len(f"{low:.0f}") == len(f"{high:.0f}") >= 4
    if _SERIAL.search(name) and same_length and (distinct == 1 or high < 2 * low):
        return Role.IDENTIFIER
    every_number = distinct == 1 and high - low + 1 == count and low <= 1 and column.name != "x"
    return Role.IDENTIFIER if every_number and count >= ENOUGH_ROWS else Role.FEATURE


def _spaced(name: str) -> str:
    """`customerID` and `Customer_Id` are both "customer id"."""
    words = re.findall(r"[A-Z]+(?![a-z])\d*|[A-Z]?[^\W\d_A-Z]+\d*|\d+|#", name)
    return " ".join(words).lower()


def _is_percentage(column: NumberColumn, name: str) -> bool:
    """Such as vmstat's idle time. Identifiers that small would not repeat."""
    repeats = len(np.unique(column.sample)) < len(column.sample)
    return name.split()[0] == "id" and column.extent[1] <= 100 and repeats


def _is_written_as_codes(column: NumberColumn) -> bool:
    """Padded with zeros to three digits or more, with a dialling code, or with letters."""
    if column.typed is None:
        return False
    cells = column.typed.cast(str).str.strip_chars()
    if cells.str.contains(r"^(?:0\d{2,}|\+\d{8,})$").any():
        return True
    few = cells.gather(spread_rows(len(cells))).drop_nulls()
    lettered = few.filter(few.str.contains(LETTERED))
    return lettered.n_unique() >= max(3, len(few) / 200)


def _is_date(column: NumberColumn, name: str) -> bool:
    """20240131; or, under a name that says so, a Unix time or a spreadsheet's day number."""
    named = bool(_TIME.search(name))
    if is_year_month_day(column) or is_year_month(column):
        return named or len(column.sample) >= 5
    low, high = column.extent
    unix = any(6e8 * ticks < low and high < 2.3e9 * ticks for ticks in (1, 1e3, 1e6, 1e9))
    day_number = bool(_DAY.search(name)) and 20_000 < low < high < 60_000
    return (named and unix) or day_number
