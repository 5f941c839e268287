"""Finding more rows for a view that is zoomed in.

The plot holds a sample, of which little is left in a small part of the plane. Finding more takes a
pass over the table, so it is done on a thread, after the first drawing.
"""

import numpy as np

from wine_tui.engine import blocks_of, take_rows
from wine_tui.progress import Progress
from wine_tui.projecting.cloud import Cloud
from wine_tui.sampling import random_rows
from wine_tui.ui.plot.scene import Scene
from wine_tui.ui.plot.steps import labels_at
from wine_tui.ui.plot.viewport import Box


def rows_in_view(scene: Scene, box: Box, wanted: int, progress: Progress) -> Cloud:
    """Up to `wanted` rows inside the box, from all along the table."""
    points, cloud = scene.data.features.points, scene.cloud
    in_view = int(box.holds(scene.cloud_positions).sum())
    # Where the sample shows that many rows are in view, every few will do.
    stride = 1 if scene.focused is not None else in_view * len(points) // len(cloud.rows) // wanted
    stride = max(stride // 2, 1) | 1
    found = []
    for part in blocks_of(len(points[::stride]), points.shape[1]):
        progress("Zooming")
        block = points[::stride][part]
        rows = (part.start + np.arange(len(block))) * stride
        inside = box.holds(scene.positions(block, rows))
        rows = rows[inside]
        if scene.focused is not None and len(rows):
            rows = rows[labels_at(scene.step, rows, block[inside]) == scene.focused].ravel()
        found.append(rows)
    rows = np.concatenate(found)
    rows = rows[random_rows((len(rows), points.shape[1]), wanted, seed=0)]
    return Cloud(rows, take_rows(points, rows), 0, cloud.axes)
