"""What a column is for: something to cluster on, or something that only tells rows apart.

Values outweigh names. A column with fractions or a unit is a measurement, whatever it is called.
Whole numbers are one too, unless they are written as codes are (007, A-17), count the rows, or
stand under a name whose last word says that they identify something.
"""

import re
from enum import StrEnum

import numpy as np

from wine_tui.sampling import spread_rows
from wine_tui.structure.sizes import ENOUGH_ROWS
from wine_tui.table.columns import CategoryColumn, Column, Kind, NumberColumn
from wine_tui.table.dates import are_date_digits
from wine_tui.table.spelling import LETTERED

_THINGS = (
    "user|customer|client|order|product|item|store|account|patient|session|record|member|ticket"
    "|employee|student|transaction|invoice|device|sample|subject|person|object|movie|passenger"
    "|serial|part|phone|case|row|card|policy|reference|ref|kunden|cust|emp|acct|flight"
    "|mobile"
)
_IDENTIFIER = re.compile(
    rf"(?:^| )(?:(?:p|pp|u|uu|g|gu|t)?id\d?(?: hash| number)?|sku|ean|upc|isbn|ssn|mrn|acct)$"
    rf"|rownames$|^id |^unnamed 0|^index level"
    rf"|(?:{_THINGS})id$|(?:^| )(?:{_THINGS}) ?(?:no|nr|num|number|nummer|key|ref|#)$|编号$"
)
_EMAIL = re.compile(r"[^\s@]+@[^\s@.]+\.[^\s@]+")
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
    """What a column of a table of that many rows is for."""
    if column.missing == rows:
        return Role.EMPTY
    if isinstance(column, NumberColumn):
        return _role_of_numbers(column)
    if column.kind is Kind.DATE:
        return Role.DATE
    if isinstance(column, CategoryColumn) and len(column.names) == 1:
        return Role.CONSTANT
    if column.kind is not Kind.VECTOR and _IDENTIFIER.search(_spaced(column.name)):
        return Role.IDENTIFIER
    if isinstance(column, CategoryColumn) and all(map(_EMAIL.fullmatch, column.names[:20])):
        return Role.IDENTIFIER
    return Role.TEXT if column.kind is Kind.TEXT else Role.FEATURE


def _role_of_numbers(column: NumberColumn) -> Role:
    """The cheap tests come first, since a table can have thousands of these."""
    low, high = column.extent
    if low == high:  # as long codes can be, once they are floats
        return Role.CODE if column.typed is not None and high >= 2**53 else Role.CONSTANT
    if column.unit or low < -1:  # -1 stands for "none" among identifiers
        return Role.FEATURE
    name = _spaced(column.name)
    if name.startswith("distinct "):  # a count, as --by names it
        return Role.FEATURE
    if _is_date(column, name):
        return Role.DATE
    if not column.is_whole:
        return Role.FEATURE
    count = len(column.values) - column.missing
    named, serial = _IDENTIFIER.search(name), _SERIAL.search(name)
    is_range = high - low + 1 == count
    if is_range and (np.diff(column.values[column.present()]) == 1).all():
        # Ages go up by one too, but start further on.
        if named or serial or (count >= ENOUGH_ROWS and not 1 < low < 1000):
            return Role.ROW_COUNTER
    if named:
        return Role.IDENTIFIER
    if _CODE.search(name) or _is_written_as_codes(column):
        return Role.CODE
    if serial and len(f"{low:.0f}") == len(f"{high:.0f}") >= 4:
        return Role.IDENTIFIER if high < 2 * low or _never_repeats(column) else Role.FEATURE
    is_shuffled = is_range and low <= 1 and count >= ENOUGH_ROWS and _never_repeats(column)
    return Role.IDENTIFIER if is_shuffled else Role.FEATURE


def _spaced(name: str) -> str:
    """`customerID` and `Customer_Id` are both "customer id"."""
    words = re.findall(r"[A-Z]+(?![a-z])\d*|[A-Z]?[^\W\d_A-Z]+\d*|\d+|#", name)
    return " ".join(words).lower()


def _never_repeats(column: NumberColumn) -> bool:
    return bool(np.diff(column.sample).all())


def _is_written_as_codes(column: NumberColumn) -> bool:
    """Padded with zeros to three digits or more, with a dialling code, or with letters."""
    if column.typed is None:
        return False
    cells = column.typed.cast(str).str.strip_chars()
    padded = cells.str.contains(r"^(?:0\d{2,}|\+\d{8,})$").sum()
    if padded > len(cells) / 200:
        return True
    # A rare 007 is a slip, unless padding has made all the cells equally long.
    if padded and cells.str.len_bytes().drop_nulls().n_unique() == 1:
        return True
    few = cells.gather(spread_rows(len(cells))).drop_nulls()
    lettered = few.filter(few.str.contains(LETTERED))
    return lettered.n_unique() >= max(3, len(few) / 200)


def _is_date(column: NumberColumn, name: str) -> bool:
    """20240131; or, under a name that says so, a Unix time or a spreadsheet's day number."""
    low, high = column.extent
    if low <= 20_000:
        return False
    named = bool(_TIME.search(name))
    if are_date_digits(column):
        return named or len(column.sample) >= 5
    unix = any(6e8 * ticks < low and high < 2.3e9 * ticks for ticks in (1, 1e3, 1e6, 1e9))
    return (named and unix) or (bool(_DAY.search(name)) and high < 60_000)
