"""The view that switches columns, scaling and the label."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from wine_tui.features.features import Features
from wine_tui.features.selection import Selection
from wine_tui.ui.screens.base import Closable
from wine_tui.ui.tables.columns import ColumnChoice
from wine_tui.ui.widgets.bars import Bar, KeyBar
from wine_tui.ui.widgets.grid import Grid

KEYS = [("s", "Scaling")]


class Columns(Closable[Selection]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("s", "next_scale"),
        Binding("enter", "apply"),
    ]

    def __init__(self, features: Features, selection: Selection) -> None:
        super().__init__()
        self._choice = ColumnChoice(features, selection)
        self._header = Static(id="choice")
        self._grid = Grid("columns", by_row=True)

    def compose(self) -> ComposeResult:
        yield Bar("Columns", classes="title")
        yield self._header
        yield self._grid
        yield KeyBar([*KEYS, ("Enter", "Apply"), ("Esc", "Cancel")])

    def on_mount(self) -> None:
        self._show()

    def action_next_scale(self) -> None:
        self._choice.next_scale()
        self._show()

    def action_apply(self) -> None:
        self.answer(self._choice.selection)

    def _show(self) -> None:
        self._header.update(self._choice.header())
        self._grid.show(self._choice.data())
