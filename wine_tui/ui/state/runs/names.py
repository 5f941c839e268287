"""The names that the user has given to clusters, as they pass from one run to the next.

A new seed, K or choice of columns numbers the clusters afresh, so a name cannot stay with a
number. It stays with the rows that it was given to, and shows on whichever cluster is made of them.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wine_tui.arrays import Indices, Mask
from wine_tui.features.features import Features
from wine_tui.model.result import Result
from wine_tui.model.settings import Settings


@dataclass(frozen=True, eq=False)
class NamedRows:
    """A name, and which rows of a sample had it."""

    name: str
    numbering: object
    """Row numbers mean the same rows only where this is equal."""
    numbers: Indices
    members: Mask


@dataclass(frozen=True)
class NameBook:
    """Every name given on this data, the newest first, also those that no cluster has now."""

    entries: tuple[NamedRows, ...] = ()

    def learning(self, result: Result, sample: Indices, before: Sequence[str]) -> "NameBook":
        """The book with each name of the result that differs from those `before`.

        `sample` is some of the result's points, with some of every cluster.
        """
        names, entries = result.settings.names, self.entries
        numbers, labels = _numbers(result.features, sample), result.fit.labels[sample]
        for cluster in range(max(len(names), len(before))):
            new, old = result.settings.name_of(cluster), "".join(before[cluster : cluster + 1])
            if new != old:
                entries = tuple(each for each in entries if each.name != old)
                if new:
                    named = NamedRows(new, _numbering(result.settings), numbers, labels == cluster)
                    entries = (named, *entries)
        return NameBook(entries)

    def names_for(self, result: Result) -> tuple[str, ...]:
        """A name goes to the cluster that has most of its rows, if they are most of that cluster.

        Only the rows that both runs clustered count. It reads all rows, unless the book is empty.
        """
        entries = [each for each in self.entries if each.numbering == _numbering(result.settings)]
        if not entries:
            return ()
        names = [""] * result.k
        numbers = _numbers(result.features, np.arange(len(result.fit.labels)))
        for entry in entries:
            points = numbers.searchsorted(entry.numbers).clip(max=len(numbers) - 1)
            shared = numbers[points] == entry.numbers
            labels, members = result.fit.labels[points[shared]], entry.members[shared]
            overlaps = np.bincount(labels[members], minlength=result.k)
            cluster = int(overlaps.argmax())
            if 2 * overlaps[cluster] > max(members.sum(), (labels == cluster).sum()):
                names[cluster] = names[cluster] or entry.name
        return trimmed(names)


def trimmed(names: Sequence[str]) -> tuple[str, ...]:
    """The names without the empty ones at the end."""
    last = max((place for place, name in enumerate(names) if name), default=-1)
    return tuple(names[: last + 1])


def with_name(result: Result, cluster: int, name: str) -> tuple[str, ...]:
    """The result's names, with that of one cluster replaced."""
    names = [result.settings.name_of(each) for each in range(result.k)]
    names[cluster] = name
    return trimmed(names)


def _numbers(features: Features, points: Indices) -> Indices:
    return features.table.row_numbers(features.table_rows(points))


def _numbering(settings: Settings) -> object:
    """Under `--by` the rows are groups, and a condition decides which groups there are."""
    selection = settings.selection
    return (selection.by, selection.where) if selection.by else None
