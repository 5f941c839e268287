"""How clusters split as K grows, as R's clustree shows it.

No rule can know K, so users are shown the others. A sweep has labelled one sample at every K, and
that is enough to describe each K's clusters and to trace their rows from the K before.
"""

from dataclasses import dataclass

import numpy as np

from wine_tui.arrays import Labels, Matrix
from wine_tui.choosing.sample_fits import Sweep
from wine_tui.describing.clusters import Clusters
from wine_tui.describing.description import in_a_line
from wine_tui.describing.members import Members
from wine_tui.describing.portrait import Portrait
from wine_tui.describing.traits import disagreement
from wine_tui.features.features import Features
from wine_tui.structure.agreement import crosstab


@dataclass(frozen=True, kw_only=True)
class Branch:
    """One cluster of one K."""

    cluster: int
    size: int
    """Scaled up to all rows."""
    share: float
    text: str
    """What sets it apart."""
    parent: int | None
    """The cluster of the K before that most of its rows were in; None at the first K."""
    inherited: float
    """The share of its rows that were in that parent."""


@dataclass(frozen=True, kw_only=True)
class Split:
    """A cluster that is several at a finer K."""

    parent: int
    parts: list[Branch]
    column: str
    """The one in which the parts differ most; empty where only their words tell them apart."""


class Tree:
    """The K of one sweep. Each is described when it is first asked for, from the sweep's sample.

    `shown` is a result on the same features. At its K, the tree has its clusters and numbers.
    """

    def __init__(self, sweep: Sweep, features: Features, shown: Clusters | None = None) -> None:
        self._features, self._rows = features, features.table_rows(sweep.rows)
        self._labels: dict[int, Labels] = {score.k: score.labels for score in sweep.scores}
        self._portraits: dict[int, Portrait] = {}
        if shown is not None:
            self._labels[shown.k] = shown.fit.labels[sweep.rows]
            self._portraits[shown.k] = shown.portrait
        self.ks = sorted(self._labels)

    def before(self, k: int) -> int | None:
        """The next smaller K that was tried; None for the first."""
        return max((each for each in self.ks if each < k), default=None)

    def branches(self, k: int, coarser: int | None = None) -> list[Branch]:
        """That K's clusters in order, with parents from K=`coarser`, or else from the K before."""
        portrait, coarser = self._portrait(k), coarser or self.before(k)
        shares = portrait.members.sizes / portrait.members.sizes.sum()
        # Rounded as a running total, so that they add up to all rows.
        sizes = np.diff((np.cumsum(shares) * len(self._features.points)).round(), prepend=0)
        origins = self.flows(coarser, k).T if coarser else np.ones((k, 1))
        return [
            Branch(
                cluster=cluster,
                size=int(sizes[cluster]),
                share=float(shares[cluster]),
                text=in_a_line(portrait.traits[cluster]),
                parent=int(counts.argmax()) if coarser else None,
                inherited=float(counts.max() / max(counts.sum(), 1)),
            )
            for cluster, counts in enumerate(origins)
        ]

    def flows(self, coarser: int, finer: int) -> Matrix:
        """Coarser × finer: how many of the sample's rows go from each cluster to each."""
        return crosstab(self._labels[coarser], self._labels[finer], (coarser, finer))

    def splits(self, coarser: int, finer: int) -> list[Split]:
        """The clusters of one K that are several at a finer K."""
        branches, portrait, found = self.branches(finer, coarser), self._portrait(finer), []
        for parent in range(coarser):
            parts = [each for each in branches if each.parent == parent and each.size]
            if len(parts) > 1:
                own = [each.cluster for each in parts]
                apart = {each.name: disagreement(each, own) for each in portrait.clustered}
                column = max(apart, key=apart.__getitem__, default="")
                found.append(Split(parent=parent, parts=parts, column=column))
        return found

    def _portrait(self, k: int) -> Portrait:
        if k not in self._portraits:
            labels = self._labels[k]
            sizes = np.bincount(labels, minlength=k)
            members = Members(features=self._features, rows=self._rows, labels=labels, sizes=sizes)
            self._portraits[k] = Portrait(members)
        return self._portraits[k]
