"""A column of vectors, such as embeddings."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from msgspec import field

from wine_tui.arrays import Points
from wine_tui.engine import squared_lengths
from wine_tui.errors import DataError
from wine_tui.features.encoders.base import Cell, Columns, Encoder, Rows, Training, check_lengths
from wine_tui.features.inputs import Input
from wine_tui.features.selection import Scale
from wine_tui.table.vector_column import VectorColumn

UNIT_LENGTH_TOLERANCE = 1e-4
"""Vectors whose squared length is this near 1 are left as they are, which saves a copy."""


class Vector(Encoder, kw_only=True, tag="vector"):
    """The vectors are the coordinates, as a rule at length 1, as cosine similarity has them."""

    dimensions: int
    by_direction: bool
    """Whether each vector is scaled to length 1."""
    multiplier: float = field(name="stretch")

    def __post_init__(self) -> None:
        check_lengths(1, columns=self.columns)
        if self.dimensions < 1 or self.multiplier <= 0:
            raise ValueError("dimensions and multiplier must be positive")

    @classmethod
    def fit(cls, inputs: Sequence[Input], training: Training) -> list[Self]:
        """One encoder for each column."""
        return [
            cls(
                columns=[each.name],
                dimensions=_vectors(training.columns, each.name).shape[1],
                by_direction=training.scale is not Scale.NONE,
                multiplier=each.multiplier,
            )
            for each in inputs
        ]

    @property
    def coordinate_names(self) -> list[str]:
        """The column's name, for each dimension."""
        return self.columns * self.dimensions

    def as_they_are(self, columns: Columns) -> Points | None:
        """The column's own array, if encoding would not change it."""
        vectors = self._checked(columns)
        if self.multiplier != 1:
            return None
        if (
            self.by_direction
            and not (np.abs(squared_lengths(vectors) - 1) <= UNIT_LENGTH_TOLERANCE).all()
        ):
            return None
        return vectors

    def measure(self, columns: Columns, rows: Rows) -> Points:
        """Rows × dimensions: a copy of the vectors, at length 1 if they go by direction."""
        vectors = self._checked(columns)[rows]
        if not self.by_direction:
            return vectors.copy()
        squares = np.einsum("ij,ij->i", vectors, vectors, dtype=np.float64)
        squares[(squares == 0) | (np.abs(squares - 1) <= UNIT_LENGTH_TOLERANCE)] = 1
        return np.asarray(vectors / np.sqrt(squares).astype(np.float32)[:, None])

    def finish(self, measured: Points) -> Points:
        """Puts a missing vector at the origin, and weights them all."""
        measured[np.isnan(measured[:, 0])] = 0
        return measured if self.multiplier == 1 else measured * self.multiplier

    def decode(self, coordinates: Points) -> list[Sequence[Cell]]:
        """The vector that each point stands for."""
        return [list(coordinates / self.multiplier)]

    def _checked(self, columns: Columns) -> Points:
        vectors = _vectors(columns, self.columns[0])
        if vectors.shape[1] != self.dimensions:
            raise DataError(
                f"the vectors in column {self.columns[0]} have {vectors.shape[1]:,} numbers, and "
                f"the result was fitted on {self.dimensions:,}; use the same embedding model"
            )
        return vectors


def _vectors(columns: Columns, name: str) -> Points:
    column = columns[name]
    if not isinstance(column, VectorColumn):
        raise DataError(f"column {name} holds no vectors")
    if column.doubt:
        raise DataError(f"in column {name}, {column.doubt}")
    return column.vectors
