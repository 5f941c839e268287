"""Everything that the projection depends on, and where that puts each point."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wine_tui.analysis import projection
from wine_tui.analysis.cloud import Cloud
from wine_tui.arrays import Indices
from wine_tui.engine import Step
from wine_tui.features.features import Features
from wine_tui.ui.look import Look
from wine_tui.ui.plot.view import Kind, View
from wine_tui.wording import visible

GOLDEN = 0.6180339887498949


@dataclass(frozen=True)
class Scene:
    features: Features
    cloud: Cloud
    k: int | None
    steps: tuple[Step, ...]
    """Ends with the step on screen; for a lesson, all that led to it."""
    lesson: str | None
    """The textbook start being shown, if it is one."""
    view: View
    row: int
    highlighted: int | None
    focused: int | None
    look: Look
    width: int
    height: int

    @property
    def step(self) -> Step | None:
        return self.steps[-1] if self.steps else None

    @property
    def kind(self) -> Kind:
        """One or two columns separate best as they are; with no K yet, nothing does."""
        if self.view.kind is not Kind.SEPARATION:
            return self.view.kind
        if self.features.space.width <= 2:
            return Kind.COLUMNS
        return Kind.SEPARATION if self.k else Kind.PRINCIPAL

    @property
    def shows_plain_columns(self) -> bool:
        return self.kind is Kind.COLUMNS and not self.view.degrees

    @cached_property
    def axes(self) -> Indices:
        if self.kind is Kind.COLUMNS:
            axes = np.eye(self.features.space.width)[
                :, [self.view.across, self.view.up][: self.features.space.width]
            ]
        else:
            axes = self.cloud.axes(self.k if self.kind is Kind.SEPARATION else None)
        return projection.turned(axes, self.view.degrees)

    def places(self, points: Indices, rows: Indices | None = None) -> Indices:
        """With one column, rows are spread upwards by their number, and centroids lie midway."""
        places: Indices = points @ self.axes
        if len(self.axes) == 1:
            places[:, 1] = 0.5 if rows is None else rows * GOLDEN % 1
        return places

    def title(self) -> str:
        turn = f" · {self.view.degrees}°" if self.view.degrees else ""
        return f"Projection · {self.kind}{turn}"

    def legend(self) -> str:
        """The columns that weigh most on each axis."""
        arrows = "→↑"[: len(self.axes)]
        room = (self.width - 6) // len(arrows)
        parts = zip(arrows, self.axes.T, strict=False)
        return "  ".join(f"{arrow} {self._heaviest(axis, room - 2)}" for arrow, axis in parts)

    def _heaviest(self, axis: Indices, room: int) -> str:
        order = np.argsort(-np.abs(axis).round(6), kind="stable")[:4]
        order = order[np.abs(axis[order]) >= 0.3 * np.abs(axis).max()]
        names = [visible(self.features.space.coordinate_names[column]) for column in order]
        if not self.shows_plain_columns:
            names = ["+-"[int(axis[c] < 0)] + name for c, name in zip(order, names, strict=True)]
        while len(names) > 1 and len(" ".join(names)) > room:
            names.pop()
        text = " ".join(names)
        return text if len(text) <= room else text[: max(room - 1, 1)] + "…"
