"""Numbers that stand for a missing value, such as -9999, or 8 and 9 on a scale of 1 to 5.

Left in, they make clusters of their own. But -18 can be a freezer and 999 a price, so a value is
erased only if it is unmistakable, or if several columns share it. Any other is only pointed out.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from wine_tui.structure.sizes import MANY_COLUMNS
from wine_tui.table.columns import NumberColumn

SEVERAL_COLUMNS = 3
LEAST_OTHER_VALUES = 3
CODE_DISTANCE = 4
TOP_RATING = 10
_LIKE_A_CODE = re.compile(r"-[1-9](?:00+)?|-?[6-9]*[7-9](?:\.9+)?")
_UNMISTAKABLE = re.compile(r"(?:-999+|9999+)(?:\.9+)?")


class MissingCodes(NamedTuple):
    """By column name, the numbers that surely mean "missing", and those that may."""

    sure: dict[str, tuple[float, ...]]
    possible: dict[str, float]
    """A repeated value that stands apart, but may be real."""


def find_missing_codes(columns: Sequence[NumberColumn]) -> MissingCodes:
    """Finds the numbers that stand for "missing", judging all the columns together."""
    apart_in = defaultdict(list)
    for column in columns:
        for value in _values_apart(column):
            apart_in[value].append(column)
    sure: dict[str, tuple[float, ...]] = {}
    possible = {}
    is_narrow = len(columns) <= MANY_COLUMNS  # among more, some end in a stray 9 by chance
    for value, holders in apart_in.items():
        is_shared = _is_shared(value, holders, columns)
        for column in holders:
            if is_shared or _is_unmistakable(value, column):
                sure[column.name] = (*sure.get(column.name, ()), value)
            elif (value < 0 or is_narrow) and np.count_nonzero(column.sample == value) > 1:
                possible[column.name] = value
    return MissingCodes(sure, possible)


def _looks_like_a_code(value: float) -> bool:
    """Such as -1, -200, 8, 98 or -999."""
    return bool(_LIKE_A_CODE.fullmatch(f"{value:.7g}"))


def _values_apart(column: NumberColumn) -> list[float]:
    """At either end: negatives, or values like codes, with an empty interval before the rest."""
    low, high = column.extent
    if low == -high or not (low < 0 or _looks_like_a_code(high)):  # a scale can run from -3 to 3
        return []
    values = np.unique(np.append(column.sample, column.extent))
    lowest, highest_first = values[:-LEAST_OTHER_VALUES], values[LEAST_OTHER_VALUES:][::-1]
    negatives = _run(each < 0 and (each == low or _looks_like_a_code(each)) for each in lowest)
    highest = _run(map(_looks_like_a_code, highest_first))
    found: list[float] = []
    # The most values that stand apart together: 8 and 9, but not 7 as well on a scale of 1 to 7.
    for count in range(highest, 0, -1):
        rest = values[min(negatives, len(values) - count - 1) : -count]
        if values[-count] - rest[-1] > max(1, (rest[-1] - rest[0]) / CODE_DISTANCE):
            found, values = values[-count:].tolist(), values[:-count]
            break
    if (
        column.is_whole
        and values[:2].tolist() == [-1, 0]
        and LEAST_OTHER_VALUES <= values[-1] <= TOP_RATING
    ):
        return [*found, -1.0]  # no scale has one step below 0 and several above
    for count in range(min(negatives, len(values) - LEAST_OTHER_VALUES), 0, -1):
        rest = values[count:]
        if rest[0] - values[count - 1] > max(1, 0 if rest[0] >= 0 else (rest[-1] - rest[0]) / 2):
            return [*found, *values[:count].tolist()]
    return found


def _run(flags: Iterable[bool]) -> int:
    """How many are true before the first that is not."""
    return sum(takewhile(bool, flags))


def _is_unmistakable(value: float, column: NumberColumn) -> bool:
    """Nines, and negative or far beyond any other value: 9999 can be the dearest of the prices."""
    others = column.sample[column.sample != value]
    is_far = value < 0 or value > CODE_DISTANCE * others[-1]
    return bool(_UNMISTAKABLE.fullmatch(f"{value:.9g}") and is_far)


def _is_shared(value: float, holders: list[NumberColumn], columns: Sequence[NumberColumn]) -> bool:
    if len(holders) < SEVERAL_COLUMNS or not _looks_like_a_code(value):
        return False
    if value < 0:
        return True
    # Among many columns of counts, some end in a stray 9 by chance: as a rule in one row.
    if sum(np.count_nonzero(column.values == value) for column in holders) < 2 * len(holders):
        return False
    top = max(column.extent[1] for column in holders)
    if 2 * len(holders) <= sum(value <= column.extent[1] <= top for column in columns):
        return False
    holders = [column for column in holders if not _holds_tiers(column)]
    if len(holders) < SEVERAL_COLUMNS:
        return False
    scales = Counter(_scale_of(column) for column in holders)
    if any(count >= SEVERAL_COLUMNS for scale, count in scales.items() if scale):
        return True
    # Elsewhere 8 is just a number. A price of 999 stands in the same rows of each price column.
    rows = (column.values == value for column in holders)
    first = next(rows)
    return value > TOP_RATING and not all(np.array_equal(first, other) for other in rows)


def _holds_tiers(column: NumberColumn) -> bool:
    """Whether it has only a few values that are no rating, such as prices of 9, 19 and 99."""
    rest = np.setdiff1d(column.sample, _values_apart(column))
    return len(rest) <= TOP_RATING and not (np.diff(rest) == 1).any()


def _scale_of(column: NumberColumn) -> tuple[float, float] | None:
    """The lowest and highest rating, without the codes; None if it holds no ratings."""
    rest = column.sample[~np.isin(column.sample, _values_apart(column))]
    return (rest[0], rest[-1]) if column.is_whole and len(rest) and rest[-1] <= TOP_RATING else None
