"""A finished run: its clusters, how it came about, and its model.

The table in memory may be only a sample of the input. What needs every row goes through `batches`,
and all else is worked out when it is first asked for, so that each output pays for its own.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property
from operator import call

import numpy as np

from wine_tui.arrays import Counts
from wine_tui.choosing.sweep import Choice, judge
from wine_tui.choosing.verdict import Verdict
from wine_tui.describing.clusters import Clusters
from wine_tui.engine import Fit, Start, Workers
from wine_tui.features.encoders.base import Cell
from wine_tui.features.features import Features
from wine_tui.files.source import Source
from wine_tui.grouping.recipe import GroupedTable
from wine_tui.model import loading
from wine_tui.model.baseline import Baseline
from wine_tui.model.drift import Change, Drift, fall_in_meeting, find_drift
from wine_tui.model.findings import Findings
from wine_tui.model.model import Model, StoredCell
from wine_tui.model.refit import Refit, compare_fits
from wine_tui.model.settings import Settings
from wine_tui.progress import Progress, silent
from wine_tui.table.columns import Column
from wine_tui.table.dates import DayCounts
from wine_tui.wording import percent


class Ending(Enum):
    """Why a run came to an end."""

    CONVERGED = auto()
    AT_THE_LIMIT = auto()
    STOPPED = auto()
    APPLIED = auto()
    """Nothing was fitted: the centroids are an earlier result's."""


@dataclass
class Totals:
    """The sizes and the inertia, counted over every row of the input."""

    sizes: Counts
    inertia: float = 0
    unusual: int = 0
    """Counted only under `--apply`, since it takes a pass over the rows."""
    skipped: int = 0

    def add(self, clusters: Clusters) -> None:
        """Counts a batch of rows."""
        self.sizes = self.sizes + clusters.fit.sizes
        self.inertia += clusters.fit.inertia
        if clusters.earlier:
            self.unusual += int(np.count_nonzero(clusters.unusual))
        self.skipped += clusters.features.rows_skipped


@dataclass(frozen=True, eq=False, kw_only=True)
class Result:
    """What the app, the command and Python all show and save."""

    settings: Settings
    """With K as a number, also when a sweep chose it."""
    clusters: Clusters
    """Of the table in memory, which is a sample where the input is large."""
    ending: Ending
    seconds: float = 0
    search_iterations: int = 0
    """Moves of the centroids that `auto` made before those that `fit` counts."""
    choice: Choice | None = None
    earlier: Model | None = None
    """The model that was applied, or that the fit started from."""
    _counted: list[Totals] = field(default_factory=list)

    @property
    def features(self) -> Features:
        """The table, with the points that were clustered."""
        return self.clusters.features

    @property
    def fit(self) -> Fit:
        """The centroids and labels, as the engine gave them."""
        return self.clusters.fit

    @property
    def k(self) -> int:
        """The number of clusters."""
        return self.clusters.k

    def renamed(self, names: tuple[str, ...]) -> "Result":
        """The same result with other names. It shares what has been worked out."""
        return replace(self, settings=replace(self.settings, names=names))

    @cached_property
    def verdict(self) -> Verdict:
        """How far the clusters can be believed.

        Where K was given this takes several fits of a sample, so a screen asks on a thread.
        """
        if self.choice:
            return self.choice.verdict
        searched = self.settings.init is Start.AUTO and self.ending is not Ending.STOPPED
        with Workers(self.settings.threads) as workers:
            return judge(self.features, self.fit, workers, searched=searched)

    @cached_property
    def model(self) -> Model:
        """What gives new rows these clusters. It lacks the findings, which take longer."""
        settings, features, table = self.settings, self.features, self.features.table
        if self.earlier and self.ending is Ending.APPLIED:
            return replace(self.earlier, names=settings.names)
        return Model(
            space=features.space,
            centroids=self.fit.centroids,
            centres=self.centres,
            names=settings.names,
            baseline=Baseline.of(
                self.clusters, self._meeting() if settings.selection.where else None
            ),
            readings=loading.used_readings(features, settings.selection),
            left_out=tuple(features.left_out),
            na=settings.source.na if isinstance(settings.source, Source) else (),
            decimal=table.style.decimal,
            init=str(settings.init),
            seed=settings.seed,
            where=settings.selection.where or "",
            by=settings.selection.by,
            add=settings.selection.add,
            summaries=dict(table.summaries) if isinstance(table, GroupedTable) else {},
        )

    @cached_property
    def findings(self) -> Findings:
        """The verdict, and what sets each cluster apart. Under `--apply`, the stored verdict."""
        if self.earlier and self.ending is Ending.APPLIED:
            verdict = self.earlier.findings.verdict
        else:
            parts = [lambda: self.clusters.rules, lambda: self.verdict, lambda: self.model]
            with Workers(self.settings.threads) as workers:  # each is kept once it is worked out
                workers.map(call, parts)
            verdict = self.verdict
        where = loading.selection_for(self.features.table, self.settings.selection).where
        return Findings.of(self.clusters, verdict, where)

    @property
    def described_model(self) -> Model:
        """The model with its findings, as `stored.read` would give it."""
        return replace(self.model, findings=self.findings)

    @property
    def centres(self) -> list[list[StoredCell]]:
        """K × the clustered columns, as plain Python values."""
        by_column = [
            [_plain(cell, column) for cell in self.clusters.centres[name]]
            for name, column in self.features.columns.items()
        ]
        return [list(row) for row in zip(*by_column, strict=True)]

    @property
    def reported_centres(self) -> list[list[StoredCell]]:
        """The centres that are saved: its own, or under `--apply` the earlier result's."""
        return self.model.centres if self.ending is Ending.APPLIED else self.centres

    def batches(self, progress: Progress = silent) -> Iterator[Clusters]:
        """Every row of the input with its cluster: at once, or else a batch at a time."""
        settings, table = self.settings, self.features.table
        if table.sampled is None or not isinstance(settings.source, Source):
            yield self.clusters
            return
        if isinstance(table, GroupedTable) and table.whole:
            with Workers(settings.threads) as workers:
                yield self.model.predict(table.whole, settings.selection, workers)
            return
        totals, done = Totals(np.zeros(self.k, np.int64)), 0
        source = settings.source.with_readings({**table.readings, **self.model.readings})
        with Workers(settings.threads) as workers:
            for batch in loading.in_batches(source, settings.selection, {}):
                progress(f"Labelling rows · {percent(done / table.sampled.total)}")
                clusters = self.model.predict(batch, settings.selection, workers)
                if self.ending is Ending.APPLIED:
                    totals.add(clusters)
                done += batch.rows
                yield clusters
        self._counted[:] = [totals]

    def totals(self, progress: Progress = silent) -> Totals:
        """The sizes and inertia of the fitted rows; under `--apply`, of all rows."""
        if self.ending is not Ending.APPLIED or self.features.table.sampled is None:
            totals = Totals(np.zeros(self.k, np.int64))
            totals.add(self.clusters)
            return totals
        if not self._counted:
            for _ in self.batches(progress):
                pass
        return self._counted[0]

    @cached_property
    def drift(self) -> Drift | None:
        """Under `--apply`: how the rows differ from the fitted ones."""
        applied = self.earlier if self.ending is Ending.APPLIED else None
        return self.drift_from(applied) if applied else None

    def drift_from(self, model: Model) -> Drift:
        """How the rows differ from those that the applied model was fitted on."""
        totals = self.totals()
        return find_drift(
            model.baseline, self.clusters, totals.sizes, totals.unusual, self.fewer_meeting
        )

    @cached_property
    def refit(self) -> Refit | None:
        """For a fit that started from an earlier result: how its clusters compare with those."""
        if self.earlier is None or self.ending is Ending.APPLIED:
            return None
        with Workers(self.settings.threads) as workers:
            applied = self.earlier.predict(self.features.table, self.settings.selection, workers)
            return compare_fits(applied, self.fit.labels, self.fit.sizes, workers)

    @property
    def fewer_meeting(self) -> Change | None:
        """The rows that meet the earlier result's condition, if they are much fewer than then."""
        earlier = self.earlier
        if earlier is None or earlier.where != self.settings.selection.where:
            return None
        return fall_in_meeting(earlier.baseline, self._meeting())

    @property
    def is_doubtful(self) -> bool:
        """Whether applied rows have drifted, or a refit's names cannot be trusted."""
        if self.refit:
            return bool(self.refit.doubtful or self.fewer_meeting)
        return bool(self.drift and self.drift.drifted)

    def _meeting(self) -> tuple[int, int]:
        """How many of the input's rows meet the condition, and of how many."""
        table = self.features.table
        if isinstance(table, GroupedTable):
            return table.file_rows, table.file_rows + table.set_aside
        if table.sampled and table.sampled.meeting is not None:
            return table.sampled.meeting, table.sampled.total
        rows = table.rows - len(table.summary_rows)
        return rows - self.features.set_aside, rows


def _plain(cell: Cell, column: Column) -> StoredCell:
    if isinstance(cell, np.ndarray):
        return [float(value) for value in cell]
    if isinstance(column, DayCounts) and isinstance(cell, float):
        return column.show(cell)
    return cell
