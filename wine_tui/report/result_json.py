"""A result as JSON: docs/result-json.md lists the keys, and `model.stored` reads them."""

import json
from typing import Any

import msgspec

from wine_tui.features.encoders.scaled import ScaledNumbers
from wine_tui.features.space import FeatureSpace
from wine_tui.model.result import Result
from wine_tui.model.stored import FORMAT


def to_json(result: Result) -> str:
    """One key a line, and nothing that differs between two runs of one command."""
    features, model, totals = result.features, result.model, result.totals()
    names = [result.settings.name_of(cluster) or None for cluster in range(result.k)]
    keys: dict[str, Any] = {
        "format": FORMAT,
        "k": result.k,
        "rows": int(totals.sizes.sum()),
        "rows_skipped": totals.skipped,
        "columns": model.space.names,
        "columns_skipped": features.left_out,
        "scale": model.space.scale,
        "init": model.init,
        "seed": model.seed,
        "names": names if any(names) else None,
        "centroids": model.centres,
        "sizes": totals.sizes.tolist(),
        "inertia": totals.inertia,
        "iterations": result.fit.iterations,
        "converged": result.fit.converged,
        **msgspec.to_builtins(result.findings),
    }
    if choice := result.choice:
        keys["clear_clusters"] = choice.clear
        keys["other_k"] = choice.other_k
        keys["scores"] = [
            {"k": score.k, "inertia": score.inertia, "silhouette": score.silhouette}
            for score in choice.scores
        ]
    if features.label is not None:
        agreement = result.clusters.agreement
        keys["adjusted_rand"] = agreement.adjusted_rand if agreement else None
    if drift := result.drift:
        keys["drift"] = {
            "drifted": drift.drifted,
            "unusual": drift.unusual,
            "shares_before": drift.shares_before,
            "shares": drift.shares,
            "columns": drift.columns,
        }
    elif sampled := features.table.sampled:
        keys["sample"] = {"rows": features.table.rows, "of": sampled.total}
    keys |= {
        **_textbook_scaling(model.space),
        "scaled_centroids": model.centroids.tolist(),
        "where": model.where or None,
        "by": model.by or None,
        "add": dict(model.add) or None,
        "summaries": model.summaries or None,
        "na": model.na,
        "decimal": model.decimal or None,
        "space": msgspec.to_builtins(model.space),
        "baseline": msgspec.to_builtins(model.baseline),
    }
    lines = (f'  "{key}": {json.dumps(value)}' for key, value in keys.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _textbook_scaling(space: FeatureSpace) -> dict[str, object]:
    """The keys of format 1 that programs can scale rows with, where they still say it all."""
    encoder, *others = space.encoders
    if others or not isinstance(encoder, ScaledNumbers) or set(encoder.stretches) != {1}:
        return {"scaling": None, "fill": None}
    scaling = {key: getattr(encoder, key) for key in ("offsets", "divisors", "log_shifts")}
    drops = space.least_present == len(space.inputs) and space.least_present != 1
    return {"scaling": scaling, "fill": None if drops else encoder.fill}
