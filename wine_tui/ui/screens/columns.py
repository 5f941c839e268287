"""The view that says what is done with each column, and changes it."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Static

from wine_tui.errors import DataError
from wine_tui.features.features import Features
from wine_tui.features.selection import Selection
from wine_tui.progress import Progress
from wine_tui.table.columns import Column
from wine_tui.ui.screens.base import FullScreen
from wine_tui.ui.state.dialogs.selection_draft import SelectionDraft
from wine_tui.ui.tables import columns
from wine_tui.ui.widgets.bars import Bar, KeyBar
from wine_tui.ui.widgets.grid import Grid

KEYS = [("space", "Use"), ("b", "Label"), ("t", "Treat"), ("+/-", "Weight"), ("a", "All/none")]


class ColumnsScreen(FullScreen[Selection]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "toggle_use"),
        Binding("a", "toggle_all"),
        Binding("b", "toggle_label"),
        Binding("t", "next_treatment"),
        Binding("plus,equals_sign", "next_weight(1)"),
        Binding("minus", "next_weight(-1)"),
        Binding("s", "next_scale"),
        Binding("m", "next_missing"),
        Binding("enter", "apply"),
    ]

    def __init__(self, features: Features, selection: Selection) -> None:
        super().__init__()
        self._features, self._choice = features, SelectionDraft.of(features, selection)
        self._at_first = self._choice
        self._title, self._settings = Bar(classes="title"), Static(id="choice")
        self._grid = Grid("columns", by_row=True)
        self._notes = Static(id="left-out", markup=False)

    def compose(self) -> ComposeResult:
        yield from (self._title, self._settings, self._grid, self._notes)
        yield KeyBar([*KEYS, ("Enter", "Apply"), ("Esc", "Cancel")])

    def on_mount(self) -> None:
        self._show()
        self.run_worker(self._show_rows_left_out)  # type: ignore[arg-type]

    def action_toggle_use(self) -> None:
        self._edit(partial(SelectionDraft.with_use_toggled, column=self._column))

    def action_toggle_all(self) -> None:
        self._edit(SelectionDraft.with_all_toggled)

    def action_toggle_label(self) -> None:
        self._edit(partial(SelectionDraft.with_label_toggled, column=self._column))

    def action_next_treatment(self) -> None:
        self._edit(partial(SelectionDraft.with_next_treatment, column=self._column))

    def action_next_weight(self, by: int) -> None:
        self._edit(partial(SelectionDraft.with_next_weight, column=self._column, by=by))

    def action_next_scale(self) -> None:
        self._edit(SelectionDraft.with_next_scale)

    def action_next_missing(self) -> None:
        self._edit(SelectionDraft.with_next_missing)

    def action_apply(self) -> None:
        def check(_: Progress) -> None:  # in a job, so that it follows every edit
            if not self._choice.used:
                raise DataError("Choose at least one column.")

        async def apply() -> None:
            if await self.attempt(check):
                self.answer(None if self._choice is self._at_first else self._choice.selection)

        self.run_worker(apply)  # type: ignore[arg-type]

    @property
    def _column(self) -> Column:
        return self._features.table.columns[self._grid.window.row]

    def _edit(self, edit: Callable[[SelectionDraft], SelectionDraft]) -> None:
        def change(_: Progress) -> None:
            self._choice = edit(self._choice)

        async def show_change() -> None:
            await self.attempt(change)
            self._show()

        self.run_worker(show_change)  # type: ignore[arg-type]

    async def _show_rows_left_out(self) -> None:
        note = await self.jobs.start(lambda _: columns.rows_left_out(self._features)).result()
        self._notes.update(note)
        self._notes.display = bool(note)

    def _show(self) -> None:
        lines = (
            Content.assemble(
                (key, "bold $text-accent"), f" {name}  ", (value, "bold"), (f" · {meaning}", "dim")
            )
            for key, name, value, meaning in columns.settings_of(self._choice)
        )
        self._title.show(columns.title(self._choice))
        self._settings.update(Content("\n").join(lines))
        self._grid.show(columns.columns_table(self._choice))
