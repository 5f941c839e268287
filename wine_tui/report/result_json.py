"""A result as JSON, for other programs and for `--apply`.

docs/result-json.md lists the keys, and `model.stored` reads them. There is one key on each line,
so that two results can be compared by eye, and nothing that differs between two runs of a command.
"""

import json
import re
from typing import Any

import msgspec

from wine_tui.features.encoders.scaled import ScaledNumbers
from wine_tui.features.space import FeatureSpace
from wine_tui.model.result import Result
from wine_tui.model.stored import FORMAT

_BEYOND_ASCII = re.compile(r"[^\x00-\x7e]+")


def to_json(result: Result) -> str:
    """The text of a result file, in ASCII."""
    keys = _to_read(result) | _of_this_run(result) | _to_apply(result)
    lines = (f'  "{key}": {_encoded(value)}' for key, value in keys.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _to_read(result: Result) -> dict[str, Any]:
    findings, model, totals = result.findings, result.model, result.totals()
    names = [result.settings.name_of(cluster) or None for cluster in range(result.k)]
    return {
        "format": FORMAT,
        "k": result.k,
        "rows": int(totals.sizes.sum()),
        "rows_skipped": totals.skipped,
        "columns": model.space.names,
        "columns_skipped": result.features.left_out,
        "scale": model.space.scale,
        "init": model.init,
        "seed": model.seed,
        "names": names if any(names) else None,
        "centroids": model.centres,
        "sizes": totals.sizes.tolist(),
        "inertia": totals.inertia,
        "iterations": result.fit.iterations,
        "converged": result.fit.converged,
        **msgspec.structs.asdict(findings),
    }


def _of_this_run(result: Result) -> dict[str, Any]:
    """The keys that only some runs have."""
    keys: dict[str, Any] = {}
    features = result.features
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
    return keys


def _to_apply(result: Result) -> dict[str, Any]:
    model = result.model
    return {
        **_textbook_scaling(model.space),
        "scaled_centroids": model.centroids.tolist(),
        "where": model.where or None,
        "by": model.by or None,
        "add": dict(model.add) or None,
        "summaries": model.summaries or None,
        "na": model.na,
        "decimal": model.decimal or None,
        "readings": model.readings,
        "space": model.space,
        "baseline": model.baseline,
    }


def _textbook_scaling(space: FeatureSpace) -> dict[str, object]:
    """The keys of format 1 that programs can scale rows with, where they still say it all."""
    encoder, *others = space.encoders
    if others or not isinstance(encoder, ScaledNumbers) or set(encoder.multipliers) != {1}:
        return {"scaling": None, "fill": None}
    scaling = {key: getattr(encoder, key) for key in ("offsets", "divisors", "log_shifts")}
    drops = space.least_present == len(space.inputs) and space.least_present != 1
    return {"scaling": scaling, "fill": None if drops else encoder.fill}


def _encoded(value: object) -> str:
    """By msgspec, which writes a wide table's numbers many times faster than `json` does."""
    try:
        data = msgspec.json.encode(value, enc_hook=lambda number: number.item())
    except UnicodeEncodeError:  # a name or path that was typed in another encoding
        return json.dumps(msgspec.to_builtins(value))
    text = msgspec.json.format(data, indent=0).decode()
    if text.isascii():
        return text
    # So that no terminal obeys a user's text, and any locale can read the file.
    return _BEYOND_ASCII.sub(lambda found: json.dumps(found[0])[1:-1], text)
