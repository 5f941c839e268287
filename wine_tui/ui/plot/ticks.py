"""Round numbers along an axis.

An axis need not be linear, so ticks are placed by the value at each cell, not by a formula.
"""

from collections.abc import Callable

import numpy as np

from wine_tui.arrays import Values

LONGEST = 10
BENT = 0.15
"""An axis is logarithmic if its middle value is this share of its range away from halfway."""


def round_ticks(
    values: Values,
    apart: int,
    *,
    sideways: bool = False,
    least: float = 0,
    show: Callable[[float], str] | None = None,
) -> dict[int, str]:
    """Labels by cell, about `apart` cells apart, given the value at each cell.

    `sideways` labels lie along the axis, so they also need room for their length.
    """
    low, high, middle = float(values.min()), float(values.max()), len(values) // 2
    rough = max((high - low) * apart / len(values), least)
    if not rough > 1e-15 * max(abs(low), abs(high), 1e-290):
        return {middle: show(low) if show else f"{low:.4g}"}
    step = _round_step(rough)
    ordered = np.sort(values)
    first, last = low - (ordered[1] - low) / 2, high + (high - ordered[-2]) / 2  # the cells' edges
    candidates = np.arange(np.ceil(first / step), np.floor(last / step) + 1) * step
    decimals: int | None = max(-int(np.floor(np.log10(step) + 1e-9)), 0)
    if abs(np.median(values) - (low + high) / 2) > BENT * (high - low):
        powers = 10.0 ** (np.floor(np.log10(max(high, -low))) - np.arange(8))
        rounds = np.concatenate([[0], *(each * powers for each in (1, -1, 3, -3))])
        if len(inside := rounds[(low <= rounds) & (rounds <= high)]) > 1:
            candidates, decimals = inside, None
    ticks: dict[int, str] = {}
    for value in candidates.tolist():
        cell = int(np.abs(values - value).argmin())
        label = show(value) if show else _label(value, decimals)
        room = len(label) + 2 if sideways else 2
        if all(abs(cell - other) >= room for other in ticks):
            ticks[cell] = label
    return ticks or {middle: show(values[middle]) if show else f"{values[middle]:.3g}"}


def _round_step(rough: float) -> float:
    power = int(np.floor(np.log10(rough)))
    return next(each * 10.0**power for each in (1, 2, 5, 10, 20) if each * 10.0**power >= rough)


def _label(value: float, decimals: int | None) -> str:
    label = f"{value:z.10g}" if decimals is None else f"{value:z.{decimals}f}"
    return label if len(label) <= LONGEST else f"{value:z.3g}"
