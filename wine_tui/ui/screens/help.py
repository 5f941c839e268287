"""The list of keys."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, VerticalScroll
from textual.content import Content
from textual.widgets import Static

from wine_tui.ui.commands import GROUPS
from wine_tui.ui.screens.base import Closable
from wine_tui.ui.widgets.bars import Bar, KeyBar

MOVING = "Move in a table with the arrows, h j k l, PgUp, PgDn, Home, End or the mouse."


class Help(Closable[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("question_mark,f1", "close")]
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (76, "-wide")]  # noqa: RUF012

    def compose(self) -> ComposeResult:
        yield Bar("Keys", classes="title")
        groups = list(GROUPS)
        with VerticalScroll():
            with Container(id="groups"):
                for half in (groups[:2], groups[2:]):
                    yield Static(Content("\n\n").join(map(_group, half)))
            yield Static(MOVING, id="moving")
        yield KeyBar([("Esc", "Close"), ("q", "Quit")])


def _group(name: str) -> Content:
    lines = [
        Content.assemble((f"{command.shown:>6}", "bold $text-accent"), f"  {command.name}")
        for command in GROUPS[name]
        if command.shown
    ]
    return Content("\n").join([Content.styled(f"{'':8}{name}", "bold $text-primary"), *lines])
