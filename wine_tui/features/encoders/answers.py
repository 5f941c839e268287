"""Several answers in one cell, such as "Bus;Tram": one coordinate for each common answer."""

from collections import Counter
from collections.abc import Sequence
from typing import Self

import numpy as np

from wine_tui.arrays import Points
from wine_tui.features import surveys
from wine_tui.features.curves import TWO_VALUES_VARIANCE, WIDEST
from wine_tui.features.encoders.base import Cell, Columns, Encoder, Rows, Training, check_lengths
from wine_tui.features.inputs import Input
from wine_tui.structure.sizes import RARE
from wine_tui.table.columns import Column, YesNoColumn


class Answers(Encoder, kw_only=True, tag="answers"):
    """Each answer counts as a yes/no column of its own, as if the export had made one."""

    answers: list[str]
    shares: list[float]
    """Of the fitted rows that gave each answer. A blank cell lies at this average."""
    lengths: list[float]

    def __post_init__(self) -> None:
        check_lengths(1, columns=self.columns)
        check_lengths(max(len(self.answers), 1), shares=self.shares, lengths=self.lengths)

    @classmethod
    def fit(cls, inputs: Sequence[Input], training: Training) -> list[Self]:
        """One encoder for each column."""
        return [cls._fit_one(each, training) for each in inputs]

    @classmethod
    def _fit_one(cls, input_: Input, training: Training) -> Self:
        cells = [cell for cell in training.columns[input_.name].cells(training.sample) if cell]
        counts = Counter(answer for cell in cells for answer in set(surveys.answers_in(cell)))
        common = sorted(each for each, count in counts.items() if count >= RARE * len(cells))
        shares = np.array([counts[each] for each in common or [""]]) / max(len(cells), 1)
        variances = np.maximum(shares * (1 - shares), 1 / WIDEST**2)
        return cls(
            columns=[input_.name],
            answers=common or [""],
            shares=shares.tolist(),
            lengths=(np.sqrt(TWO_VALUES_VARIANCE / variances) * input_.multiplier).tolist(),
        )

    @property
    def coordinate_names(self) -> list[str]:
        """Such as "travel: Bus"."""
        return [f"{self.columns[0]}: {answer}" for answer in self.answers]

    @property
    def flags(self) -> list[int]:
        """The places of all its coordinates, since each is a yes or no."""
        return list(range(self.width))

    def measure(self, columns: Columns, rows: Rows) -> Points:
        """Rows × answers: the answer's length where it was given, and otherwise 0."""
        column = columns[self.columns[0]].as_categories()
        by_code = np.full((len(column.names) + 1, self.width), np.nan, np.float32)
        by_code[:-1] = surveys.ticks_by_cell(column, self.answers) * self.lengths
        return by_code[column.codes[rows]]

    def finish(self, measured: Points) -> Points:
        """Puts a blank cell at the average."""
        measured[np.isnan(measured[:, 0])] = np.multiply(self.shares, self.lengths)
        return measured

    def decode(self, coordinates: Points) -> list[Sequence[Cell]]:
        """The answers that most of each point's rows gave."""
        names = np.array(self.answers, object)
        return [[";".join(names[point > np.divide(self.lengths, 2)]) for point in coordinates]]

    def as_columns(self, columns: Columns) -> dict[str, Column]:
        """A yes/no column for each answer, by its name."""
        column = columns[self.columns[0]].as_categories()
        ticks = np.vstack([surveys.ticks_by_cell(column, self.answers), [-1] * self.width])
        return {
            name: YesNoColumn(name, by_code.astype(np.int8)[column.codes], surveys.NO_AND_YES)
            for name, by_code in zip(self.coordinate_names, ticks.T, strict=True)
        }
