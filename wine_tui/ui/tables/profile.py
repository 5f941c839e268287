"""One cluster in detail: its rule and rows, then every column against all rows.

A wide table has many columns, so a column's line is made only when it comes into view.
"""

from dataclasses import dataclass
from functools import partial

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text

from wine_tui.arrays import Indices
from wine_tui.describing.clusters import Clusters
from wine_tui.describing.profiles import BINS, NumberProfile, Profile
from wine_tui.report import sentences
from wine_tui.report.comparisons import Histogram, against_all_rows
from wine_tui.ui.look import Look, cut_in_the_middle
from wine_tui.ui.tables.fields import WIDEST_HEADING
from wine_tui.ui.tables.lines import GUTTER, PagerLine, entry, fitted, wrapped
from wine_tui.wording import counted, percent, shortened, visible

LEVELS = "▁▂▃▄▅▆▇"
LEAST_MARGIN, WIDEST_MARGIN = 10, 24
WIDEST_VALUE = 24
MEASURED_PROFILES = 100
NEAREST_ROWS = 25
LISTED_COLUMNS = 6


def nearest_points(clusters: Clusters) -> list[Indices]:
    """For each cluster, the points nearest its centroid, the nearest first. It reads all rows."""
    distances, found = clusters.distances.to_centroid, []
    for points in clusters.points_by_cluster:
        if len(points) > NEAREST_ROWS:
            points = points[distances[points].argpartition(NEAREST_ROWS)[:NEAREST_ROWS]]
        found.append(points[distances[points].argsort(kind="stable")])
    return found


@dataclass(frozen=True, kw_only=True)
class ProfileLines:
    """Makes the lines for a width. It only reads facts that have been worked out already."""

    clusters: Clusters
    cluster: int
    nearest: Indices
    look: Look
    stability: str
    amounts: str
    """Its share of the totals that matter, such as revenue; it may be empty."""

    def __call__(self, width: int) -> list[PagerLine]:
        if not self.clusters.fit.sizes[self.cluster]:
            return [Text("No rows.")]
        profiles = self.clusters.profiles(self.cluster)
        measured = profiles[:MEASURED_PROFILES]
        longest = max((cell_len(each.column.name) for each in measured), default=0)
        margin = max(min(longest, WIDEST_MARGIN, width // 4 - 2), LEAST_MARGIN)
        lines: list[PagerLine] = []
        for heading, texts in self._facts(width - margin - len(GUTTER)):
            lines += entry(heading, texts, margin)
        if profiles:
            # On a narrow screen the figures stay, and the charts go.
            chart = BINS if width >= 64 else 0
            room = width - margin - 2 * chart - _overall_width(measured) - 4 * len(GUTTER)
            widths = _Widths(margin, chart, max(min(room, WIDEST_VALUE), 8))
            lines.append(self._headings(widths))
            lines += [partial(self._column, each, widths) for each in profiles]
        return lines + self._nearest_rows(profiles, width)

    def _facts(self, room: int) -> list[tuple[str, list[str]]]:
        clusters, cluster = self.clusters, self.cluster
        description = clusters.descriptions[cluster]
        facts = [("Words", ", ".join(description.words))]
        if cell_len(description.text) > room - len(GUTTER) and not clusters.has_vectors:
            facts.insert(0, ("In short", description.text))  # the table and the title have cut it
        if rule := description.shown_rule:
            figures = sentences.rule_figures(rule).replace(" ", "\xa0")  # kept on one line
            facts.append(("Rule", f"{rule.where} ({figures})"))
        facts.append(("Has", self.amounts))
        if label := clusters.label_profile:
            facts.append((label.column.name, sentences.label_in(clusters, cluster)))
        if clusters.k > 1:
            facts.append(("Stability", self.stability))
        if members := sentences.member_names(clusters, cluster):
            facts.append((counted(len(members), "row"), ", ".join(members)))
        elif clusters.text_column is None or clusters.name_column is not clusters.text_column:
            names = sentences.row_names(clusters, description.typical, 20)
            facts.append(("Typical", ", ".join(names)))
        quotes = [
            fitted(f"“{text}”", room).plain for text in sentences.typical_texts(clusters, cluster)
        ]
        return [(heading, wrapped(text, room)) for heading, text in facts if text] + [
            ("Texts", quotes)
        ]

    def _nearest_rows(self, profiles: list[Profile], width: int) -> list[PagerLine]:
        """Each by its number and name, with its values in the columns that differ most."""
        clusters, features = self.clusters, self.clusters.features
        rows = features.table_rows(self.nearest)
        columns = [["Row", *map(str, features.table.row_numbers(rows).tolist())]]
        if clusters.name_column:
            longest = width if clusters.has_vectors else WIDEST_VALUE
            names = sentences.plain_names(clusters, self.nearest, longest)
            columns.append([clusters.name_column.name, *names])
        for profile in profiles[:LISTED_COLUMNS]:
            cells = [shortened(cell, WIDEST_VALUE) for cell in profile.column.cells(rows)]
            columns.append([cut_in_the_middle(profile.column.name, WIDEST_HEADING), *cells])
        lines = [Text() for _ in range(len(rows) + 1)]
        for texts in columns:
            left = width - lines[0].cell_len
            room = max(cell_len(visible(text)) for text in texts)
            if room > left and left < WIDEST_VALUE:
                break
            for line, text in zip(lines, texts, strict=True):
                line.append_text(fitted(text, min(room + len(GUTTER), left)))
        lines[0].stylize("dim underline")
        return [Text(), Text("The rows nearest its centroid", "bold"), *lines]

    def _headings(self, widths: "_Widths") -> Text:
        own = fitted("This cluster", widths.value + (BINS + len(GUTTER) if widths.chart else 0))
        line = Text(GUTTER).join([fitted("Column", widths.margin), own, Text("All rows")])
        line.stylize("dim underline")
        return line

    def _column(self, profile: Profile, widths: "_Widths") -> Text:
        found = against_all_rows(profile, self.cluster)
        style = self.look.style(int(self.clusters.fit.ids[self.cluster]))
        if isinstance(found, Histogram):
            charts = (
                _histogram(found.shares, style),
                _histogram(found.overall_shares, self.look.faint),
            )
            own, overall = found.mean or "no values", found.overall_mean
            own += " (median)" if found.mean and found.is_median else ""
        elif found.values:
            value, share, overall_share = found.values[0]
            charts = _bar(share, style), _bar(overall_share, self.look.faint)
            own, overall = f"{percent(share)} {value}", percent(overall_share)
            if value.lstrip("-").replace(".", "").isdigit():
                own = f"{percent(share)} are {value}"
        else:
            charts, own, overall = (Text(" " * BINS), Text(" " * BINS)), "no values", ""
        name = cut_in_the_middle(visible(found.name), widths.margin)
        cells = [fitted(name, widths.margin), fitted(own, widths.value), Text(overall)]
        if widths.chart:
            cells = [cells[0], charts[0], cells[1], charts[1], cells[2]]
        return Text(GUTTER).join(cells)


@dataclass(frozen=True)
class _Widths:
    margin: int
    chart: int
    value: int


def _overall_width(profiles: list[Profile]) -> int:
    numbers = (each for each in profiles if isinstance(each, NumberProfile))
    return max([len("100%"), *(len(each.show(each.overall_figure)) for each in numbers)])


def _histogram(shares: list[float], style: Style) -> Text:
    tallest = max(shares) or 1
    bars = (
        LEVELS[round(share / tallest * (len(LEVELS) - 1))] if share else " " for share in shares
    )
    return Text.assemble(("".join(bars), style))


def _bar(share: float, style: Style) -> Text:
    return Text.assemble((("■" * max(round(share * BINS), 1)).ljust(BINS), style))
