"""Which columns are clustered, how each is treated, and why. docs/auto.md gives the reasons."""

import re
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from wine_tui.arrays import Indices
from wine_tui.engine import Workers
from wine_tui.errors import DataError
from wine_tui.features import relations, surveys
from wine_tui.features.inputs import Input
from wine_tui.features.refining import refined
from wine_tui.features.selection import Missing, Scale, Selection, Treatment
from wine_tui.sampling import spread_rows
from wine_tui.table.columns import Column, Kind, NumberColumn, TextColumn
from wine_tui.table.roles import Role
from wine_tui.table.table import Table
from wine_tui.table.vector_column import VectorColumn
from wine_tui.wording import some

LABEL_NAMES = ("class", "label", "target", "cluster")
NOT_CHOSEN = "not chosen"
SHORT_LIST = 4
_ACCOUNT = re.compile(r"(?i)debit|credit|withdraw|deposit|expense|(?:paid|money).?(?:in|out)")
_EMBEDDING = re.compile(r"(?i)emb|vec")
_ADDED_BY_SAVING = re.compile(r"(?:cluster|cluster_name)(?:_\d+)?")
_ADDED_BY_DISTANCES = re.compile(r"(?:distance|unusual)(?:_\d+)?")


@dataclass(frozen=True, eq=False)
class Plan:
    """What is done with each of a table's columns."""

    scale: Scale
    inputs: list[Input]
    left_out: dict[str, str]
    """Every other column's name, with the reason."""
    label: Column | None
    advice: tuple[str, ...] = ()
    columns: dict[str, Column] | None = None
    """The inputs as they are read, where planning has read them."""
    sample: Indices | None = None
    """The rows that they were judged on."""


def default_scale(table: Table) -> Scale:
    """The columns of an array are already comparable, as those of embeddings or pixels are."""
    return Scale.AUTO if table.array is None else Scale.NONE


def make_plan(table: Table, selection: Selection, rows: Indices | None, workers: Workers) -> Plan:
    """Decides on each column. `rows` are those that may be clustered; None for all."""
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

    forms = (
        _special_forms(table, selection, excluded)
        if scale is Scale.AUTO and not has_vectors
        else {}
    )

    left_out: dict[str, str] = {}
    for column in table.columns:
        if column is label:
            left_out[column.name] = Role.LABEL
        elif column.name in insisted:
            continue
        elif column.name not in forms and (
            reason := _reason_to_leave_out(table, column, scale, has_vectors=has_vectors)
        ):
            left_out[column.name] = reason
        elif named or column.name in excluded:
            left_out[column.name] = NOT_CHOSEN
    in_order = {**named, **{column.name: column for column in table.columns}}
    chosen = [column for name, column in in_order.items() if name not in left_out]
    inputs = [
        replace(forms[column.name], weight=weights.get(column.name, 1))
        if column.name in forms and column.name not in treatments
        else _input(table, column, scale, treatments.get(column.name), weights.get(column.name, 1))
        for column in chosen
    ]
    plan = Plan(scale, inputs, left_out, label)
    if scale is Scale.AUTO and inputs:
        found = refined(table, inputs, rows, insisted, workers)
        left_out |= found.given_up
        in_file_order = {c.name: left_out[c.name] for c in table.columns if c.name in left_out}
        plan = Plan(
            scale, found.inputs, in_file_order, label, found.advice, found.columns, found.sample
        )
    if not plan.inputs:
        raise _nothing_to_cluster(table, left_out)
    return plan


def find_label(
    table: Table, selection: Selection, scale: Scale, clustered: set[str]
) -> Column | None:
    """The column that the clusters are compared with: the one named, or one called so."""
    if selection.label is not None:
        return table.find(selection.label)
    unwanted = {each.name for pattern in selection.exclude for each in table.matching(pattern)}
    for column in table.columns:
        called_so = scale is Scale.AUTO and column.name.casefold() in LABEL_NAMES
        is_label = called_so or table.known_roles.get(column.name) is Role.LABEL
        if is_label and column.kind is not Kind.VECTOR and column.name not in clustered | unwanted:
            return column
    return None


def _special_forms(table: Table, selection: Selection, excluded: set[str]) -> dict[str, Input]:
    """Columns that look constant, empty or like free text, and yet say something of each row."""
    forms, numbers = {}, []
    for column in table.columns:
        name, role = column.name, table.role(column)
        if name in excluded or _is_a_grouping(table, column):
            continue
        if role is Role.CONSTANT and column.missing > len(table.summary_rows):
            forms[name] = Input(name=name, treatment=Treatment.TICK, reason="a blank is no")
        elif role in (Role.FEATURE, Role.TEXT) and surveys.has_several_answers(column):
            forms[name] = Input(name=name, treatment=Treatment.ANSWERS, reason="a yes/no for each")
        elif role is Role.FEATURE and isinstance(column, NumberColumn):
            numbers.append(column)
    rows = np.setdiff1d(spread_rows(table.rows), table.summary_rows)
    turns = relations.taking_turns(numbers, rows) if selection.missing is Missing.MEAN else []
    # Two sensors can take turns too, and there a blank is only unknown.
    is_account = any(_ACCOUNT.search(column.name) for column in turns)
    for column in turns:
        forms[column.name] = Input(
            name=column.name,
            treatment=Treatment.NUMBER,
            reason="a blank is 0" if is_account else "takes turns with another",
            unit=column.unit,
            blank_is_zero=is_account,
        )
    return forms


def _is_a_grouping(table: Table, column: Column) -> bool:
    return column.name.casefold() in LABEL_NAMES or _was_added_by_saving(table, column)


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
    missing = column.missing - len(table.summary_rows)
    share = missing / max(table.rows - len(table.summary_rows), 1)
    if scale is not Scale.AUTO:
        if column.kind is not Kind.NUMBER:
            return Kind.YES_NO if column.kind is Kind.YES_NO else Role.TEXT
        return "more than a third empty" if share > 1 / 3 else ""
    if _is_a_grouping(table, column):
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


def _nothing_to_cluster(table: Table, left_out: dict[str, str]) -> DataError:
    if NOT_CHOSEN in left_out.values():
        return DataError("no column is left to cluster; exclude fewer, or name some with --columns")
    if table.rows == 1:
        return DataError(f"{table.name} has only one row of data; clustering takes two or more")
    texts = [each for each in table.columns if isinstance(each, TextColumn)]
    if any(each.typical_words > 2 for each in texts):
        return DataError(
            f"{table.name} has only texts, and k-means needs numbers; embed the texts first, and "
            "save the vectors as a column beside them (docs/embeddings.md has a recipe)"
        )
    found = some([f"{name} ({reason})" for name, reason in left_out.items()])
    return DataError(
        f"{table.name} has no column to cluster, only {found}; "
        "name one with --columns, or check --separator and --decimal"
    )
