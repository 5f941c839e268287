"""Keeping skew, outliers and missing-value codes in one column from deciding the clusters."""

import math
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from wine_tui.arrays import Values
from wine_tui.table.columns import MOST_CODES, NumberColumn
from wine_tui.table.units import is_money

SKEWED, HEAVY = 1.0, 4.0
FAR = 3.0
"""Deviations beyond which a value is drawn in."""
GROUP_SHARE, GROUP_ROWS = 0.01, 20
"""More rows of the sample than either, however far out, are a group and no outliers."""
MOST_GROUPS = 8
MOST_GAP_CODES = 3
CLEARLY = 0.25
"""A gain in log-likelihood for each row."""
LOG_SCALES = (1, 0.3, 0.1, 0.03)
"""Shares of a typical value, below which the logarithm turns into a straight line."""
WIDEST = 7.0
"""The most deviations that a column may span."""
STEPS_VARIANCE = 0.4
"""For categories and small codes, where a number has 1. One cut removes all the variance of a
yes/no column but under two thirds of a number's, so at 1 it would outvote the measurements."""
UNBOUNDED = 1e30


class Taming(NamedTuple):
    log_scale: float
    centre: float
    deviation: float
    low: float
    high: float
    smooth: bool
    """Whether the values vary by degrees, rather than sit on a few steps."""


def fit(values: Values, *, logged: bool, drawn_in: bool) -> Taming:
    """`values` has no gaps."""
    values = np.sort(values)
    if not len(values) or values[0] == values[-1]:
        return Taming(0, float(values[0]) if len(values) else 0, 1, -FAR, FAR, smooth=False)
    log_scale = _log_scale(values) if logged else 0
    if log_scale:
        values = np.arcsinh(values / log_scale)
    low, high = _bounds(values) if drawn_in else (-np.inf, np.inf)
    kept = np.clip(values, low, high)
    runs = np.diff(np.flatnonzero(np.diff(values, prepend=-np.inf, append=np.inf)))
    centre, deviation = float(kept.mean()), float(kept.std())
    if drawn_in:  # a rare 1 among 0s is an outlier too
        deviation = max(deviation, float(kept[-1] - kept[0]) / WIDEST)
    if len(runs) <= MOST_CODES:
        deviation /= STEPS_VARIANCE**0.5
    bounds = np.clip((np.array([low, high]) - centre) / deviation, -UNBOUNDED, UNBOUNDED)
    smooth = len(runs) > MOST_CODES and 2 * runs.max() <= len(values)
    return Taming(log_scale, centre, deviation, float(bounds[0]), float(bounds[1]), bool(smooth))


def is_skewed(values: Values) -> bool:
    """Whether sorted values have a long tail, rather than a few outliers or far groups."""
    if len(values) < 10 or np.count_nonzero(np.diff(values)) < 2:
        return False
    skew, kurtosis = _moments(_without_extremes(values))
    # A tail of negatives, or one at each end as profits have, is tamed like a positive one.
    has_negatives = values[len(values) // 10] < 0
    if not (skew > SKEWED or (has_negatives and (skew < -SKEWED or kurtosis > HEAVY))):
        return False
    return not _has_even_groups(values)


def gap_codes(column: NumberColumn) -> tuple[float, ...]:
    """Values such as -200, or 98 and 99: repeated, at one end, and far from all the others."""
    ends = filter(_looks_like_a_code, column.extent)
    if len(column.sample) < 5 or not any(_is_repeated(column, end) for end in ends):
        return ()
    found: list[float] = []
    distinct = np.unique([*column.sample, *column.extent]).tolist()
    for from_the_end in (distinct[:MOST_GAP_CODES], distinct[::-1][:MOST_GAP_CODES]):
        codes = list(takewhile(_looks_like_a_code, from_the_end))
        while codes and not _stand_apart(codes, column):
            codes.pop()
        found += codes
    return tuple(dict.fromkeys(found))


def _looks_like_a_code(value: float) -> bool:
    """Negative, or like 99, 888, 997, 65535 or 1e20. A flat fee of 499 is not."""
    digits = f"{value:.7g}".replace(".", "")
    largest_stored = value >= 255 and math.log2(value + 1).is_integer()
    round_or_huge = value > 1e9 or (value >= 1000 and math.log10(value).is_integer())
    return (
        value < 0 or (value > 10 and set(digits) <= set("789")) or largest_stored or round_or_huge
    )


def _stand_apart(codes: list[float], column: NumberColumn) -> bool:
    """`codes` go from the outermost inwards."""
    rest, outer, inner = column.sample[~np.isin(column.sample, codes)], codes[0], codes[-1]
    steps = np.diff(np.unique(rest))
    if len(rest) < 5 or len(steps) < 2:
        return False
    gap = rest[0] - inner if inner < rest[0] else inner - rest[-1]
    reach = rest[-1] - rest[0]
    is_price_list = is_money(column.unit) or (len(steps) < 10 and steps.max() > 2 * steps.min())
    if inner < -1 and rest[0] >= 0:
        is_far = gap > rest[len(rest) * 3 // 4] - rest[len(rest) // 4] and _is_round(inner)
    elif _is_nines(outer) and not is_price_list:
        is_far = gap > reach / 2
    else:
        is_far = gap > (2 if inner < 0 and _is_round(inner) else 20) * reach
    return is_far and all(_is_repeated(column, code) for code in codes)


def _is_repeated(column: NumberColumn, value: float) -> bool:
    return bool(np.count_nonzero(column.values == value) >= 2)


def ends_in(column: NumberColumn, code: float) -> bool:
    """Whether a code that another column uses stands alone at one end of this one too."""
    rest = column.sample[column.sample != code]
    if code not in column.extent or not len(rest):
        return False
    return bool(min(abs(rest[0] - code), abs(rest[-1] - code)) > abs(code) / 2)


def _few(rows: int) -> int:
    """How many values at one end can be outliers."""
    return max(min(int(GROUP_SHARE * rows), GROUP_ROWS), 2 if rows >= 20 else 1)


def narrowness(values: Values) -> float:
    """How many times narrower its groups are than the column, if it has three or more; else 1."""
    values = np.sort(values)[:: len(values) // 500 or 1]
    if np.count_nonzero(np.diff(values)) < max(len(values) / 2, 20):
        return 1
    likelihoods = _likelihoods(values)
    # True groups show as a leap, at the cut that parts the last two.
    leaps = np.flatnonzero(likelihoods[2:] > np.maximum.accumulate(likelihoods)[1:-1] + CLEARLY)
    if not len(leaps):
        return 1
    groups = leaps[-1] + 3
    return float(groups * np.exp(likelihoods[groups - 1] - likelihoods[0]))


def _has_even_groups(values: Values) -> bool:
    """Whether bell curves of one width fit the values about as well without a logarithm."""
    few = _few(len(values))
    inner = values[few:-few][:: len(values) // 500 or 1]
    if len(inner) < 20 or 2 * np.count_nonzero(np.diff(inner)) < min(len(inner), 40):
        return False
    scale = _log_scale(values)
    slopes = -np.log(np.hypot(inner, scale)).mean()
    plain, logged = _likelihoods(inner), _likelihoods(np.arcsinh(inner / scale)) + slopes
    has_groups = plain.max() > logged[0] + CLEARLY
    return bool(plain.max() > logged.max() - (CLEARLY if has_groups else 0))


def _likelihoods(values: Values) -> Values:
    """Their logarithms for each row, with the sorted values cut into 1, 2, 3, … groups."""
    values = values - values.mean()
    sums, total = np.concatenate([[0], np.cumsum(values)]), float(values @ values)
    edges, cuts = np.array([0, len(values)]), np.arange(1, len(values))
    found, within = [], total
    for _ in range(MOST_GROUPS):
        shares = np.diff(edges) / len(values)
        variance = max(within, 1e-12 * total) / len(values)
        found.append(shares @ np.log(shares) - np.log(variance) / 2)
        # Add the cut that takes most off the sum of squares, and leaves a few rows on each side.
        after = edges.searchsorted(cuts)
        start, end = edges[after - 1], edges[after]
        left, right = cuts - start, np.maximum(end - cuts, 1)
        apart = (sums[cuts] - sums[start]) / left - (sums[end] - sums[cuts]) / right
        gains = np.where(np.minimum(left, right) >= 4, apart**2 * left * right / (left + right), 0)
        if not gains.any():
            break
        edges, within = np.sort([*edges, cuts[gains.argmax()]]), within - gains.max()
    return np.array(found)


def _is_nines(code: float) -> bool:
    digits = f"{abs(code):.7g}".replace(".", "")
    return abs(code) >= 99 and set(digits) == {"9"}


def _is_round(code: float) -> bool:
    return code.is_integer() or _is_nines(code)


def _moments(values: Values) -> tuple[float, float]:
    """Skewness and excess kurtosis. A bell curve has 0 of both."""
    centred = values - values.mean()
    centred /= np.abs(centred).max() or 1
    squares = centred * centred
    variance = float(squares.mean()) or 1
    skew = float(squares @ centred) / len(values) / variance**1.5
    return skew, float(squares @ squares) / len(values) / variance**2 - 3


def _without_extremes(values: Values) -> Values:
    """Sorted values with the last one at each end, or the last few of very many, drawn in."""
    few = max(len(values) // 1000, 1)
    return np.asarray(np.clip(values, values[few], values[-1 - few]))


def _log_scale(values: Values) -> float:
    """Of the scales tried, the one that leaves the least skew."""
    typical = float(np.median(np.abs(values[values != 0])))
    inner = _without_extremes(values) if len(values) >= 10 else values
    scales = [typical * share for share in LOG_SCALES]
    if values[len(values) // 10] < 0:
        return scales[0]  # a smaller one would open a gap at 0
    return min(scales, key=lambda scale: abs(_moments(np.arcsinh(inner / scale))[0]))


def _bounds(values: Values) -> tuple[float, float]:
    """Three deviations each way, measured without the outliers, and wider if a group is there."""
    few = _few(len(values))
    if len(values) < 10 or values[few] == values[-1 - few]:
        return -np.inf, np.inf
    inner = np.clip(values, values[few], values[-1 - few])
    reach = FAR * inner.std()
    return min(inner.mean() - reach, values[few]), max(inner.mean() + reach, values[-1 - few])
