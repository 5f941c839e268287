"""The top of the page: the heading, the verdict, and the segments side by side."""

from dataclasses import dataclass

import numpy as np

from wine_tui.describing.amounts import Amount, find_amounts
from wine_tui.model.result import Ending, Result
from wine_tui.report import sentences
from wine_tui.report.page.nouns import Nouns
from wine_tui.wording import counted, listing, percent

MOST_COLUMNS_IN_HEADLINE = 5
LONGEST_LISTING = 100
OUTSIZED = 0.1
"""By how much a segment's share of a total must exceed its share of the rows to be the headline."""


@dataclass(frozen=True, kw_only=True)
class Segment:
    """A cluster at a glance."""

    cluster: int
    name: str
    """The one that the user gave it; empty if none."""
    title: str
    """That, or such as "Segment 2"."""
    size: int
    share: float
    is_described: bool
    """Not if it has no rows at hand, which can be under `--apply`."""
    traits: list[str]
    label: str
    texts: list[str]
    """For a topic, its typical texts."""
    movement: str


@dataclass(frozen=True, kw_only=True)
class Overview:
    """All that is read before scrolling."""

    title: str
    subject: str
    """What was grouped, and by what."""
    headlines: list[str]
    verdict: list[str]
    is_warning: bool
    segments: list[Segment]
    amounts: list[Amount]


def overview_of(result: Result, nouns: Nouns) -> Overview:
    """The overview of a fit, or of new rows that were given to an earlier result's clusters."""
    segments = _segments(result, nouns)
    rows = nouns.of_rows(sum(each.size for each in segments))
    amounts = find_amounts(result.clusters.portrait)
    verdict, is_warning = sentences.cautions(result), result.is_doubtful
    if result.ending is not Ending.APPLIED:
        verdict.insert(
            0, sentences.verdict_in_plain_words(result.verdict, result.k, nouns.rows, nouns.cluster)
        )
        is_warning = is_warning or sentences.is_warning(result.verdict, result.k)
    label = sentences.label_range(result.clusters, nouns.cluster, nouns.rows)
    headlines = [_outsized(segments, amounts, nouns), label and f"{label}."]
    origin = f"{rows} from" if result.settings.title else "From"
    return Overview(
        title=result.settings.title or f"{rows} in {counted(result.k, nouns.cluster)}",
        subject=f"{origin} {result.features.table.name}, {_basis(result, nouns)}.",
        headlines=[each for each in headlines if each],
        verdict=verdict,
        is_warning=is_warning,
        segments=segments,
        amounts=amounts,
    )


def _segments(result: Result, nouns: Nouns) -> list[Segment]:
    clusters, sizes = result.clusters, result.totals().sizes
    movements = sentences.movements(result)
    segments = []
    for cluster, size in enumerate(sizes.tolist()):
        name, seen = result.settings.name_of(cluster), bool(clusters.fit.sizes[cluster])
        unseen = [sentences.cluster_text(result, cluster, size)]
        segment = Segment(
            cluster=cluster,
            name=name,
            title=name or f"{nouns.cluster.capitalize()} {cluster + 1}",
            size=size,
            share=size / int(sizes.sum()),
            is_described=seen,
            traits=clusters.descriptions[cluster].traits if seen else unseen,
            label=sentences.label_in(clusters, cluster) if seen else "",
            texts=sentences.typical_texts(clusters, cluster) if clusters.has_vectors else [],
            movement=movements[cluster] if movements else "",
        )
        segments.append(segment)
    return segments


def _basis(result: Result, nouns: Nouns) -> str:
    if result.ending is Ending.APPLIED:
        return f"placed in the {nouns.cluster}s of an earlier result"
    if nouns.cluster == "topic":
        return "grouped by what they mean"
    names = list(result.features.columns)
    if len(names) > MOST_COLUMNS_IN_HEADLINE or len(listing(names)) > LONGEST_LISTING:
        return f"grouped by how alike they are in {counted(len(names), 'column')}"
    return f"grouped by {listing(names)}"


def _outsized(segments: list[Segment], amounts: list[Amount], nouns: Nouns) -> str:
    """The segment that has the most of the first total beyond its size, if any has much."""
    if not amounts:
        return ""
    first = amounts[0]
    excess = first.shares - np.array([each.share for each in segments])
    if excess.max() < OUTSIZED:
        return ""
    segment = segments[int(excess.argmax())]
    return (
        f"{segment.title}: {percent(segment.share)} of the {nouns.rows}, "
        f"and {percent(first.shares[segment.cluster])} of the {first.name}."
    )
