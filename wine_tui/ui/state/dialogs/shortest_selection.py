"""From the columns that someone wants to the options that say so in the fewest words.

The command that is printed on quitting should be one that a person would have typed:
`--exclude id`, and not a list of forty others.
"""

from collections.abc import Set
from dataclasses import replace

from wine_tui.engine import Workers
from wine_tui.errors import DataError
from wine_tui.features.building import rows_meeting
from wine_tui.features.planning import Plan, find_label, make_plan
from wine_tui.features.selection import Selection
from wine_tui.table.columns import Column
from wine_tui.table.table import Table

EXCEPTION_ROUNDS = 4
"""Of adding exceptions to a selection. If its plan still differs then, it is given up."""


def plan_for(table: Table, selection: Selection) -> Plan:
    """What a fit would do with each column of the table."""
    return make_plan(table, selection, rows_meeting(table, selection), Workers(1))


def shortest_selection(
    table: Table, like: Selection, used: Set[str], label: Column | None
) -> tuple[Selection, Plan]:
    """A selection `like` this one that gives exactly these columns and label, and its plan."""
    bare = without_columns(table, like, used, label)
    listed = replace(bare, columns=_in_order(table, used))
    starts = [bare, listed]
    if like.columns or like.exclude:  # which may be patterns
        starts.append(replace(bare, columns=like.columns, exclude=like.exclude))
    found: list[tuple[Selection, Plan]] = []
    refusal = DataError("those columns cannot be chosen together")
    for start in starts:
        if found and _words(start) >= min(_words(selection) for selection, _ in found):
            continue
        try:
            found.append(_with_exceptions(table, start, used, label))
        except DataError as error:
            refusal = error if start is listed else refusal
    if not found:
        raise refusal
    selection, plan = min(found, key=lambda each: _words(each[0]))
    unlabelled = replace(selection, label=None)
    is_implied = find_label(table, unlabelled, plan.scale, set(used)) is label
    return (unlabelled if is_implied else selection), plan


def without_columns(
    table: Table, selection: Selection, used: Set[str], label: Column | None
) -> Selection:
    """The selection with the label, and the treatments and weights of `used`, but no lists."""
    return replace(
        selection,
        columns=(),
        exclude=(),
        label=label.name if label else None,
        treat=tuple(pair for pair in selection.treat if table.find(pair[0]).name in used),
        weight=tuple(
            (name, weight)
            for name, weight in selection.weight
            if table.find(name).name in used and weight != 1
        ),
    )


def _with_exceptions(
    table: Table, selection: Selection, used: Set[str], label: Column | None
) -> tuple[Selection, Plan]:
    """Excludes what the planner adds, and insists on what it leaves out, by a weight of 1."""
    for _ in range(EXCEPTION_ROUNDS):
        plan = plan_for(table, selection)
        planned = {each.name for each in plan.inputs}
        unwanted = planned - used
        if plan.label and plan.label is not label and plan.label.name not in used:
            unwanted.add(plan.label.name)
        if not unwanted and planned == used:
            return selection, plan
        insisted = tuple((name, 1.0) for name in _in_order(table, used - planned))
        selection = replace(
            selection,
            exclude=selection.exclude + _in_order(table, unwanted),
            weight=selection.weight + insisted,
        )
    raise DataError("those columns cannot be chosen together")


def _in_order(table: Table, names: Set[str]) -> tuple[str, ...]:
    return tuple(column.name for column in table.columns if column.name in names)


def _words(selection: Selection) -> int:
    """About how long its command is: each option, and each name."""
    lists = sum(len(names) + 1 for names in (selection.columns, selection.exclude) if names)
    return lists + 2 * len(selection.weight)
