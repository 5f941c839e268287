"""Where the table starts in its first rows, and what its columns are called.

The rows further down show how wide the table is and which columns hold numbers. Above the first
row that looks like them, the first full row is the header; anything above that is a title. If
two rows are needed to name every column, their names are joined.
"""

import math
import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from wine_tui.errors import DataError
from wine_tui.files.options import ReadOptions
from wine_tui.files.readers.base import NoRows
from wine_tui.files.readers.delimited.dialect import Row
from wine_tui.table.spelling import is_comment, is_missing, is_number, unit_of
from wine_tui.table.table import check_width
from wine_tui.wording import counted

LAYOUT_ROWS = 300
JUDGED_COLUMNS = 200
BY_CHANCE = 0.02
ANSWER_KINDS = ("Response", "Open-Ended Response")
"""What survey tools write under a question that has one column."""


@dataclass(frozen=True)
class Layout:
    """A table's names, where its data starts, and notes on what was passed over."""

    header: list[str]
    """One name a column, as typed; empty where there is none."""
    body: list[Row]
    """The first rows of data."""
    notes: tuple[str, ...]

    @property
    def first_line(self) -> int:
        """The line of the first row of data, from 0."""
        return self.body[0][0]


def find_layout(rows: list[Row], name: str, options: ReadOptions) -> Layout:
    """Finds the header. `rows` are those of the file's start that are not blank."""
    if not rows:
        raise NoRows(f"{name} has no rows of data")
    check_width(max(len(cells) for _, cells in rows))
    shape = _Shape(rows, options.na)
    first, levels = (0, int(shape.is_names(0))) if options.skip is not None else shape.find_header()
    if options.readings and levels < 2:
        # A few rows do not show what a header is, but the names of the fitted columns do.
        named = (
            at
            for at, (_, cells) in enumerate(rows[:2])
            if options.readings.keys() <= set(map(str.strip, cells))
        )
        first, levels = next(((at, 1) for at in named), (first, levels))
    if options.header is not None:
        levels = max(levels, 1) if options.header else 0
    body = rows[first + levels :]
    if not body:
        raise NoRows(f"{name} has no rows of data below its header")
    header = _names([cells for _, cells in rows[first : first + levels]], shape.width)
    fitted = shape.fitted(header, body)
    if fitted is None and options.header is None and body[0][0] > rows[first][0] + 1:
        fitted, first = [""] * shape.width, first + 1  # a title, with a blank line below it
    if fitted is None:
        raise DataError(
            f"{name} has {counted(len(header), 'name')} but {shape.width} cells on line "
            f"{body[0][0] + 1}; mend the header, set --separator or --decimal, "
            f"or read without it: --skip {body[0][0]} --no-header"
        )
    notes = [f"{counted(first, 'line')} above the table"] if first else []
    if options.header is None and 2 * sum(map(is_number, fitted[:200])) >= len(fitted[:200]):
        notes.append("the first row, taken as names (--no-header keeps it)")
    return Layout(fitted, body, tuple(notes))


def _names(levels: list[list[str]], width: int) -> list[str]:
    if len(levels) == 2:
        upper, lower = ([cell.strip() for cell in level] + [""] * width for level in levels)
        names, group = [], ""
        for above, below in zip(upper[:width], lower, strict=False):
            group = above or (group if below else "")  # a merged cell spans those to its right
            names.append(group if below in ANSWER_KINDS else f"{group} {below}".strip())
        return names
    names = list(levels[0]) if levels else []
    if names and not names[0].strip("#%/ ") and names[0].strip() and len(names) > width:
        return names[1:]
    if names and re.fullmatch(r"(?:#|//) ?\w+", names[0].strip()):  # as numpy.savetxt writes it
        names[0] = names[0].lstrip("#/ ")
    return names


class _Shape:
    """What the rows further down are like."""

    def __init__(self, numbered: list[Row], na: tuple[str, ...]) -> None:
        self._lines = [line for line, _ in numbered]
        self._rows = rows = [cells for _, cells in numbered]
        self._na = na
        lower = [cells for cells in rows[len(rows) // 3 :] if not is_comment(cells[0])] or rows
        widths = Counter(len(cells) for cells in lower if len(cells) > 1) or Counter([1])
        self.width = max(reversed(widths.items()), key=lambda item: item[1])[0]
        self._lower = [cells for cells in lower if len(cells) == self.width][-40:] or lower
        self._filled = sorted(map(_filled, self._lower))[len(self._lower) // 2]
        self._numeric = [
            at for at in range(min(self.width, JUDGED_COLUMNS)) if self._holds_numbers(at)
        ]

    def find_header(self) -> tuple[int, int]:
        """The first row of the table, and how many rows of names it starts with."""
        if self._is_completed(0):
            return 0, 2
        full = [row for row in range(min(len(self._rows), 100)) if self._is_full(row)] or [0]
        data = next((row for row in full if self._is_data(row)), full[-1] + 1)
        names = [row for row in full if row < data and self.is_names(row)]
        fitting = [row for row in names[-1:] if len(self._rows[row]) - self.width in (0, 1)]
        names = [row for row in names if not is_comment(self._rows[row][0])] or fitting
        if not names:
            while data and self._numbers(data - 1) and self._can_start_data(data - 1):
                data -= 1  # a row of data with missing values
            return min(data, len(self._rows) - 1), 0
        titles = [
            row for row, below in pairwise(names) if self.width == 1 or self._is_title(row, below)
        ]
        names = [row for row in names if row > max(titles, default=-1)]
        joined = names[:2] == [names[0], names[0] + 1] and not self._names_every_column(names[0])
        return names[0], 2 if joined or self._is_completed(names[0]) else 1

    def is_names(self, row: int) -> bool:
        """Whether a row could be a header."""
        cells, numbers = self._rows[row], self._numbers(row)
        words = self._words(row)
        if len(cells) != self.width:
            words = max(words, sum(map(self._is_word, cells)) - self.width + len(self._numeric))
        if words or numbers:
            return words > len(numbers) or self._are_numbered_names(row)
        # Nothing stands over the numbers, so go by whether its words come again below.
        own = [(at, cell) for at, cell in enumerate(cells) if self._is_word(cell)]
        again = sum(
            any(other[at : at + 1] == [cell] for other in self._rows[row + 1 :])
            for at, cell in own[:50]
            if not self._is_ticked(at, cell)
        )
        is_first = not any(map(self._is_full, range(row))) or is_comment(self._rows[row - 1][0])
        return (
            is_first
            and not self._has_blank_ticks(row)
            and 2 * again < len(own[:50])
            and not any(map(is_missing, filter(None, cells)))
        )

    def fitted(self, header: list[str], body: list[Row]) -> list[str] | None:
        """The header with a name, perhaps empty, for every column; None if it is unclear which."""
        lacking = self.width - len(header)
        unnamed = (cell for _, cells in body for cell in cells[len(header) :])
        if not header or lacking <= 0 or not any(map(is_number, unnamed)):
            return header + [""] * lacking
        firsts = [cells[0].strip() for _, cells in body]
        counting = all(map(str.isdigit, firsts)) and len(set(firsts)) == len(firsts) > 2
        has_row_names = 0 not in self._numeric or counting  # as R writes tables
        return ["", *header] if lacking == 1 and has_row_names else None

    def _is_completed(self, row: int) -> bool:
        """Whether the next row names the columns under a question, and leaves the first alone."""
        if row + 2 >= len(self._rows) or self._numbers(row) or self._numbers(row + 1):
            return False
        upper, lower = ([cell.strip() for cell in self._rows[at]] for at in (row, row + 1))
        if not len(upper) == len(lower) == self.width or lower[0] or not upper[0]:
            return False
        return 1 < _filled(upper) < self.width and all(map(any, zip(upper, lower, strict=True)))

    def _has_blank_ticks(self, row: int) -> bool:
        cells = self._rows[row]
        return "" in cells[1:] and any(
            self._is_ticked(at, cell) for at, cell in enumerate(cells[:50]) if cell
        )

    def _is_ticked(self, place: int, word: str) -> bool:
        """Whether a column holds that word or nothing, as a survey's does under the same name."""
        return {cells[place] for cells in self._lower if place < len(cells)} == {word, ""}

    def _is_full(self, row: int) -> bool:
        cells = self._rows[row]
        if len(cells) == self.width == 2 and not cells[0].strip():
            return True
        return _filled(cells) >= max(min(2, self._filled), self._filled / 2)

    def _is_data(self, row: int) -> bool:
        if self.is_names(row) or is_comment(self._rows[row][0]):
            return False
        # A pair such as `Year,2024` above a header only describes the file.
        later = range(row + 1, min(row + 12, len(self._rows) // 2 + 1))
        return _filled(self._rows[row]) > 2 or not any(
            self._words(other) == len(self._numeric) > 0 and self._is_title(row, other)
            for other in later
        )

    def _can_start_data(self, row: int) -> bool:
        """Unlike `total 48` above what ls prints."""
        cells = self._rows[row]
        return not self._words(row) and (len(cells) == self.width or not self._is_word(cells[0]))

    def _is_title(self, row: int, below: int) -> bool:
        """Whether a row is set apart from a header below it, or is a short caption on top of it."""
        cells = self._rows[row]
        set_apart = self._lines[below] - self._lines[row] > below - row
        at_the_left = not any(cell.strip() for cell in cells[_filled(cells) :])
        fewer = _filled(cells) < _filled(self._rows[below])
        return (set_apart and _filled(cells) <= _filled(self._rows[below])) or (
            fewer and at_the_left and self._names_every_column(below)
        )

    def _names_every_column(self, row: int) -> bool:
        """But for the first, which is often an index."""
        names = [cell.strip() for cell in self._rows[row]]
        over_numbers = [names[at] if at < len(names) else "" for at in self._numeric if at]
        return (all(over_numbers) and len(set(over_numbers)) == len(over_numbers)) or (
            len(names) == self.width - 1 and all(names)
        )

    def _are_numbered_names(self, row: int) -> bool:
        """Years, wavelengths or 1, 2, 3: numbers in order, and unlike every row below."""
        typed = self._numbers(row)
        if not all(re.fullmatch(r"\d+(\.\d+)?", cell) for cell in typed):
            return False
        others = [self._numbers_of(cells) for cells in self._lower if cells is not self._rows[row]]
        below = [cell for cells in others for cell in cells]
        beside_a_word = any(map(self._is_word, self._rows[row]))
        steps = _steps(typed)
        if all(map(_is_year, typed)) and 2 * sum(map(_is_year, below)) < len(below):
            repeated = len(set(typed)) < len(typed) - 1  # under merged cells
            is_run = all(0 < step <= 25 for step in steps) or steps in ({-1}, {-5}, {-10})
            return repeated or (is_run and (bool(steps) or beside_a_word))
        if not steps or min(steps) <= 0 or not others:
            return False
        stands_out = (
            _wholeness(typed) not in {0, *map(_wholeness, others)}
            or (_is_run(typed) and not any(map(_is_run, others)))
            or _are_beyond(typed, below)
        )
        # How often a row of data would be in order, and be the one that stands out.
        chance = 1 / math.factorial(len(typed)) / (len(others) + 1)
        counts = steps == {1} and float(typed[0]) <= 1
        return stands_out and (beside_a_word or counts or chance < BY_CHANCE)

    def _holds_numbers(self, place: int) -> bool:
        cells = [cells[place] for cells in self._lower if place < len(cells)]
        numbers = sum(unit_of(cell) is not None for cell in cells)
        return numbers > 0 and numbers >= sum(map(self._is_word, cells))

    def _is_word(self, cell: str) -> bool:
        """A cell such as <0.1 is no number, but no name either."""
        return not is_missing(cell, self._na) and unit_of(cell.lstrip("<>≤≥~ ")) is None

    def _numbers_of(self, cells: list[str]) -> list[str]:
        return [
            cells[at].strip()
            for at in self._numeric
            if at < len(cells) and unit_of(cells[at]) is not None
        ]

    def _numbers(self, row: int) -> list[str]:
        return self._numbers_of(self._rows[row])

    def _words(self, row: int) -> int:
        cells = self._rows[row]
        return sum(self._is_word(cells[at]) for at in self._numeric if at < len(cells))


def _filled(cells: list[str]) -> int:
    return sum(map(bool, map(str.strip, cells)))


def _is_year(cell: str) -> bool:
    return len(cell) == 4 and cell.isdecimal() and 1900 <= int(cell) <= 2100


def _wholeness(cells: list[str]) -> int:
    """1 if most are whole numbers, -1 if most are not, and otherwise 0."""
    lead = 2 * sum(map(str.isdigit, cells)) - len(cells)
    return (lead > 0) - (lead < 0)


def _steps(cells: list[str]) -> set[float]:
    """The differences between neighbouring numbers; none if any is not plain."""
    try:
        return {round(float(later) - float(earlier), 6) for earlier, later in pairwise(cells)}
    except ValueError:
        return set()


def _are_beyond(typed: list[str], cells: list[str]) -> bool:
    """Whether they all lie far above the plain numbers in those cells."""
    others = [abs(float(cell)) for cell in cells if re.fullmatch(r"-?\d+(\.\d+)?", cell)]
    return bool(others) and float(typed[0]) > 10 * max(others)


def _is_run(cells: list[str]) -> bool:
    steps = _steps(cells)
    return len(cells) > 2 and len(steps) == 1 and min(steps) > 0
