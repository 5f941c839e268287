"""The table of columns, and the selection being edited in it."""

from dataclasses import replace

from wine_tui.features.features import Features
from wine_tui.features.selection import Scale, Selection
from wine_tui.ui.tables.fields import TableData, listed
from wine_tui.wording import visible


class ColumnChoice:
    def __init__(self, features: Features, selection: Selection) -> None:
        self._features = features
        self.selection = selection

    def next_scale(self) -> None:
        scales = list(Scale)
        now = self.selection.scale or self._features.space.scale
        scale = Scale.STANDARD if now is Scale.NONE else scales[scales.index(now) - 1]
        self.selection = replace(self.selection, scale=scale)

    def header(self) -> str:
        return f"Scaling  {self.selection.scale or self._features.space.scale}"

    def data(self) -> TableData:
        names = [column.name for column in self._features.table.columns]
        reasons = [visible(self._features.left_out.get(name, "")) for name in names]
        fields = [
            listed("Column", [visible(name) for name in names], left=True),
            listed("Left out as", reasons, left=True),
        ]
        return TableData.of(len(names), fields)
