"""The dialog that saves the rows, the centroids or the result."""

import os
from dataclasses import replace
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Static

from wine_tui.errors import UsageError
from wine_tui.files.writers.destination import AlreadyExists
from wine_tui.model.result import Ending, Result
from wine_tui.report.targets import Kind, Target
from wine_tui.ui.screens.base import Closable, Question
from wine_tui.ui.state.paths import suggested_name
from wine_tui.ui.widgets.bars import KeyBar
from wine_tui.wording import visible

CHOICES = {
    Kind.ROWS: "Rows       each with its cluster: .csv .tsv .parquet .npy",
    Kind.CENTROIDS: "Centroids  in the file's units, with sizes: the same",
    Kind.REPORT: "Report     one page to hand on: .html",
    Kind.RESULT: "Result     for --apply on other rows: .json",
}


class Save(Question[Target]):
    HEADING = "Save"
    KEYS: ClassVar = [("↑↓", "What to save"), ("Enter", "Save"), ("Esc", "Cancel")]
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,tab", "next_kind(1)"),
        Binding("up,shift+tab", "next_kind(-1)"),
    ]

    def __init__(self, result: Result) -> None:
        super().__init__(value=suggested_name(result.settings.source, Kind.ROWS))
        self._result, self._kind = result, Kind.ROWS
        self._choices = Static(id="choices")

    def contents(self) -> ComposeResult:
        yield self._choices
        yield self.line
        lead = (
            "To run it again, to its end:"
            if self._result.ending is Ending.STOPPED
            else "To repeat this result:"
        )
        yield Static(Content.assemble((lead, "dim"), "\n", self._result.command), id="command")

    def on_mount(self) -> None:
        self.action_next_kind(0)

    def action_next_kind(self, by: int) -> None:
        source, kinds = self._result.settings.source, list(Kind)
        untouched = self.line.value == suggested_name(source, self._kind)
        self._kind = kinds[(kinds.index(self._kind) + by) % len(kinds)]
        if untouched:
            self.line.value = suggested_name(source, self._kind)
            self.line.action_end()
        lines = (
            Content.styled(f"▶ {text}", "bold")
            if kind is self._kind
            else Content.styled(f"  {text}", "dim")
            for kind, text in CHOICES.items()
        )
        self._choices.update(Content("\n").join(lines))

    def understand(self, text: str) -> Target | None:
        if text in ("", "-"):
            raise UsageError("Type a file name.")
        target = Target(self._kind, os.path.expanduser(text))
        try:
            target.check(*self._result.settings.source.paths)
        except AlreadyExists:
            forced = replace(target, force=True)
            self.app.push_screen(Replace(text), lambda yes: self.answer(forced) if yes else None)
            return None
        return target


class Replace(Closable[bool]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("y", "yes"), Binding("n", "close")]

    def __init__(self, path: str) -> None:
        super().__init__()
        self._path = path

    def compose(self) -> ComposeResult:
        with Vertical(id="box") as box:
            box.border_title = "Replace?"
            yield Static(f"{visible(self._path)} exists.\n", markup=False)
            yield KeyBar([("y", "Replace it"), ("n", "Keep it")])

    def action_yes(self) -> None:
        self.answer(True)
