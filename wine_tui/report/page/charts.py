"""Where the marks of the page's charts go. The template draws them as SVG."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wine_tui.arrays import Matrix, Points, Values
from wine_tui.describing.clusters import Clusters
from wine_tui.describing.naming import short_names
from wine_tui.engine import Workers, take_rows
from wine_tui.features.planes import Plane, Planes
from wine_tui.projecting import projection
from wine_tui.projecting.framing import near_limits
from wine_tui.sampling import random_rows
from wine_tui.wording import amount

CHART_WIDTH, CHART_HEIGHT, CHART_MARGIN = 800, 460, 22
PLOTTED_ROWS = 4000
NUMBERED_CLUSTERS = 40
RINGED = 50
COLOURS = 12
"""More clusters than this, lying over each other, cannot be told apart."""
CHART_TICKS = 5


class Mark(NamedTuple):
    """A cluster's number, at its centroid."""

    number: int
    x: float
    y: float


class AxisLabels(NamedTuple):
    """What is written along one side."""

    name: str
    ticks: list[str]
    """The values at even steps from end to end; none where the axis has no units."""
    is_linear: bool = True


@dataclass(frozen=True, kw_only=True)
class Scatter:
    """The rows on a plane, in the units of the SVG's view box."""

    dots: dict[int, str]
    """By cluster, an SVG path with a line of no length for each row."""
    rings: str
    """The same, for the unusual rows."""
    centres: list[Mark]
    across: AxisLabels
    up: AxisLabels
    rows: int
    rows_on_edge: int
    is_whole_space: bool
    width: int = CHART_WIDTH
    height: int = CHART_HEIGHT


def scatter(clusters: Clusters) -> Scatter | None:
    """A sample of the rows, in the plane that shows the clusters best; None if none does."""
    points, fit = clusters.features.points, clusters.fit
    rows = random_rows(points.shape, PLOTTED_ROWS, seed=0)
    plane = _plane(clusters, take_rows(points, rows))
    if clusters.k > COLOURS and not plane.is_whole_space:
        return None
    # So that no cluster is too small to be seen, and the most unusual rows are there.
    rows = np.union1d(rows, np.concatenate([*clusters.typical, clusters.most_unusual(RINGED)]))
    positions, labels = plane.positions(take_rows(points, rows)), fit.labels[rows]
    centroids = plane.positions(fit.centroids)
    if plane.is_line:  # one column: spread the rows out, so that they can be seen
        positions[:, 1] = np.random.default_rng(0).random(len(rows))
        centroids[:, 1] = 0.5
    low, high = _bounds(positions)
    inside = np.clip(positions, low, high)
    room = np.array([CHART_WIDTH, CHART_HEIGHT]) - 2 * CHART_MARGIN
    if plane.true_to_scale:
        spare = ((high - low) / room).max() * room - (high - low)
        low, high = low - spare / 2, high + spare / 2

    def on_page(places: Matrix) -> Matrix:
        across, up = (CHART_MARGIN + (np.clip(places, low, high) - low) / (high - low) * room).T
        return np.column_stack([across, CHART_HEIGHT - up]).round().astype(int)

    dots, middles = on_page(inside), on_page(centroids)
    filled = np.flatnonzero(fit.sizes).tolist()
    numbered = filled if len(filled) <= NUMBERED_CLUSTERS else []
    short = short_names(list(clusters.features.described))
    return Scatter(
        dots={each: _dots(dots[labels == each]) for each in filled},
        rings=_dots(dots[clusters.unusual[rows]]),
        centres=[Mark(each, *middles[each].tolist()) for each in numbered],
        across=_axis(plane, 0, (low[0], high[0]), short),
        up=_axis(plane, 1, (low[1], high[1]), short),
        rows=len(rows),
        rows_on_edge=int(np.count_nonzero((inside != positions).any(axis=1))),
        is_whole_space=plane.is_whole_space,
    )


def bars(shares: Sequence[float], tallest: float, *, inset: int) -> str:
    """An SVG path: bars 10 units apart on a floor at 30, each narrowed by `inset` on both sides."""
    return "".join(
        f"M{10 * place + inset} 30v-{max(30 * share / tallest, 0.6):.1f}h{10 - 2 * inset}V30z"
        for place, share in enumerate(shares)
        if share > 0
    )


def _plane(clusters: Clusters, sample: Points) -> Plane:
    space = clusters.features.space
    views = Planes(space, sample.mean(axis=0))
    if views.map and views.map.is_whole_space:
        return views.map
    if len(views.columns) == space.width <= 2:
        return views.of_columns(0, 1 if space.width == 2 else None)
    if clusters.k == 1 or len(sample) < 3:
        return views.along(projection.turned(projection.principal_axes(sample), 0))
    with Workers(clusters.threads) as workers:
        axes = projection.separating_axes(sample, clusters.k, workers)
    return views.along(projection.turned(axes, 0))


def _bounds(positions: Matrix) -> tuple[Values, Values]:
    """A far row is put on the edge."""
    lower, upper = near_limits(positions)
    low, high = np.maximum(positions.min(axis=0), lower), np.minimum(positions.max(axis=0), upper)
    spare = np.where(high > low, 0, np.maximum(np.abs(low), 1))
    return low - spare, high + spare


def _dots(places: Matrix) -> str:
    return "".join(dict.fromkeys(f"M{x} {y}h0" for x, y in places.tolist()))


def _axis(plane: Plane, axis: int, ends: tuple[float, float], short: dict[str, str]) -> AxisLabels:
    name = plane.names[axis]
    for question, item in short.items():
        name = name.replace(question, item)
    values = plane.values_at(axis, np.linspace(*ends, CHART_TICKS))
    if values is None or not np.isfinite(values).all():
        return AxisLabels(name, [])
    steps = np.diff(values)
    is_linear = bool(np.allclose(steps, steps[0], rtol=0.02, atol=0))
    return AxisLabels(name, [amount(value, 3) for value in values], is_linear)
