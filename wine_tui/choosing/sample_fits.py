"""The clusterings of one sample at many K, with their scores."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from wine_tui.arrays import Indices
from wine_tui.choosing.scores import Score, best_of
from wine_tui.engine import Fit, Workers, count_distinct, fit, squared_distances_to_own
from wine_tui.features.features import Features
from wine_tui.features.judging import JudgedRows, is_blurred, judged_points, judged_rows
from wine_tui.sampling import JUDGED_ROWS, SAMPLE_VALUES
from wine_tui.structure.silhouette import Silhouettes
from wine_tui.structure.sizes import ENOUGH_ROWS, FEW_CLUSTERS, PROBED_ROWS
from wine_tui.structure.stability import stabilities
from wine_tui.structure.trials import Trials

MOST_SCORED_ROWS = 4000
SHALLOW = 0.75
"""More than a few clusters are suggested only if their valleys are deeper than this."""
LEAST_SILHOUETTE = 0.01
"""Among many categories the silhouette of blurred rows is about 0, and the modularity decides."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Sweep:
    """The scores of the K that have been tried so far."""

    scores: tuple[Score, ...]
    rows: Indices
    """The points that each K was fitted on."""
    top: int
    sample_size: int | None
    """How many those are; None for all."""
    best: Score


def judged_sample(features: Features, top: int) -> JudgedRows:
    """The rows that K up to `top` are tried on: fewer if they are wide."""
    size = max(min(JUDGED_ROWS, SAMPLE_VALUES // features.space.width), ENOUGH_ROWS * top)
    encoders, rows = features.space.encoders, features.sample[:size]
    if is_blurred(encoders):
        return judged_rows(encoders, features.columns, rows)
    return judged_points(encoders, features.points[features.points_of(rows)], rows)


class SampleFits:
    """Fits and scores any K that it is asked for."""

    def __init__(self, features: Features, low: int, high: int, workers: Workers) -> None:
        """`low` and `high` bound the K to come."""
        judged, count = judged_sample(features, high), len(features.points)
        if count_distinct(judged.points, max(low, 2)) < max(low, 2):  # rows that differ are rare
            everything = features.table_rows(np.arange(count))
            judged = judged_rows(features.space.encoders, features.columns, everything)
        self._judged, self._share = judged, len(judged.rows) / count
        self._rows = features.points_of(judged.rows)
        self._scores: dict[int, Score] = {}
        self._scored = 0
        # Topics shade into each other, and many directions cannot be tiled the same way twice.
        is_wide = judged.axes is not None or features.space.has_vectors
        self._most_tiles = high if is_wide else max(low, FEW_CLUSTERS)
        self.trials = Trials(judged.points, judged.blurred, workers)

    @property
    def scores(self) -> tuple[Score, ...]:
        """The score of each K that has been tried, in the order of K."""
        return tuple(self._scores[k] for k in sorted(self._scores))

    def so_far(self, top: int) -> Sweep:
        """The sweep as it stands, which aims to reach `top`."""
        return Sweep(
            scores=self.scores,
            rows=self._rows,
            top=top,
            sample_size=len(self._rows) if self._share < 1 else None,
            best=best_of(self.scores),
        )

    def reach(self, top: int) -> None:
        """Scores more rows, for K up to `top`. Scores compare only on the same rows."""
        judged = self._judged
        size = min(max(ENOUGH_ROWS * top, PROBED_ROWS), MOST_SCORED_ROWS, len(judged.rows))
        if size > self._scored:
            self._scored = size
            unseen = None if judged.unseen is None else judged.unseen[:size]
            self._silhouettes = Silhouettes(judged.points[:size], unseen)
            self._blurred_silhouettes = Silhouettes(judged.blurred[:size])
            for k in self._scores:
                self._score(k)

    def add(self, k: int) -> None:
        """Fits and scores one more K."""
        self._score(k)
        for smaller, larger in pairwise(sorted(self._scores)):
            if self._scores[larger].inertia > self._scores[smaller].inertia:
                self.trials.adopt(self._grown(self.trials.fit(smaller), larger))
                self._score(larger)

    def test(self, k: int) -> Score:
        """Tests one K on halves of the rows.

        Its score then has a stability, and says if it is separate.
        """
        if self._scores[k].stability is None:
            self._scores[k] = replace(
                self._scores[k],
                stability=self.trials.stability(k),
                least_overlap=float(stabilities(self.trials.refits(k)).min()),
                is_separate=self.trials.are_separate(k),
                only_tiles=k > self._most_tiles and self.trials.held_out_valleys(k).depth > SHALLOW,
            )
        return self._scores[k]

    def _grown(self, smaller: Fit, k: int) -> Fit:
        """A fit that starts from a smaller K and its farthest rows, so the elbow never rises."""
        points, workers = self.trials.points, self.trials.workers
        distances = squared_distances_to_own(points, smaller.centroids, smaller.labels, workers)
        spare = points[np.argsort(-distances)[: k - len(smaller.centroids)]]
        return fit(points, k, workers, init=np.vstack([smaller.centroids, spare]))

    def _score(self, k: int) -> None:
        found, judged = self.trials.fit(k), self._judged
        labels, blurred = found.labels[: self._scored], self._blurred_silhouettes
        silhouette = max(blurred.mean(labels, k) or 0, LEAST_SILHOUETTE)
        valleys = self.trials.valleys(k)
        unseen = 0 if judged.unseen is None else float(judged.unseen.sum())
        self._scores[k] = Score(
            k=k,
            inertia=(found.inertia + unseen) / self._share,
            silhouette=self._silhouettes.mean(labels, k),
            separation=silhouette * blurred.modularity(labels),
            has_valleys=valleys.are_deep,
            only_tiles=k > self._most_tiles and valleys.depth > SHALLOW,
            centroids=judged.in_the_space(found.centroids),
            labels=found.labels,
        )
