"""Splitting lines into cells, and choosing the separator from the first lines."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from wine_tui.files.cells.spelling import is_comment, is_number

SPACES = " "
GAPS = "  "
"""Columns aligned two or more spaces apart, with single spaces inside cells."""
NO_SEPARATOR = "\x1f"
SEPARATORS = ("\t", ";", "|", ",", SPACES, GAPS)
SAMPLE_CELLS = 3000

Row = tuple[int, list[str]]
"""The line that a row starts on, counting from 0, and its cells."""


def split(lines: Iterable[str], separator: str, strict: bool = False) -> Iterator[Row]:
    if separator == SPACES:
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    elif separator == GAPS:
        lines, separator = (re.sub(r"\s{2,}|\t", "\t", line.strip()) for line in lines), "\t"
    else:
        after_quote = re.compile(
            rf'(?<=[^"{re.escape(separator)}]") +(?={re.escape(separator)}|\r?$)'
        )
        lines = (after_quote.sub("", line) if '" ' in line else line for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    start = 0
    try:
        for cells in reader:
            yield start, cells
            start = reader.line_num
    except csv.Error as error:
        raise QuoteError(start) from error


class QuoteError(Exception):
    def __init__(self, line: int) -> None:
        self.line = line


def is_blank(cells: Iterable[str]) -> bool:
    return not any(cell.strip(" \t\r\n,;\xa0\x1a") for cell in cells)


def first_rows(lines: list[str], separator: str, most: int) -> list[Row]:
    """Rows that are not blank. A bad quote ends them; reading the whole file reports it."""
    rows: list[Row] = []
    with suppress(QuoteError):
        rows.extend(islice((row for row in split(lines, separator) if not is_blank(row[1])), most))
    return rows


def choose_separator(lines: list[str], decimal: str | None) -> str:
    """The one that cuts the most lines into equally many cells, and the most cells into numbers."""
    lines = [line for line in lines if line.strip() and not is_comment(line)] or lines
    if _is_one_column(lines, decimal):
        return NO_SEPARATOR
    scores = {separator: _score(lines, separator) for separator in SEPARATORS}
    best = max(scores, key=scores.__getitem__)
    if best == "\t" and _has_doubled_tabs(lines):
        return SPACES
    return best if scores[best][1] else NO_SEPARATOR


def _score(lines: list[str], separator: str) -> tuple[float, float]:
    if separator not in (SPACES, GAPS) and not any(separator in line for line in lines):
        return 0, 0
    rows = [cells for _, cells in first_rows(lines, separator, 200)]
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    if not widths:
        return 0, 0
    width, count = max(reversed(widths.items()), key=lambda item: item[1])
    even = [cells for cells in reversed(rows) if len(cells) == width]
    cells = list(islice((cell for cells in even for cell in cells if cell.strip()), SAMPLE_CELLS))
    share = count / len(rows)
    # Cut at commas, `1,5 200,5` would have the number `5 200` in its middle.
    numbers = sum(
        is_number(cell) and not (separator == "," and re.search(r"\d \d", cell)) for cell in cells
    ) / len(cells)
    # Spaces also stand inside cells, so any other separator that fits is the likelier.
    weight = {SPACES: 0.7, GAPS: 0.69}.get(separator, 1)
    if separator in (SPACES, GAPS) and sum(
        cell[-1] in ",;" or cell == "|" for cell in cells
    ) * 4 > len(cells):
        weight /= 10
    if len(even) > 1 and not any(map(is_number, even[-1][:100])):  # a header that fits
        weight *= 1.3
    return numbers * share * weight, share * weight


def _is_one_column(lines: list[str], decimal: str | None) -> bool:
    """Each line is one number, and either none could be two or a lone name stands above."""
    cells = [line.strip().strip('"') for line in lines[:200]]
    numbers = [cell for cell in cells if is_number(cell)]
    if len(numbers) * 2 < len(cells) - 1 or not numbers:
        return False
    if decimal == "," or not any(re.search("[, ]", cell) for cell in numbers):
        return sum(bool(re.search("[;\t|]", cell)) for cell in cells) * 2 < len(cells)
    first = cells.index(numbers[0])
    return first > 0 and not re.search(
        "[,;\t|]" if "," in "".join(numbers) else r"\s", cells[first - 1]
    )


def _has_doubled_tabs(lines: list[str]) -> bool:
    """Rows are uneven by tabs, and even by runs of them."""
    body = lines[1:200]
    by_tabs = {line.rstrip().count("\t") for line in body}
    by_runs = {len(line.split()) for line in body}
    return len(by_tabs) > 1 and by_runs == {min(by_tabs) + 1}
