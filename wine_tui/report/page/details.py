"""Each segment in detail, and the rows that fit none. The limits keep the page small to mail."""

from dataclasses import dataclass, replace

from wine_tui.arrays import Indices
from wine_tui.describing.profiles import NumberProfile, Profile, with_separators
from wine_tui.describing.rules import Rule
from wine_tui.describing.traits import ranked
from wine_tui.model.result import Ending, Result
from wine_tui.report import sentences
from wine_tui.report.comparisons import Comparison, Histogram, against_all_rows
from wine_tui.report.page.overview import Segment
from wine_tui.table.columns import Column, Kind
from wine_tui.wording import shortened

MOST_CARDS = 50
COMPARISONS = 6
MOST_NAMED_ROWS = 500
UNUSUAL_ROWS_ON_PAGE = 10
COLUMNS_OF_ROWS = 4
LONGEST_QUOTED_TEXT, LONGEST_ROW_NAME = 240, 60


@dataclass(frozen=True, kw_only=True)
class Card:
    """A cluster in detail."""

    segment: Segment
    stability: float | None
    """None where nothing was fitted."""
    rule: Rule | None
    words: list[str]
    comparisons: list[Comparison]
    has_all_rows: bool
    headings: list[str]
    rows: list[list[str]]
    """Its typical rows, or all of a small cluster: a name, then a cell under each heading."""
    members: list[str]
    """The names of all of its rows, if the table is small and `rows` has not all of them."""


def cards(result: Result, segments: list[Segment]) -> dict[int, Card]:
    """The cards of the largest clusters, by cluster.

    Topics with nothing but texts get none, since they have been shown in full.
    """
    clusters = result.clusters
    if clusters.has_vectors and clusters.text_column and not clusters.portrait.telling:
        if not _lists_members(result):
            return {}
    described = [each for each in segments if each.is_described]
    largest = sorted(described, key=lambda each: -each.size)[:MOST_CARDS]
    return {each.cluster: _card(result, each) for each in described if each in largest}


def unusual_rows(result: Result) -> list[tuple[str, int, str]]:
    """The farthest rows: each one's name, its cluster, and the value that stands out."""
    clusters = result.clusters
    points = clusters.most_unusual(UNUSUAL_ROWS_ON_PAGE)
    names = sentences.row_names(clusters, points, LONGEST_QUOTED_TEXT)
    return [
        (name, int(clusters.fit.labels[point]), sentences.oddity(clusters, point))
        for point, name in zip(points.tolist(), names, strict=True)
    ]


def _lists_members(result: Result) -> bool:
    is_small = len(result.fit.labels) <= MOST_NAMED_ROWS and not result.features.table.sampled
    return is_small and result.clusters.name_column is not None


def _card(result: Result, segment: Segment) -> Card:
    clusters, cluster = result.clusters, segment.cluster
    description = clusters.descriptions[cluster]
    profiles = ranked(clusters.portrait.telling, cluster)
    is_small = segment.size == description.size <= sentences.SMALL_CLUSTER
    points = clusters.points_by_cluster[cluster] if is_small else description.typical
    in_table = clusters.quotable_columns
    columns = [in_table[each.column.name] for each in profiles if each.column.name in in_table]
    columns = [each for each in columns if each is not clusters.name_column]
    if clusters.text_column and clusters.text_column is not clusters.name_column:
        columns.insert(0, clusters.text_column)
    columns = columns[:COLUMNS_OF_ROWS]
    short = {each.column.name: each.name for each in profiles}
    was_fitted = result.ending is not Ending.APPLIED and result.k > 1
    members = []
    if _lists_members(result) and not is_small:
        members = sorted(_names(result, clusters.points_by_cluster[cluster]), key=_alphabetical)
    return Card(
        segment=segment,
        stability=float(clusters.stabilities[cluster]) if was_fitted else None,
        rule=description.shown_rule,
        words=[] if description.words == description.traits else description.words,
        comparisons=[_comparison(each, cluster) for each in profiles[:COMPARISONS]],
        has_all_rows=is_small,
        headings=[short.get(each.name, each.name) for each in columns],
        rows=_rows(result, points, columns),
        members=members,
    )


def _comparison(profile: Profile, cluster: int) -> Comparison:
    found = replace(against_all_rows(profile, cluster), name=profile.name)
    if isinstance(found, Histogram) and isinstance(profile, NumberProfile):
        if profile.has_few_values:  # one bar for each value, without empty bins between them
            used = [at for at, share in enumerate(found.overall_shares) if share]
            own, everyone = (
                [each[at] for at in used] for each in (found.shares, found.overall_shares)
            )
            return replace(found, shares=own, overall_shares=everyone)
    return found


def _rows(result: Result, points: Indices, columns: list[Column]) -> list[list[str]]:
    rows = result.features.table_rows(points)
    cells = [
        [
            shortened(
                with_separators(column, " ".join(cell.split())),
                LONGEST_QUOTED_TEXT if column.kind is Kind.TEXT else LONGEST_ROW_NAME,
            )
            for cell in column.cells(rows)
        ]
        for column in columns
    ]
    return [list(row) for row in zip(_names(result, points), *cells, strict=True)]


def _names(result: Result, points: Indices) -> list[str]:
    """A row's number says nothing to a reader without the file, so it is only the last resort."""
    clusters = result.clusters
    longest = (
        LONGEST_QUOTED_TEXT if clusters.name_column is clusters.text_column else LONGEST_ROW_NAME
    )
    names = sentences.plain_names(clusters, points, longest)
    numbered = sentences.row_names(clusters, points)
    return [name or number for name, number in zip(names, numbered, strict=True)]


def _alphabetical(name: str) -> tuple[int, str]:
    """Numbers go by their length first, so that 9 is before 10."""
    return len(name) if name.isdigit() else 0, name.casefold()
