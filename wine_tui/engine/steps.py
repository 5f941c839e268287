"""What a run reports as it goes."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import TypeAlias

from wine_tui.arrays import Array


class Stage(StrEnum):
    SEEDING = "Picking starts"
    SAMPLE = "Settling a sample"
    SEARCH = "Trying other places"
    LARGER_SAMPLE = "Larger sample"
    ALL_ROWS = "All rows"
    REPAIR = "Adding a far group"


class Phase(StrEnum):
    PICK = "pick"
    ASSIGN = "assign"
    MOVE = "move"


@dataclass(frozen=True, eq=False)
class Step:
    stage: Stage
    phase: Phase
    centroids: Array
    ids: Array
    """A number for each centroid that it keeps when the clusters are renumbered."""
    rows: int
    """How many rows this step looked at."""
    iteration: int = 0
    """Moves made with all rows."""
    sizes: Array | None = None
    inertia: float | None = None
    """Over all rows; on a sample, an estimate of that."""
    moved: int | None = None
    """Rows that changed cluster in this assignment."""
    moved_from: Array | None = None
    """In a move, the centroids that the rows are still assigned to."""
    labels: Array | None = None
    """Every row's centroid; on the last step only."""
    converged: bool = False


Steps: TypeAlias = Iterator[Step]
