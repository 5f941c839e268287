"""Array operations on cache-sized blocks, in the forms that NumPy and its BLAS do fastest."""

import math
from itertools import pairwise

import numpy as np

from wine_tui.arrays import Centroids, Indices, Labels, Matrix, Points, Values

BLOCK_VALUES = 1 << 17
"""Numbers in a block of work: few enough to stay in a core's own cache."""
NARROW = 20
"""Up to this many columns, rows are too short to loop along, and are laid out by column."""
# OpenBLAS multiplies without first copying its inputs, up to four times as fast, below these.
SMALL_PRODUCT = 1_000_000
SMALL_RESULT = 1200
DEEP_PRODUCT = 100
"""From this many columns, a product is quickest if it also keeps its result small."""


def chunks(count: int, most: int) -> list[slice]:
    """Equal slices of `range(count)`, none longer than `most`."""
    if count <= most:
        return [slice(0, count)] if count else []
    pieces = math.ceil(count / max(most, 1))
    pieces += pieces % 2  # an odd piece would leave a core idle
    edges = [count * piece // pieces for piece in range(pieces + 1)]
    return [slice(low, high) for low, high in pairwise(edges) if high > low]


def blocks_of(rows: int, columns: int) -> list[slice]:
    """Slices of the rows, each with about as many values as a core's cache holds."""
    return chunks(rows, max(BLOCK_VALUES // columns, 16))


def gather(values: Matrix, places: Indices, axis: int | None = None) -> Matrix:
    """The values at places that are known to be in range, by the tightest loop of `take`."""
    return values.take(places, axis=axis, mode="wrap")


def take_rows(points: Points, which: Indices | slice, dtype: type | None = np.float64) -> Points:
    """A copy of those rows.

    `take` is the faster way, but would first copy all of a strided array.
    """
    if isinstance(which, slice) or not (points.flags.c_contiguous and points.flags.aligned):
        return np.asarray(points[which], dtype)
    return np.asarray(points.take(which, axis=0), dtype)


def squared_lengths(vectors: Points) -> Values:
    """The squared length of each row."""
    return np.asarray(np.einsum("ij,ij->i", vectors, vectors))


def tile_width(k: int, depth: int) -> int:
    """The most rows that keep a product with K centroids small; 0 if too few to be worth it."""
    width = SMALL_PRODUCT // (k * depth)
    return width // 16 * 16 if width >= 32 else 0


def product(weights: Matrix, padded: Matrix) -> Matrix:
    """`weights @ padded`, for K × depth and depth × rows, tile by tile in one call.

    The result may have a few more columns than `padded`, which are zero.
    """
    (k, depth), count = weights.shape, padded.shape[1]
    tile = tile_width(k, depth)
    if padded.strides[1] != padded.itemsize:  # laid out by row
        if depth > DEEP_PRODUCT and k <= SMALL_RESULT // 32:
            tile = min(tile, SMALL_RESULT // k // 16 * 16)
        else:
            weights = np.asfortranarray(weights)  # which frees OpenBLAS of the limit on the result
    if not tile or count <= tile:
        return np.asarray(weights @ padded)
    # Whole cache lines a row, and an odd number of them so that rows do not evict each other.
    lines = math.ceil(count / 16)
    if lines % 2 == 0:
        lines += 1
    width = 16 * lines
    space = np.empty(k * width + 16, weights.dtype)
    start = -space.__array_interface__["data"][0] % 64 // space.itemsize
    result = space[start : start + k * width].reshape(k, width)
    whole = count // tile * tile
    tiles = padded[:, :whole].reshape(depth, -1, tile).transpose(1, 0, 2)
    np.matmul(weights, tiles, out=result[:, :whole].reshape(k, -1, tile).transpose(1, 0, 2))
    np.matmul(weights, padded[:, whole:], out=result[:, whole:count])
    result[:, count:] = 0
    return result


def label_type(k: int) -> np.dtype[np.unsignedinteger]:
    """The smallest type that holds the numbers of K clusters."""
    return np.min_scalar_type(k - 1)


def argmin_by_column(block: Matrix) -> Indices:
    """`argmin` down the columns, several times faster; a tie goes to the last row."""
    numbers = np.arange(len(block), dtype=label_type(len(block)))[:, None]
    return np.asarray(((block == block.min(axis=0)).view(np.uint8) * numbers).max(axis=0))


def distance_weights(centroids: Centroids, dtype: type[np.floating]) -> Matrix:
    """K × (columns + 2): [-2c, |c|², 1], whose product with [x, 1, |x|²] is |x - c|²."""
    weights = np.empty((len(centroids), centroids.shape[1] + 2), dtype)
    np.multiply(centroids, -2, out=weights[:, :-2])
    weights[:, -2] = np.vecdot(centroids, centroids)
    weights[:, -1] = 1
    return weights


def squared_distances(these: Points, those: Points | None = None) -> Matrix:
    """The squared distance between each pair of vectors, as len(these) × len(those).

    Without `those`, it is within `these`, and a vector is infinitely far from itself.
    """
    centre = these.mean(axis=0)
    left = these - centre
    right = left if those is None else those - centre
    distances: Matrix = left @ right.T
    distances *= -2
    distances += np.vecdot(left, left)[:, None]
    distances += np.vecdot(right, right)
    np.maximum(distances, 0, out=distances)
    if those is None:
        np.fill_diagonal(distances, np.inf)
    return distances


def sums_by_label(values: Matrix, labels: Labels, weights: Values) -> tuple[Labels, Matrix]:
    """The labels that occur, and for each the weighted sum of its rows of `values`.

    `labels` must be sorted, so that a block of rows holds only a few of them.
    """
    is_first = np.ones(len(labels), bool)
    np.not_equal(labels[1:], labels[:-1], out=is_first[1:])
    present = labels[is_first]
    return present, np.dot((labels == present[:, None]) * weights, values)
