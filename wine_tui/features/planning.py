"""Which columns are clustered, how each is treated, and why. docs/auto.md gives the reasons."""

import re
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from wine_tui.arrays import Indices
from wine_tui.errors import DataError
from wine_tui.features import relations, taming
from wine_tui.features.encoders.categories import common_values
from wine_tui.features.inputs import Input
from wine_tui.features.selection import Scale, Selection, Treatment
from wine_tui.features.space import read_inputs
from wine_tui.sampling import spread_rows
from wine_tui.table.columns import Column, Kind, NumberColumn, VectorColumn
from wine_tui.table.roles import Role
from wine_tui.table.table import Table
from wine_tui.wording import amount, some

LABEL_NAMES = ("class", "label", "target", "cluster")
NOT_CHOSEN = "not chosen"
UNRELATED = "unrelated to the other columns"
SHORT_LIST = 4
_EMBEDDING = re.compile(r"(?i)emb|vec")
_ADDED_BY_SAVING = re.compile(r"(?:cluster|cluster_name)(?:_\d+)?")
_ADDED_BY_DISTANCES = re.compile(r"(?:distance|unusual)(?:_\d+)?")
_LATITUDE = re.compile(r"(?i)(.*(?:\b|_))?lat(?:itude)?((?:\b|_).*)?")
_LONGITUDE = re.compile(r"(?i)(.*(?:\b|_))?(?:lon|lng|long|longitude)((?:\b|_).*)?")


@dataclass(frozen=True, eq=False)
class Plan:
    scale: Scale
    inputs: list[Input]
    left_out: dict[str, str]
    """Every other column's name, with the reason."""
    label: Column | None


def default_scale(table: Table) -> Scale:
    """The columns of an array are already comparable, as those of embeddings or pixels are."""
    return Scale.AUTO if table.array is None else Scale.NONE


def make_plan(table: Table, selection: Selection, rows: Indices | None) -> Plan:
    """`rows` are those that may be clustered; None for all."""
    scale = selection.scale or default_scale(table)
    treatments = {table.find(name).name: treatment for name, treatment in selection.treat}
    weights = {table.find(name).name: weight for name, weight in selection.weight}
    named = {each.name: each for pattern in selection.columns for each in table.matching(pattern)}
    excluded = {each.name for pattern in selection.exclude for each in table.matching(pattern)}
    insisted = {*named, *treatments, *weights} - excluded
    label = find_label(table, selection, scale, insisted)
    has_vectors = any(
        _is_embedding(table, column) and column.name not in excluded for column in table.columns
    )

    left_out: dict[str, str] = {}
    for column in table.columns:
        if column is label:
            left_out[column.name] = Role.LABEL
        elif column.name in insisted:
            continue
        elif reason := _reason_to_leave_out(table, column, scale, has_vectors=has_vectors):
            left_out[column.name] = reason
        elif named or column.name in excluded:
            left_out[column.name] = NOT_CHOSEN
    in_order = {**named, **{column.name: column for column in table.columns}}
    chosen = [column for name, column in in_order.items() if name not in left_out]
    inputs = [
        _input(table, column, scale, treatments.get(column.name), weights.get(column.name, 1))
        for column in chosen
    ]
    if scale is Scale.AUTO and inputs:
        sample = spread_rows(table.rows) if rows is None else rows[spread_rows(len(rows))]
        inputs = _refined(table, inputs, sample, insisted, left_out)
    if not inputs:
        raise _nothing_to_cluster(table, left_out)
    in_file_order = {c.name: left_out[c.name] for c in table.columns if c.name in left_out}
    return Plan(scale, inputs, in_file_order, label)


def find_label(
    table: Table, selection: Selection, scale: Scale, clustered: set[str]
) -> Column | None:
    if selection.label is not None:
        return table.find(selection.label)
    unwanted = {each.name for pattern in selection.exclude for each in table.matching(pattern)}
    for column in table.columns:
        called_so = scale is Scale.AUTO and column.name.casefold() in LABEL_NAMES
        is_label = called_so or table.known_roles.get(column.name) is Role.LABEL
        if is_label and column.kind is not Kind.VECTOR and column.name not in clustered | unwanted:
            return column
    return None


def _is_embedding(table: Table, column: Column) -> bool:
    """A pair such as [640, 480] does not outrank a table that has numbers of its own."""
    if not isinstance(column, VectorColumn):
        return False
    if column.doubt or column.vectors.shape[1] > SHORT_LIST or _EMBEDDING.search(column.name):
        return True
    numbers = [each for each in table.columns if each.kind is Kind.NUMBER]
    return sum(table.role(each) is Role.FEATURE for each in numbers) < 2


def _reason_to_leave_out(table: Table, column: Column, scale: Scale, *, has_vectors: bool) -> str:
    """Empty for a column that is clustered unless the user says otherwise."""
    role = table.role(column)
    if has_vectors and role in (Role.FEATURE, Role.TEXT):
        return "" if _is_embedding(table, column) else "describes the clusters"
    if role is not Role.FEATURE:
        return role
    if column.kind is Kind.VECTOR:
        return "a short list"
    gaps = column.missing - len(table.summary_rows)
    share = gaps / max(table.rows - len(table.summary_rows), 1)
    if scale is not Scale.AUTO:
        if column.kind is not Kind.NUMBER:
            return Kind.YES_NO if column.kind is Kind.YES_NO else Role.TEXT
        return "more than a third empty" if share > 1 / 3 else ""
    if column.name.casefold() in LABEL_NAMES or _was_added_by_saving(table, column):
        return "an earlier grouping"
    return "more than half empty" if share > 1 / 2 else ""


def _was_added_by_saving(table: Table, column: Column) -> bool:
    if _ADDED_BY_DISTANCES.fullmatch(column.name):
        names = [each.name for each in table.columns]
        later = names[names.index("cluster") :] if "cluster" in names else []
        return column.name in later and any(name.startswith("unusual") for name in later)
    return bool(_ADDED_BY_SAVING.fullmatch(column.name)) and any(
        each.name.casefold() == "cluster" for each in table.columns
    )


def _input(
    table: Table, column: Column, scale: Scale, asked: Treatment | None, weight: float
) -> Input:
    if column.kind is Kind.VECTOR:
        if asked:
            raise DataError(f"column {column.name} holds vectors, which take no other treatment")
        treatment = Treatment.VECTOR
    elif asked:
        treatment = asked
    elif column.kind is Kind.DATE or (scale is Scale.AUTO and table.role(column) is Role.DATE):
        treatment = Treatment.DATE
    elif column.kind is Kind.NUMBER:
        is_code = scale is Scale.AUTO and table.role(column) is Role.CODE
        treatment = Treatment.CATEGORY if is_code else Treatment.NUMBER
    else:
        treatment = Treatment.CATEGORY
    if column.missing == table.rows:
        raise DataError(f"column {column.name} is empty; leave it out")
    return Input(
        name=column.name,
        treatment=treatment,
        reason="as you asked" if asked else "",
        weight=weight,
        as_is=asked is Treatment.NUMBER,
        unit=column.unit if isinstance(column, NumberColumn) else "",
    )


def _refined(
    table: Table, inputs: list[Input], sample: Indices, insisted: set[str], left_out: dict[str, str]
) -> list[Input]:
    """What `auto` adds. Columns that it gives up are added to `left_out`."""
    inputs = _with_gap_codes(table, _with_place(table, inputs))
    columns = read_inputs(table, inputs)
    kept = []
    for each in inputs:
        column = columns[each.name]
        problem = "" if each.name in insisted else _problem(column, each, table.rows, sample)
        if problem:
            left_out[each.name] = problem
        else:
            kept.append(_with_skew(each, column, sample))

    found = relations.relate([columns[each.name] for each in kept], sample)
    unrelated = {name for name in found.unrelated if name not in insisted}
    if len(unrelated) < len(kept):  # or nothing would be left
        left_out |= dict.fromkeys(unrelated, UNRELATED)
        kept = [each for each in kept if each.name not in unrelated]
    for place, each in enumerate(kept):
        if twins := found.twins.get(each.name):
            reason = "; ".join(filter(None, [each.reason, f"repeats {some(twins, 2)}"]))
            kept[place] = replace(each, copies=len(twins) + 1, reason=reason)
    return kept


def _is_undecided_number(source: Input) -> bool:
    return source.treatment is Treatment.NUMBER and not source.as_is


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


def _with_gap_codes(table: Table, inputs: list[Input]) -> list[Input]:
    numbers = {
        each.name: table.find(each.name).as_numbers()
        for each in inputs
        if each.treatment in (Treatment.NUMBER, Treatment.LOG) and not each.as_is
    }
    own = {name: taming.gap_codes(column) for name, column in numbers.items()}
    anywhere = sorted({code for codes in own.values() for code in codes})
    changed = []
    for each in inputs:
        codes = tuple(
            code
            for code in anywhere
            if each.name in own
            and (code in own[each.name] or taming.ends_in(numbers[each.name], code))
        )
        reason = f"{' and '.join(amount(code, 7) for code in codes)} is a gap"
        changed.append(replace(each, gap_codes=codes, reason=reason) if codes else each)
    return changed


def _problem(column: Column, source: Input, rows: int, sample: Indices) -> str:
    if source.gap_codes and 2 * column.missing > rows:
        return f"more than half is {amount(source.gap_codes[0], 7)}"
    if source.treatment is Treatment.CATEGORY:
        codes = column.as_categories().codes[sample]
        counts = np.bincount(codes[codes >= 0], minlength=1)
        if 2 * counts[common_values(counts)].sum() < counts.sum():
            return "too many different values"
    return ""


def _with_skew(source: Input, column: Column, sample: Indices) -> Input:
    if not _is_undecided_number(source) or column.as_numbers().is_small_code:
        return source
    values = np.asarray(column.as_numbers().values[sample], np.float64)
    if not taming.is_skewed(np.sort(values[np.isfinite(values)])):
        return source
    reason = "; ".join(filter(None, ["skewed", source.reason]))
    return replace(source, treatment=Treatment.LOG, reason=reason)


def _nothing_to_cluster(table: Table, left_out: dict[str, str]) -> DataError:
    if NOT_CHOSEN in left_out.values():
        return DataError("no column is left to cluster; exclude fewer, or name some with --columns")
    if table.rows == 1:
        return DataError(f"{table.name} has only one row of data; clustering takes two or more")
    found = some([f"{name} ({reason})" for name, reason in left_out.items()])
    return DataError(
        f"{table.name} has no column to cluster, only {found}; "
        "name one with --columns, or check --separator and --decimal"
    )
