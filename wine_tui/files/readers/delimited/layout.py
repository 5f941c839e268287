"""Where the table starts in its first rows, and what its columns are called."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from wine_tui.errors import DataError
from wine_tui.files.cells.spelling import is_comment, is_missing, is_number
from wine_tui.files.readers.delimited.dialect import Row
from wine_tui.files.source import Source
from wine_tui.table.table import check_width
from wine_tui.wording import counted

SAMPLE_ROWS = 300
JUDGED_COLUMNS = 200
YEAR, NEAR_YEAR = r"(19|20)\d\d|2100", r"(1[6-9]|2[0-4])\d\d"
FIRST_NAMES = {"id", "name", "sample", "label", "country", "region", "time", "date", "index"}
FIRST_NAMES |= {"item", "day", "hour", "subject", "respondent", "wavelength", "gene"}
"""Beside one of these, numbers are names too."""


@dataclass(frozen=True)
class Layout:
    header: list[str]
    """One name a column, as typed; empty where there is none."""
    body: list[Row]
    """The first rows of data."""
    notes: tuple[str, ...]


def find_layout(rows: list[Row], name: str, source: Source) -> Layout:
    """`rows` are those of the file's start that are not blank."""
    if not rows:
        raise DataError(f"{name} has no rows of data")
    check_width(max(len(cells) for _, cells in rows))
    judge = _Judge(rows, source)
    first = 0 if source.skip is not None else judge.first_row()
    named = judge.is_header(first) if source.header is None else source.header
    body = rows[first + named :]
    if not body:
        raise DataError(f"{name} has no rows of data below its header")
    header = rows[first][1] if named else []
    if named and is_comment(header[0]) and header[0].strip("# %/"):
        header = [header[0].lstrip("# %/"), *header[1:]]
    elif named and is_comment(header[0]) and len(header) == judge.width + 1:
        header = header[1:]
    fitted = _fitted(header, body, judge)
    if fitted is None and source.header is None and body[0][0] > rows[first][0] + 1:
        fitted, first = [""] * judge.width, first + 1  # a title, with a blank line below it
    if fitted is None:
        raise DataError(
            f"{name} has {counted(len(header), 'name')} but {judge.width} cells on line "
            f"{body[0][0] + 1}; mend the header, set --separator or --decimal, "
            f"or read without it: --skip {body[0][0]} --no-header"
        )
    notes = [f"{counted(first, 'line')} above the table"] if first else []
    if source.header is None and 2 * sum(map(is_number, fitted[:200])) >= len(fitted[:200]):
        notes.append("the first row, taken as names (--no-header keeps it)")
    return Layout(fitted, body, tuple(notes))


class _Judge:
    """Tells titles, names and data apart by what the columns further down hold."""

    def __init__(self, numbered: list[Row], source: Source) -> None:
        self._lines = [line for line, _ in numbered]
        self._rows = rows = [cells for _, cells in numbered]
        self._na = source.na
        lower = [cells for cells in rows[len(rows) // 3 :] if not is_comment(cells[0])] or rows
        widths = Counter(len(cells) for cells in lower if len(cells) > 1) or Counter([1])
        self.width = max(reversed(widths.items()), key=lambda item: item[1])[0]
        self._lower = [cells for cells in lower if len(cells) == self.width][-60:] or lower
        self._filled = sorted(map(_filled, self._lower))[len(self._lower) // 2]
        judged = range(min(self.width, JUDGED_COLUMNS))
        self.numeric = [place for place in judged if self._holds_numbers(place)]

    def first_row(self) -> int:
        """The header, or else the first row of data."""
        top = range(self._below_preamble(), min(len(self._rows), 100))
        wide = [row for row in top if self._is_wide(row)] or [0]
        plain = [row for row in wide if not is_comment(self._rows[row][0])] or wide
        data = next((row for row in plain if self._is_data(row)), plain[-1] + 1)
        names = [row for row in plain if row < data and self.is_header(row)]
        if names and (self.width == 1 or self._numbers(names[-1])):
            return names[-1]
        if names:
            # Of equally full rows, the first: taking a later one could cost a row of data.
            return max(names, key=lambda row: len(set(self._rows[row]) - {""}))
        if data - 1 in wide and len(self._rows[data - 1]) - self.width in (0, 1):
            return data - 1  # a header written as a comment, or a row with gaps
        # Narrow rows of numbers above are data with gaps, not titles.
        while data and self._numbers(data - 1) > self._words(data - 1):
            data -= 1
        return min(data, len(self._rows) - 1)

    def _below_preamble(self) -> int:
        """A full header after a blank line outranks a few rows such as `Year,2024` above it."""
        for row in range(1, min(len(self._rows) // 2, 20)):
            after_blank = self._lines[row] > self._lines[row - 1] + 1
            narrow = all(_filled(cells) <= 2 for cells in self._rows[:row])
            if after_blank and narrow and 0 < len(self.numeric) == self._words(row):
                return row
        return 0

    def is_header(self, row: int) -> bool:
        cells = self._rows[row]
        if not self.numeric or (is_comment(cells[0]) and not is_number(cells[-1])):
            return not any(map(is_number, cells))
        words = self._words(row)
        if len(cells) != self.width:
            words = max(words, sum(map(self._is_word, cells)) - self.width + len(self.numeric))
        numbers = self._numbers(row)
        if not words and not numbers:  # names over the text columns alone, or a row of gaps
            return (
                row == 0
                and any(map(self._is_word, cells))
                and not any(map(is_missing, filter(None, cells)))
            )
        if words > numbers:
            return True
        if cells[0].strip().lower() in FIRST_NAMES and self._is_word(cells[0]):
            return all(other[0] != cells[0] for other in self._lower if other is not cells)
        return self._are_numbered_names(row)

    def _is_data(self, row: int) -> bool:
        if not self._numbers(row) or self.is_header(row):
            return not self.numeric and row > 0
        # `Year,2024` above a fuller header describes the file.
        fuller = (
            later
            for later in range(row + 1, min(row + 12, len(self._rows) - 1))
            if _filled(self._rows[later]) > _filled(self._rows[row]) == 2
        )
        later = next(fuller, None)
        return later is None or not self.is_header(later)

    def _is_wide(self, row: int) -> bool:
        cells = self._rows[row]
        if len(cells) == self.width == 2 and not cells[0].strip():
            return True
        return _filled(cells) >= max(min(2, self._filled), self._filled / 2)

    def _are_numbered_names(self, row: int) -> bool:
        """Years, wavelengths, or the 0, 1, 2 that a data frame without names is saved with."""
        typed = [cell.strip() for cell in self._under_numbers(row) if is_number(cell)]
        if not typed or not all(re.fullmatch(r"\d+(\.\d+)?", cell) for cell in typed):
            return False
        cells, names = self._rows[row], [float(cell) for cell in typed]
        places = [at for at in self.numeric if at < len(cells) and is_number(cells[at])]
        others = [other for other in self._lower if other is not cells and len(other) > places[-1]]
        below = [other[place].strip() for other in others for place in places]
        steps = {round(later - earlier, 6) for earlier, later in pairwise(names)}
        if all(re.fullmatch(YEAR, cell) for cell in typed):
            in_order = all(0 < step <= 25 for step in steps) or steps in ({-1}, {-5}, {-10})
            in_order |= len(set(names)) < len(names) - 1  # repeated under merged cells
            named = len(names) > 1 or any(map(self._is_word, cells))
            return in_order and named and not any(re.fullmatch(NEAR_YEAR, cell) for cell in below)
        unlike = all(map(str.isdigit, typed)) and not any(map(str.isdigit, below))
        enough = len(others) >= (12 if 0 in self.numeric else 3)
        if unlike and enough and len(names) >= 3 and min(steps) > 0:
            return True
        if len(names) >= 6:
            return (
                len(steps) == 1 and 0 not in steps and not self._are_evenly_spaced(others, places)
            )
        counting = typed == [str(place) for place in range(len(typed))] and len(typed) > 1
        return counting and len(self._rows) > 5 and not any(map(str.isdigit, below))

    @staticmethod
    def _are_evenly_spaced(rows: list[list[str]], places: list[int]) -> bool:
        """Whether such a row is nothing special in this table."""
        try:
            values = [float(rows[0][place]) for place in places]
        except (ValueError, IndexError):
            return False
        return len({round(later - earlier, 6) for earlier, later in pairwise(values)}) == 1

    def _holds_numbers(self, place: int) -> bool:
        cells = [cells[place] for cells in self._lower if place < len(cells)]
        numbers = sum(map(is_number, cells))
        return numbers > 0 and numbers >= sum(map(self._is_word, cells))

    def _is_word(self, cell: str) -> bool:
        return not is_missing(cell, self._na) and not is_number(cell)

    def _under_numbers(self, row: int) -> list[str]:
        cells = self._rows[row]
        return [cells[place] for place in self.numeric if place < len(cells)]

    def _numbers(self, row: int) -> int:
        return sum(map(is_number, self._under_numbers(row)))

    def _words(self, row: int) -> int:
        return sum(map(self._is_word, self._under_numbers(row)))


def _filled(cells: list[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def _fitted(header: list[str], body: list[Row], judge: _Judge) -> list[str] | None:
    """The header with a name, or a gap, for every column; None if it is unclear which."""
    lacking = judge.width - len(header)
    if not header or lacking <= 0:
        return header + [""] * lacking
    unnamed = [cells[len(header) :] for _, cells in body]
    if not any(map(is_number, (cell for cells in unnamed for cell in cells))):
        return header + [""] * lacking
    firsts = [cells[0].strip() for _, cells in body]
    row_names = 0 not in judge.numeric or (
        all(map(str.isdigit, firsts)) and len(set(firsts)) == len(firsts) > 2
    )
    return ["", *header] if lacking == 1 and row_names else None  # as R writes tables
