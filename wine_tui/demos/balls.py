"""The exercise's data: eight solid balls at the corners of a cube."""

import numpy as np
from numpy.typing import NDArray

from wine_tui.progress import Progress, silent

CENTRES = np.array(
    [
        (1, 1, 1),
        (-1, 1, 1),
        (1, -1, 1),
        (1, 1, -1),
        (-1, -1, 1),
        (1, -1, -1),
        (-1, 1, -1),
        (-1, -1, -1),
    ]
)
RADII = (0.95, 0.85, 0.97, 0.94, 0.96, 0.86, 0.93, 0.92)


def balls(points_per_ball: int, seed: int, progress: Progress = silent) -> NDArray[np.float64]:
    """Points uniform by volume and strictly inside each ball, one ball after another."""
    rng = np.random.default_rng(seed)
    points = np.empty((len(RADII), points_per_ball, 3))
    for ball, centre, radius in zip(points, CENTRES, RADII, strict=True):
        filled = 0
        while filled < points_per_ball:
            progress("Making the demo")
            # About half of a cube's points fall inside its ball.
            cube = rng.uniform(-1, 1, (min(2 * points_per_ball + 16, 1 << 16), 3))
            inside = cube.compress(np.square(cube) @ np.ones(3) < 1, axis=0)[
                : points_per_ball - filled
            ]
            ball[filled : filled + len(inside)] = inside * radius + centre
            filled += len(inside)
    return points.reshape(-1, 3)
