"""Reading a result JSON, whose keys docs/result-json.md lists.

Results are kept for years, and must give the labels that they gave. An older format is upgraded as
it is loaded, so that the rest of the package knows only the newest.
"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
import numpy as np
from msgspec import Meta, Struct

from wine_tui.choosing.verdict import Verdict
from wine_tui.errors import DataError
from wine_tui.features.encoders.categories import OneHot
from wine_tui.features.encoders.scaled import ScaledNumbers
from wine_tui.features.inputs import Input
from wine_tui.features.selection import Scale, Treatment
from wine_tui.features.space import FeatureSpace
from wine_tui.features.upgrades import upgraded_space
from wine_tui.grouping.recipe import Summary
from wine_tui.model.baseline import Baseline
from wine_tui.model.findings import Findings, StoredRule
from wine_tui.model.model import Model, StoredCell
from wine_tui.table.reading import Kind, Reading

FORMAT = 3
FORMAT_1_FENCE = 10
"""Format 1 has only the inertia. At most 1 row in 100 lies 10 times the usual distance out."""
_KINDS = {
    Treatment.CATEGORY: Kind.CATEGORY,
    Treatment.DATE: Kind.DATE,
    Treatment.VECTOR: Kind.VECTOR,
}


class _Versioned(Struct):
    format: object = None


class _SinceFormat1(Struct, kw_only=True):
    """The keys that every format has, and that loading needs."""

    k: Annotated[int, Meta(ge=1)]
    columns_skipped: dict[str, str] = {}
    init: str
    seed: int
    centroids: list[list[StoredCell]]
    scaled_centroids: list[list[float]]
    na: tuple[str, ...]
    decimal: Literal[".", ","] | None


class _SinceFormat2(_SinceFormat1, kw_only=True):
    names: list[str | None] | None
    baseline: Baseline
    where: str | None = None
    rules: list[StoredRule] | None = None


class _Format3(_SinceFormat2, kw_only=True):
    space: FeatureSpace
    readings: dict[str, Reading]
    by: tuple[str, ...] | None = None
    add: dict[str, str] | None = None
    summaries: dict[str, Summary] | None = None
    verdict: Verdict | None = None
    descriptions: list[str] | None = None
    words: list[list[str]] | None = None

    def model(self) -> Model:
        self._check()
        return Model(
            space=self.space,
            centroids=np.array(self.scaled_centroids),
            centres=self.centroids,
            names=tuple(name or "" for name in self.names or ()),
            baseline=self.baseline,
            readings=self.readings,
            left_out=tuple(self.columns_skipped),
            na=self.na,
            decimal=self.decimal or "",
            init=self.init,
            seed=self.seed,
            where=self.where or "",
            by=self.by or (),
            add=tuple((self.add or {}).items()),
            summaries=self.summaries or {},
            findings=Findings(
                verdict=self.verdict,
                descriptions=self.descriptions,
                words=self.words,
                rules=self.rules,
            ),
        )

    def _check(self) -> None:
        space, baseline = self.space, self.baseline
        for key, rows, width in (
            ("scaled_centroids", self.scaled_centroids, space.width),
            ("centroids", self.centroids, len(space.inputs)),
        ):
            if len(rows) != self.k or any(len(row) != width for row in rows):
                raise ValueError(f"`{key}` must be {self.k} lists of {width}")
        for key in ("descriptions", "words", "rules"):
            if (entries := getattr(self, key)) is not None and len(entries) != self.k:
                raise ValueError(f"`{key}` must have {self.k} entries")
        sizes_fit = len(baseline.sizes) == len(baseline.fences) == self.k and any(baseline.sizes)
        if not sizes_fit or not {each.name for each in baseline.columns} <= set(space.names):
            raise ValueError("`baseline` does not match the clusters")


class _Format2(_SinceFormat2, kw_only=True):
    space: dict[str, Any]
    rows: int
    rows_skipped: int

    def upgraded(self) -> _Format3:
        try:
            space = msgspec.convert(upgraded_space(self.space), FeatureSpace)
        except (LookupError, TypeError, AttributeError, ArithmeticError) as error:
            raise ValueError("`space` is not as format 2 has it") from error
        baseline = self.baseline
        if self.where:
            # Rows that lacked values count as set aside too, which errs toward no alarm.
            meeting = self.rows, self.rows + self.rows_skipped
            baseline = msgspec.structs.replace(baseline, meeting=meeting)
        keys = _keys(self, _SinceFormat2)
        keys["baseline"] = baseline
        return _Format3(**keys, space=space, readings=_readings(space, self))


class _Scaling(Struct):
    offsets: list[float]
    divisors: list[float]
    log_shifts: list[float]


class _Format1(_SinceFormat1, kw_only=True):
    columns: list[str]
    scale: Scale
    scaling: _Scaling
    fill: list[float] | None
    sizes: list[int]
    inertia: float

    def upgraded(self) -> _Format3:
        encoder = ScaledNumbers(
            columns=self.columns,
            offsets=self.scaling.offsets,
            divisors=self.scaling.divisors,
            log_shifts=self.scaling.log_shifts,
            fill=self.fill or [0.0] * len(self.columns),
            multipliers=[1.0] * len(self.columns),
            unit_length=self.scale is Scale.UNIT,
        )
        space = FeatureSpace(
            scale=self.scale,
            inputs=[Input(name=name, treatment=Treatment.NUMBER) for name in self.columns],
            encoders=[encoder],
            least_present=len(self.columns) if self.fill is None else 0,
        )
        rows = max(sum(self.sizes), 1)
        baseline = Baseline(
            sizes=self.sizes,
            fences=[FORMAT_1_FENCE * abs(self.inertia / rows) ** 0.5 + 1e-9] * self.k,
            unusual=rows // FORMAT_1_FENCE**2,
            sample_size=0,
            columns=[],
        )
        return _Format3(
            **_keys(self, _SinceFormat1),
            names=None,
            baseline=baseline,
            space=space,
            readings=_readings(space, self),
        )


def read(path: str) -> Model:
    """The model of a result file in any format. A file that is none raises `DataError`."""
    try:
        text = Path(path).read_text("utf-8-sig")
        found = msgspec.json.decode(text, type=_Versioned).format
    except OSError as error:
        raise DataError(f"cannot read {path}: {error.strerror}; check the name") from error
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise DataError(f"{path} is not JSON ({error}); make it with wine-tui --json") from error
    if found not in range(1, FORMAT + 1):
        raise DataError(
            f"{path} has format {found}, and this wine-tui reads formats 1 to {FORMAT}; "
            "upgrade wine-tui, or make the file again with --json"
        )
    try:
        if found == 1:
            stored = msgspec.json.decode(text, type=_Format1).upgraded()
        elif found == 2:
            stored = msgspec.json.decode(text, type=_Format2).upgraded()
        else:
            stored = msgspec.json.decode(text, type=_Format3)
        return replace(stored.model(), path=path)
    except (ValueError, KeyError, msgspec.DecodeError) as error:
        raise DataError(f"{path} is damaged ({error}); make it again with --json") from error


def _keys(stored: Struct, shared: type[Struct]) -> dict[str, Any]:
    return {name: getattr(stored, name) for name in shared.__struct_fields__}


def _readings(space: FeatureSpace, stored: _SinceFormat1) -> dict[str, Reading]:
    """As much of each column's reading as formats 1 and 2 show."""
    categories = {
        each.columns[0]: each.values for each in space.encoders if isinstance(each, OneHot)
    }
    return {
        each.name: Reading.partial(
            _KINDS.get(each.treatment, Kind.NUMBER),
            unit=each.unit,
            decimal=stored.decimal or "",
            missing=stored.na,
            categories=categories.get(each.name, ()),
        )
        for each in space.inputs
    }
