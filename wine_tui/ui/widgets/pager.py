"""A panel of text that makes only the lines in view, so that its length does not matter.

A line may be given as a function, which is called only when it is drawn.
"""

from collections.abc import Callable, Sequence
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.widget import Widget

from wine_tui.ui.tables.lines import PagerLine
from wine_tui.ui.widgets.bars import set_titles

WHEEL_LINES = 3


class Pager(Widget):
    """Shows lines, and says which of them are in view."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,k", "move(-1)"),
        Binding("down,j", "move(1)"),
        Binding("pageup", "page(-1)"),
        Binding("pagedown", "page(1)"),
        Binding("home", "page(-1000000)"),
        Binding("end", "page(1000000)"),
    ]

    def __init__(self, id: str, *, can_focus: bool = False) -> None:
        super().__init__(id=id)
        self.can_focus = can_focus
        self._title = ""
        self._lines_for: Callable[[int], Sequence[PagerLine]] = lambda _: []
        self._lines: Sequence[PagerLine] = []
        self._heading: Callable[[int], Text] | None = None
        self._top = 0

    def show(
        self,
        title: str,
        lines_for: Callable[[int], Sequence[PagerLine]],
        *,
        heading: Callable[[int], Text] | None = None,
        first: int = 0,
    ) -> None:
        """Shows the lines of `lines_for`, under a `heading` that stays. Both take the width.

        Under a new title it scrolls to line `first`. Under the same, the place is kept.
        """
        if title != self._title:
            self._top = first
        self._title, self._lines_for, self._heading = title, lines_for, heading
        self.on_resize()

    def on_resize(self) -> None:
        """Makes the lines for the new width."""
        if self.size.width:
            self._lines = self._lines_for(self.size.width)
            self.action_move(0)

    def render(self) -> Text:
        """The heading and the lines in view."""
        heading = [self._heading(self.size.width)] if self._heading else []
        shown = [*heading, *self._lines[self._top : self._top + self._height]]
        return Text("\n").join(line if isinstance(line, Text) else line() for line in shown)

    @property
    def _height(self) -> int:
        return max(self.size.height - bool(self._heading), 1)

    def turn_page(self) -> None:
        """Shows the next page, and after the last the first."""
        at_end = self._top + self._height >= len(self._lines)
        self.action_move(-self._top if at_end else self._height)

    def action_page(self, pages: int) -> None:
        """Scrolls by whole pages."""
        self.action_move(pages * self._height)

    def action_move(self, lines: int) -> None:
        """Scrolls by that many lines."""
        count, height = len(self._lines), self._height
        self._top = max(min(self._top + lines, count - height), 0)
        place = f"{self._top + 1:,}–{self._top + height:,} of {count:,}"
        set_titles(self, self._title, place if count > height else "")
        self.refresh()

    def on_mouse_scroll_down(self) -> None:
        """Scrolls down."""
        self.action_move(WHEEL_LINES)

    def on_mouse_scroll_up(self) -> None:
        """Scrolls up."""
        self.action_move(-WHEEL_LINES)
