"""A result as plain text, for a terminal or a pipe.

The finding comes first, then each cluster, then one table to compare them by. However wide the
data, that table holds only the columns in which the clusters differ most.
"""

import re
import textwrap
from collections.abc import Sequence

import numpy as np

from wine_tui.describing.heat_map import HeatLine, Statistic, most_telling
from wine_tui.grouping.recipe import GroupedTable
from wine_tui.grouping.repeats import grouping_hint
from wine_tui.model.result import Ending, Result
from wine_tui.report import sentences
from wine_tui.table.columns import Kind
from wine_tui.wording import amount, counted, listing, percent, shortened, visible

SUMMARY_WIDTH = 80
COMPARED_LINES = 16
LONGEST_HEADING = 40
UNUSUAL_ROWS_IN_SUMMARY = 5
TYPICAL_TEXTS = 2
DETAILED_CLUSTERS = 30
"""With more clusters than this, each gets its description and its typical texts alone."""
INDENT = " " * 9
_HEADINGS = ("holds", "rule", "rows", "typical", "moved")
_MARKS = {1: "▲", 0: " ", -1: "▼"}


def summary(result: Result) -> str:
    """The whole summary, in lines of at most 80 columns where names allow."""
    sections = [
        _head(result),
        _clusters(result),
        _comparison(result),
        _unusual_rows(result),
        _method(result),
    ]
    lines = [line for section in sections if section for line in ("", *section)][1:]
    return "".join(f"{visible(line)}\n" for line in lines)


def centroids_to_paste(result: Result) -> str:
    """The centroids with tabs, as a spreadsheet takes them. No text can run there as a formula."""

    def cell(value: object) -> str:
        if isinstance(value, float):
            return f"{value:.12g}"
        return re.sub(r'^(?=[=+@"-])', "'", visible("" if value is None else str(value)))

    lines = [["cluster", *result.features.columns, "size"]]
    for cluster, (centre, size) in enumerate(
        zip(result.reported_centres, result.fit.sizes, strict=True)
    ):
        lines.append(
            [sentences.cluster_title(result.settings, cluster), *map(cell, centre), str(size)]
        )
    lines[0] = [cell(name) for name in lines[0]]
    return "".join("\t".join(map(visible, line)) + "\n" for line in lines)


def _head(result: Result) -> list[str]:
    name, shape, scale, k, *start = sentences.title_parts(result.features, result.settings)
    if result.ending is Ending.APPLIED:
        rows = counted(int(result.totals().sizes.sum()), "row")
        shape, start = f"{rows} × {shape.rpartition(' × ')[2]}", []
    label = sentences.label_range(result.clusters)
    hint = "" if result.ending is Ending.APPLIED else grouping_hint(result.features.table)
    lines = [*sentences.takeaways(result), label and f"{label}.", hint and f"{hint}."]
    title = " · ".join([name, shape, scale, k, *start])
    return [title, *(part for line in lines for part in _wrapped(line, ""))]


def _clusters(result: Result) -> list[str]:
    sizes, drift = result.totals().sizes, result.drift
    lines = ["Cluster       Rows   Share" + ("  Before" if drift else "") + "  What sets it apart"]
    movements = sentences.movements(result)
    shares = sentences.shares_of_amounts(result)
    for cluster, size in enumerate(sizes.tolist()):
        figures = f"{cluster + 1:7} {size:10,} {percent(size / sizes.sum(), 1):>7}"
        if drift:
            figures += f" {percent(drift.shares_before[cluster], 1):>7}"
        name, text = result.settings.name_of(cluster), sentences.cluster_text(result, cluster, size)
        lines += _wrapped(f"{figures}  {name}{name and ': '}{text}", " " * (len(figures) + 2))
        details = []
        if result.fit.sizes[cluster]:
            if result.k <= DETAILED_CLUSTERS:
                details = [("holds", shares[cluster]), *_details(result, cluster)]
            if result.clusters.has_vectors:
                texts = sentences.typical_texts(
                    result.clusters, cluster, SUMMARY_WIDTH - len(INDENT) - 9
                )
                details += [("typical", text) for text in texts[:TYPICAL_TEXTS]]
        if movements:
            details.append(("moved", movements[cluster].removeprefix("moved ")))
        for heading, detail in details:
            lines += _wrapped(f"{INDENT}{heading}: {detail}", INDENT + "  ") if detail else []
    return lines


def _details(result: Result, cluster: int) -> list[tuple[str, str]]:
    """Headings with their texts."""
    clusters, details = result.clusters, []
    if rule := clusters.descriptions[cluster].shown_rule:
        details.append(("rule", f"{rule.where} ({sentences.rule_figures(rule)})"))
    if label := clusters.label_profile:
        name = shortened(label.column.name, 20)
        heading = f"label {name}" if name in _HEADINGS else name
        details.append((heading, sentences.label_in(clusters, cluster)))
    if not (clusters.has_vectors and clusters.text_column):
        details.append(("rows", ", ".join(sentences.member_names(clusters, cluster))))
    return details


def _comparison(result: Result) -> list[str]:
    """The top of the heat map. The clusters go across, or else down if they are too many."""
    everything = [line for line in result.clusters.heat_map if line.is_clustered]
    if not everything:
        return []
    filled = np.flatnonzero(result.fit.sizes).tolist()
    titles = [shortened(sentences.cluster_title(result.settings, each), 14) for each in filled]
    headings = ["Cluster", *(f"{title} " for title in titles), "All rows "]
    shown = most_telling(everything, result.clusters.phrases, COMPARED_LINES)
    table = _aligned([headings, *(_cells(line, filled) for line in shown)])
    if len(table[0]) > SUMMARY_WIDTH:
        # The names are in the list above, so they go before any column does.
        numbers = ["Cluster", *(f"{each + 1} " for each in filled), headings[-1]]
        table = _aligned([numbers, *(_cells(line, filled) for line in shown)])
    count = len(shown)
    while len(table[0]) > SUMMARY_WIDTH and count:
        shown, count = most_telling(everything, result.clusters.phrases, count), count - 1
        grid = [headings, *(_cells(line, filled) for line in shown)]
        table = _aligned(list(zip(*([f"{top} ", *cells] for top, *cells in grid), strict=True)))
    key = ["Means"] if any(line.statistic is Statistic.MEAN for line in shown) else []
    key += ["* medians"] if any(line.statistic is Statistic.MEDIAN for line in shown) else []
    notes = ["; ".join([*key, "▲ high and ▼ low against all rows."])]
    if len(shown) < len(everything):
        columns = sum(each.kind is not Kind.VECTOR for each in result.features.columns.values())
        notes.append(f"These differ most. --centroids FILE writes {counted(columns, 'column')}.")
    return [line.rstrip() for line in table] + notes


def _cells(line: HeatLine, clusters: list[int]) -> list[str]:
    value = line.value and f" = {shortened(line.value, LONGEST_HEADING // 2)}"
    heading = shortened(line.column, LONGEST_HEADING - len(value)) + value
    heading += "*" if line.statistic is Statistic.MEDIAN else ""
    cells = [line.cells[each] + _MARKS[line.side(each)] for each in clusters]
    return [heading, *cells, f"{line.overall} "]


def _aligned(grid: Sequence[Sequence[str]]) -> list[str]:
    """Lines of one length, with the first cell to the left and the others to the right."""
    rows = [[visible(cell) for cell in row] for row in grid]
    margin, *widths = (max(map(len, cells)) for cells in zip(*rows, strict=True))
    return [
        "  ".join([first.ljust(margin), *map(str.rjust, cells, widths)]) for first, *cells in rows
    ]


def _unusual_rows(result: Result) -> list[str]:
    clusters = result.clusters
    points = clusters.most_unusual(UNUSUAL_ROWS_IN_SUMMARY)
    if not len(points):
        return []
    count = int(np.count_nonzero(clusters.unusual))
    lines = [
        "Most unusual rows" + (f" ({len(points)} of {count:,})" if count > len(points) else "")
    ]
    for point, name in zip(points.tolist(), sentences.row_names(clusters, points, 30), strict=True):
        cluster = sentences.cluster_title(result.settings, int(clusters.fit.labels[point]))
        oddity = sentences.oddity(clusters, point)
        lines.append(f"  {name}, in cluster {cluster}" + (f": {oddity}" if oddity else ""))
    return lines


def _method(result: Result) -> list[str]:
    table, lines = result.features.table, [f"{note}." for note in result.features.notes]
    if isinstance(table, GroupedTable):
        made = (
            f"Made one row for each {listing(table.keys)}, from {counted(table.file_rows, 'row')}."
        )
        lines.insert(0, made)
    lines.append(f"{sentences.ending(result)} · inertia {amount(result.totals().inertia, 6)}")
    lines.append(sentences.agreement_line(result.clusters))
    return [part for line in lines for part in _wrapped(line, "")]


def _wrapped(text: str, indent: str) -> list[str]:
    """Broken between traits, conditions and sentences where it can be, so that each stays whole."""
    lines: list[str] = []
    for piece in re.split(r"(?<=[,;.] )(?![^()]*\))|(?<= )(?=and |\(catches )", visible(text)):
        if lines and len(lines[-1] + piece.rstrip()) <= SUMMARY_WIDTH:
            lines[-1] += piece
        elif piece:
            whole = (indent if lines else "") + piece
            lines += textwrap.wrap(
                whole,
                SUMMARY_WIDTH,
                subsequent_indent=indent,
                drop_whitespace=False,
                break_long_words=False,
                break_on_hyphens=False,
            )
    return [line.rstrip() for line in lines if line.strip()]
