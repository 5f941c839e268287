"""The facts about one clustering. Screen, summary, page and JSON all draw on these."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wine_tui.arrays import Indices, Mask, Values
from wine_tui.describing.centres import centres
from wine_tui.describing.distances import Distances, Yardstick, find_fences, measure_distances
from wine_tui.describing.traits import phrases, ranked
from wine_tui.describing.profiles import Members, Profile, profile_of
from wine_tui.describing.rules import Rule, find_rules
from wine_tui.describing.words import distinctive_words
from wine_tui.engine import Fit, Workers, squared_distances, take_rows
from wine_tui.features.encoders.base import Cell
from wine_tui.features.features import Features
from wine_tui.features.selection import Treatment
from wine_tui.sampling import SAMPLE_VALUES, cluster_members, random_rows
from wine_tui.structure import evidence
from wine_tui.structure.agreement import Agreement, agreement
from wine_tui.structure.silhouette import Silhouettes, row_silhouettes
from wine_tui.table.columns import CategoryColumn, Column, Kind, TextColumn
from wine_tui.table.roles import Role

SAMPLE_ROWS = 20_000
SILHOUETTE_ROWS = 2000
REFIT_ROWS = 4000
TYPICAL_ROWS = 3
SENTENCE_WORDS = 3
"""Text with at least this many words a cell is about something, rather than a name."""


@dataclass(frozen=True, eq=False)
class Clusters:
    """Each fact is computed once, when it is first asked for. Most read all rows.

    Lists and arrays have one entry for each cluster, unless they say otherwise. Rows are given as
    points, that is, by their place in `features.points`.
    """

    features: Features
    fit: Fit
    threads: int | None = None
    earlier: Yardstick | None = None
    """For rows that were given to an earlier result's clusters: what was usual there."""

    @property
    def k(self) -> int:
        return len(self.fit.centroids)

    @cached_property
    def centres(self) -> dict[str, Sequence[Cell]]:
        return centres(self.features, self.fit)

    @cached_property
    def members(self) -> Members:
        rows = min(SAMPLE_ROWS, SAMPLE_VALUES // len(self.features.table.columns))
        everyone = len(self.fit.labels) <= rows
        each = len(self.fit.labels) if everyone else max(rows // self.k, 20)
        sample = cluster_members(self.fit.labels, self.fit.sizes, np.ones(self.k, bool), each)
        return Members(
            features=self.features, labels=self.fit.labels, sizes=self.fit.sizes, sample=sample
        )

    @cached_property
    def clustered_profiles(self) -> list[Profile]:
        found = (profile_of(column, self.members) for column in self.features.columns.values())
        return [each for each in found if each]

    @cached_property
    def other_profiles(self) -> list[Profile]:
        """Of the columns that were not clustered, but for the label and identifiers."""
        table = self.features.table
        columns = [table.find(name) for name in self.features.left_out]
        telling = (Role.FEATURE, Role.CODE, Role.SOURCE)
        found = (
            profile_of(column.as_categories() if role is Role.CODE else column, self.members)
            for column in columns
            if column is not self.features.label and (role := table.role(column)) in telling
        )
        return [each for each in found if each]

    @cached_property
    def label_profile(self) -> Profile | None:
        label = self.features.label
        if label is not None and label.kind in (Kind.TEXT, Kind.DATE):
            label = label.as_categories()
        return None if label is None else profile_of(label, self.members)

    def profiles(self, cluster: int) -> list[Profile]:
        """Of every column, ranked by how much this cluster differs in it."""
        label = [self.label_profile] if self.label_profile else []
        return ranked([*self.clustered_profiles, *self.other_profiles, *label], cluster)

    @cached_property
    def text_column(self) -> Column | None:
        """The column of free text that says what rows are about, if there is one."""
        lengths = {column: _typical_words(column) for column in self.features.table.columns}
        longest = max(lengths, key=lengths.__getitem__)
        if self.has_vectors:
            return longest if lengths[longest] >= 2 else None
        is_text = longest.kind is Kind.TEXT and lengths[longest] >= SENTENCE_WORDS
        return longest if is_text and not _is_called_a_name(longest) else None

    @cached_property
    def name_column(self) -> Column | None:
        """The column that people know a row by, if there is one."""
        table = self.features.table
        columns = [each for each in table.columns if 2 * each.missing < table.rows]
        texts = [each for each in columns if table.role(each) is Role.TEXT]
        if self.has_vectors and self.text_column:
            return self.text_column
        called_so = [each for each in texts if _is_called_a_name(each)]
        identifiers = [each for each in columns if table.role(each) is Role.IDENTIFIER]
        return next(iter(called_so + texts + identifiers), None)

    @property
    def has_vectors(self) -> bool:
        return any(each.treatment is Treatment.VECTOR for each in self.features.space.inputs)

    @cached_property
    def words(self) -> list[list[str]]:
        if self.text_column is None:
            return [[] for _ in range(self.k)]
        return distinctive_words(self.text_column, self.features, self.fit.labels, self.fit.sizes)

    @cached_property
    def phrases(self) -> list[str]:
        """Vectors say nothing in words, so their clusters are told by the other columns."""
        if self.has_vectors:
            return phrases(
                self.clustered_profiles + self.other_profiles, self.fit.sizes, self.words
            )
        return phrases(self.clustered_profiles, self.fit.sizes, ())

    @cached_property
    def rules(self) -> list[Rule | None]:
        """On the table's own columns, as `--where` sees them. None where no column can serve."""
        profiles = self.clustered_profiles + (self.other_profiles if self.has_vectors else [])
        table = self.features.table
        dates = {
            each.name for each in self.features.space.inputs if each.treatment is Treatment.DATE
        }
        profiles = [each for each in profiles if each.column.name not in dates]
        columns = [
            [table.find(each.column.name) for each in ranked(profiles, cluster)]
            for cluster in range(self.k)
        ]
        return find_rules(columns, self.members)

    @cached_property
    def agreement(self) -> Agreement | None:
        groups = self.features.known_groups
        return (
            None
            if groups is None
            else agreement(self.fit.labels, self.k, groups.codes, groups.names)
        )

    @cached_property
    def distances(self) -> Distances:
        fit, sizes = self.fit, (self.earlier or self.fit).sizes
        with Workers(self.threads) as workers:
            return measure_distances(self.features, fit.centroids, fit.labels, sizes, workers)

    @cached_property
    def fences(self) -> Values:
        if self.earlier:
            return self.earlier.fences
        remoteness, fit = self.distances.remoteness, self.fit
        return find_fences(remoteness, fit.labels, fit.sizes, self.members.sample)

    @cached_property
    def unusual(self) -> Mask:
        """For each point."""
        return np.asarray(self.distances.remoteness > self.fences[self.fit.labels])

    def most_unusual(self, count: int) -> Indices:
        """Of the unusual points of all clusters, the farthest first."""
        points = np.flatnonzero(self.unusual)
        return points[np.argsort(-self.distances.remoteness[points], kind="stable")[:count]]

    def oddest_column(self, point: int) -> Column:
        """The one that puts a row farthest from its centroid, or a lone row from all others."""
        cluster, sizes = self.fit.labels[point], (self.earlier or self.fit).sizes
        middle = self.fit.centroids[cluster]
        if evidence.outlying(sizes)[cluster]:
            middle = np.average(self.fit.centroids, axis=0, weights=sizes)
        features = self.features
        row, offset = int(features.table_rows(np.array(point))), features.points[point] - middle
        return features.columns[features.space.oddest_column(features.columns, row, offset)]

    @cached_property
    def typical(self) -> list[Indices]:
        """The few points nearest each centroid, the nearest first."""
        return [
            self._extremes(points, TYPICAL_ROWS, self.distances.to_centroid)
            for points in self.points_of
        ]

    @cached_property
    def points_of(self) -> list[Indices]:
        order = self.fit.labels.argsort(kind="stable")
        return np.split(
            order.astype(np.min_scalar_type(-len(order))), np.cumsum(self.fit.sizes)[:-1]
        )

    @cached_property
    def spreads(self) -> Values:
        """The root mean square distance to the centroid, in the space that was clustered."""
        squares = np.bincount(self.fit.labels, np.square(self.distances.to_centroid), self.k)
        return np.asarray(np.sqrt(squares / np.maximum(self.fit.sizes, 1)))

    @cached_property
    def neighbours(self) -> Indices:
        return np.asarray(squared_distances(self.fit.centroids).argmin(axis=1))

    @cached_property
    def silhouettes(self) -> Values:
        """From some rows of every cluster, or from all rows where they are few."""
        labels, k = self.fit.labels, self.k
        each = len(labels) if len(labels) <= SILHOUETTE_ROWS else max(SILHOUETTE_ROWS // k, 5)
        points = cluster_members(labels, self.fit.sizes, np.ones(k, bool), each)
        own = labels[points]
        mean_distances = Silhouettes(take_rows(self.features.points, points)).mean_distances(own, k)
        values = row_silhouettes(mean_distances, own)
        return np.asarray(
            np.bincount(own, values, k) / np.maximum(np.bincount(own, minlength=k), 1)
        )

    @cached_property
    def reliabilities(self) -> Values:
        """From 0 to 1: how well each cluster comes back when half of the rows are clustered."""
        points = self.features.points
        if len(points) < 4:
            return np.zeros(self.k)
        rows = random_rows(points.shape, max(REFIT_ROWS, 20 * self.k), seed=0, least=10 * self.k)
        with Workers(self.threads) as workers:
            counts = evidence.refits(
                take_rows(points, rows), self.fit.labels[rows], self.k, workers
            )
        return evidence.reliabilities(counts)

    @staticmethod
    def _extremes(points: Indices, count: int, keys: Values) -> Indices:
        """Those with the lowest keys, in order."""
        if len(points) > count:
            points = np.sort(points[np.argpartition(keys[points], count)[:count]])
        return points[np.argsort(keys[points], kind="stable")]


def _is_called_a_name(column: Column) -> bool:
    return "name" in column.name.casefold()


def _typical_words(column: Column) -> float:
    if isinstance(column, CategoryColumn) and column.names:
        return float(np.median([len(name[:1000].split()) for name in column.names[:100]]))
    return column.typical_words if isinstance(column, TextColumn) else 0
