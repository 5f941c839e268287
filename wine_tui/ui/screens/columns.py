"""The view that says what is done with each column, and changes it.

Each edit may read all rows, so it waits its turn on a thread, and the keys go on working.
"""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Static

from wine_tui.features.selection import Selection
from wine_tui.progress import Progress
from wine_tui.table.columns import Column
from wine_tui.table.table import Table
from wine_tui.ui.screens.base import FullScreen
from wine_tui.ui.screens.prompt import AskAddition, AskGrouping
from wine_tui.ui.state.dialogs.drafts import Drafts
from wine_tui.ui.state.dialogs.selection_draft import SelectionDraft
from wine_tui.ui.state.runs.run import Run
from wine_tui.ui.tables import columns
from wine_tui.ui.tables.lines import wrapped
from wine_tui.ui.widgets.bars import KeyBar, set_titles
from wine_tui.ui.widgets.grid import Grid
from wine_tui.wording import comma_separated

COLUMNS_KEYS = [("space", "Use"), ("b", "Label"), ("t", "Treat"), ("+/-", "Weight")]
LEAST_WIDTH = 80
BOX_FRAME = 4
LINES_AROUND_TABLE = 8
"""The border, the settings, the space under them, and the keys."""


class ColumnsScreen(FullScreen[tuple[Selection, Table | None]]):
    """A box as large as its contents. Its answer is the new selection, and maybe its table."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "toggle_use"),
        Binding("a", "toggle_all"),
        Binding("b", "toggle_label"),
        Binding("t", "next_treatment"),
        Binding("plus,equals_sign", "next_weight(1)"),
        Binding("minus", "next_weight(-1)"),
        Binding("s", "next_scale"),
        Binding("m", "next_missing"),
        Binding("g", "group"),
        Binding("n", "new_column"),
        Binding("u", "undo"),
        Binding("enter", "apply"),
    ]

    def __init__(self, run: Run) -> None:
        super().__init__()
        self._run, self._drafts = run, Drafts(run)
        self._shown, self._note, self._box_width = self._drafts.current, "", LEAST_WIDTH
        self._box, self._settings = Vertical(id="box"), Static(id="choice")
        self._grid, self._keys = Grid("columns", by_row=True), KeyBar([])
        self._notes = Static(id="left-out", markup=False)

    def compose(self) -> ComposeResult:
        """The settings of the whole table, its columns, and the notes on the last run."""
        with self._box:
            yield from (self._settings, self._grid, self._notes, self._keys)

    def on_mount(self) -> None:
        """Shows the columns, and then the notes, which read all rows."""
        self._show()
        self.spawn("notes", self._find_notes)

    def on_resize(self) -> None:
        """Fits the box to the new size."""
        self._show()

    def action_toggle_use(self) -> None:
        """Uses the column under the cursor, or leaves it out."""
        self._edit_column(SelectionDraft.with_use_toggled)

    def action_toggle_all(self) -> None:
        """Leaves out all columns, or uses the usual ones."""
        self._edit(SelectionDraft.with_all_toggled)

    def action_toggle_label(self) -> None:
        """Makes the column under the cursor the label, or no longer the label."""
        self._edit_column(SelectionDraft.with_label_toggled)

    def action_next_treatment(self) -> None:
        """Gives the column under the cursor its next treatment."""
        self._edit_column(SelectionDraft.with_next_treatment)

    def action_next_weight(self, by: int) -> None:
        """Makes the column under the cursor count more or less."""
        self._edit_column(partial(SelectionDraft.with_next_weight, by=by))

    def action_next_scale(self) -> None:
        """Goes to the next scaling."""
        self._edit(SelectionDraft.with_next_scale)

    def action_next_missing(self) -> None:
        """Switches between filling missing values and leaving their rows out."""
        self._edit(SelectionDraft.with_next_missing)

    def action_group(self) -> None:
        """Asks for `--by`, and suggests the column under the cursor."""
        names = self._shown.selection.by or (self._column_name,)
        self.app.push_screen(
            AskGrouping(comma_separated(names), self.jobs, self._drafts.grouped), self._take
        )

    def action_new_column(self) -> None:
        """Asks for an `--add`. On a column that was added, it offers that one to be changed."""
        name, additions = self._column_name, dict(self._shown.selection.add)
        typed = f"{name}={additions[name]}" if name in additions else ""
        ask = AskAddition(
            typed, self.jobs, self._drafts.extended, grouped=bool(self._shown.selection.by)
        )
        self.app.push_screen(ask, self._take)

    def action_undo(self) -> None:
        """Takes back the last edit."""
        self._in_turn(self._drafts.undo)

    def action_apply(self) -> None:
        """Closes with the selection, once every edit before has been made."""

        async def apply() -> None:
            outcome = await self.jobs.call(self._drafts.outcome)
            self.answer(outcome if self._drafts.is_edited else None)

        self.spawn("apply", apply)

    @property
    def _column_name(self) -> str:
        return self._shown.table.columns[self._grid.window.row].name

    def _take(self, draft: SelectionDraft | None) -> None:
        if draft and draft is not self._drafts.current:
            self._drafts.add(draft)
            self._show()

    def _edit_column(self, edit: Callable[[SelectionDraft, Column], SelectionDraft]) -> None:
        name = self._column_name
        self._edit(lambda draft: edit(draft, draft.table.find(name)))

    def _edit(self, edit: Callable[[SelectionDraft], SelectionDraft]) -> None:
        self._in_turn(lambda: self._drafts.add(edit(self._drafts.current)))

    def _in_turn(self, change: Callable[[], None]) -> None:
        def work(_: Progress) -> None:
            change()

        async def show_change() -> None:
            await self.attempt(work)
            self._show()

        self.run_worker(show_change)  # type: ignore[arg-type]

    async def _find_notes(self) -> None:
        self._note = await self.jobs.call(lambda: columns.columns_notes(self._run))
        self._show()

    def _show(self) -> None:
        self._shown = draft = self._drafts.current
        lines = (
            Content.assemble(
                (key, "bold $text-accent"), f" {name:<9}", (value, "bold"), (f" · {meaning}", "dim")
            )
            for key, name, value, meaning in columns.table_settings(draft)
        )
        set_titles(self._box, columns.columns_title(draft))
        self._settings.update(Content("\n").join(lines))
        self._grid.show(table := columns.columns_table(draft))
        other = ("u", "Undo") if self._drafts.is_edited else ("a", "All/none")
        self._keys.show([*COLUMNS_KEYS, other, ("Enter", "Apply"), ("Esc", "Cancel")])

        width, height = self.app.size
        # It only grows, so that it holds still from one edit to the next.
        self._box.styles.width = self._box_width = max(self._box_width, table.width + BOX_FRAME)
        note = self._note if draft.table is self._run.features.table else ""
        notes = wrapped(note, min(self._box_width, width) - BOX_FRAME) if note else []
        notes = notes[: max(height - LINES_AROUND_TABLE - table.rows - 2, height // 6)]
        self._notes.update("\n".join(notes))
        self._notes.display = bool(notes)
        self._grid.styles.height = max(
            min(table.rows + 2, height - LINES_AROUND_TABLE - len(notes)), 3
        )
