"""The table of columns, and the selection being edited in it."""

from dataclasses import replace

import numpy as np
from rich.text import Text

from wine_tui.arrays import Array
from wine_tui.features.features import Features
from wine_tui.files.source import MISSING, SCALES, Selection
from wine_tui.report import summary
from wine_tui.table.table import Column
from wine_tui.ui.tables.fields import WIDEST_TEXT, Field, TableData
from wine_tui.wording import amount, some, visible

SCALE_HELP = {
    "standard": "every column counts the same",
    "none": "columns as they are",
    "log": "logarithm of skewed columns, then standard",
    "unit": "each row has length 1, for embeddings",
}
MISSING_HELP = {"drop": "rows with a gap are left out", "mean": "gaps get the column's mean"}


class ColumnChoice:
    def __init__(self, features: Features, selection: Selection) -> None:
        self._features, self._table = features, features.table
        self._used = list(features.columns)
        self._label = features.label
        self._scale, self._missing = features.scaling.method, selection.missing

    def toggle(self, place: int) -> str:
        """Returns why it cannot be done, if it cannot."""
        if place in self._used:
            self._used.remove(place)
        elif np.isnan(self._table.columns[place].low):
            return f"{self._table.columns[place].name} holds no numbers. b makes it the label."
        else:
            self._used = sorted([*self._used, place])
            self._label = None if self._label == place else self._label
        return ""

    def toggle_all(self) -> None:
        self._used = [] if self._used else self._measurements()

    def toggle_label(self, place: int) -> None:
        self._label = None if self._label == place else place
        self._used = [each for each in self._used if each != place]

    def next_scale(self) -> None:
        self._scale = SCALES[(SCALES.index(self._scale) + 1) % len(SCALES)]

    def next_missing(self) -> None:
        self._missing = MISSING[1 - MISSING.index(self._missing)]

    def selection(self) -> Selection | None:
        """In the fewest words that say it; None if no column is chosen."""
        if not self._used:
            return None
        names, usual, used = (
            [c.name for c in self._table.columns],
            self._measurements(),
            set(self._used),
        )
        chosen = Selection(
            label=None if self._label is None else names[self._label],
            scale=None if self._scale == self._table.default_scale else self._scale,
            missing=self._missing,
        )
        dropped = [place for place in usual if place not in used]
        if [place for place in usual if place in used] == self._used and len(dropped) < len(used):
            return replace(chosen, exclude=tuple(names[place] for place in dropped))
        return replace(chosen, columns=tuple(names[place] for place in self._used))

    def _measurements(self) -> list[int]:
        columns = enumerate(self._table.columns)
        return [place for place, column in columns if not column.reason and place != self._label]

    def header(self) -> Text:
        lines = [
            Text.assemble("Scaling  ", (self._scale, "bold"), f" · {SCALE_HELP[self._scale]}"),
            Text.assemble(
                "Missing  ", (self._missing, "bold"), f" · {MISSING_HELP[self._missing]}"
            ),
        ]
        notes = list(self._table.notes)
        if gaps := self._features.first_gaps(10):
            total = self._features.rows_skipped - len(self._table.summary_rows)
            more = f" and {total - len(gaps):,} more" * (total > len(gaps))
            notes.append(f"for a gap, row {some([str(row + 1) for row in gaps], 10)}{more}")
        lines += [Text(visible(f"Left out {'; '.join(notes)}"))] * bool(notes)
        return Text("\n").join(
            lines + [Text(visible(each)) for each in summary.advice(self._features)]
        )

    def data(self) -> TableData:
        columns, used = self._table.columns, set(self._used)

        def use(places: Array) -> list[str]:
            return [
                "[x]" if at in used else "label" if at == self._label else "[ ]" for at in places
            ]

        name_width = min(max(len(column.name) for column in columns), WIDEST_TEXT - 4)
        range_width = max(len(_range(column)) for column in columns[:200])
        fields = [
            Field("Use", 5, use, True),
            Field("Column", name_width, lambda at: [visible(columns[c].name) for c in at], True),
            Field("Type", 6, lambda at: [columns[c].kind for c in at], True),
            Field("Range", range_width, lambda at: [_range(columns[c]) for c in at]),
            Field("Missing", 7, lambda at: [f"{columns[c].missing:,}" for c in at]),
            Field("Left out as", 23, lambda at: [columns[c].reason for c in at], True),
        ]
        return TableData.of(len(columns), fields, frozen=2)


def _range(column: Column) -> str:
    if column.kind == "text" or np.isnan(column.low):
        return ""
    return f"{amount(column.low, 3)} to {amount(column.high, 3)}"
