"""The facts about one clustering. Screen, summary, page and JSON all draw on these."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from wine_tui.arrays import Indices, Mask, Values
from wine_tui.describing import naming
from wine_tui.describing.centres import centres
from wine_tui.describing.description import Description, in_a_line
from wine_tui.describing.distances import Distances, Yardstick, find_fences, measure_distances
from wine_tui.describing.heat_map import HeatLine
from wine_tui.describing.members import Members
from wine_tui.describing.portrait import Portrait
from wine_tui.describing.profiles import Profile
from wine_tui.describing.rule_conditions import OrderedAnswers
from wine_tui.describing.rules import Rule, find_rules
from wine_tui.describing.traits import ranked
from wine_tui.describing.words import varied
from wine_tui.engine import Fit, Workers, squared_distances, take_rows
from wine_tui.features.encoders.base import Cell
from wine_tui.features.features import Features
from wine_tui.features.selection import Treatment
from wine_tui.sampling import cluster_members, random_rows, spread_rows
from wine_tui.structure.agreement import Agreement, agreement
from wine_tui.structure.silhouette import Silhouettes, row_silhouettes
from wine_tui.structure.sizes import outlying
from wine_tui.structure.stability import half_fits, refits, stabilities
from wine_tui.table.columns import Column
from wine_tui.table.roles import Role

FENCE_ROWS = 20_000
SILHOUETTE_ROWS = 2000
REFIT_ROWS = 4000
TYPICAL_ROWS = 3
TYPICAL_TEXTS_TRIED = 40


@dataclass(frozen=True, eq=False)
class Clusters:
    """The facts about one clustering, each computed when it is first asked for.

    Most read all rows.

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
        """The number of clusters, empty ones too."""
        return len(self.fit.centroids)

    @cached_property
    def portrait(self) -> Portrait:
        """The profiles, words and traits."""
        features, fit = self.features, self.fit
        members = Members(features=features, rows=features.rows, labels=fit.labels, sizes=fit.sizes)
        return Portrait(members)

    @cached_property
    def descriptions(self) -> list[Description]:
        """All that is said of each cluster. `phrases` has their texts alone, and sooner."""
        return [
            Description(
                size=size,
                share=size / max(len(self.fit.labels), 1),
                traits=self.portrait.traits[cluster],
                words=self.words[cluster],
                rule=self.rules[cluster],
                typical=self.typical[cluster],
            )
            for cluster, size in enumerate(self.fit.sizes.tolist())
        ]

    @cached_property
    def phrases(self) -> list[str]:
        """What sets each cluster apart, in a line."""
        return [in_a_line(traits) for traits in self.portrait.traits]

    @property
    def words(self) -> list[list[str]]:
        """Each cluster's distinctive words; none without free text."""
        return self.portrait.words

    @property
    def heat_map(self) -> list[HeatLine]:
        """The clustered columns' lines, then the others'; each from the one that differs most."""
        return self.portrait.heat_map

    @cached_property
    def centres(self) -> dict[str, Sequence[Cell]]:
        """By clustered column, each cluster's mean or commonest value; None where it has none."""
        return centres(self.features, self.fit, self.portrait.sums)

    @property
    def label_profile(self) -> Profile | None:
        """The profile of the label column, if there is one."""
        return self.portrait.label

    def profiles(self, cluster: int) -> list[Profile]:
        """The profiles of all columns and the label, those that set this cluster apart first."""
        label = [self.label_profile] if self.label_profile else []
        return ranked([*self.portrait.clustered, *self.portrait.others, *label], cluster)

    @cached_property
    def text_column(self) -> Column | None:
        """The column of free text that says what rows are about, if there is one."""
        return naming.text_column(self.features)

    @cached_property
    def name_column(self) -> Column | None:
        """The column that people know a row by, if there is one."""
        return naming.name_column(self.features)

    @property
    def has_vectors(self) -> bool:
        """Whether embeddings are clustered."""
        return self.features.space.has_vectors

    @cached_property
    def quotable_columns(self) -> dict[str, Column]:
        """By name, the table's columns but for the one that holds the paths of its files."""
        table = self.features.table
        roles = table.known_roles
        return {
            each.name: each for each in table.columns if roles.get(each.name) is not Role.SOURCE
        }

    @cached_property
    def rules(self) -> list[Rule | None]:
        """Each cluster's rule, on the columns as `--where` sees them; None if none can serve."""
        inputs = self.features.space.inputs
        usable = dict(self.quotable_columns)
        for each in inputs:
            if each.treatment is Treatment.DATE:
                usable.pop(each.name, None)
            elif each.treatment is Treatment.ORDERED and each.name in usable:
                numbered = self.features.columns[each.name].as_numbers()
                usable[each.name] = OrderedAnswers.of(usable[each.name].as_categories(), numbered)
        profiles = [each for each in self.portrait.telling if each.column.name in usable]
        columns = [
            [usable[each.column.name] for each in ranked(profiles, cluster)]
            for cluster in range(self.k)
        ]
        return find_rules(columns, self.portrait.members)

    @cached_property
    def agreement(self) -> Agreement | None:
        """The clusters against the label's values; None if no row has a label."""
        groups = self.features.known_groups
        return (
            None
            if groups is None
            else agreement(self.fit.labels, self.k, groups.codes, groups.names)
        )

    @cached_property
    def distances(self) -> Distances:
        """How far each point is from its centroid."""
        fit, sizes = self.fit, (self.earlier or self.fit).sizes
        with Workers(self.threads) as workers:
            return measure_distances(self.features, fit.centroids, fit.labels, sizes, workers)

    @cached_property
    def fences(self) -> Values:
        """The remoteness beyond which a row of each cluster is unusual."""
        if self.earlier:
            return self.earlier.fences
        fit, members = self.fit, self.portrait.members
        overall = self.remoteness_of(spread_rows(len(fit.labels), FENCE_ROWS))
        sampled = self.remoteness_of(members.sample)
        return find_fences(overall, sampled, members.sample_labels, fit.sizes)

    def remoteness_of(self, points: Indices) -> Values:
        """The remoteness of some points, without a pass over all rows of a long table."""
        features, fit = self.features, self.fit
        if len(fit.labels) <= 2 * FENCE_ROWS:
            return np.asarray(self.distances.remoteness[points])
        rows, sizes = features.table_rows(points), (self.earlier or fit).sizes
        some = replace(features, rows=rows, points=take_rows(features.points, points))
        with Workers(self.threads) as workers:
            found = measure_distances(some, fit.centroids, fit.labels[points], sizes, workers)
        return found.remoteness

    @cached_property
    def unusual(self) -> Mask:
        """For each point, whether it lies beyond its cluster's fence."""
        unusual = np.asarray(self.distances.remoteness > self.fences[self.fit.labels])
        far = np.flatnonzero(unusual)
        unusual[far] = self.are_unusual(far, self.distances.remoteness[far])
        return unusual

    def are_unusual(self, points: Indices, remoteness: Values) -> Mask:
        """Whether those points, of that remoteness, are unusual for more than one yes or no.

        The rarer of two values always lies far from a centroid, yet is nothing to look into.
        """
        labels, flags = self.fit.labels[points], self.features.space.flags
        offsets = self.features.points[np.ix_(points, flags)] - self.fit.centroids[:, flags][labels]
        excused = np.square(offsets).max(axis=1, initial=0)
        return np.asarray(np.square(remoteness) - excused > np.square(self.fences[labels]))

    def most_unusual(self, count: int) -> Indices:
        """Up to `count` unusual points, of any cluster, the farthest first."""
        points = np.flatnonzero(self.unusual)
        return points[np.argsort(-self.distances.remoteness[points], kind="stable")[:count]]

    def oddest_column(self, point: int) -> Column:
        """The column that puts a row farthest from its centroid, or a lone row from all others."""
        cluster, sizes = self.fit.labels[point], (self.earlier or self.fit).sizes
        middle = self.fit.centroids[cluster]
        if outlying(sizes)[cluster]:
            middle = np.average(self.fit.centroids, axis=0, weights=sizes)
        features = self.features
        row, offset = int(features.table_rows(np.array(point))), features.points[point] - middle
        return features.columns[features.space.oddest_column(features.columns, row, offset)]

    @cached_property
    def typical(self) -> list[Indices]:
        """A few points near each centroid, the nearest first. Their texts, if any, differ."""
        members, found = self.portrait.members, []
        sampled = np.split(
            self.remoteness_of(members.sample),
            members.sample_labels.searchsorted(np.arange(1, self.k)),
        )
        for cluster, distances in enumerate(sampled):
            order = distances.argsort(kind="stable")[:TYPICAL_TEXTS_TRIED]
            nearest = members.sample_of(cluster)[order]
            if self.text_column:
                texts = self.text_column.cells(self.features.table_rows(nearest))
                nearest = nearest[varied(texts, TYPICAL_ROWS) or slice(None)]
            found.append(nearest[:TYPICAL_ROWS])
        return found

    @cached_property
    def points_by_cluster(self) -> list[Indices]:
        """All points of each cluster, in the table's order."""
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
        """The cluster whose centroid is nearest to each one's."""
        return np.asarray(squared_distances(self.fit.centroids).argmin(axis=1))

    @cached_property
    def silhouettes(self) -> Values:
        """Each cluster's mean silhouette, from some of its rows or, where they are few, all."""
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
    def stabilities(self) -> Values:
        """From 0 to 1: how well each cluster is found again in half of the rows."""
        points = self.features.points
        if len(points) < 4:
            return np.zeros(self.k)
        rows = random_rows(points.shape, max(REFIT_ROWS, 20 * self.k), seed=0, least=10 * self.k)
        sample = take_rows(points, rows)
        with Workers(self.threads) as workers:
            halves = half_fits(sample, self.k, workers)
            counts = refits(sample, self.fit.labels[rows], self.k, halves, workers)
        return stabilities(counts)
