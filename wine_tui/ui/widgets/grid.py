"""A DataTable that holds only the cells in view, so that its size does not matter.

A full one takes seconds to fill. A `Window` does the scrolling, and the cells are replaced.
"""

from collections.abc import Callable
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.coordinate import Coordinate
from textual.message import Message
from textual.widgets import DataTable

from wine_tui.ui.tables.fields import EMPTY, PADDING, TableData
from wine_tui.ui.tables.window import Window

WHEEL_ROWS = 3


class Grid(DataTable[Text], inherit_bindings=False):
    """Shows a `TableData`, and moves a cursor in it."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,k", "move(-1, 0)"),
        Binding("down,j", "move(1, 0)"),
        Binding("left,h", "move(0, -1)"),
        Binding("right,l", "move(0, 1)"),
        Binding("pageup", "page(-1)"),
        Binding("pagedown", "page(1)"),
        Binding("home", "jump(0)"),
        Binding("end", "jump(-1)"),
    ]

    class Moved(Message):
        """The user has moved the cursor."""

    class HeadingClicked(Message):
        """The user has clicked a heading, and the cursor is in its column."""

    def __init__(
        self,
        id: str,
        title: str = "",
        *,
        by_row: bool = False,
        moved: Callable[[int], None] | None = None,
    ) -> None:
        """`moved` hears of the cursor's row at once, before any redraw can put it back."""
        super().__init__(
            id=id,
            cursor_type="row" if by_row else "cell",
            cell_padding=PADDING,
            cursor_foreground_priority="renderable",
        )
        self.border_title = title
        self._report = moved
        self.window = Window(EMPTY, by_row=by_row)
        self._headings: list[Text] = []
        self._columns: list[list[Text]] = []

    def show(self, data: TableData, row: int | None = None) -> None:
        """Shows a table, with the cursor in that row or where it was."""
        self.window.show(data, self.window.row if row is None else row)
        self._fill()

    def on_resize(self) -> None:
        """Fills the new size."""
        self._fill()

    def action_move(self, rows: int, columns: int) -> None:
        """Moves the cursor."""
        self.window.move(rows, columns)
        self._moved()

    def action_page(self, pages: int) -> None:
        """Scrolls by whole pages."""
        self.window.scroll(pages * self.window.height)
        self._moved()

    def action_jump(self, row: int) -> None:
        """Goes to the first row for 0, and otherwise to the last."""
        self.action_move((self.window.data.rows if row else 0) - self.window.row, 0)

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        """Scrolls down."""
        self.window.scroll(WHEEL_ROWS)
        self._moved()

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        """Scrolls up."""
        self.window.scroll(-WHEEL_ROWS)
        self._moved()

    def on_click(self, event: events.Click) -> None:
        """Puts the cursor on the cell."""
        event.prevent_default()
        if (offset := event.get_content_offset(self)) is not None:
            self.window.point_at(offset.x, offset.y - 1)
            self._moved()
            if offset.y == 0:
                self.post_message(self.HeadingClicked())

    def _moved(self) -> None:
        self._fill()
        if self._report:
            self._report(self.window.row)
        self.post_message(self.Moved())

    def _fill(self) -> None:
        """Changes only what differs: every change redraws the table, and costs bytes."""
        window = self.window
        if not self.content_size:
            return
        headings, columns = window.cells(self.content_size.width, self.content_size.height - 1)
        if headings != self._headings or len(columns[0] if columns else ()) != self.row_count:
            self.clear(columns=True)
            for heading in headings:
                self.add_column(heading, width=heading.cell_len)
            self.add_rows(zip(*columns, strict=True))
        else:
            for place, (old, new) in enumerate(zip(self._columns, columns, strict=True)):
                for row in (row for row, cell in enumerate(new) if cell != old[row]):
                    self.update_cell_at(Coordinate(row, place), new[row])
        self._headings, self._columns = headings, columns
        self.cursor_coordinate = Coordinate(*window.cursor())
        if self.border_subtitle != (whereabouts := window.whereabouts()):
            self.border_subtitle = whereabouts
