"""Which columns of numbers are measurements, and why the others are not."""

import re

import numpy as np

from wine_tui.arrays import Array
from wine_tui.table.table import MOSTLY_EMPTY, Column

IDENTIFIERS = {"id", "ids", "uid", "uuid", "guid", "pk", "sku", "ean", "upc", "isbn", "ssn"}
CODES = {"zip", "zipcode", "zip5", "postcode", "postalcode", "postal", "plz", "fips", "pincode"}
CODES |= {"phone", "telephone", "tel", "mobile", "fax", "code"}
SERIALS = {"no", "nr", "num", "number", "key", "serial", "index", "idx", "row", "rowid", "rownames"}
"""Words that make an identifier only of a column whose values all differ."""
TIMES = {"date", "time", "timestamp", "datetime", "epoch", "ts", "at"}
DAYS = {"date", "day", "dob", "opened", "closed", "created", "updated", "joined", "due"}
_JOINED_ID = re.compile(
    "(user|customer|client|order|product|item|store|account|patient|session|record|member"
    "|employee|student|transaction|invoice|device|sample|subject|person|object)id"
)
ENOUGH_ROWS = 20
"""To trust a pattern in the values without help from the name."""


def reason_to_leave_out(
    column: Column, values: Array, rows: int, is_index: bool, codes: bool
) -> str:
    """Empty for a measurement.

    `is_index` says that it stands where a data frame's index is saved; `codes` that cells
    have leading zeros or a dialling code.
    """
    if 3 * column.missing > rows:
        return MOSTLY_EMPTY
    if column.low == column.high:
        return "constant"
    if column.low < 0 or not (column.low.is_integer() and column.high.is_integer()):
        return ""
    values = values[np.isfinite(values)]
    if (values != np.floor(values)).any():
        return ""
    words = _words(column.name)
    first, last = (words[0], words[-1]) if words else ("", "")
    subject = words[-2] if last in SERIALS and len(words) > 1 else last
    if _is_date(column, values, words):
        return "date"
    if _counts_rows(column, values, is_index or last in SERIALS | IDENTIFIERS):
        return "row counter"
    if is_index or {first, subject} & IDENTIFIERS or _JOINED_ID.fullmatch(last):
        return "identifier"
    if codes or (subject in CODES and not {"of", "per"} & set(words)):
        return "code"
    long_and_even = len(str(int(column.low))) == len(str(int(column.high))) >= 9
    serial = last in SERIALS and (last != "index" or len(words) == 1)
    every_number = column.high - column.low + 1 == len(values) and column.low <= 1
    suspect = serial or (len(values) >= ENOUGH_ROWS and (long_and_even or every_number))
    return "identifier" if suspect and len(np.unique(values)) == len(values) else ""


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*", name)]


def _counts_rows(column: Column, values: Array, named_so: bool) -> bool:
    if column.high - column.low + 1 != len(values) or (np.diff(values) != 1).any():
        return False
    return named_so or len(values) >= (ENOUGH_ROWS if column.low > 1 else 5)


def _is_date(column: Column, values: Array, words: list[str]) -> bool:
    """20240131; or, under a name that says so, a Unix time or a spreadsheet's day number."""
    if column.low >= 19000101 and column.high <= 21001231:
        months, days = values // 100 % 100, values % 100
        if ((months >= 1) & (months <= 12) & (days >= 1) & (days <= 31)).all():
            return len(values) >= 5 or bool(TIMES & set(words))
    day_number = bool(DAYS & set(words)) and 20_000 < column.low < column.high < 60_000
    return day_number or (bool(TIMES & set(words)) and column.low > 6e8)
