"""The kind of column that holds embeddings. It can be clustered and shown, but not compared."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from wine_tui.arrays import Indices, Mask, Points, Values
from wine_tui.errors import DataError
from wine_tui.table.columns import Column, Kind

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True, eq=False)
class VectorColumn(Column):
    """A list of numbers in each row, such as an embedding."""

    vectors: Points
    """Rows × dimensions, float32. A missing vector is a row of NaN."""
    doubt: str = ""
    """Why the vectors cannot be used. It is an error only if the column is."""
    kind: ClassVar[Kind] = Kind.VECTOR

    def present(self) -> Mask:
        """Which rows have a vector."""
        return np.asarray(np.isfinite(self.vectors[:, 0]))

    def cells(self, rows: Indices) -> list[str]:
        """How those rows' vectors start."""
        return [self.show(vector) for vector in self.vectors[rows, :2]]

    def as_series(self) -> "pl.Series":
        """Raises an error, since SQL cannot compare vectors."""
        raise DataError(f"column {self.name} holds vectors, which can only be clustered")

    def sort_keys(self) -> Values:
        """Each vector's first number."""
        return self.vectors[:, 0].astype(np.float64)

    def show(self, vector: Values) -> str:
        """A vector's first two numbers, and its length."""
        if np.isnan(vector[0]):
            return ""
        return f"[{', '.join(f'{x:z.2f}' for x in vector[:2])}, …] × {self.vectors.shape[1]}"
