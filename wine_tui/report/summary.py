"""A result in words, for a terminal or a pipe."""

import re

from wine_tui.analysis.sweep import Sweep
from wine_tui.engine.steps import Stage, Step
from wine_tui.features.features import Features
from wine_tui.model.result import Result
from wine_tui.model.settings import Settings, k_text
from wine_tui.wording import amount, counted, fixed, some, visible

SCALE_NAMES = {"standard": "standardised", "none": "unscaled", "log": "log", "unit": "unit rows"}
WIDTH = 80
MOST_COLUMNS = 40


def title_parts(features: Features, settings: Settings) -> list[str]:
    """The data's name, its shape and scaling, K, the start and the seeds."""
    rows, columns = features.points.shape
    demo = [f"data seed {settings.source.data_seed}"] if settings.source.path is None else []
    return [
        visible(features.table.name),
        f"{counted(rows, 'row')} × {columns:,}",
        SCALE_NAMES[features.scaling.method],
        f"K={k_text(settings.k)}",
        settings.init,
        f"seed {settings.seed}",
        *demo,
    ]


def activity(event: Sweep | Step) -> str:
    if isinstance(event, Sweep):
        tried = f"tried {len(event.scores)}, up to {event.top}"
        return f"Choosing K · {tried} · best so far {event.best.k}"
    if event.stage in (Stage.ALL_ROWS, Stage.REPAIR):
        return f"{event.stage} · iteration {event.iteration}"
    return event.stage


def advice(features: Features) -> list[str]:
    skewed = features.skewed
    return [f"Skewed: {some(skewed)}; --scale log may give better clusters"] if skewed else []


def verdict(sweep: Sweep) -> str:
    sample = f" Compared on a sample of {sweep.sampled:,} rows." if sweep.sampled else ""
    return sweep.reason() + sample


def summary(result: Result) -> str:
    features = result.features
    lines = [" · ".join(title_parts(features, result.settings))]
    if result.sweep:
        lines.append(verdict(result.sweep))
    lines.append(f"{result.ending} · inertia {amount(result.inertia, 6)}")
    if result.agreement:
        lines.append(f"Adjusted Rand index {result.agreement.adjusted_rand:.3f} against the labels")
    lines += ["", "Cluster       Rows   Share  What sets it apart"]
    for number, (size, phrase) in enumerate(zip(result.sizes, result.phrases, strict=True), 1):
        lines.append(f"{number:7} {size:10,} {size / len(features.points):7.1%}  {phrase}")
    return "".join(f"{visible(line)}\n" for line in lines + _centroid_lines(result))


def _centroid_lines(result: Result) -> list[str]:
    """A table of the centroids, continued below where it is too wide."""
    features = result.features
    numbers = ["Centroid", *(f"{number:8}" for number in range(1, result.k + 1))]
    blocks = [numbers]
    for place, values in zip(features.columns[:MOST_COLUMNS], result.centroids.T, strict=False):
        column = features.table.columns[place]
        decimals = features.table.decimals(place)
        cells = [visible(column.name), *(fixed(value, decimals) for value in values)]
        width = max(map(len, cells)) + 2
        if len(blocks[-1][0]) + width > WIDTH and blocks[-1] is not numbers:
            blocks.append(numbers)
        blocks[-1] = [
            line + cell.rjust(width) for line, cell in zip(blocks[-1], cells, strict=True)
        ]
    more = len(features.columns) - MOST_COLUMNS
    rest = ["", f"--centroids FILE writes these and {counted(more, 'more column')}."] * (more > 0)
    return [line for block in blocks for line in ("", *block)] + rest


def centroids_to_paste(result: Result) -> str:
    """Tab-separated, as a spreadsheet takes it. No name can be run there as a formula."""
    names = (re.sub(r'^(?=[=+@"-])', "'", visible(name)) for name in result.features.names)
    lines = [["cluster", *names, "size"]]
    for number, (centroid, size) in enumerate(zip(result.centroids, result.sizes, strict=True), 1):
        lines.append([str(number), *(f"{value:.12g}" for value in centroid), str(size)])
    return "".join("\t".join(line) + "\n" for line in lines)
