"""A result as one page to hand on. It has no script, and fetches nothing."""

from dataclasses import dataclass
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup

from wine_tui import __version__
from wine_tui.arrays import Indices
from wine_tui.command.repeating import command_of
from wine_tui.describing.rules import Rule
from wine_tui.model.result import Ending, Result
from wine_tui.report import sentences, summary
from wine_tui.report.comparisons import Comparison, Histogram, compare
from wine_tui.report.page import charts
from wine_tui.report.uses import uses
from wine_tui.table.columns import Column, Kind
from wine_tui.wording import amount, counted, shortened, visible

# What keeps the page small, however large the table or K.
MOST_CARDS = 50
MOST_COMPARISONS = 600
MOST_LISTED_COLUMNS = 150
UNUSUAL_ROWS = 10
COLUMNS_OF_TYPICAL_ROWS = 4
LONGEST_TEXT = 240


@dataclass(frozen=True, kw_only=True)
class OverviewLine:
    """A cluster in the overview."""

    cluster: int
    name: str
    size: int
    share: float
    is_described: bool
    """Not if it has no rows at hand, which can be under `--apply`."""
    phrase: str
    label: str
    rule: Rule | None
    movement: str


@dataclass(frozen=True, kw_only=True)
class Card:
    """A cluster in detail."""

    line: OverviewLine
    reliability: str
    words: list[str]
    comparisons: list[Comparison]
    columns_left_off: int
    has_all_rows: bool
    headings: list[str]
    rows: list[list[str]]
    """Its typical rows, or all of a small cluster: a name, then a cell under each heading."""


def page(result: Result) -> str:
    clusters, features, choice = result.clusters, result.features, result.choice
    lines = _lines(result)
    described = [line for line in lines if line.is_described]
    largest = sorted(described, key=lambda line: -line.size)[:MOST_CARDS]
    column_uses = uses(features.space.inputs, features.left_out, features.space.scale)
    is_applied = result.ending is Ending.APPLIED
    return _template().render(
        result=result,
        name=features.table.name,
        rows=sum(line.size for line in lines),
        is_applied=is_applied,
        run=sentences.title_parts(features, result.settings)[2 : 4 if is_applied else None],
        label_range=sentences.label_range(clusters),
        findings=summary.findings(result),
        is_warning=bool((result.drift and result.drift.drifted) or (choice and not choice.clear)),
        command=command_of(result),
        plot=charts.scatter(clusters),
        lines=lines,
        cards={
            line.cluster: _card(result, line, MOST_COMPARISONS // len(largest))
            for line in sorted(largest, key=lambda line: line.cluster)
        },
        unusual=_unusual_rows(result),
        curve=charts.silhouette_curve(choice) if choice else [],
        columns=[
            (name, features.table.find(name).kind, use)
            for name, use in list(column_uses.items())[:MOST_LISTED_COLUMNS]
        ],
    )


def _lines(result: Result) -> list[OverviewLine]:
    clusters, sizes = result.clusters, result.totals().sizes
    movements = sentences.movements(result)
    lines = []
    for cluster, size in enumerate(sizes.tolist()):
        seen = bool(clusters.fit.sizes[cluster])
        line = OverviewLine(
            cluster=cluster,
            name=result.settings.name_of(cluster),
            size=size,
            share=size / int(sizes.sum()),
            is_described=seen,
            phrase=clusters.phrases[cluster] if seen else "(few rows)" if size else "(no rows)",
            label=sentences.label_in(clusters, cluster) if seen else "",
            rule=clusters.rules[cluster] if seen and result.k > 1 else None,
            movement=movements[cluster] if movements else "",
        )
        lines.append(line)
    return lines


def _card(result: Result, line: OverviewLine, most_columns: int) -> Card:
    clusters, cluster = result.clusters, line.cluster
    profiles = clusters.profiles(cluster)
    is_small = line.size == clusters.fit.sizes[cluster] <= sentences.SMALL_CLUSTER
    points = clusters.points_of[cluster] if is_small else clusters.typical[cluster]
    columns = [clusters.features.table.find(each.column.name) for each in profiles]
    columns = [each for each in columns if each is not clusters.name_column]
    columns = columns[:COLUMNS_OF_TYPICAL_ROWS]
    if clusters.text_column and clusters.text_column is not clusters.name_column:
        columns = [clusters.text_column, *columns[:-1]]
    was_fitted = result.ending is not Ending.APPLIED and result.k > 1
    return Card(
        line=line,
        reliability=sentences.reliability(clusters.reliabilities[cluster]) if was_fitted else "",
        words=clusters.words[cluster],
        comparisons=[compare(each, cluster) for each in profiles[:most_columns]],
        columns_left_off=max(len(profiles) - most_columns, 0),
        has_all_rows=is_small,
        headings=[each.name for each in columns],
        rows=_rows(result, points, columns),
    )


def _rows(result: Result, points: Indices, columns: list[Column]) -> list[list[str]]:
    rows = result.features.table_rows(points)
    cells = [
        [
            shortened(" ".join(cell.split()), LONGEST_TEXT if column.kind is Kind.TEXT else 60)
            for cell in column.cells(rows)
        ]
        for column in columns
    ]
    names = sentences.row_names(result.clusters, points, LONGEST_TEXT)
    return [list(row) for row in zip(names, *cells, strict=True)]


def _unusual_rows(result: Result) -> list[tuple[str, int, str]]:
    """Each one's name, its cluster, and the value that stands out."""
    clusters = result.clusters
    points = clusters.most_unusual(UNUSUAL_ROWS)
    names = sentences.row_names(clusters, points, LONGEST_TEXT)
    return [
        (name, int(clusters.fit.labels[point]), sentences.oddity(clusters, point))
        for point, name in zip(points.tolist(), names, strict=True)
    ]


def _shown(value: object) -> object:
    """Jinja escapes the markup in users' text; this spells out what would hide or reorder it."""
    return visible(value) if isinstance(value, str) and not isinstance(value, Markup) else value


@cache
def _template() -> Template:
    environment = Environment(
        loader=PackageLoader("wine_tui.report"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(sentences=sentences, bars=charts.bars, version=__version__)
    environment.filters.update(amount=amount, counted=counted, shortened=shortened)
    environment.filters.update(thousands="{:,}".format, percent=_percent)
    environment.tests["histogram"] = lambda each: isinstance(each, Histogram)
    return environment.get_template("page.html")


def _percent(share: float) -> str:
    """Never 0% for some, nor 100% for less than all."""
    return "<1%" if 0 < share < 0.005 else ">99%" if 0.995 <= share < 1 else f"{share:.0%}"
