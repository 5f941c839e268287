"""The ways of cutting lines into cells, and choosing one from a file's first lines.

A way fits if it gives most lines equally many cells. Where several do, as with 1,5;2,5, the right
one leaves the most cells that are numbers. Spaces also stand inside cells, so they come last.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple, Protocol, TypeAlias

from wine_tui.table.spelling import is_comment, is_number

NO_SEPARATOR = "\x1f"
JUDGED_LINES = 100
COLUMNS_FOR_SEPARATOR = 600
_RULE = re.compile(r"[\s|+:│┃┼├┤┬┴┌┐└┘╞╡╪╭╮╰╯]*[-=─━═]{2}[-=─━═\s|+:│┃┼├┤┬┴┌┐└┘╞╡╪╭╮╰╯]*")
_ROW_COUNT = re.compile(r"\(\d+ rows?\)|\d+ rows? in set.*")
_WORD = re.compile(r'"((?:[^"]|"")*)"(?!\S)|\S+')

csv.field_size_limit(2**31 - 1)

Row: TypeAlias = tuple[int, list[str]]
"""The line that a row starts on, counting from 0, and its cells."""


class QuoteError(Exception):
    """A quote in the row that starts on `line` does not close."""

    def __init__(self, line: int) -> None:
        self.line = line


class Dialect(Protocol):
    """A way of cutting lines into cells."""

    def split(self, lines: Iterable[str], *, strict: bool = False) -> Iterator[Row]:
        """The rows of those lines. `strict` raises `QuoteError` where a quote does not close."""


@dataclass(frozen=True)
class Separated:
    """CSV, with any separator."""

    separator: str
    padded: bool = False
    """Whether spaces stand between separators and quotes, as in `"a" , "b"`."""

    def split(self, lines: Iterable[str], *, strict: bool = False) -> Iterator[Row]:
        """The rows, of which a quoted one may take several lines."""
        if self.padded:
            mark = re.escape(self.separator)
            after_quote = re.compile(rf'(?<=[^"{mark}]") +(?={mark}|\r?$)')
            lines = (after_quote.sub("", line) for line in lines)
        reader = csv.reader(
            lines, delimiter=self.separator, skipinitialspace=self.padded, strict=strict
        )
        start = 0
        try:
            for cells in reader:
                yield start, cells
                start = reader.line_num
        except csv.Error as error:
            raise QuoteError(start) from error


@dataclass(frozen=True)
class Spaced:
    """The dialect in which any run of spaces parts cells."""

    width: int | None = None
    """If set, the last of that many columns takes the rest of the line, as in the output of ps."""

    def split(self, lines: Iterable[str], *, strict: bool = False) -> Iterator[Row]:
        """A row for each line. Quotes keep a cell's spaces in it."""
        for number, line in enumerate(lines):
            line = line.strip()
            if '"' not in line and line.isascii():
                yield number, line.split(None, self.width - 1 if self.width else -1)
                continue
            words = list(_WORD.finditer(line.replace("\xa0", "_").replace("\u202f", "_")))
            cells = [
                line[w.start() : w.end()]
                if w[1] is None
                else line[w.start() + 1 : w.end() - 1].replace('""', '"')
                for w in words
            ]
            if self.width and len(cells) > self.width:
                cells[self.width - 1 :] = [line[words[self.width - 1].start() :]]
            yield number, cells


class Aligned:
    """Columns are two or more spaces apart, and single spaces stand inside cells."""

    def split(self, lines: Iterable[str], *, strict: bool = False) -> Iterator[Row]:
        """A row for each line."""
        return enumerate(re.split(r"\s{2,}|\t", line.strip()) for line in lines)


@dataclass(frozen=True)
class Ruled:
    """A table with rules, as Markdown, psql, mysql and sqlite3 draw it."""

    starts: tuple[int, ...] = ()
    """Where each column starts, if no bars part them."""
    framed: bool = False

    def split(self, lines: Iterable[str], *, strict: bool = False) -> Iterator[Row]:
        """A row for each line that is no rule and no count of rows."""
        for number, line in enumerate(lines):
            bare = line.strip()
            if not bare or _is_rule(bare) or _ROW_COUNT.fullmatch(bare):
                continue
            if self.starts:
                cells = [
                    line[a:b] for a, b in zip(self.starts, (*self.starts[1:], None), strict=True)
                ]
            else:
                cells = re.split(r"(?<!\\)[|│┃]", bare)
                if self.framed and len(cells) > 2:
                    cells = cells[1:] if cells[-1] else cells[1:-1]
            yield number, [cell.strip().replace("\\|", "|") for cell in cells]


def is_blank(cells: Iterable[str]) -> bool:
    """Whether a row has nothing but spaces and separators."""
    return not any(cell.strip(" \t\r\n,;\xa0\x1a") for cell in cells)


def first_rows(lines: list[str], dialect: Dialect, most: int) -> list[Row]:
    """Rows that are not blank. A bad quote ends them; reading the whole file reports it."""
    rows: list[Row] = []
    with suppress(QuoteError):
        rows.extend(islice((row for row in dialect.split(lines) if not is_blank(row[1])), most))
    return rows


def choose_dialect(lines: list[str], separator: str | None, decimal: str | None) -> Dialect:
    """The dialect that cuts the most lines into equally many cells, and most cells into numbers."""
    if separator is not None:
        return _spaced(lines) if separator == " " else _separated(lines, separator)
    if ruled := _ruled(lines):
        return ruled
    lines = [line for line in lines if line.strip() and not is_comment(line)] or lines
    if _is_one_column(lines, decimal):
        return Separated(NO_SEPARATOR)
    marks = [mark for mark in "\t;|," if any(mark in line for line in lines)]
    cuts = [_cut(lines, _separated(lines, mark)) for mark in marks]
    if any(cut.even == 1 and cut.is_named for cut in cuts):
        # Valid CSV is read as it stands, unless its header holds another separator too.
        cuts = [cut for cut, mark in zip(cuts, marks, strict=True) if mark in lines[0]]
    elif plain := [cut for cut in cuts if cut.plainly_fits]:
        cuts = [cut for cut in cuts if cut.is_table or cut in plain]
    else:
        by_spaces = (_cut(lines, dialect) for dialect in (_spaced(lines), Aligned()))
        cuts = [cut for cut in cuts if cut.even > 0.5 or cut.is_table]
        cuts += [cut for cut in by_spaces if cut.is_table]
    if not cuts:
        return Separated(NO_SEPARATOR)
    best = max(cuts, key=lambda cut: (cut.numbers * cut.even, cut.is_named, cut.even)).dialect
    return Spaced() if best == Separated("\t") and _has_doubled_tabs(lines) else best


def _is_rule(line: str) -> bool:
    return bool(_RULE.fullmatch(line[:2000]))


def _ruled(lines: list[str]) -> Ruled | None:
    """A rule among the first lines shows it."""
    top = [line.rstrip() for line in lines if line.strip()][:12]
    for place, rule in enumerate(top[:-1]):
        if not _is_rule(rule):
            continue
        below = top[place + 1]
        if re.search("[|+│┼┬]", rule) and re.search("[|│┃]", below):
            return Ruled(framed=not re.match(r"\s*[-=─:]", rule))
        if place == 1 and re.fullmatch(r"-+(?: +-+)+", rule):
            return Ruled(starts=tuple(dashes.start() for dashes in re.finditer("-+", rule)))
    return None


def _separated(lines: list[str], separator: str) -> Separated:
    """Valid CSV is read as it stands: a quote after a space is padding only where it is not."""
    if any(' "' in line or '" ' in line for line in lines):
        try:
            rows = list(islice(Separated(separator).split(lines, strict=True), JUDGED_LINES // 2))
        except QuoteError:
            mark = re.escape(separator)
            return Separated(
                separator, padded=any(re.search(rf'" +(?:{mark}|\r?$)', line) for line in lines)
            )
        return Separated(
            separator, padded=any(re.match(' +"', cell) for _, cells in rows for cell in cells)
        )
    return Separated(separator)


def _spaced(lines: list[str]) -> Spaced:
    """If lines differ only in the words at their ends, those are all one last column."""
    rows = [cells for _, cells in first_rows(lines, Spaced(), JUDGED_LINES)]
    body = [cells for cells in rows[1:] if any(map(is_number, cells[:50]))]
    if not body:
        return Spaced()
    width = min(map(len, body))
    if not any(map(is_number, rows[0][:50])) and 2 * len(rows[0]) > width:
        width = min(width, len(rows[0])) if len(set(map(len, body))) > 1 else width
    ends_in_words = 2 * sum(is_number(cells[width - 1]) for cells in body) < len(body)
    keeps_numbers = any(
        all(is_number(cells[at]) for cells in body) for at in range(min(width - 1, 50))
    )
    return Spaced(width) if ends_in_words and keeps_numbers else Spaced()


class _Cut(NamedTuple):
    """What a dialect makes of the first lines."""

    dialect: Dialect
    even: float = 0
    """The share of the rows that have the usual number of cells, which is more than one."""
    numbers: float = 0
    """The share of their cells that are numbers."""
    is_named: bool = False
    """Whether the first of them could be a header: no cell of it starts with a number."""
    is_table: bool = False
    """Whether they have a column of numbers, or are all the rows: unlike sentences cut up."""

    @property
    def plainly_fits(self) -> bool:
        """Whether it gives a header over even rows or numbers; or, in every row, mostly numbers."""
        if self.is_named:
            return self.even > 0.5 or self.numbers > 0.5
        return self.even == 1 and self.numbers > 0.5


def _cut(lines: list[str], dialect: Dialect) -> _Cut:
    rows = [cells for _, cells in first_rows(lines, dialect, JUDGED_LINES)]
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    if not widths:
        return _Cut(dialect)
    width = max(reversed(widths.items()), key=lambda item: item[1])[0]
    even = [cells for cells in rows if len(cells) == width]
    starts = [word for cell in even[0][:COLUMNS_FOR_SEPARATOR] for word in cell.split()[:1]]
    is_named = len(even) > 1 and not any(map(is_number, starts))
    lower = even[is_named:][-max(COLUMNS_FOR_SEPARATOR // width, 1) :]
    # Cut at commas, `1,5 200,5` would have the number `5 200` in its middle.
    by_commas = dialect == Separated(",")
    columns = [
        [
            is_number(cell) and not (by_commas and re.search(r"\d \d", cell))
            for cell in cells
            if cell.strip()
        ]
        for cells in islice(zip(*lower, strict=True), COLUMNS_FOR_SEPARATOR)
    ]
    has_numbers = any(2 * sum(column) > len(column) for column in columns)
    return _Cut(
        dialect,
        even=len(even) / len(rows),
        numbers=sum(map(sum, columns)) / sum(map(len, columns)),
        is_named=is_named,
        is_table=len(even) == len(rows) or (has_numbers and 3 * len(even) > len(rows)),
    )


def _is_one_column(lines: list[str], decimal: str | None) -> bool:
    """Each line is one number, and either none could be two or a lone name stands above."""
    cells = [line.strip().strip('"') for line in lines[:200]]
    numbers = [cell for cell in cells if is_number(cell)]
    if len(numbers) * 2 < len(cells) - 1 or not numbers:
        return False
    if decimal == "," or not any(re.search(r"[,\s]", cell) for cell in numbers):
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
