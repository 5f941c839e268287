"""Colouring rows by a column rather than by their cluster.

It shows whether the clusters match known groups, or follow one column. The colours are not the
clusters', or a match would be read into the picture where there is none.
"""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style

from wine_tui.arrays import Indices, Labels, Values
from wine_tui.errors import DataError
from wine_tui.table.columns import Column, Kind, NumberColumn
from wine_tui.ui.look import SHADE_MARKS, VALUE_MARKS, Look
from wine_tui.ui.plot.canvas import Lines
from wine_tui.wording import shortened, visible

MOST_COLOURED_VALUES = len(VALUE_MARKS)
LEGEND_ROWS = 2000
LONGEST_LEGEND_NAME = 16
REST_MARK = "?"


@dataclass(frozen=True, eq=False)
class Palette:
    """How each group of rows is drawn."""

    styles: list[Style]
    marks: list[str]


class Colouring:
    """A column's commonest values, or its quarters. The last group is for all other rows."""

    def __init__(self, column: Column, sample: Indices, look: Look) -> None:
        """`sample` is some of the table's rows, in random order."""
        self._column, self._sample = column, sample[:LEGEND_ROWS]
        self._numbers = _measurements(column)
        self._edges: Values = np.empty(0)
        if numbers := self._numbers:
            self._edges = np.unique(np.quantile(numbers.sample, [0.25, 0.5, 0.75], method="lower"))
            bounds = [numbers.show(edge) for edge in self._edges]
            self._names = [*(f"up to {bound}" for bound in bounds), "more"]
            styles, marks = look.ramp_of(len(self._names)), list(SHADE_MARKS)
        else:
            cells = column.cells(self._sample)
            commonest = dict(Counter(filter(None, cells)).most_common(MOST_COLOURED_VALUES))
            self._names = sorted(commonest)
            styles, marks = look.value_styles, list(VALUE_MARKS)
            if isinstance(column, NumberColumn):  # a rating or a count, whose values have an order
                self._names.sort(key=lambda name: column.values[self._sample[cells.index(name)]])
                styles = look.ramp_of(len(self._names))
        count = len(self._names)
        marks = [*marks[:count], REST_MARK] if look.marked else ["●"] * (count + 1)
        self.palette = Palette([*styles[:count], look.faint], marks)

    def groups(self, rows: Indices) -> Labels:
        """The group of each of these rows of the table, as a place in `palette`."""
        rest = len(self._names)
        if self._numbers:
            values = self._numbers.values[rows]
            return np.where(np.isfinite(values), self._edges.searchsorted(values), rest)
        places = {name: place for place, name in enumerate(self._names)}
        return np.array([places.get(cell, rest) for cell in self._column.cells(rows)], int)

    def legend(self, width: int) -> Lines:
        """Each group's mark and name, in lines of at most that width."""
        column, names = self._column.name, list(self._names)
        names = [name.removeprefix(f"{column} ") for name in names]
        if (self.groups(self._sample) == len(names)).any():
            names.append("none" if self._numbers else "other")
        lines = [[Segment(shortened(visible(column), width - 1) + ":", Style(bold=True))]]
        for name, style, mark in zip(names, self.palette.styles, self.palette.marks, strict=False):
            name = " " + shortened(visible(name[:200]), LONGEST_LEGEND_NAME)
            if sum(part.cell_length for part in lines[-1]) + 2 + cell_len(name) > width:
                lines.append([])
            lines[-1] += [Segment(f" {mark}" if lines[-1] else mark, style), Segment(name, Style())]
        return lines


def _measurements(column: Column) -> NumberColumn | None:
    """None for a column whose values are better listed one by one."""
    if column.kind is Kind.DATE:
        with suppress(DataError):
            column = column.as_numbers()
    if isinstance(column, NumberColumn) and len(np.unique(column.sample)) > MOST_COLOURED_VALUES:
        return column
    return None
