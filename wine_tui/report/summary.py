"""A result as plain text, for a terminal or a pipe."""

import re
import textwrap

import numpy as np

from wine_tui.model.result import Ending, Result
from wine_tui.report import sentences
from wine_tui.table.columns import Kind
from wine_tui.wording import amount, counted, shortened, visible

WIDTH = 80
MOST_COLUMNS = 24
UNUSUAL_ROWS = 5
DETAILED_CLUSTERS = 30
"""With more clusters than this, each gets one line."""
INDENT = " " * 9


def summary(result: Result) -> str:
    sections = [
        _head(result),
        _clusters(result),
        _unusual_rows(result),
        *_centroid_tables(result),
        [line for note in result.features.notes for line in _wrapped(f"{note}.", "")],
    ]
    lines = [line for section in sections if section for line in ("", *section)][1:]
    return "".join(f"{visible(line)}\n" for line in lines)


def findings(result: Result) -> list[str]:
    """What anyone who takes the result should know, even without the summary."""
    lines = []
    if choice := result.choice:
        lines += [sentences.verdict(choice), sentences.other_choices(choice)]
    if drift := result.drift:
        lines += sentences.drift(drift, result.settings)
    elif sampled := result.features.table.sampled:
        lines.append(
            f"Fitted on a sample of {result.features.table.rows:,} of {sampled.total:,} rows."
        )
    if result.ending is Ending.AT_THE_LIMIT:
        lines.append(f"{sentences.ending(result)} without converging; --max-iter raises it.")
    return [line for line in lines if line]


def centroids_to_paste(result: Result) -> str:
    """Tab-separated, as a spreadsheet takes it. No text can be run there as a formula."""

    def cell(value: object) -> str:
        if isinstance(value, float):
            return f"{value:.12g}"
        return re.sub(r'^(?=[=+@"-])', "'", visible("" if value is None else str(value)))

    lines = [["cluster", *result.features.columns, "size"]]
    for cluster, (centre, size) in enumerate(zip(result.centres, result.fit.sizes, strict=True)):
        lines.append(
            [sentences.cluster_title(result.settings, cluster), *map(cell, centre), str(size)]
        )
    lines[0] = [cell(name) for name in lines[0]]
    return "".join("\t".join(map(visible, line)) + "\n" for line in lines)


def _head(result: Result) -> list[str]:
    name, shape, scale, k, *start = sentences.title_parts(result.features, result.settings)
    totals = result.totals()
    if result.ending is Ending.APPLIED:
        shape, start = (
            f"{counted(int(totals.sizes.sum()), 'row')} × {shape.rpartition(' × ')[2]}",
            [],
        )
    lines = [
        sentences.label_range(result.clusters),
        *findings(result),
        f"{sentences.ending(result)} · inertia {amount(totals.inertia, 6)}",
        sentences.agreement(result.clusters),
    ]
    title = " · ".join([name, shape, scale, k, *start])
    return [title, *(part for line in lines for part in _wrapped(line, ""))]


def _clusters(result: Result) -> list[str]:
    clusters, sizes, drift = result.clusters, result.totals().sizes, result.drift
    lines = ["Cluster       Rows   Share" + ("  Before" if drift else "") + "  What sets it apart"]
    movements = sentences.movements(result)
    for cluster, size in enumerate(sizes.tolist()):
        figures = f"{cluster + 1:7} {size:10,} {size / sizes.sum():7.1%}"
        if drift:
            figures += f" {drift.shares_before[cluster]:7.1%}"
        name, seen = result.settings.name_of(cluster), clusters.fit.sizes[cluster] > 0
        phrase = clusters.phrases[cluster] if seen else "(few rows)" if size else "(no rows)"
        text = f"{name}: {phrase}" if name else phrase
        lines += _wrapped(f"{figures}  {text}", " " * (len(figures) + 2))
        details = _details(result, cluster) if seen and result.k <= DETAILED_CLUSTERS else {}
        if movements:
            details["moved"] = movements[cluster].removeprefix("moved ")
        for heading, detail in details.items():
            lines += _wrapped(f"{INDENT}{heading}: {detail}", INDENT + "  ")
    return lines


def _details(result: Result, cluster: int) -> dict[str, str]:
    clusters = result.clusters
    details = {}
    if (
        np.count_nonzero(result.fit.sizes) > 1
        and not clusters.has_vectors
        and (rule := clusters.rules[cluster])
    ):
        details["rule"] = f"{rule.where} ({sentences.rule_figures(rule)})"
    if label := sentences.label_in(clusters, cluster):
        details[
            shortened(clusters.label_profile.column.name, 20) if clusters.label_profile else ""
        ] = label
    if members := sentences.member_names(clusters, cluster):
        details["rows"] = ", ".join(members)
    elif clusters.has_vectors and clusters.text_column:
        details["typical"] = sentences.row_names(clusters, clusters.typical[cluster][:1], 120)[0]
    return details


def _unusual_rows(result: Result) -> list[str]:
    clusters = result.clusters
    points = clusters.most_unusual(UNUSUAL_ROWS)
    if not len(points):
        return []
    count = int(np.count_nonzero(clusters.unusual))
    lines = [
        f"Most unusual rows ({len(points)} of {count:,})"
        if count > len(points)
        else "Most unusual rows"
    ]
    for point, name in zip(points.tolist(), sentences.row_names(clusters, points, 30), strict=True):
        cluster = sentences.cluster_title(result.settings, int(clusters.fit.labels[point]))
        oddity = sentences.oddity(clusters, point)
        lines.append(f"  {name}, in cluster {cluster}" + (f": {oddity}" if oddity else ""))
    return lines


def _centroid_tables(result: Result) -> list[list[str]]:
    """Continued in another table where one would be too wide. Empty clusters have none."""
    filled = np.flatnonzero(result.fit.sizes).tolist()
    columns = {
        name: each for name, each in result.features.columns.items() if each.kind is not Kind.VECTOR
    }
    titles = [
        shortened(sentences.cluster_title(result.settings, cluster), 16) for cluster in filled
    ]
    margin = max(map(len, ["Centroid", *titles]))
    first = [
        text.ljust(margin) if result.settings.names else text.rjust(margin)
        for text in ("Centroid", *titles)
    ]
    tables: list[list[str]] = []
    for name, column in list(columns.items())[:MOST_COLUMNS]:
        centres = result.clusters.centres[name]
        cells = [name, *(shortened(sentences.centre(column, centres[at]), 24) for at in filled)]
        cells = [visible(cell) for cell in cells]
        width = max(map(len, cells)) + 2
        if not tables or len(tables[-1][0]) + width > WIDTH:
            tables.append(first)
        tables[-1] = [
            line + cell.rjust(width) for line, cell in zip(tables[-1], cells, strict=True)
        ]
    if (more := len(columns) - MOST_COLUMNS) > 0:
        tables.append([f"--centroids FILE writes these and {counted(more, 'more column')}."])
    return tables


def _wrapped(text: str, indent: str) -> list[str]:
    """Broken between traits, conditions and sentences where it can be, so that each stays whole."""
    lines: list[str] = []
    for piece in re.split(r"(?<=[,;.] )(?![^()]*\))|(?<= )(?=and |\(catches )", visible(text)):
        if lines and len(lines[-1] + piece.rstrip()) <= WIDTH:
            lines[-1] += piece
        elif piece:
            whole = (indent if lines else "") + piece
            lines += textwrap.wrap(
                whole,
                WIDTH,
                subsequent_indent=indent,
                drop_whitespace=False,
                break_long_words=False,
                break_on_hyphens=False,
            )
    return [line.rstrip() for line in lines if line.strip()]
