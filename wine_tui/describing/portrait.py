"""What the table's columns say about one grouping of its rows: profiles, words and traits.

It needs only labels, so it serves a result and every other K of a sweep alike. Of a wide table only
the columns that differ most are profiled: one block of means picks them.
"""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from wine_tui.describing import naming
from wine_tui.describing.heat_map import HeatLine, heat_lines
from wine_tui.describing.members import Members
from wine_tui.describing.profiles import Profile, profile_of
from wine_tui.describing.sums import Sums
from wine_tui.describing.traits import find_traits
from wine_tui.describing.words import distinctive_words
from wine_tui.table.columns import CategoryColumn, Column, Kind, NumberColumn
from wine_tui.table.roles import Role

MOST_NUMBERS = 150
"""Profiled among the clustered columns, and again among the others."""
SCREENED_ROWS = 200
"""Enough for a column's standard deviation to rank it by."""


class Portrait:
    """The profiles, words and traits of some clusters, each computed when first asked for."""

    def __init__(self, members: Members) -> None:
        self.members, self.sums = members, Sums(members)
        self._features = members.features

    @cached_property
    def clustered(self) -> list[Profile]:
        """The profiles of the clustered columns, in the table's order."""
        return self._profiles(list(self._features.described.values()))

    @cached_property
    def others(self) -> list[Profile]:
        """The profiles of the columns that were not clustered, but for label and identifiers."""
        table, columns = self._features.table, []
        for column in map(table.find, self._features.left_out):
            role = Role.LABEL if column is self._features.label else table.role(column)
            if role is Role.SOURCE:
                columns.append(_without_shared_folders(column.as_categories()))
            elif role in (Role.FEATURE, Role.CODE):
                columns.append(column.as_categories() if role is Role.CODE else column)
        return self._profiles(columns)

    @cached_property
    def label(self) -> Profile | None:
        """The profile of the label column, if there is one."""
        label = self._features.label
        if label is None:
            return None
        if label.kind in (Kind.TEXT, Kind.DATE) or _holds_group_numbers(label):
            label = label.as_categories()
        return profile_of(label, self.members, self.sums, label.name)

    @property
    def telling(self) -> list[Profile]:
        """The profiles that descriptions and rules may name; beside vectors, all the others."""
        return self.clustered + (self.others if self._features.space.has_vectors else [])

    @cached_property
    def heat_map(self) -> list[HeatLine]:
        """The clustered columns' lines, then the others'; each from the one that differs most."""
        sizes = self.members.sizes
        clustered = heat_lines(self.clustered, sizes, clustered=True)
        return clustered + heat_lines(self.others, sizes, clustered=False)

    @cached_property
    def words(self) -> list[list[str]]:
        """Each cluster's distinctive words; none without free text."""
        column = naming.text_column(self._features)
        if column is None:
            return [[] for _ in range(self.members.k)]
        return distinctive_words(column, self.members)

    @cached_property
    def traits(self) -> list[list[str]]:
        """For each cluster, a few phrases. For embedded texts, these are its words."""
        words = self.words if self._features.space.has_vectors else ()
        return find_traits(self.telling, self.members.sizes, words)

    def _profiles(self, columns: Sequence[Column]) -> list[Profile]:
        numbers = [each for each in columns if isinstance(each, NumberColumn)]
        passed_over = set(self._least_different(numbers))
        kept = [each for each in columns if each not in passed_over]
        short = naming.short_names([each.name for each in kept])
        found = (
            profile_of(each, self.members, self.sums, short.get(each.name, each.name))
            for each in kept
        )
        return [each for each in found if each]

    def _least_different(self, columns: list[NumberColumn]) -> list[Column]:
        """All but `MOST_NUMBERS` of them. Each cluster has an equal say in which are kept."""
        if len(columns) <= MOST_NUMBERS:
            return []
        sums, counts = self.sums.of(columns)
        overall = sums.sum(axis=1, keepdims=True) / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        offsets = np.nan_to_num(sums / np.where(counts, counts, np.nan) - overall)
        rows = self.members.sample_rows
        rows = rows[:: len(rows) // SCREENED_ROWS + 1]
        block = np.nan_to_num(np.array([column.values[rows] for column in columns]) - overall)
        deviations = np.sqrt(np.square(block).mean(axis=1, keepdims=True))
        scores = np.abs(offsets) / np.where(deviations > 0, deviations, np.inf)
        places = (-scores[:, self.members.sizes > 0]).argsort(axis=0).argsort(axis=0).min(axis=1)
        return [columns[at] for at in places.argsort(kind="stable")[MOST_NUMBERS:]]


def _holds_group_numbers(label: Column) -> bool:
    """Whether it numbers groups, as a `class` of 1, 2 and 3 does. Its mean would say nothing."""
    is_named_so = label.name.casefold() in ("class", "label", "cluster")
    return is_named_so and isinstance(label, NumberColumn) and label.is_whole


def _without_shared_folders(files: CategoryColumn) -> Column:
    """The files' paths without the folders that all share, which may be private."""
    paths = [os.path.abspath(name) for name in files.names]
    folder = os.path.commonpath([os.path.dirname(path) for path in paths])
    return replace(files, names=tuple(os.path.relpath(path, folder) for path in paths))
