"""The pages that describe a result.

Most facts read all rows. They are worked out on a thread, in steps, and each page shows what is
known so far.
"""

from collections.abc import Callable
from enum import StrEnum

import numpy as np
from rich.cells import cell_len
from rich.segment import Segment
from rich.text import Text

from wine_tui.arrays import Indices
from wine_tui.describing.heat_map import HeatLine
from wine_tui.describing.profiles import NumberProfile
from wine_tui.model.result import Result
from wine_tui.progress import Progress
from wine_tui.report import sentences
from wine_tui.report.comparisons import against_all_rows
from wine_tui.table.columns import Column
from wine_tui.ui.look import Look
from wine_tui.ui.plot.canvas import Lines
from wine_tui.ui.plot.scatter import paint
from wine_tui.ui.plot.scene import Scene
from wine_tui.ui.plot.viewpoint import Viewpoint
from wine_tui.ui.state.runs.names import with_name
from wine_tui.ui.state.runs.run import Run
from wine_tui.ui.tables import heat_map
from wine_tui.ui.tables.fields import EMPTY, Field, TableData, listed
from wine_tui.ui.tables.lines import PagerLine, aligned
from wine_tui.ui.tables.profile import ProfileLines, nearest_points
from wine_tui.wording import counted, fixed, percent, shortened, visible

WORKING = "Describing…"
UNUSUAL_ROWS_ON_SCREEN = 100
LONGEST_TITLE = 20


class Page(StrEnum):
    """The pages, by their titles."""

    CLUSTERS = "Clusters"
    HEAT_MAP = "Heat map"
    LABELS = "Labels"
    UNUSUAL = "Unusual rows"


class DescribePages:
    """Holds the facts that are known. A worker calls each of `steps` to add to them."""

    def __init__(self, run: Run, result: Result, look: Look) -> None:
        self._run, self._clusters = run, result.clusters
        self.result, self.look = result, look
        self._phrases = [""] * result.k
        self._amounts = [""] * result.k
        self._label_range = ""
        self._nearest: list[Indices] | None = None
        self._stabilities = ["…"] * result.k
        self._figures: list[Field] = []
        self._heat: list[HeatLine] | None = None
        self._labels: tuple[str, list[Field]] | None = None
        self._unusual: tuple[int, Indices, list[Field]] | None = None

    def rename(self, cluster: int, name: str) -> None:
        """Gives a cluster a name."""
        self.result = self.result.renamed(with_name(self.result, cluster, name))

    @property
    def steps(self) -> list[Callable[[Progress], None]]:
        """The work to be done in turn. What the first page needs comes first."""
        return [self._find_phrases, self._find_profiles, self._find_pages, self._find_figures]

    @property
    def offered(self) -> list[Page]:
        """The pages, without those that are known to have nothing to show."""
        outliers = (
            self._unusual[0] if self._unusual else self._run.outliers and self._run.outliers.count
        )
        empty = {
            Page.HEAT_MAP: self._heat == [],
            Page.LABELS: self._clusters.features.label is None or self._labels == ("", []),
            Page.UNUSUAL: outliers == 0,
        }
        return [page for page in Page if not empty.get(page)]

    def plot(self, page: Page, row: int, size: tuple[int, int]) -> Lines:
        """The result's plot, showing what the cursor is on: a cluster, a column or a row."""
        run, (width, height) = self._run, size
        if min(width, height - 1) < 2:
            return []
        scene = Scene(
            data=run.data,
            cloud=run.cloud,
            k=self.result.k,
            steps=(run.timeline.steps[-1],),
            view=Viewpoint(kind=run.data.kinds[0], colour_by=self._column_at(page, row)),
            look=self.look,
            width=width,
            height=height - 1,
            point=self.unusual_point(row) if page is Page.UNUSUAL else None,
            highlighted=row if page is Page.CLUSTERS else None,
            names=self.result.settings.names,
            name_column=run.name_column,
        )
        picture = paint(scene)
        return [*picture.lines, [Segment(picture.subtitle, self.look.muted)]]

    def _column_at(self, page: Page, row: int) -> Column | None:
        features = self._clusters.features
        if page is Page.HEAT_MAP and self._heat:
            name = self._heat[row].name
            columns = {
                column.name: column for column in features.table.columns
            } | features.described
            return columns.get(name) or columns.get(name.partition(" = ")[0])
        return features.label if page is Page.LABELS else None

    def page(self, page: Page) -> tuple[TableData, str]:
        """A page's table, and a line to go under it."""
        return {
            Page.CLUSTERS: self._overview,
            Page.HEAT_MAP: self._heat_map,
            Page.LABELS: self._against_labels,
            Page.UNUSUAL: self._unusual_rows,
        }[page]()

    def details(self, cluster: int) -> tuple[str, Callable[[int], list[PagerLine]]]:
        """One cluster's title, and what makes its lines for a width."""
        title = visible(f"{cluster + 1} {self.result.settings.name_of(cluster)}".rstrip())
        if self._phrases[cluster]:
            title += f" · {self._phrases[cluster]}"
        if self._nearest is None:
            return f"Cluster {title}", lambda _: [Text(WORKING, "dim")]
        return f"Cluster {title}", ProfileLines(
            clusters=self._clusters,
            cluster=cluster,
            nearest=self._nearest[cluster],
            amounts=self._amounts[cluster],
            look=self.look,
            stability=self._stabilities[cluster],
        )

    def _find_phrases(self, _: Progress) -> None:
        self._phrases = [visible(shortened(each, 300)) for each in self._clusters.phrases]
        self._heat = self._clusters.heat_map
        self._label_range = visible(sentences.label_range(self._clusters))

    def _find_profiles(self, progress: Progress) -> None:
        clusters = self._clusters
        for profile in clusters.profiles(0):
            progress(WORKING)
            against_all_rows(profile, 0)
        _ = clusters.descriptions  # they are cached from now on
        progress(WORKING)
        self._amounts = sentences.shares_of_amounts(self.result)
        self._nearest = nearest_points(clusters)

    def _find_pages(self, progress: Progress) -> None:
        clusters = self._clusters
        agreement = (
            sentences.agreement_line(clusters) if sentences.label_could_match(clusters) else ""
        )
        self._labels = agreement, self._label_fields()
        progress(WORKING)
        points = clusters.most_unusual(UNUSUAL_ROWS_ON_SCREEN)
        names = [visible(name) for name in sentences.row_names(clusters, points, 200)]
        oddities = [visible(sentences.oddity(clusters, point)) for point in points.tolist()]
        distances = aligned(clusters.distances.remoteness[points])
        fields = [listed("Distance", distances), listed("Row", names, left=True)]
        if any(oddities):
            fields.insert(1, listed("What stands out", oddities, left=True))
        self._unusual = int(np.count_nonzero(clusters.unusual)), points, fields

    def _find_figures(self, progress: Progress) -> None:
        clusters = self._clusters
        figures = [listed("Spread", aligned(clusters.spreads))]
        if clusters.k > 1:
            figures.append(listed("Silh.", [fixed(each, 2) for each in clusters.silhouettes]))
            figures.append(listed("Near", [self._badge(each) for each in clusters.neighbours]))
            progress(WORKING)
            words = [sentences.stability_with_figure(each) for each in clusters.stabilities]
            figures.insert(0, listed("Stability", words))
            self._stabilities = [f"{each}, on random halves of the rows" for each in words]
        self._figures = figures

    def _overview(self) -> tuple[TableData, str]:
        sizes = self._clusters.fit.sizes
        fields = [
            self._titles("No", np.arange(len(sizes))),
            listed("Rows", [f"{size:,}" for size in sizes.tolist()]),
            listed("Share", [percent(share, 1) for share in (sizes / sizes.sum()).tolist()]),
            listed("What sets it apart", self._phrases, left=True),
            *self._figures,
        ]
        note = self._label_range or "The columns in which the cluster differs most come first."
        return TableData.of(len(sizes), fields), note if self._figures else WORKING

    def _heat_map(self) -> tuple[TableData, str]:
        if not self._heat:
            return EMPTY, WORKING
        table = heat_map.heat_fields(self._heat, self.look, lambda at: self._title(at, longest=12))
        return table, heat_map.HEAT_MAP_NOTE

    def _against_labels(self) -> tuple[TableData, str]:
        if self._labels is None:
            return EMPTY, WORKING
        agreement, fields = self._labels
        k = self._clusters.k
        data = TableData.of(k, [self._titles("Cluster", np.arange(k)), *fields])
        return data, agreement or self._label_range

    def _label_fields(self) -> list[Field]:
        profile, agreement = self._clusters.label_profile, self._clusters.agreement
        if isinstance(profile, NumberProfile):
            figures = {"mean": profile.means, "median": profile.medians}
            return [
                listed(visible(f"{name} {profile.column.name}"), [*map(profile.show, each)])
                for name, each in figures.items()
            ]
        if agreement is None:
            return []
        totals = np.maximum(agreement.counts.sum(axis=1), 1)

        def field(name: str, counts: Indices) -> Field:
            def cells(places: Indices) -> list[Text]:
                return [self._count_cell(int(counts[at]), int(totals[at])) for at in places]

            return Field(visible(name), len(f"{counts.max():,} 100%"), cells)

        return [field(*each) for each in zip(agreement.names, agreement.counts.T, strict=True)]

    def _count_cell(self, count: int, total: int) -> Text:
        if not count:
            return Text.assemble(("·", self.look.faint))
        share = count / total
        return Text.assemble(
            (f"{count:,}", "dim"), (f"{percent(share):>5}", "bold" if share > 0.5 else "")
        )

    def _unusual_rows(self) -> tuple[TableData, str]:
        if self._unusual is None:
            return EMPTY, WORKING
        count, points, fields = self._unusual
        titles = self._titles("Cluster", self._clusters.fit.labels[points])
        note = f"Unusually far from the others: {counted(count, 'row')}, the farthest first."
        return TableData.of(len(points), [titles, *fields]), note

    def unusual_point(self, place: int) -> int | None:
        """The point in that line of the page of unusual rows."""
        points = self._unusual[1] if self._unusual else np.empty(0, np.intp)
        return int(points[place]) if place < len(points) else None

    def _badge(self, cluster: int) -> Text:
        return self.look.badge(int(self._clusters.fit.ids[cluster]), int(cluster))

    def _title(self, cluster: int, longest: int = LONGEST_TITLE) -> Text:
        name = shortened(self.result.settings.name_of(cluster), longest)
        return self.look.badge(
            int(self._clusters.fit.ids[cluster]), int(cluster), name, digits=len(str(self.result.k))
        )

    def _titles(self, heading: str, clusters: Indices) -> Field:
        names = self.result.settings.names or ("",)
        named = max(cell_len(visible(shortened(name, LONGEST_TITLE))) for name in names)
        width = len(str(self.result.k)) + 2 + (named + 1 if named else 0)
        return Field(
            heading, width, lambda at: [self._title(each) for each in clusters[at]], left=named > 0
        )
