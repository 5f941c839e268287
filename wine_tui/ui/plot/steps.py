"""Which cluster a row is in at any step of a run.

Keeping every step's labels would take far more memory than the table.
"""

from dataclasses import dataclass

from wine_tui.arrays import Centroids, Indices, Labels, Points
from wine_tui.engine import Phase, Step, Workers, assign


@dataclass(frozen=True, eq=False, kw_only=True)
class LastStep(Step):
    """A run's last step. Only this one keeps its labels."""

    labels: Labels


def assigned_to(step: Step) -> Centroids | None:
    """The centroids that this step's rows belong to; None while starts are being picked."""
    if step.phase is Phase.PICK:
        return None
    return step.centroids if step.moved_from is None else step.moved_from


def labels_at(step: Step | None, rows: Indices, points: Points) -> Labels | None:
    """The clusters of some rows, whose points these are."""
    if isinstance(step, LastStep):
        return step.labels[rows]
    centroids = None if step is None else assigned_to(step)
    return None if centroids is None else assign(points, centroids, Workers(1))
