"""The view of one whole row."""

import numpy as np
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Static

from wine_tui.model.result import Result
from wine_tui.ui.look import Look
from wine_tui.ui.screens.base import Closable
from wine_tui.ui.widgets.bars import Bar, KeyBar
from wine_tui.wording import visible


class RowDetails(Closable[None]):
    def __init__(self, result: Result, point: int, look: Look) -> None:
        """`point` is the row's place in `result.features.points`."""
        super().__init__()
        self._result, self._point, self._look = result, point, look

    def compose(self) -> ComposeResult:
        table = self._result.features.table
        row = self._result.features.table_rows(np.array([self._point]))
        lines = [visible(f"{column.name}: {column.cells(row)[0]}") for column in table.columns]
        yield Bar(f"Row {table.row_numbers(row)[0]}", classes="title")
        yield VerticalScroll(Static("\n".join(lines), markup=False))
        yield KeyBar([("Esc", "Close"), ("q", "Quit")])
