"""The result JSON (docs/result-json.md): writing it, and applying it to another table."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from wine_tui.arrays import Array
from wine_tui.engine import fitting as run
from wine_tui.engine.kernels.workers import Workers
from wine_tui.errors import DataError
from wine_tui.features.features import prepare_as_before
from wine_tui.features.numbers import Scaling
from wine_tui.files.source import SCALES, Progress, Selection, Source
from wine_tui.model.result import Result
from wine_tui.model.settings import Settings
from wine_tui.table.table import Table

FORMAT = 1


def to_json(result: Result) -> str:
    """One key a line, and nothing that differs between two runs of one command."""
    features, settings, scaling = result.features, result.settings, result.features.scaling
    stored = {
        "format": FORMAT,
        "k": result.k,
        "rows": len(features.points),
        "rows_skipped": features.rows_skipped,
        "columns": features.names,
        "columns_skipped": features.columns_skipped,
        "scale": scaling.method,
        "init": settings.init,
        "seed": settings.seed,
        "centroids": result.centroids.tolist(),
        "sizes": result.sizes.tolist(),
        "inertia": result.inertia,
        "iterations": result.step.iteration,
        "converged": result.step.converged,
    }
    if result.sweep:
        stored["clear_clusters"] = result.sweep.clear
        stored["scores"] = [
            {"k": score.k, "inertia": score.inertia, "silhouette": score.silhouette}
            for score in result.sweep.scores
        ]
    if result.features.label is not None or features.table.rows_per_ball:
        stored["adjusted_rand"] = result.agreement.adjusted_rand if result.agreement else None
    stored |= {
        "scaling": {
            "offsets": scaling.offsets.tolist(),
            "divisors": scaling.divisors.tolist(),
            "log_shifts": scaling.log_shifts.tolist(),
        },
        "scaled_centroids": result.step.centroids.tolist(),
        "fill": None if features.fill is None else features.fill.tolist(),
        "na": settings.source.na,
        "decimal": (features.table.text and features.table.text.style.decimal) or None,
    }
    lines = (f'  "{key}": {json.dumps(value)}' for key, value in stored.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


@dataclass(frozen=True, eq=False)
class Stored:
    """What it takes to give new rows the clusters of an earlier result."""

    columns: list[str]
    scaling: Scaling
    fill: Array | None
    centroids: Array
    na: tuple[str, ...]
    decimal: str
    init: str
    seed: int

    def source(self, source: Source) -> Source:
        return replace(
            source, na=tuple(dict.fromkeys(self.na + source.na)), earlier_decimal=self.decimal
        )

    def apply(self, table: Table, settings: Settings, progress: Progress) -> Result:
        columns = [table.find(name, by_place=False) for name in self.columns]
        features = prepare_as_before(table, columns, self.scaling, self.fill, progress)
        if settings.selection.label is not None:
            features = replace(features, label=table.find(settings.selection.label))
        with Workers(settings.threads) as workers:
            step = run.assigned(features.points, self.centroids, workers)
        selection = Selection(tuple(self.columns), scale=self.scaling.method)
        used = replace(settings, selection=selection, k=len(self.centroids), init=self.init)
        return Result(replace(used, seed=self.seed), features, step, 0, applied=True)


def read(path: str) -> Stored:
    try:
        result = json.loads(Path(path).read_bytes())
    except OSError as error:
        raise DataError(f"cannot read {path}: {error.strerror}; check the name") from error
    except (ValueError, RecursionError) as error:
        raise DataError(f"{path} is not JSON ({error}); make it with wine-tui --json") from error
    found = result.get("format") if isinstance(result, dict) else None
    if found != FORMAT:
        raise DataError(
            f"{path} has format {json.dumps(found)}, and this wine-tui reads format {FORMAT}; "
            "upgrade wine-tui, or make the file again with --json"
        )
    try:
        return _parsed(result)
    except (KeyError, TypeError, ValueError, OverflowError) as error:
        raise DataError(f"{path} is damaged at {error}; make it again with --json") from error


def _parsed(result: dict[str, Any]) -> Stored:
    columns = [str(name) for name in result["columns"]]

    def numbers(holder: dict[str, Any], key: str, *rows: int) -> Array:
        values = np.array(holder[key], np.float64)
        if (
            values.shape != (*rows, len(columns))
            or not values.size
            or not np.isfinite(values).all()
        ):
            raise KeyError(key)
        return values

    parts = (numbers(result["scaling"], key) for key in ("offsets", "divisors", "log_shifts"))
    scaling = Scaling(result["scale"], *parts)
    if scaling.method not in SCALES or (scaling.divisors <= 0).any():
        raise KeyError("scale")
    fill = None if result["fill"] is None else numbers(result, "fill")
    centroids = numbers(result, "scaled_centroids", result["k"])
    na = tuple(map(str, result["na"]))
    decimal = result["decimal"] if result["decimal"] in (".", ",") else ""
    return Stored(
        columns, scaling, fill, centroids, na, decimal, str(result["init"]), int(result["seed"])
    )
