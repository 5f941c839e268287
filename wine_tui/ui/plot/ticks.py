"""Round numbers along an axis."""

import numpy as np

from wine_tui.arrays import Indices

LONGEST = 10


def round_ticks(
    values: Indices, apart: int, *, sideways: bool = False, least: float = 0
) -> dict[int, str]:
    """Labels by cell, at least `apart` cells apart, given the value at each cell.

    `sideways` labels lie along the axis, so they also need room for their length.
    """
    low, high = float(values.min()), float(values.max())
    rough = max((high - low) * apart / len(values), least)
    if not rough > 1e-15 * max(abs(low), abs(high), 1e-290):
        return {len(values) // 2: f"{low:.4g}"}
    power = int(np.floor(np.log10(rough)))
    step = next(each * 10.0**power for each in (1, 2, 5, 10) if each * 10.0**power >= rough)
    decimals = max(-int(np.floor(np.log10(step) + 1e-9)), 0)
    ticks: dict[int, str] = {}
    for value in np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step:
        cell, label = int(np.abs(values - value).argmin()), f"{value:z.{decimals}f}"
        label = label if len(label) <= LONGEST else f"{value:z.3g}"
        room = len(label) + 2 if sideways else 1
        if all(abs(cell - other) >= room for other in ticks):
            ticks[cell] = label
    return ticks or {len(values) // 2: f"{values[len(values) // 2]:.3g}"}
