"""The table of columns: what each holds, what is done with it, and why.

It shows the plan that a fit would make, so what is on screen is what `Enter` clusters.
"""

from collections.abc import Callable

import numpy as np
from rich.cells import cell_len
from rich.text import Text

from wine_tui.arrays import Indices
from wine_tui.features.features import Features
from wine_tui.features.selection import Missing, Scale
from wine_tui.report.uses import uses
from wine_tui.table.columns import CategoryColumn, Column, NumberColumn
from wine_tui.table.roles import Role
from wine_tui.table.units import with_unit
from wine_tui.table.vector_column import VectorColumn
from wine_tui.ui.look import cut_in_the_middle
from wine_tui.ui.state.dialogs.selection_draft import SelectionDraft
from wine_tui.ui.state.runs.run import Run
from wine_tui.ui.tables.fields import Field, TableData
from wine_tui.wording import amount, counted, some, visible

SCALE_HELP = {
    Scale.AUTO: "each column counts about the same, whatever its units",
    Scale.STANDARD: "every number counts the same",
    Scale.NONE: "numbers as they are",
    Scale.LOG: "logarithm of skewed columns, then standard",
    Scale.UNIT: "each row has length 1, for embeddings",
}
MISSING_HELP = {
    Missing.DROP: "rows with a missing value are left out",
    Missing.MEAN: "values are filled in, so every row gets a cluster",
}
GROUPED = "each of its values is one row"
NOT_GROUPED = "or make one row for each customer, say"
MEASURED_COLUMNS = 200
COLUMN_NAME_WIDTH = 24
WIDEST_CELL = 60
LISTED_ROWS = 10


def table_settings(draft: SelectionDraft) -> list[tuple[str, str, str, str]]:
    """The settings of the whole table: each one's key, name, value and meaning."""
    scale, missing = draft.plan.scale, draft.selection.missing
    by, added = some(draft.selection.by), some([name for name, _ in draft.selection.add])
    return [
        ("s", "Scaling", scale, SCALE_HELP[scale]),
        ("m", "Missing", missing, MISSING_HELP[missing]),
        ("g", "Group by", visible(by) or "nothing", GROUPED if by else NOT_GROUPED),
        ("n", "New", visible(added) or "none", "columns that are worked out from others"),
    ]


def columns_title(draft: SelectionDraft) -> str:
    """How many columns are clustered, and on which rows."""
    text = f"Columns · {len(draft.used):,} of {len(draft.table.columns):,} clustered"
    where = draft.loaded_for.where
    text += f" · {counted(draft.table.rows, 'group')}" if draft.selection.by else ""
    return visible(f"{text} · where {where}" if where else text)


def columns_notes(run: Run) -> str:
    """What the table of columns does not say about a run. It reads all rows."""
    others = [each for each in run.features.notes if not each.startswith("Left out")]
    sentences = [run.grouping_hint, _rows_left_out(run.features), *others]
    return " ".join(f"{each}." for each in sentences if each)


def _rows_left_out(features: Features) -> str:
    """Empty if there are none. It reads all rows."""
    table, parts = features.table, list(features.table.notes)
    if features.set_aside:
        parts.append(f"{counted(features.set_aside, 'row')} by --where")
    if count := features.rows_missing_values:
        parts.append(f"{counted(count, 'row')} with missing values")
        if not features.set_aside:
            skipped = features.of_rows(np.zeros(len(features.points), bool), True)
            skipped[table.summary_rows] = False
            first = table.row_numbers(np.flatnonzero(skipped)[:LISTED_ROWS]).tolist()
            parts[-1] += f": {', '.join(map(str, first))}{', …' if count > len(first) else ''}"
    return visible(f"Left out {'; '.join(parts)}") if parts else ""


def columns_table(draft: SelectionDraft) -> TableData:
    """A line for each column. Those that are not clustered are dim."""
    columns, plan, used = draft.table.columns, draft.plan, draft.used
    use_of = uses(plan.inputs, plan.left_out, plan.scale)

    def field(heading: str, cell: Callable[[Column], str], *, left: bool = True) -> Field:
        def cells(places: Indices) -> list[Text]:
            shown = (columns[place] for place in places)
            return [
                Text.assemble((visible(cell(each)), "" if each.name in used else "dim"))
                for each in shown
            ]

        width = max(cell_len(visible(cell(each))) for each in columns[:MEASURED_COLUMNS])
        width = max(width, len(columns) > MEASURED_COLUMNS)  # an empty column is left out
        return Field(heading, min(width, WIDEST_CELL), cells, left)

    def treatment(column: Column) -> str:
        use = use_of[column.name]
        return f"{use.treatment} {use.weight}".rstrip()

    def missing(column: Column) -> str:
        count = column.missing
        if isinstance(column, NumberColumn) and column.word_rows is not None:
            if draft.table.role(column) in (Role.CODE, Role.IDENTIFIER):
                count -= len(column.word_rows)
        return f"{count:,}" if count else ""

    fields = [
        field("Use", lambda column: "[x]" if column.name in used else "[ ]"),
        field("Column", lambda column: cut_in_the_middle(visible(column.name), COLUMN_NAME_WIDTH)),
        field("Holds", _holds),
        field("Used as", treatment),
        field("Why", lambda column: use_of[column.name].reason),
        field("Missing", missing, left=False),
        field("Values", _values),
    ]
    return TableData.of(len(columns), [each for each in fields if each.width], frozen=2)


def _holds(column: Column) -> str:
    is_a_flag = isinstance(column, NumberColumn) and column.extent == (0, 1) and column.is_whole
    return "0 or 1" if is_a_flag else column.kind


def _values(column: Column) -> str:
    if isinstance(column, NumberColumn) and np.isfinite(column.extent[0]):
        return " to ".join(with_unit(amount(each, 3), column.unit) for each in column.extent)
    if isinstance(column, CategoryColumn):
        return counted(len(column.names), "value")
    if isinstance(column, VectorColumn):
        return counted(column.vectors.shape[1], "number")
    return ""
