"""Sentences on what has changed since an earlier result: drift, and how far a refit moved."""

import os

import numpy as np

from wine_tui.model.drift import Change, Drift
from wine_tui.model.result import Result
from wine_tui.model.settings import Settings
from wine_tui.report.sentences.rows import centre, cluster_title
from wine_tui.table.columns import NumberColumn
from wine_tui.wording import amount, counted, percent, some

MOST_LISTED_CLUSTERS = 5
NO_MOVEMENT = 1e-4
"""In spreads of a cluster. Less than this is rounding."""


def drift(found: Drift, settings: Settings) -> list[str]:
    """Whether new rows have drifted from the fitted ones, and in what."""
    far = f"{found.unusual:,} of {counted(found.rows, 'row')} lie unusually far from their centroid"
    if not found.drifted:
        return [f"No drift: the rows look like the fitted ones. {far}."]
    where = f", in {some(found.columns, 5)}" if found.columns else ""
    lines = [f"The data has drifted{where}."]
    if found.meeting:
        lines.append(_fewer_meeting(found.meeting, settings))
    if change := found.outskirts:
        lines.append(
            f"{percent(change.share)} of the rows fit no cluster well, against "
            f"{percent(change.share_before)} before; they may be of new topics or kinds."
        )
    if found.unusual:
        lines.append(f"{far}.")
    for cluster in found.moved_clusters[:MOST_LISTED_CLUSTERS]:
        then, now = found.shares_before[cluster], found.shares[cluster]
        title = cluster_title(settings, cluster)
        lines.append(f"Cluster {title} went from {percent(then)} to {percent(now)} of the rows.")
    return lines


def refit_doubts(result: Result) -> list[str]:
    """Why the earlier names cannot be trusted on a refit's clusters; nothing if they can."""
    refit, settings = result.refit, result.settings
    if refit is None or not result.is_doubtful:
        return []
    earlier = os.path.basename(str(settings.init))  # a page that is handed on names no folder
    lines = [f"The numbers and names of {earlier} cannot be trusted on these clusters."]
    if result.fewer_meeting:
        lines.append(_fewer_meeting(result.fewer_meeting, settings))
    for cluster in refit.doubtful[:MOST_LISTED_CLUSTERS]:
        title, share = cluster_title(settings, cluster), refit.recognised[cluster]
        few = f"only {percent(share)}" if share else "none"
        lines.append(f"Cluster {title}: {few} of its rows look like those that it had.")
    return [*lines, "Use --apply to see what has changed, or fit afresh without --init."]


def movements(result: Result) -> list[str]:
    """For each cluster of a fit that started from an earlier result: how far it moved."""
    if result.earlier is None or result.refit is None:
        return []
    earlier, features = result.earlier, result.features
    columns = list(features.columns.values())
    lines = []
    for cluster, (then, now) in enumerate(zip(earlier.centres, result.centres, strict=True)):
        changes = [
            (abs(new - old) / (float(column.sample.std()) or np.inf), column, old, new)
            for column, old, new in zip(columns, then, now, strict=True)
            if isinstance(column, NumberColumn)
            and isinstance(old, float)
            and isinstance(new, float)
        ]
        text = f"moved {amount(result.refit.movements[cluster], 2)} of its spread"
        if result.refit.movements[cluster] < NO_MOVEMENT:
            text = "did not move"
        elif changes:
            _, column, old, new = max(changes, key=lambda change: change[0])
            text += f"; most in {column.name}, from {centre(column, old)} to {centre(column, new)}"
        lines.append(text)
    return lines


def _fewer_meeting(change: Change, settings: Settings) -> str:
    return (
        f"Only {change.count:,} of {counted(change.now, 'row')} meet the stored condition "
        f"{settings.selection.where}, against {percent(change.share_before)} before; "
        "--where gives another."
    )
