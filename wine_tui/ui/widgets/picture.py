"""Panels that show drawn lines.

A whole plot is many kilobytes of colour codes, so only what has changed goes to the terminal.
"""

from collections.abc import Callable
from functools import partial
from itertools import zip_longest
from typing import ClassVar

from rich.cells import cell_len
from rich.segment import Segment
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Offset, Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from wine_tui.ui.plot.canvas import Lines, backdrop
from wine_tui.ui.state.jobs import JobQueue


class Drawing(Widget):
    """Repaints only the part of each line that has changed."""

    ALLOW_SELECT = False

    class Resized(Message):
        """The panel has a new size, and needs lines to match."""

    def __init__(self, id: str, title: str) -> None:
        super().__init__(id=id)
        self.border_title = title
        self._lines: Lines = []
        self._wanted: Callable[[tuple[int, int]], Lines] | None = None
        self._queue = JobQueue()

    def draw(self, lines_for: Callable[[tuple[int, int]], Lines]) -> None:
        """Shows the lines for its size, made on a thread. Of those that wait, only the last are."""
        is_drawing, self._wanted = self._wanted is not None, lines_for
        if not is_drawing:
            self.run_worker(self._draw_wanted)  # type: ignore[arg-type]

    async def _draw_wanted(self) -> None:
        while (wanted := self._wanted) is not None:
            if size := self.content_size:
                self.show(await self._queue.call(partial(wanted, size)))
            if self._wanted is wanted:
                self._wanted = None

    def show(self, lines: Lines) -> None:
        """Shows these lines."""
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
        """One line, filled to the panel's width."""
        line = self._lines[y] if y < len(self._lines) else []
        return Strip(line).adjust_cell_length(self.size.width).apply_style(self.rich_style)

    def on_resize(self) -> None:
        """Asks for lines of the new size."""
        self.post_message(self.Resized())


class PlotPanel(Drawing, can_focus=True):
    """The main screen's plot, which takes the arrows and the mouse."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h", "screen.pan(-1, 0)"),
        Binding("right,l", "screen.pan(1, 0)"),
        Binding("up,k", "screen.pan(0, 1)"),
        Binding("down,j", "screen.pan(0, -1)"),
    ]

    class Clicked(Message):
        """The user has clicked this cell."""

        def __init__(self, offset: Offset) -> None:
            super().__init__()
            self.offset = offset

    class Scrolled(Message):
        """The user has turned the wheel over this cell, to zoom by that many levels."""

        def __init__(self, offset: Offset, levels: int) -> None:
            super().__init__()
            self.offset, self.levels = offset, levels

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        """Asks to zoom in."""
        self.post_message(self.Scrolled(event.get_content_offset_capture(self), 1))

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        """Asks to zoom out."""
        self.post_message(self.Scrolled(event.get_content_offset_capture(self), -1))

    def on_click(self, event: events.Click) -> None:
        """Passes on a click inside the border."""
        if (offset := event.get_content_offset(self)) is not None:
            self.post_message(self.Clicked(offset))


def _cells(line: list[Segment]) -> list[tuple[str, object]]:
    """A space looks the same in any colour."""
    return [
        (glyph, backdrop(style) if glyph == " " else style)
        for text, style, _ in line
        for glyph in text
        for _ in range(cell_len(glyph))
    ]
