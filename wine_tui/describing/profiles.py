"""How one column's values lie in each cluster, against all rows.

A profile gives each cluster one figure (a mean, a median or a share) and that figure's *z-score*:
how far it is from the figure of all rows, in standard deviations. The z-score follows from the
figure alone. Descriptions and the heat map both read it, and so cannot disagree.
"""

from dataclasses import replace
from functools import cached_property
from typing import TypeAlias

import numpy as np

from wine_tui.arrays import Indices, Matrix, Values
from wine_tui.describing.members import Members
from wine_tui.describing.sums import Sums
from wine_tui.table.columns import CategoryColumn, Column, Kind, NumberColumn, YesNoColumn
from wine_tui.table.units import with_unit
from wine_tui.wording import fixed, separated

BINS = 12
TAIL = 0.01
"""The share of the values at each end that a histogram's outer bins take in."""
SKEWED = 0.3
"""The mean's distance from the median, as a share of the rows' mean distance from it."""
LOG_ODDS_PER_DEVIATION = 1.7
"""On a bell curve, the log-odds of a value's rank are about this times its standard score."""
LEAST_SHARE_DEVIATION = 1 / 3
"""Or else a value that 1% of all rows and 10% of a cluster have would describe that cluster."""
YEARS_END = 3000


class NumberProfile:
    """How one column of numbers lies in each cluster.

    Arrays have one entry for each cluster. Means read all rows, and the rest the sample.
    """

    def __init__(self, column: NumberColumn, members: Members, sums: Sums, name: str) -> None:
        self.column, self._k = column, members.k
        self.name = name
        """What descriptions call the column."""
        self.sample_values = np.asarray(column.values[members.sample_rows], np.float64)
        """The value of each row of the members' sample; NaN where it is missing."""
        order = self.sample_values.argsort()[: np.count_nonzero(np.isfinite(self.sample_values))]
        self._sorted = self.sample_values[order]
        self._labels, self._weights = members.sample_labels[order], members.weights[order]
        self._weight_before = np.append(0, np.cumsum(self._weights))
        (totals,), (counts,) = sums.of([column])
        self.means: Values = totals / np.where(counts, counts, np.nan)
        self.overall_mean = float(totals.sum() / (counts.sum() or np.nan))

    @cached_property
    def medians(self) -> Values:
        """Each cluster's median; NaN for one without values."""
        values = np.append(self._sorted[self._labels.argsort(kind="stable")], np.nan)
        counts = np.bincount(self._labels, minlength=self._k)
        starts = np.cumsum(counts) - counts
        middles = values[starts + (counts - 1) // 2] / 2 + values[starts + counts // 2] / 2
        return np.where(counts, middles, np.nan)

    @cached_property
    def overall_median(self) -> float:
        """The median of all rows; NaN if none has a value."""
        if not len(self._sorted):
            return np.nan
        upto, half = self._weight_before[1:], self._weight_before[-1] / 2
        lower, upper = upto.searchsorted(half, "left"), upto.searchsorted(half, "right")
        return float(self._sorted[lower] / 2 + self._sorted[upper] / 2)

    @cached_property
    def is_skewed(self) -> bool:
        """Whether medians say more than means. Not of ratings, nor where most rows are 0."""
        values, median = self._sorted, self.overall_median
        if np.count_nonzero(np.diff(values)) < BINS or median in (values[0], values[-1]):
            return False
        offsets = values - median
        return bool(abs(offsets @ self._weights) > SKEWED * (np.abs(offsets) @ self._weights))

    @property
    def figures(self) -> Values:
        """The medians of a skewed column, and the means of any other."""
        return self.medians if self.is_skewed else self.means

    @property
    def overall_figure(self) -> float:
        """The median or mean of all rows, as `figures` has it for each cluster."""
        return self.overall_median if self.is_skewed else self.overall_mean

    @cached_property
    def z_scores(self) -> Values:
        """How high or low each cluster lies against all rows, in deviations.

        It is 0 for a cluster without values. A median goes by its rank, which no giant can sway.
        """
        if not len(self._sorted) or self._sorted[0] == self._sorted[-1]:
            return np.zeros(self._k)
        if self.is_skewed:
            ranks = self.ranks(np.append(self.medians, self.overall_median))
            scores = np.log(ranks / (1 - ranks)) / LOG_ODDS_PER_DEVIATION
            return np.asarray(np.nan_to_num(scores[:-1] - scores[-1]))
        variance = np.average(np.square(self._sorted - self.overall_mean), weights=self._weights)
        return np.asarray(np.nan_to_num((self.means - self.overall_mean) / np.sqrt(variance)))

    @cached_property
    def differences(self) -> Values:
        """How much each cluster stands out in this column, in either direction."""
        return np.abs(self.z_scores)

    def ranks(self, values: Values) -> Values:
        """For each value the share of the rows below it, with half of those equal; NaN for NaN."""
        below = self._weight_before[self._sorted.searchsorted(values, "left")]
        upto = self._weight_before[self._sorted.searchsorted(values, "right")]
        total = self._weight_before[-1] or 1
        return np.where(np.isnan(values), np.nan, (below + upto) / 2 / total)

    def show(self, value: float) -> str:
        """A figure of this column as people read it; empty for NaN."""
        return self.show_value(value) if self.is_skewed else self._show_mean(value)

    def show_value(self, value: float) -> str:
        """A value that a row could have, such as a median, as it is read: 3 rather than 3.00."""
        column = self.column
        if column.is_whole and column.kind is Kind.NUMBER:
            text = fixed(value, 1 if abs(value) < 100 else 0).removesuffix(".0")
            return with_separators(column, with_unit(text, column.unit))
        return self._show_mean(value)

    def _show_mean(self, value: float) -> str:
        return with_separators(self.column, self.column.show(value))

    @cached_property
    def edges(self) -> Values:
        """The edges of the histogram's bins: evenly spaced, or by ratios for a long tail."""
        sample = self.column.sample if len(self.column.sample) else np.zeros(1)
        low, middle, high = np.quantile(sample, [TAIL, 0.5, 1 - TAIL])
        if low == high:
            low, high = sample[0], sample[-1]
        if low > 0 and middle - low < (high - low) / 8 and not self.has_few_values:
            return np.geomspace(low, high, BINS + 1)
        return np.linspace(low, high, BINS + 1)

    @property
    def has_few_values(self) -> bool:
        """Whether it holds whole numbers that leave some bins empty, as a rating does."""
        return self.column.is_whole and self.column.extent[1] - self.column.extent[0] < BINS

    @cached_property
    def histograms(self) -> Matrix:
        """K × bins: how many rows of each cluster fall in each bin."""
        bins = self.edges[1:-1].searchsorted(self._sorted, "right")
        cells = self._labels.astype(np.intp) * BINS + bins
        return np.bincount(cells, self._weights, self._k * BINS).reshape(self._k, BINS)


class CategoryProfile:
    """How one category's values are shared out in each cluster.

    Shares are of the rows that have a value, and read all rows.
    """

    def __init__(self, column: CategoryColumn, members: Members, sums: Sums, name: str) -> None:
        self.column, self._members = column, members
        self.name = name
        """What descriptions call the column."""
        self._codes, counts = sums.value_counts(column)
        self.values = [column.names[code] for code in self._codes]
        known = counts.sum(axis=1)
        if len(self.values) < len(column.names):
            known = np.bincount(members.labels[members.take(column.present())], minlength=members.k)
        self.has_values = known > 0
        """For each cluster."""
        self.shares: Matrix = counts / np.maximum(known, 1)[:, None]
        """K × values."""
        self.overall_shares: Values = counts.sum(axis=0) / max(known.sum(), 1)
        deviations = np.sqrt(self.overall_shares * (1 - self.overall_shares))
        excess = (self.shares - self.overall_shares) * self.has_values[:, None]
        self.z_scores: Matrix = excess / np.maximum(deviations, LEAST_SHARE_DEVIATION)
        """K × values."""
        self.telling: Indices = self.z_scores.argmax(axis=1)
        """For each cluster, the value that it has most in excess of all rows."""
        self.differences: Values = self.z_scores.max(axis=1)

    @cached_property
    def yes(self) -> int | None:
        """The place in `values` of "yes" or 1, if the column is yes/no or 0/1."""
        if isinstance(self.column, YesNoColumn) and len(self.values) == 2:
            codes = np.arange(2)
            truths = replace(self.column, codes=codes).as_numbers().values
            return int(truths.argmax())
        return 1 if self.values == ["0", "1"] else None

    def sample_values(self, value: int) -> Values:
        """For each row of the members' sample, 1 if it has that one of `values`, else 0."""
        codes = self.column.codes[self._members.sample_rows]
        return np.asarray(codes == self._codes[value], np.float64)


Profile: TypeAlias = NumberProfile | CategoryProfile


def profile_of(column: Column, members: Members, sums: Sums, name: str) -> Profile | None:
    """The column's profile; None for text, vectors and empty columns, which have no shape."""
    if column.missing == members.features.table.rows:
        return None
    if isinstance(column, NumberColumn) and not _has_two_values(column):
        return NumberProfile(column, members, sums, name)
    if isinstance(column, NumberColumn | CategoryColumn):
        return CategoryProfile(column.as_categories(), members, sums, name)
    return None


def with_separators(column: Column, text: str) -> str:
    """A value of the column with thousands separators, unless it could be a year or a date."""
    if not isinstance(column, NumberColumn) or column.kind is not Kind.NUMBER:
        return text
    low, high = column.extent
    return text if low >= 1000 and high < YEARS_END else separated(text)


def _has_two_values(column: NumberColumn) -> bool:
    """Such as 0/1, or 1/2 for two sexes."""
    low, high = column.extent
    return high - low == 1 and column.is_whole and not column.unit and column.kind is Kind.NUMBER
