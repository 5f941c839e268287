"""The steps of one run, and which of them is on screen.

A step keeps its centroids but not its labels, and a long history is thinned, so that stepping back
costs little memory on any table.
"""

from dataclasses import replace

import numpy as np

from wine_tui.engine import Fit, Phase, Stage, Step
from wine_tui.ui.plot.steps import LastStep

HISTORY_BYTES = 64 << 20


class Timeline:
    """The steps so far, and a position among them."""

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.position = 0
        self.following = False
        """Whether the position keeps to the newest step."""
        self._bytes = 0

    @property
    def current(self) -> Step | None:
        """The step on screen; None before the first."""
        return self.steps[self.position] if self.steps else None

    @property
    def at_end(self) -> bool:
        """Whether the newest step is on screen."""
        return self.position >= len(self.steps) - 1

    def add(self, step: Step) -> None:
        """Appends a step."""
        self.steps.append(step)
        self._bytes += step.centroids.nbytes
        if self.following:
            self.position = len(self.steps) - 1
        if self._bytes > HISTORY_BYTES:
            self._thin()

    def add_spelled_out(self, step: Step) -> None:
        """Appends a step of the search as an assignment and a move, for a learner to see both."""
        before = self.steps[-1] if self.steps else None
        if before and step.stage is Stage.SAMPLE and before.stage in (Stage.SEEDING, Stage.SAMPLE):
            if np.array_equal(before.ids, step.ids):
                assigned = replace(step, centroids=before.centroids, inertia=before.inertia)
                self.add(replace(assigned, phase=Phase.ASSIGN))
                step = replace(step, moved_from=before.centroids)
        self.add(step)

    def finish(self, fit: Fit) -> None:
        """Ends with the fit, and gives every step the numbers that the clusters ended with."""
        self.steps = [_numbered_as(fit, step) for step in self.steps]
        moved = None
        if self.steps and self.steps[-1].phase is Phase.ASSIGN:
            if np.array_equal(self.steps[-1].centroids, fit.centroids):
                moved = self.steps.pop().moved
        self.add(
            LastStep(
                stage=Stage.ALL_ROWS,
                phase=Phase.ASSIGN,
                centroids=fit.centroids,
                ids=fit.ids,
                rows=len(fit.labels),
                iteration=fit.iterations,
                sizes=fit.sizes,
                inertia=fit.inertia,
                moved=moved,
                labels=fit.labels,
            )
        )

    def go_to(self, position: int) -> None:
        """Shows the step at that position, or the nearest, and stays there."""
        self.following = False
        self.position = max(min(position, len(self.steps) - 1), 0)

    def follow(self) -> None:
        """Shows the newest step, now and as more come."""
        self.go_to(len(self.steps))
        self.following = True

    def so_far(self) -> list[Step]:
        """The steps up to the one on screen."""
        return self.steps[: self.position + 1]

    def _thin(self) -> None:
        current = self.steps[self.position]
        ends = (current, self.steps[-1])
        self.steps = [step for at, step in enumerate(self.steps) if at % 2 == 0 or step in ends]
        self.position = self.steps.index(current)
        self._bytes = sum(step.centroids.nbytes for step in self.steps)


def _numbered_as(last: Fit, step: Step) -> Step:
    """The step with its centroids in the order that the run ended with; spare ones come last."""
    places = np.concatenate([np.argsort(last.ids), np.arange(len(last.ids), len(step.ids))])
    order = np.argsort(places[step.ids])
    if (np.diff(order) > 0).all():
        return step
    return replace(
        step,
        centroids=step.centroids[order],
        ids=step.ids[order],
        sizes=None if step.sizes is None else step.sizes[order],
        moved_from=None if step.moved_from is None else step.moved_from[order],
    )
