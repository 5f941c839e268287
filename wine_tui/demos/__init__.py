"""The built-in data sets: ordinary tables with a label column. `DATA_SETS` registers them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from wine_tui.arrays import Counts, Points
from wine_tui.demos import shapes
from wine_tui.demos.balls import RADII, balls
from wine_tui.files import memory
from wine_tui.progress import Progress, silent
from wine_tui.table.columns import CategoryColumn
from wine_tui.table.table import Table


@dataclass(frozen=True, kw_only=True)
class DataSet:
    """One demo: how its points are made, and what it is there to show."""

    make: Callable[[int, int, Progress], tuple[Points, Counts]]
    """From points per group and a seed: the points, one group after another, and their sizes."""
    k: int
    columns: tuple[str, ...] = ("X", "Y")
    group: str = "group"
    tags: str = "ABCD"
    """What tells the groups apart. Letters are not mistaken for the clusters' numbers."""
    points: int = 150
    what: str
    """What the data is, as a noun phrase."""
    notice: str
    """What to notice in the result, in a sentence that fits one line of 80 columns.

    A key to press is written in backquotes.
    """
    once_standardised: str = ""
    """What to notice instead under that scaling, if it makes a difference."""


DATA_SETS = {
    "balls": DataSet(
        make=lambda points, seed, progress: (balls(points, seed, progress), np.full(8, points)),
        k=len(RADII),
        columns=("X", "Y", "Z"),
        group="ball",
        tags="12345678",
        points=1000,
        what="8 balls of points, at a cube's corners",
        notice="k-means found the 8 balls, told only how many: each row is with its centroid.",
    ),
    "blobs": DataSet(
        make=shapes.blobs,
        k=4,
        what="four round groups of equal size",
        notice="Round groups of equal size and spread are what k-means does best.",
    ),
    "uneven": DataSet(
        make=shapes.uneven,
        k=3,
        what="one big, wide group and two small, tight ones",
        notice="k-means favours equal sizes: it cuts the big group and joins the small ones.",
    ),
    "stretched": DataSet(
        make=shapes.stretched,
        k=3,
        what="three long, thin groups side by side",
        notice="k-means expects round groups, so it cuts across the long ones.",
    ),
    "rings": DataSet(
        make=shapes.rings,
        k=2,
        what="a ring inside a ring",
        notice="Borders between centroids are straight, and no straight line parts two rings.",
    ),
    "unscaled": DataSet(
        make=shapes.unscaled,
        k=3,
        columns=("income", "age"),
        what="three age groups, and their much larger incomes",
        notice="Income's big numbers drown out age. To standardise both, press `c` `s` `Enter`.",
        once_standardised="Standardised, age counts as much as income: the groups are found.",
    ),
}


@dataclass(frozen=True, kw_only=True)
class Demo:
    """Which demo, and how its points are made. It can stand wherever a file's `Source` does."""

    name: str = "balls"
    points: int | None = None
    """In each group; None for the data set's own number."""
    data_seed: int = 0
    paths: tuple[str, ...] = ()

    @property
    def data_set(self) -> DataSet:
        """The entry of `DATA_SETS` that it names."""
        return DATA_SETS[self.name]

    @property
    def stem(self) -> str:
        """What to call files that are saved from it."""
        return "demo" if self.name == Demo.name else self.name

    def load(self, progress: Progress = silent) -> Table:
        """Makes the points, as a table whose label is each row's true group."""
        data_set = self.data_set
        each = self.points or data_set.points
        memory.require_table(each * data_set.k, len(data_set.columns), bytes_per_number=12)
        points, sizes = data_set.make(each, self.data_seed, progress)
        names = tuple(f"{data_set.group} {tag}" for tag in data_set.tags[: len(sizes)])
        label = CategoryColumn(
            data_set.group, np.repeat(np.arange(len(sizes), dtype=np.int8), sizes), names
        )
        return Table.of_array(self.stem, points, data_set.columns, label)
