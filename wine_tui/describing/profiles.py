"""How each column's values lie in each cluster, against all rows."""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np

from wine_tui.arrays import Counts, Indices, Labels, Mask, Matrix, Values
from wine_tui.describing.centres import means, value_counts
from wine_tui.features.features import Features
from wine_tui.table.columns import CategoryColumn, Column, NumberColumn

BINS = 12
MIDDLE = 0.17
"""How far from the median, as a share of the rows, the middle of a column reaches."""
TAIL = 0.01
"""The share of the values at each end that a histogram's outer bins take in."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Members:
    """A clustering's rows, and a sample of them in which every cluster has its say."""

    features: Features
    labels: Labels
    sizes: Counts
    sample: Indices
    """Points. Within a cluster each is as likely as any other."""

    @cached_property
    def sample_labels(self) -> Labels:
        return self.labels[self.sample]

    @cached_property
    def sample_rows(self) -> Indices:
        return self.features.table_rows(self.sample)

    @cached_property
    def weights(self) -> Values:
        """How many rows each of the sample stands for."""
        counts = np.bincount(self.sample_labels, minlength=len(self.sizes))
        return np.asarray((self.sizes / np.maximum(counts, 1))[self.sample_labels])


class NumberProfile:
    """Each array has one entry for each cluster. Means read all rows, and shapes the sample."""

    def __init__(self, column: NumberColumn, members: Members) -> None:
        self.column, self._members = column, members
        values = np.asarray(column.values[members.sample_rows], np.float64)
        present = np.isfinite(values)
        self._values = values[present]
        self._labels, self._weights = members.sample_labels[present], members.weights[present]
        self.leans, middling = self._by_ranks()
        """From -1, if all its values are below all other clusters', to 1 if all are above."""
        self.in_the_middle: Mask = middling > np.abs(self.leans)
        self.differences: Values = np.maximum(np.abs(self.leans), middling)

    @cached_property
    def means(self) -> Values:
        return means(self._all_values, self._members.labels, self._members.sizes)

    @cached_property
    def deviations(self) -> Values:
        labels, sizes = self._members.labels, self._members.sizes
        return np.sqrt(means(np.square(self._all_values - self.means[labels]), labels, sizes))

    @cached_property
    def overall_mean(self) -> float:
        values = self._all_values
        return float(np.nanmean(values)) if len(self._values) else np.nan

    @cached_property
    def z_scores(self) -> Values:
        """How many standard deviations each cluster's mean is from that of all rows."""
        spread = float(np.nanstd(self._all_values)) if len(self._values) else 0
        return np.asarray(np.nan_to_num((self.means - self.overall_mean) / (spread or np.inf)))

    @cached_property
    def medians(self) -> Values:
        """From the sample; NaN for a cluster without values."""
        order = np.lexsort((self._values, self._labels))
        counts = np.bincount(self._labels, minlength=len(self._members.sizes))
        middles = np.cumsum(counts) - (counts + 1) // 2
        return np.where(
            counts, np.append(self._values[order], np.nan).take(middles, mode="clip"), np.nan
        )

    @cached_property
    def edges(self) -> Values:
        """Of the histogram's bins: evenly spaced, or by ratios where a long tail needs that."""
        sample = self.column.sample if len(self.column.sample) else np.zeros(1)
        low, middle, high = np.quantile(sample, [TAIL, 0.5, 1 - TAIL])
        if low == high:
            low, high = sample[0], sample[-1]
        if low > 0 and middle - low < (high - low) / 8:
            return np.geomspace(low, high, BINS + 1)
        return np.linspace(low, high, BINS + 1)

    @cached_property
    def histograms(self) -> Matrix:
        """K × bins, of rows."""
        bins = self.edges[1:-1].searchsorted(self._values, "right")
        cells = self._labels.astype(np.intp) * BINS + bins
        k = len(self._members.sizes)
        return np.bincount(cells, self._weights, k * BINS).reshape(k, BINS)

    @property
    def _all_values(self) -> Values:
        return np.asarray(self._members.features.of_points(self.column.values), np.float64)

    def _by_ranks(self) -> tuple[Values, Values]:
        """Each cluster's rank-biserial correlation with the rest, and how central it is.

        Both go by ranks, which no giant can sway.
        """
        k = len(self._members.sizes)
        places = np.unique(self._values, return_inverse=True)[1]
        tied = np.bincount(places, self._weights)
        total = tied.sum() or 1
        ranks = ((np.cumsum(tied) - tied / 2) / total - 0.5)[places]
        shares, sums, squares = (
            np.bincount(self._labels, self._weights * ranks**power, k) / total for power in range(3)
        )
        pairs = shares * (1 - shares)
        leans = np.divide(2 * sums, pairs, np.zeros(k), where=pairs > 1e-12)
        middles = sums / np.maximum(shares, 1e-12)
        variances = np.maximum(squares / np.maximum(shares, 1e-12) - middles**2, 0)
        closeness = 1 - np.sqrt(variances / (squares.sum() or 1))
        between = (middles > middles.min() + MIDDLE) & (middles < middles.max() - MIDDLE)
        return leans, np.where(
            between & (np.abs(middles) < MIDDLE) & (shares > 0), 0.8 * closeness, 0
        )


class CategoryProfile:
    """Shares are of the rows that have a value, and read all rows."""

    def __init__(self, column: CategoryColumn, members: Members) -> None:
        self.column = column
        codes, k = members.features.of_points(column.codes), len(members.sizes)
        kept, counts = value_counts(codes, len(column.names), members.labels, k)
        self.values = [column.names[code] for code in kept]
        gaps = np.bincount(members.labels[codes < 0], minlength=k) if column.missing else 0
        known = (members.sizes - gaps)[:, None]
        self.shares: Matrix = counts / np.maximum(known, 1)
        """K × values."""
        self.overall_shares: Values = counts.sum(axis=0) / max(known.sum(), 1)
        others = known.sum() - known
        excess = self.shares - (counts.sum(axis=0) - counts) / np.maximum(others, 1)
        excess *= (known > 0) & (others > 0)
        self.telling: Indices = excess.argmax(axis=1)
        """For each cluster, the value that it has most in excess of the other rows."""
        self.differences: Values = excess.max(axis=1)

    @property
    def z_scores(self) -> Values:
        """Of the share of the value that varies most between clusters."""
        overall = self.overall_shares[self.varying]
        spread = np.sqrt(overall * (1 - overall)) or np.inf
        return np.asarray((self.shares[:, self.varying] - overall) / spread)

    @property
    def varying(self) -> int:
        """Of two values the last, such as "yes" or 1."""
        return 1 if len(self.values) == 2 else int(np.ptp(self.shares, axis=0).argmax())


Profile: TypeAlias = NumberProfile | CategoryProfile


def profile_of(column: Column, members: Members) -> Profile | None:
    """None for text, vectors and empty columns, which have no shape to show."""
    if column.missing == members.features.table.rows:
        return None
    if isinstance(column, NumberColumn) and not column.is_small_code:
        return NumberProfile(column, members)
    if isinstance(column, NumberColumn | CategoryColumn):
        return CategoryProfile(column.as_categories(), members)
    return None
