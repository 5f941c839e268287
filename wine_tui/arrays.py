"""Names for what an array holds. All are NumPy arrays; the name gives the shape and the meaning."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

Points: TypeAlias = NDArray[Any]
"""Rows × coordinates, of real numbers."""
Centroids: TypeAlias = NDArray[Any]
"""K × coordinates, float64."""
Labels: TypeAlias = NDArray[Any]
"""For each row, the number of its cluster or category, from 0."""
Indices: TypeAlias = NDArray[Any]
"""Positions in another array, such as row numbers, from 0."""
Counts: TypeAlias = NDArray[Any]
"""Whole numbers, such as the rows in each cluster."""
Mask: TypeAlias = NDArray[Any]
"""True or false for each entry of another array."""
Values: TypeAlias = NDArray[Any]
"""One dimension of real numbers: one for each row, column or cluster."""
Matrix: TypeAlias = NDArray[Any]
"""Two dimensions of anything else. The docstring says which."""
