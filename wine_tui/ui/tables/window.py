"""The part of a table that is in view, and the cursor in it.

Scrolling is worked out here, on plain numbers, because the widget is only ever given what fits.
"""

import numpy as np
from rich.cells import cell_len
from rich.text import Text

from wine_tui.ui.look import cut_in_the_middle
from wine_tui.ui.tables.fields import PADDING, WIDEST_HEADING, Field, TableData

LEAST_TEXT = 8
"""A text column is cut to fit the room that is left, down to this width."""


class Window:
    """The cursor's row and column in a table, and which rows and columns are in view."""

    def __init__(self, data: TableData, *, by_row: bool) -> None:
        """With a cursor `by_row`, left and right scroll instead."""
        self.data = data
        self.row = self.column = self.top = 0
        self.height = 1
        self._by_row = by_row
        self._first = 0
        self._shown: dict[int, int] = {}
        """The width of each column in view."""
        self._fields: dict[int, Field] = {}

    def show(self, data: TableData, row: int) -> None:
        """Takes on a table, with the cursor in that row."""
        if data is not self.data:
            self.data, self._fields = data, {}
        self.move(row - self.row, 0)

    def move(self, rows: int, columns: int) -> None:
        """Moves the cursor, within the table."""
        if self._by_row and columns:
            hidden = max(self._shown, default=0) < self.data.columns - 1
            self._first = self.column = max(
                self._first + (columns if columns < 0 or hidden else 0), 0
            )
        else:
            self.column = _within(self.column + columns, self.data.columns)
        self.row = _within(self.row + rows, self.data.rows)

    def scroll(self, rows: int) -> None:
        """Moves the view and the cursor together."""
        self.top += rows
        self.move(rows, 0)

    def point_at(self, x: int, line: int) -> None:
        """Puts the cursor on the cell under a click. Line -1 is the headings."""
        ends = np.cumsum([width + 2 * PADDING for width in self._shown.values()])
        if self._shown and not self._by_row:
            self.column = list(self._shown)[_within(int(ends.searchsorted(x, "right")), len(ends))]
        if line >= 0:
            self.row = _within(self.top + line, self.data.rows)

    def cursor(self) -> tuple[int, int]:
        """The cursor's row and column among the cells in view."""
        shown = list(self._shown)
        return self.row - self.top, shown.index(self.column) if self.column in shown else 0

    def whereabouts(self) -> str:
        """Which rows are in view, with arrows to more columns; empty if everything is."""
        data, parts = self.data, []
        if data.rows > self.height:
            parts.append(f"{self.top + 1:,}–{self.top + self.height:,} of {data.rows:,}")
        left, right = self._first > data.frozen, max(self._shown, default=0) < data.columns - 1
        return " ".join([*parts, "←" * left + "→" * right]).strip()

    def cells(self, width: int, height: int) -> tuple[list[Text], list[list[Text]]]:
        """The headings and columns that fit, scrolled so that the cursor is among them."""
        self.height = max(height, 1)
        if not self.top - 1 <= self.row <= self.top + self.height:  # after a jump, show both sides
            self.top = self.row - self.height // 2
        self.top = min(max(self.top, self.row - self.height + 1), self.row)
        self.top = _within(self.top, self.data.rows - self.height + 1)
        self._first = max(min(self._first, self.column), self.data.frozen)
        self._shown = self._fit(width)
        while self.column not in self._shown and self._first < self.column:
            self._first += 1
            self._shown = self._fit(width)
        places = np.arange(self.top, min(self.top + self.height, self.data.rows))
        headings, columns = [], []
        for column, room in self._shown.items():
            field = self._fields[column]
            headings.append(_fitted(self._heading(column, room), room, left=field.left))
            cells = field.cells(places) if len(places) else []
            columns.append([_fitted(cell, room, left=field.left) for cell in cells])
        return headings, columns

    def _heading(self, column: int, room: int) -> Text | str:
        heading, arrow = self._fields[column].heading, self.data.arrow
        is_sorted = arrow is not None and arrow[0] == column
        if isinstance(heading, str) and cell_len(heading) > WIDEST_HEADING:
            heading = cut_in_the_middle(heading, room - is_sorted)
        if arrow is None or not is_sorted:
            return heading
        return str(heading)[: room - 1] + arrow[1]

    def _fit(self, room: int) -> dict[int, int]:
        shown: dict[int, int] = {}
        data, width = self.data, room
        for scrolling in (
            range(min(data.frozen, data.columns)),
            range(self._first, data.columns),
        ):
            for column in scrolling:
                if column not in self._fields:
                    self._fields[column] = data.field(column)
                field, room = self._fields[column], room - 2 * PADDING
                least = min(field.full_width, LEAST_TEXT if field.left else max(field.width, 5))
                if room < (1 if column == self._first else least):
                    return shown
                arrow = data.arrow is not None and data.arrow[0] == column
                shown[column] = min(field.full_width + arrow, room)
                if field.left and column < data.frozen <= self.column:
                    # A long text that stays in view must leave room for the cursor.
                    shown[column] = min(shown[column], max(width // 4, LEAST_TEXT))
                room -= shown[column]
        return shown


def _within(place: int, count: int) -> int:
    return max(min(place, count - 1), 0)


def _fitted(cell: str | Text, width: int, *, left: bool) -> Text:
    text = Text(cell, end="") if isinstance(cell, str) else cell.copy()
    text.no_wrap, text.end = True, ""
    text.truncate(width, overflow="ellipsis")
    text.align("left" if left else "right", width)
    return text
