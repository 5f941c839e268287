"""What `--scale auto` adds to a plan: it looks at the columns' values, and at them together."""

import re
from collections import defaultdict
from collections.abc import Set
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from wine_tui.arrays import Indices
from wine_tui.engine import Workers
from wine_tui.features import relations, surveys
from wine_tui.features.content_sample import sample_by_content
from wine_tui.features.encoders.categories import common_values
from wine_tui.features.inputs import Input, read_inputs
from wine_tui.features.missing_codes import find_missing_codes
from wine_tui.features.selection import Treatment
from wine_tui.sampling import JUDGED_ROWS
from wine_tui.table.columns import CategoryColumn, Column
from wine_tui.table.roles import Role
from wine_tui.table.table import Table
from wine_tui.wording import some

UNRELATED = "unrelated to the other columns"
_LATITUDE = re.compile(r"(?i)(.*(?:\b|_))?lat(?:itude)?((?:\b|_).*)?")
_LONGITUDE = re.compile(r"(?i)(.*(?:\b|_))?(?:lon|lng|long|longitude)((?:\b|_).*)?")


class Refined(NamedTuple):
    """The inputs that are kept, and what was learnt on the way."""

    inputs: list[Input]
    columns: dict[str, Column]
    """Those inputs, read."""
    given_up: dict[str, str]
    """The other inputs' names, with the reasons."""
    advice: tuple[str, ...]
    sample: Indices


def refined(
    table: Table, inputs: list[Input], rows: Indices | None, insisted: Set[str], workers: Workers
) -> Refined:
    """Looks at the inputs' values, to drop those that repeat others and treat the rest.

    They are judged on `rows`, or on all. A column that the user `insisted` on is never given up.
    """
    inputs, advice = _with_missing_codes(table, _with_order(table, _with_place(table, inputs)))
    columns = read_inputs(table, inputs)
    count = table.rows if rows is None else len(rows)
    sample = sample_by_content(columns.values(), rows, count, workers)
    judged = sample[:JUDGED_ROWS]
    given_up = {
        each.name: problem
        for each in inputs
        if each.name not in insisted and (problem := _problem(columns[each.name], each, judged))
    }
    kept = [each for each in inputs if each.name not in given_up]
    related = [columns[each.name] for each in kept if each.treatment is not Treatment.ANSWERS]
    # Several answers relate among themselves, and to others in ways that their cells do not show.
    found = relations.relate(related, judged)
    unrelated = set(found.unrelated) - insisted
    if len(unrelated) < len(kept):  # or nothing would be left
        for name in unrelated:  # a condition can leave a column with one value
            given_up[name] = UNRELATED if _varies(columns[name], judged) else Role.CONSTANT
    kept = [_with_share(each, found) for each in kept if each.name not in given_up]
    return Refined(kept, {each.name: columns[each.name] for each in kept}, given_up, advice, sample)


def _varies(column: Column, rows: Indices) -> bool:
    values = column.codes if isinstance(column, CategoryColumn) else column.sort_keys()
    return len(np.unique(values[rows])) > 1


def _is_undecided_number(input_: Input) -> bool:
    return input_.treatment is Treatment.NUMBER and not input_.as_is


def _with_place(table: Table, inputs: list[Input]) -> list[Input]:
    """The first latitude and longitude whose names match become one place, in that order."""

    def candidates(pattern: re.Pattern[str], low: int, high: int) -> dict[object, Input]:
        found: dict[object, Input] = {}
        for each in filter(_is_undecided_number, inputs):
            if match := pattern.fullmatch(each.name):
                extent = table.find(each.name).as_numbers().extent
                if low <= extent[0] and extent[1] <= high:
                    found.setdefault(match.groups(), each)
        return found

    latitudes, longitudes = candidates(_LATITUDE, -90, 90), candidates(_LONGITUDE, -180, 360)
    pair = next(([latitudes[key], longitudes[key]] for key in latitudes if key in longitudes), [])
    place = [replace(each, treatment=Treatment.PLACE, reason="on the globe") for each in pair]
    start = min(map(inputs.index, pair), default=0)
    return inputs[:start] + place + [each for each in inputs[start:] if each not in pair]


def _with_order(table: Table, inputs: list[Input]) -> list[Input]:
    undecided = [
        each for each in inputs if each.treatment is Treatment.CATEGORY and not each.reason
    ]
    columns = [table.find(each.name) for each in undecided]
    scales = surveys.ordered_levels([each for each in columns if isinstance(each, CategoryColumn)])
    return [
        replace(
            each,
            treatment=Treatment.ORDERED,
            levels=levels,
            reason=f"1 is {levels[0]}, {len(levels)} is {levels[-1]}",
        )
        if (levels := scales.get(each.name))
        else each
        for each in inputs
    ]


def _with_missing_codes(table: Table, inputs: list[Input]) -> tuple[list[Input], tuple[str, ...]]:
    """Also returns a line of advice for each value that may be such a code."""
    numbers = [
        table.find(each.name).as_numbers()
        for each in inputs
        if each.treatment in (Treatment.NUMBER, Treatment.LOG) and not each.as_is
    ]
    sure, possible = find_missing_codes(numbers)
    holders = defaultdict(list)
    for name, value in possible.items():
        holders[value].append(name)
    advice = tuple(
        f"Kept {value:.15g} in {some(names)}, far from the other values; "
        f"if it means missing in every column, add --na={value:.15g}"
        for value, names in list(holders.items())[:3]
    )
    return [
        replace(
            each,
            missing_codes=codes,
            reason=" and ".join(f"{code:.15g}" for code in codes) + " is missing",
        )
        if (codes := sure.get(each.name))
        else each
        for each in inputs
    ], advice


def _with_share(input_: Input, found: relations.Relations) -> Input:
    if input_.name in found.dummies:
        share, why = found.dummies[input_.name], "one value of a category"
    elif twins := found.twins.get(input_.name):
        share, why = 1 / (len(twins) + 1), f"repeats {some(twins, 2)}"
    else:
        return input_
    return replace(input_, share=share, reason="; ".join(filter(None, [input_.reason, why])))


def _problem(column: Column, input_: Input, rows: Indices) -> str:
    if input_.missing_codes and 2 * np.count_nonzero(column.present()[rows]) < len(rows):
        return f"more than half is {input_.missing_codes[0]:.15g}"
    if input_.treatment is Treatment.CATEGORY:
        codes = column.as_categories().codes[rows]
        counts = np.bincount(codes[codes >= 0], minlength=1)
        if 2 * counts[common_values(counts)].sum() < counts.sum():
            return "too many different values"
    return ""
