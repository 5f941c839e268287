"""Sentences on what has changed since an earlier result: drift, and how far a refit moved."""

import numpy as np

from wine_tui.model.drift import Drift
from wine_tui.model.result import Ending, Result
from wine_tui.model.settings import Settings
from wine_tui.report.sentences.rows import centre, cluster_title
from wine_tui.table.columns import NumberColumn
from wine_tui.wording import amount, counted, percent, some


def drift(found: Drift, settings: Settings) -> list[str]:
    """Whether new rows have drifted from the fitted ones, and in what."""
    far = f"{found.unusual:,} of {counted(found.rows, 'row')} lie unusually far from their centroid"
    if not found.drifted:
        return [f"No drift: the rows look like the fitted ones. {far}."]
    lines = [f"The data has drifted, in {some(found.columns, 5)}.", f"{far}."]
    for cluster in found.moved_clusters[:5]:
        then, now = found.shares_before[cluster], found.shares[cluster]
        title = cluster_title(settings, cluster)
        lines.append(f"Cluster {title} went from {percent(then)} to {percent(now)} of the rows.")
    return lines


def movements(result: Result) -> list[str]:
    """For each cluster of a fit that started from an earlier result: how far it moved."""
    if result.earlier is None or result.ending is Ending.APPLIED:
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
        text = f"moved {amount(result.movements[cluster], 2)} of its spread"
        if changes:
            _, column, old, new = max(changes, key=lambda change: change[0])
            text += f"; most in {column.name}, from {centre(column, old)} to {centre(column, new)}"
        lines.append(text)
    return lines
