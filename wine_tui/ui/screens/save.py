"""The dialog that saves the rows, the centroids, the report or the result.

It only chooses the target. Writing may take long, and goes on under the main screen.
"""

from dataclasses import replace
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Static

from wine_tui.command.repeating import command_of
from wine_tui.files.writers.destination import AlreadyExists
from wine_tui.model.result import Ending, Result
from wine_tui.report.targets import Target
from wine_tui.ui.screens.base import Closable, Question
from wine_tui.ui.state.dialogs.save_form import SAVE_OPTIONS, SaveForm
from wine_tui.ui.widgets.bars import KeyBar
from wine_tui.wording import shortened, visible

LONGEST_COMMAND = 250


class Save(Question[Target]):
    """The dialog that asks what to save, and where. Its answer is a target that may be written."""

    HEADING = "Save"
    KEYS: ClassVar = [
        ("↑↓", "What to save"),
        ("Tab", "Format"),
        ("Enter", "Save"),
        ("Esc", "Cancel"),
    ]
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "next_choice(1)"),
        Binding("up", "next_choice(-1)"),
        Binding("tab", "next_format(1)"),
        Binding("shift+tab", "next_format(-1)"),
    ]

    def __init__(self, result: Result) -> None:
        self._result, self._choice = result, SaveForm(result.settings.source.stem)
        super().__init__(value=self._choice.suggested_name)
        self._choices, self._formats = Static(id="choices"), Static(id="formats")

    def contents(self) -> ComposeResult:
        """The things to save, the name, the formats, and the command that repeats the result."""
        stopped = self._result.ending is Ending.STOPPED
        lead = "To run it again, to its end:" if stopped else "To repeat this result:"
        command = shortened(command_of(self._result), LONGEST_COMMAND)
        yield from (self._choices, self.line, self._formats)
        yield Static(Content.assemble((lead, "dim"), "\n", command), id="command")

    def on_mount(self) -> None:
        """Shows the first choice."""
        self._show()

    def on_input_changed(self) -> None:
        """Shows the choice that the name makes."""
        self._show()

    def action_next_choice(self, by: int) -> None:
        """Goes to the next thing to save, or the one before."""
        self._rename(self._choice.move(by, self.line.value))

    def action_next_format(self, by: int) -> None:
        """Gives the name the next ending, or the one before."""
        self._rename(self._choice.in_next_format(by, self.line.value))

    def understand(self, text: str) -> Target | None:
        """The target; None while the user is asked whether to replace a file."""
        target = self._choice.target(text)
        try:
            target.check(*self._result.settings.source.paths)
        except AlreadyExists:
            forced = replace(target, force=True)
            self.app.push_screen(Replace(text), lambda yes: self.answer(forced) if yes else None)
            return None
        return target

    def _rename(self, name: str) -> None:
        self.line.value = name
        self.line.action_end()
        self._show()

    def _show(self) -> None:
        chosen, name = self._choice.chosen_for(self.line.value), self.line.value.strip().lower()
        lines = (
            Content.styled(f"▶ {each.text}", "bold")
            if each is chosen
            else Content.styled(f"  {each.text}", "dim")
            for each in SAVE_OPTIONS
        )
        self._choices.update(Content("\n").join(lines))
        formats = (
            Content.styled(each, "bold $text-accent" if name.endswith(each) else "dim")
            for each in chosen.formats
        )
        self._formats.update(Content("  ").join(formats))


class Replace(Closable[bool]):
    """Asks whether to replace a file."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("y", "yes"), Binding("n", "close")]

    def __init__(self, path: str) -> None:
        super().__init__()
        self._path = path

    def compose(self) -> ComposeResult:
        """The box."""
        with Vertical(id="box") as box:
            box.border_title = "Replace?"
            yield Static(f"{visible(self._path)} exists.\n", markup=False)
            yield KeyBar([("y", "Replace it"), ("n", "Keep it")])

    def action_yes(self) -> None:
        """Closes with a yes."""
        self.answer(True)
