"""The table of columns: what each holds, what is done with it, and why."""

from collections.abc import Callable

import numpy as np
from rich.cells import cell_len
from rich.text import Text

from wine_tui.arrays import Indices
from wine_tui.features.features import Features
from wine_tui.features.selection import Missing, Scale
from wine_tui.report.uses import uses
from wine_tui.table.columns import CategoryColumn, Column, NumberColumn, VectorColumn
from wine_tui.table.units import with_unit
from wine_tui.ui.state.dialogs.selection_draft import SelectionDraft
from wine_tui.ui.tables.fields import Field, TableData
from wine_tui.wording import amount, counted, visible

SCALE_HELP = {
    Scale.AUTO: "each column gets the treatment that suits it",
    Scale.STANDARD: "every number counts the same",
    Scale.NONE: "numbers as they are",
    Scale.LOG: "logarithm of skewed columns, then standard",
    Scale.UNIT: "each row has length 1, for embeddings",
}
MISSING_HELP = {
    Missing.DROP: "rows with a gap are left out",
    Missing.MEAN: "gaps are filled, so every row gets a cluster",
}
MEASURED_COLUMNS = 200
WIDEST_NAME = 20
LISTED_ROWS = 10


def settings_of(choice: SelectionDraft) -> list[tuple[str, str, str, str]]:
    """For the whole table: each setting's key, name, value and meaning."""
    scale, missing = choice.plan.scale, choice.selection.missing
    return [
        ("s", "Scaling", scale, SCALE_HELP[scale]),
        ("m", "Missing", missing, MISSING_HELP[missing]),
    ]


def title(choice: SelectionDraft) -> str:
    text = f"Columns · {len(choice.used):,} of {len(choice.table.columns):,} clustered"
    return visible(f"{text} · where {choice.selection.where}" if choice.selection.where else text)


def rows_left_out(features: Features) -> str:
    """Empty if there are none. It reads all rows."""
    table, parts = features.table, list(features.table.notes)
    if features.set_aside:
        parts.append(f"{counted(features.set_aside, 'row')} by --where")
    if count := features.rows_with_gaps:
        parts.append(f"{counted(count, 'row')} with missing values")
        if not features.set_aside:
            skipped = features.of_rows(np.zeros(len(features.points), bool), True)
            skipped[table.summary_rows] = False
            first = table.row_numbers(np.flatnonzero(skipped)[:LISTED_ROWS]).tolist()
            parts[-1] += f": {', '.join(map(str, first))}{', …' if count > len(first) else ''}"
    return visible(f"Left out {'; '.join(parts)}") if parts else ""


def columns_table(choice: SelectionDraft) -> TableData:
    columns, plan, used = choice.table.columns, choice.plan, choice.used
    use_of = uses(plan.inputs, plan.left_out, plan.scale)

    def field(
        heading: str, cell: Callable[[Column], str], *, widest: int = 60, left: bool = True
    ) -> Field:
        def cells(places: Indices) -> list[Text]:
            shown = (columns[place] for place in places)
            return [
                Text.assemble((visible(cell(each)), "" if each.name in used else "dim"))
                for each in shown
            ]

        width = max(cell_len(visible(cell(each))) for each in columns[:MEASURED_COLUMNS])
        return Field(heading, min(width, widest), cells, left)

    def treatment(column: Column) -> str:
        use = use_of[column.name]
        return f"{use.treatment} {use.weight}".rstrip()

    fields = [
        field("Use", lambda column: "[x]" if column.name in used else "[ ]"),
        field("Column", lambda column: column.name, widest=WIDEST_NAME),
        field("Holds", lambda column: column.kind),
        field("Used as", treatment),
        field("Why", lambda column: use_of[column.name].reason),
        field("Gaps", lambda column: f"{column.missing:,}" if column.missing else "", left=False),
        field("Values", _values),
    ]
    return TableData.of(len(columns), fields, frozen=2)


def _values(column: Column) -> str:
    if isinstance(column, NumberColumn) and np.isfinite(column.extent[0]):
        return " to ".join(with_unit(amount(each, 3), column.unit) for each in column.extent)
    if isinstance(column, CategoryColumn):
        return counted(len(column.names), "value")
    if isinstance(column, VectorColumn):
        return counted(column.vectors.shape[1], "number")
    return ""
