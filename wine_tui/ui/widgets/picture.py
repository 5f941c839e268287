"""Panels that show drawn lines."""

from itertools import zip_longest
from typing import ClassVar

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Offset, Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from wine_tui.ui.plot.canvas import Lines


class Drawing(Widget):
    """Repaints only the stretch of each line that has changed."""

    ALLOW_SELECT = False

    class Resized(Message):
        pass

    def __init__(self, id: str, title: str) -> None:
        super().__init__(id=id)
        self.border_title = title
        self._lines: Lines = []

    def show(self, lines: Lines) -> None:
        before, self._lines = self._lines, lines
        if len(before) != len(lines):
            self.refresh()
            return
        for y, (old, new) in enumerate(zip(before, lines, strict=True)):
            if old != new:
                pairs = enumerate(zip_longest(_cells(old), _cells(new)))
                if changed := [x for x, (was, now) in pairs if was != now]:
                    self.refresh(Region(changed[0], y, changed[-1] - changed[0] + 1, 1))

    def render_line(self, y: int) -> Strip:
        line = self._lines[y] if y < len(self._lines) else []
        return Strip(line).adjust_cell_length(self.size.width).apply_style(self.rich_style)

    def on_resize(self) -> None:
        self.post_message(self.Resized())


class Projection(Drawing, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h", "screen.turn(-1)"),
        Binding("right,l", "screen.turn(1)"),
    ]

    class Clicked(Message):
        def __init__(self, offset: Offset) -> None:
            super().__init__()
            self.offset = offset

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) is not None:
            self.post_message(self.Clicked(offset))


def _cells(line: list[Segment]) -> list[tuple[str, Style | None]]:
    """A space looks the same in any colour."""
    return [
        (glyph, style if glyph != " " or (style and style.reverse) else None)
        for text, style, _ in line
        for glyph in text
    ]
