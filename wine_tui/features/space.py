"""The feature space: the one place that knows which coordinates belong to which column."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Literal

import numpy as np
from msgspec import Struct

from wine_tui.arrays import Indices, Mask, Points, Values
from wine_tui.engine import NARROW, Workers
from wine_tui.features.encoders import AnyEncoder, encoder_for
from wine_tui.features.encoders.base import Cell, Columns, Training, row_blocks
from wine_tui.features.encoders.evened import EvenedNumbers
from wine_tui.features.encoders.scaled import ScaledNumbers
from wine_tui.features.encoders.vector import Vector
from wine_tui.features.inputs import Input
from wine_tui.features.selection import Scale
from wine_tui.features.views import View, evened_in_best_view
from wine_tui.table.table import Table


class FeatureSpace(Struct, kw_only=True, dict=True):
    """How a row becomes a point. A result stores it as it is."""

    scale: Scale
    inputs: list[Input]
    encoders: list[AnyEncoder]
    least_present: int
    """How many of the inputs a row must have a value in, to be given a cluster."""

    def __post_init__(self) -> None:
        encoded = sorted(name for encoder in self.encoders for name in encoder.columns)
        if not encoded or encoded != sorted(self.names):
            raise ValueError("the encoders must cover each input once")

    @classmethod
    def fit(
        cls, inputs: Sequence[Input], training: Training, workers: Workers, *, least_present: int
    ) -> "FeatureSpace":
        """Fits an encoder to each kind of column, and chooses the view of the numbers."""
        groups = defaultdict(list)
        for each in inputs:
            groups[encoder_for(each.treatment, training.scale)].append(each)
        numbers = groups.pop(EvenedNumbers, [])
        encoders: list[AnyEncoder] = []
        for kind, alike in groups.items():
            encoders += kind.fit(alike, training)
        if numbers:
            encoders.append(evened_in_best_view(numbers, training, encoders, workers))
        return cls(
            scale=training.scale,
            inputs=list(inputs),
            encoders=encoders,
            least_present=least_present,
        )

    @cached_property
    def view(self) -> View | None:
        """How the numbers are seen; None under a textbook scaling, or where there are none."""
        numbers = self.encoders[-1]
        if not isinstance(numbers, EvenedNumbers):
            return None
        if numbers.ranks is None:
            return View.UNRANKED
        return View.WHITENED if numbers.whitening else View.BLEND

    @cached_property
    def flags(self) -> Indices:
        """The coordinates that each hold one column of two values, such as yes and no."""
        places = [span.start + at for encoder, span in self.spans() for at in encoder.flags]
        return np.array(places, np.intp)

    @cached_property
    def names(self) -> list[str]:
        """The names of the clustered columns."""
        return [each.name for each in self.inputs]

    @property
    def has_vectors(self) -> bool:
        """Whether embeddings are clustered."""
        return any(isinstance(encoder, Vector) for encoder in self.encoders)

    @cached_property
    def width(self) -> int:
        """How many coordinates a point has."""
        return sum(encoder.width for encoder in self.encoders)

    @cached_property
    def coordinate_names(self) -> list[str]:
        """What each coordinate stands for, such as "age" or "plan = monthly"."""
        return [name for encoder in self.encoders for name in encoder.coordinate_names]

    @property
    def is_linear(self) -> bool:
        """Whether a centroid decodes to the mean of its rows, if they miss no value."""
        return all(isinstance(each, ScaledNumbers) and each.is_linear for each in self.encoders)

    def spans(self) -> Iterator[tuple[AnyEncoder, slice]]:
        """Each encoder with its coordinates."""
        start = 0
        for encoder in self.encoders:
            yield encoder, slice(start, start + encoder.width)
            start += encoder.width

    def encode(
        self, table: Table, columns: Columns, rows: Indices | None, workers: Workers
    ) -> Points:
        """The points of those rows, or of all. Where it can, the table's own array."""
        if rows is None and (array := self._unchanged(table, columns)) is not None:
            return array
        exact = any(isinstance(encoder, ScaledNumbers) for encoder in self.encoders)
        count = table.rows if rows is None else len(rows)
        # Encoders give whole columns, which is also how the engine wants narrow points.
        order: Literal["C", "F"] = "F" if self.width <= NARROW else "C"
        points = np.empty((count, self.width), np.float64 if exact else np.float32, order)
        spans = list(self.spans())

        def encode_block(part: slice) -> None:
            for encoder, span in spans:
                measured = encoder.measure(columns, part if rows is None else rows[part])
                points[part, span] = encoder.finish(measured)

        workers.map(encode_block, row_blocks(count, self.width))
        return points

    def overshoot(
        self, columns: Columns, rows: Indices | None, count: int, workers: Workers
    ) -> Values:
        """For each row, the squared distance that was taken off it by clipping far values."""
        extra = np.zeros(count)

        def add_block(part: slice) -> None:
            for encoder in self.encoders:
                squares = encoder.overshoot(columns, part if rows is None else rows[part])
                if squares is not None:
                    extra[part] += squares.sum(axis=1)

        workers.map(add_block, row_blocks(count, self.width))
        return extra

    def oddest_column(self, columns: Columns, row: int, offset: Values) -> str:
        """The column that adds most to a row's distance, given its point's offset from a centre."""
        squares = np.square(offset)
        for encoder, span in self.spans():
            if (extra := encoder.overshoot(columns, slice(row, row + 1))) is not None:
                squares[span] += extra[0]
        return self.heaviest_columns(squares)[0]

    def decode(self, points: Points) -> dict[str, Sequence[Cell]]:
        """By column, the values in the file's terms that these points stand for."""
        return {
            name: values
            for encoder, span in self.spans()
            for name, values in zip(encoder.columns, encoder.decode(points[:, span]), strict=True)
        }

    def heaviest_columns(self, squares: Values) -> list[str]:
        """The few columns that hold most of these squared distances, one for each coordinate."""
        by_column: dict[str, float] = {}
        for encoder, span in self.spans():
            if encoder.width == len(encoder.columns):
                by_column.update(zip(encoder.columns, squares[span].tolist(), strict=True))
            else:
                by_column.update(dict.fromkeys(encoder.columns, float(squares[span].sum())))
        heaviest = sorted(by_column, key=lambda name: -by_column[name])[:3]
        return [name for name in heaviest if by_column[name] >= by_column[heaviest[0]] / 2]

    def _unchanged(self, table: Table, columns: Columns) -> Points | None:
        if len(self.encoders) > 1:
            return None
        encoder = self.encoders[0]
        if isinstance(encoder, Vector) and not columns[self.names[0]].missing:
            return encoder.as_they_are(columns)
        if table.array is None or not isinstance(encoder, ScaledNumbers):
            return None
        own = table.columns[: table.array.shape[1]]
        in_order = tuple(columns[name] for name in encoder.columns) == own
        whole = in_order and not any(column.missing for column in own)
        return table.array if whole and encoder.changes_nothing else None


def usable_rows(table: Table, columns: Columns, least_present: int) -> Mask:
    """Which rows are data, and have a value in at least that many of the columns."""
    incomplete = [column for column in columns.values() if column.missing]
    needed = least_present - (len(columns) - len(incomplete))
    usable = np.ones(table.rows, bool)
    if needed > 0:
        usable = (
            sum((column.present() for column in incomplete), np.zeros(table.rows, np.int32))
            >= needed
        )
    usable[table.summary_rows] = False
    return usable
