"""What a run reports as it goes, and what it ends with."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import TypeAlias

from wine_tui.arrays import Centroids, Counts, Indices, Labels


class Stage(StrEnum):
    """The part of a run that a step belongs to."""

    SEEDING = "Picking starts"
    SAMPLE = "Settling a sample"
    SEARCH = "Trying other places"
    LARGER_SAMPLE = "Larger sample"
    ALL_ROWS = "All rows"
    REPAIR = "Adding a far group"


class Phase(StrEnum):
    """What a step does."""

    PICK = "pick"
    ASSIGN = "assign"
    MOVE = "move"


@dataclass(frozen=True, eq=False)
class Step:
    """One state of a run, for the screen."""

    stage: Stage
    phase: Phase
    centroids: Centroids
    """K × columns."""
    ids: Indices
    """A number for each centroid that it keeps when the clusters are renumbered."""
    rows: int
    """How many rows this step looked at."""
    iteration: int = 0
    """Moves made with all rows."""
    sizes: Counts | None = None
    inertia: float | None = None
    """Over all rows; on a sample, an estimate of that."""
    moved: int | None = None
    """Rows that changed cluster in this assignment."""
    moved_from: Centroids | None = None
    """In a move, the centroids that the rows are still assigned to."""


@dataclass(frozen=True, eq=False)
class Fit:
    """Where a run ended. Every row is assigned to its nearest centroid."""

    centroids: Centroids
    """K × columns."""
    ids: Indices
    """As in `Step`."""
    labels: Labels
    sizes: Counts
    inertia: float
    iterations: int
    converged: bool


Steps: TypeAlias = Iterator[Step]
Fitting: TypeAlias = Generator[Step, None, Fit]
"""A run: it yields its steps, and returns its result."""
