"""The feature space: the one place that knows which coordinates belong to which column."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from msgspec import Struct

from wine_tui.arrays import Indices, Mask, Points, Values
from wine_tui.engine import Workers, blocks_of
from wine_tui.errors import DataError
from wine_tui.features.blurring import blur_steps, borrow_from_neighbours
from wine_tui.features.encoders import AnyEncoder, encoder_for
from wine_tui.features.encoders.base import Cell, Columns, Rows, Training
from wine_tui.features.encoders.scaled import ScaledNumbers
from wine_tui.features.encoders.tamed import TamedNumbers
from wine_tui.features.encoders.vector import Vector
from wine_tui.features.inputs import Input
from wine_tui.features.selection import Scale, Treatment
from wine_tui.limits import LARGEST
from wine_tui.sampling import spread_rows
from wine_tui.table.columns import Column, NumberColumn, VectorColumn
from wine_tui.table.dates import as_days
from wine_tui.table.table import Table
from wine_tui.table.units import conversion


class FeatureSpace(Struct, kw_only=True, dict=True):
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
        cls,
        inputs: Sequence[Input],
        columns: Columns,
        rows: Indices | None,
        *,
        scale: Scale,
        least_present: int,
    ) -> "FeatureSpace":
        count = len(columns[inputs[0].name].present()) if rows is None else len(rows)
        sample = spread_rows(count)
        sample = sample if rows is None else rows[sample]
        groups = defaultdict(list)
        for each in inputs:
            groups[encoder_for(each.treatment, scale)].append(each)
        encoders: list[AnyEncoder] = []
        # Tamed numbers come last, since their neighbours depend on all the other coordinates.
        for kind in sorted(groups, key=lambda kind: kind is TamedNumbers):
            others = [encoder.finish(encoder.measure(columns, sample)) for encoder in encoders]
            training = Training(
                columns=columns,
                rows=rows,
                count=count,
                sample=sample,
                scale=scale,
                others=np.hstack([np.empty((len(sample), 0)), *others]),
            )
            encoders += kind.fit(groups[kind], training)
        return cls(scale=scale, inputs=list(inputs), encoders=encoders, least_present=least_present)

    @cached_property
    def names(self) -> list[str]:
        return [each.name for each in self.inputs]

    @cached_property
    def width(self) -> int:
        return sum(encoder.width for encoder in self.encoders)

    @cached_property
    def coordinate_names(self) -> list[str]:
        return [name for encoder in self.encoders for name in encoder.coordinate_names]

    @property
    def is_linear(self) -> bool:
        """If so, and without gaps, a centroid decodes to the mean of its rows."""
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
        points = np.empty((count, self.width), np.float64 if exact else np.float32)
        spans = list(self.spans())

        def encode_block(part: slice) -> None:
            for encoder, span in spans:
                measured = encoder.measure(columns, part if rows is None else rows[part])
                points[part, span] = encoder.finish(measured)

        workers.map(encode_block, self._blocks(count))
        return points

    def overshoot(
        self, columns: Columns, rows: Indices | None, count: int, workers: Workers
    ) -> Values:
        """For each row, the squared distance that was taken off it by drawing far values in."""
        extra = np.zeros(count)

        def add_block(part: slice) -> None:
            for encoder in self.encoders:
                squares = encoder.overshoot(columns, part if rows is None else rows[part])
                if squares is not None:
                    extra[part] += squares.sum(axis=1)

        workers.map(add_block, self._blocks(count))
        return extra

    def oddest_column(self, columns: Columns, row: int, offset: Values) -> str:
        """The column that adds most to a row's distance, given its point's offset from a centre."""
        squares = np.square(offset)
        for encoder, span in self.spans():
            if (extra := encoder.overshoot(columns, slice(row, row + 1))) is not None:
                squares[span] += extra[0]
        return self.heaviest_columns(squares)[0]

    def blurred(self, columns: Columns, rows: Rows, rng: np.random.Generator) -> Points:
        """Those rows' points without the lumps that discrete columns and filled gaps make."""
        measured = np.hstack([encoder.measure(columns, rows) for encoder in self.encoders])
        borrow_from_neighbours(measured)
        parts = []
        for encoder, span in self.spans():
            part = measured[:, span]
            if not isinstance(encoder, Vector):
                blur_steps(part, rng)
            parts.append(encoder.finish(part))
        return np.hstack(parts)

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

    def _blocks(self, count: int) -> list[slice]:
        """Long enough that the work for each column outweighs the call."""
        return blocks_of(count, min(max(self.width // 2, 4), 128))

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


def read_inputs(table: Table, inputs: Sequence[Input]) -> dict[str, Column]:
    """The table's columns of those names, each in the form that its treatment needs."""
    return {each.name: _read(table.find(each.name, by_place=False), each) for each in inputs}


def usable_rows(table: Table, columns: Columns, least_present: int) -> Mask:
    gappy = [column for column in columns.values() if column.missing]
    needed = least_present - (len(columns) - len(gappy))
    usable = np.ones(table.rows, bool)
    if needed > 0:
        usable = (
            sum((column.present() for column in gappy), np.zeros(table.rows, np.int32)) >= needed
        )
    usable[table.summary_rows] = False
    return usable


def _read(column: Column, source: Input) -> Column:
    if source.treatment is Treatment.CATEGORY:
        return column.as_categories()
    if source.treatment is Treatment.DATE:
        return as_days(column)
    if source.treatment is Treatment.VECTOR or isinstance(column, VectorColumn):
        return column
    numbers = _in_unit(column.as_numbers(), source.unit)
    if source.gap_codes:
        is_code = np.isin(numbers.values, source.gap_codes)
        numbers = replace(numbers, values=np.where(is_code, np.nan, numbers.values))
    if max(-numbers.extent[0], numbers.extent[1]) > LARGEST:
        raise DataError(
            f"column {column.name} has values beyond {LARGEST:g}; "
            "leave it out, or name the value with --na"
        )
    return numbers


def _in_unit(column: NumberColumn, unit: str | None) -> NumberColumn:
    if unit is None or unit == column.unit or column.missing == len(column.values):
        return column
    factor = conversion(column.unit, unit)
    if factor is None:
        now, then = (f"in {each}" if each else "without a unit" for each in (column.unit, unit))
        raise DataError(
            f"column {column.name} has numbers {now}, and the result was fitted on numbers {then}; "
            "write the column the same way in both files"
        )
    return replace(column, values=column.values * factor, unit=unit)
