"""Finding rows by what is in them, or by their number.

A cell is matched as the table shows it, since that is what the user will type.
"""

import re
from contextlib import suppress

import numpy as np

from wine_tui.arrays import Mask
from wine_tui.errors import DataError
from wine_tui.features.features import Features
from wine_tui.progress import Progress
from wine_tui.table.columns import CategoryColumn, Column, NumberColumn, TextColumn
from wine_tui.table.dates import DateColumn

_NUMBER = re.compile(r"[-+]?(?:[0-9]{1,3}(?:,[0-9]{3}){1,9}|[0-9]{1,30})(?:\.([0-9]{1,30}))?")
_DATE = re.compile(r"[-0-9:. +]+")


def numbered_point(features: Features, text: str) -> int | None:
    """The point whose row number this is, if it is one."""
    with suppress(DataError, ValueError):
        if _NUMBER.fullmatch(text):
            return features.point_numbered(int(text.replace(",", "")))
    return None


def matching_points(features: Features, text: str, progress: Progress) -> Mask:
    """For each point, whether a cell holds the text in any letter case, or equals the number."""
    rows = np.zeros(features.table.rows, bool)
    for column in features.table.columns:
        progress("Searching")
        rows |= _matches(column, text)
    points = features.of_points(rows)
    if (numbered := numbered_point(features, text)) is not None:
        points[numbered] = True
    return points


def _matches(column: Column, text: str) -> Mask | bool:
    if isinstance(column, CategoryColumn):
        wanted = text.casefold()
        named = [wanted in name.casefold() for name in column.names]
        return np.array([*named, False])[column.codes] if any(named) else False
    if isinstance(column, TextColumn):
        cells = column.texts
    elif isinstance(column, DateColumn):
        if column.typed.dtype.is_temporal() and not _DATE.fullmatch(text):
            return False  # without spelling out every date
        cells = column.typed
    elif isinstance(column, NumberColumn) and column.typed is not None:
        cells = column.typed
    elif isinstance(column, NumberColumn):
        return _equal_numbers(column, text)
    else:
        return False
    spelled = "".join(f"\\x{{{ord(each):x}}}" for each in text.encode(errors="replace").decode())
    return cells.cast(str).str.contains(f"(?i){spelled}").fill_null(value=False).to_numpy()


def _equal_numbers(column: NumberColumn, text: str) -> Mask | bool:
    """With decimals, whatever rounds to them: that is how the table shows it."""
    found = _NUMBER.fullmatch(text.removeprefix(column.unit).removesuffix(column.unit))
    if found is None:
        return False
    value = float(found[0].replace(",", ""))
    slack = 0.5 * 10.0 ** -len(found[1]) if found[1] else 0
    if value + slack < column.extent[0] or column.extent[1] < value - slack:
        return False
    values = np.asarray(column.values, np.float64)
    return np.asarray((value - slack <= values) & (values <= value + slack))
