"""A result in plain sentences, the same on screen, in the summary and on the page.

They hold users' text as it is. Whoever shows them makes it safe for that medium.
"""

import numpy as np

from wine_tui.arrays import Indices
from wine_tui.choosing.sample_fits import Sweep
from wine_tui.choosing.sweep import Choice
from wine_tui.choosing.verdict import Verdict
from wine_tui.command.values import show_k
from wine_tui.demos import Demo
from wine_tui.describing.clusters import Clusters
from wine_tui.describing.profiles import NumberProfile
from wine_tui.describing.rules import Rule
from wine_tui.engine import Stage, Start, Step
from wine_tui.features.encoders.base import Cell
from wine_tui.features.features import Features
from wine_tui.features.inputs import Input
from wine_tui.features.selection import Scale, Treatment
from wine_tui.model.drift import Drift
from wine_tui.model.result import Ending, Result
from wine_tui.model.settings import Settings, StartRows
from wine_tui.table.columns import NO, Column, NumberColumn, VectorColumn
from wine_tui.wording import amount, counted, shortened, some

SCALE_NAMES = {
    Scale.AUTO: "auto-scaled",
    Scale.STANDARD: "standardised",
    Scale.NONE: "unscaled",
    Scale.LOG: "log-scaled",
    Scale.UNIT: "unit rows",
}
WHY_NOT_CLEAR = {
    Verdict.STABLE: "the groups run into each other",
    Verdict.WEAK: "other rows give other groups",
    Verdict.TOO_FEW_ROWS: "there are too few rows to tell",
}
SMALL_CLUSTER = 10
"""Up to this many rows, a cluster lists them."""


def title_parts(features: Features, settings: Settings) -> list[str]:
    """The data's name, its shape and scaling, K, the start and the seeds."""
    table, space, source = features.table, features.space, settings.source
    rows = counted(len(features.points), "row")
    if table.sampled:
        rows = f"sample of {len(features.points):,} of {table.sampled.total:,} rows"
    only_vectors = all(each.treatment is Treatment.VECTOR for each in space.inputs)
    scale = "by direction" if only_vectors and space.scale is not Scale.NONE else None
    parts = [
        table.name,
        f"{rows} × {space.width if only_vectors else len(space.inputs):,}",
        scale or SCALE_NAMES[space.scale],
        f"K={show_k(settings.k)}",
        start_name(settings),
        f"seed {settings.seed}",
    ]
    if isinstance(source, Demo) and source.data_seed:
        parts.append(f"data seed {source.data_seed}")
    return parts


def start_name(settings: Settings) -> str:
    if isinstance(settings.init, Start):
        return "searched start" if settings.init is Start.AUTO else f"{settings.init} start"
    return "start by hand" if isinstance(settings.init, StartRows) else "earlier start"


def activity(event: Sweep | Step) -> str:
    if isinstance(event, Sweep):
        tried = f"tried {len(event.scores)}, up to {event.top}"
        return f"Choosing K · {tried} · best so far {event.best.k}"
    if event.stage in (Stage.ALL_ROWS, Stage.REPAIR):
        return f"{event.stage} · iteration {event.iteration}"
    return event.stage


def ending(result: Result) -> str:
    """The search's moves are iterations too: they are what the user has watched."""
    total = counted(result.fit.iterations + result.search_iterations, "iteration")
    return {
        Ending.CONVERGED: f"Converged in {total}",
        Ending.AT_THE_LIMIT: f"Hit the limit of {counted(result.fit.iterations, 'iteration')}",
        Ending.STOPPED: f"Stopped after {total}",
        Ending.APPLIED: "Applied the earlier clusters",
    }[result.ending]


def verdict(choice: Choice) -> str:
    """Fits one line of 80 columns."""
    k = choice.best.k
    if choice.clear:
        return f"K={k}: clear clusters, with gaps between them."
    return f"No clear clusters: {WHY_NOT_CLEAR[choice.verdict]}. K={k} is the best split."


def other_choices(choice: Choice) -> str:
    """Empty if there are none."""
    if choice.at_top:
        return "That is the top of the range: try a wider -k LOW..HIGH."
    others = " and ".join(f"K={k}" for k in choice.other_k)
    return f"Also worth a look: {others}." if others else ""


def how_k_was_chosen(choice: Choice) -> str:
    best, sample = choice.best, choice.sampled
    tried = f"Tried K from {choice.scores[0].k} to {choice.scores[-1].k}"
    tried += f" on a sample of {sample:,} rows." if sample else "."
    if best.silhouette is None or best.stability is None:
        return tried
    scores = f"silhouette {best.silhouette:z.2f} and stability {best.stability:.2f}"
    return f"{tried} K={best.k} has {scores}."


def label_range(clusters: Clusters) -> str:
    """Such as "churn runs from 13% to 39% across the clusters"; empty without a label."""
    profile, filled = clusters.label_profile, clusters.fit.sizes > 0
    if profile is None or filled.sum() < 2:
        return ""
    name = profile.column.name
    if isinstance(profile, NumberProfile):
        means = profile.means[np.isfinite(profile.means)]
        if not len(means):
            return ""
        low, high, overall = map(
            profile.column.show, (min(means), max(means), profile.overall_mean)
        )
    elif len(profile.values) != 2:
        matching = np.average(profile.shares.max(axis=1), weights=clusters.fit.sizes)
        return (
            f"{_share(matching)} of rows have their cluster's commonest {name} "
            f"({profile.overall_shares.max():.0%} have the table's)"
        )
    else:
        place = profile.varying
        if profile.values[place].casefold() in NO:
            place = 1 - place
        shares = profile.shares[filled, place]
        low, high, overall = (
            f"{x:.0%}" for x in (min(shares), max(shares), profile.overall_shares[place])
        )
        name = f"{name} = {profile.values[place]}"
    return f"{name} runs from {low} to {high} across the clusters ({overall} overall)"


def label_in(clusters: Clusters, cluster: int) -> str:
    """The label's commonest values in one cluster, or its mean."""
    profile = clusters.label_profile
    if profile is None:
        return ""
    if isinstance(profile, NumberProfile):
        return f"mean {profile.column.show(profile.means[cluster])}"
    shares = profile.shares[cluster]
    commonest = np.argsort(-shares, kind="stable")[:3]
    return ", ".join(
        f"{profile.values[at]} {shares[at]:.0%}" for at in commonest if shares[at] >= 0.005
    )


def agreement(clusters: Clusters) -> str:
    """Empty without a label, or with one that is a measurement."""
    if (
        isinstance(clusters.label_profile, NumberProfile)
        and not clusters.label_profile.column.is_whole
    ):
        return ""
    found = clusters.agreement
    if found is None:
        return ""
    return (
        f"Adjusted Rand index {found.adjusted_rand:z.3f} against the label (1 is perfect, 0 chance)"
    )


def cluster_title(settings: Settings, cluster: int) -> str:
    """Its number, and its name if it has one."""
    return f"{cluster + 1} {settings.name_of(cluster)}".rstrip()


def rule_figures(rule: Rule) -> str:
    return f"catches {_share(rule.recall)}, {_share(rule.precision)} pure"


def reliability(overlap: float) -> str:
    word = "solid" if overlap >= 0.85 else "fair" if overlap >= 0.6 else "shaky"
    return f"{word} {overlap:.0%}"


def row_names(clusters: Clusters, points: Indices, longest: int = 60) -> list[str]:
    """Such as "Norway (row 115)", or only "row 115" where rows have no names."""
    rows = clusters.features.table_rows(points)
    numbers = clusters.features.table.row_numbers(rows).tolist()
    names = clusters.name_column.cells(rows) if clusters.name_column else [""] * len(rows)
    return [
        f"{shortened(' '.join(name[:2000].split()), longest)} (row {number})"
        if name
        else f"row {number}"
        for name, number in zip(names, numbers, strict=True)
    ]


def member_names(clusters: Clusters, cluster: int) -> list[str]:
    """Of a small cluster's rows; none for a larger one."""
    if clusters.fit.sizes[cluster] > SMALL_CLUSTER:
        return []
    return row_names(clusters, clusters.points_of[cluster], longest=30)


def oddity(clusters: Clusters, point: int) -> str:
    """The value in which a row is farthest from its cluster, such as "income 125000"."""
    column = clusters.oddest_column(point)
    cell = column.cells(clusters.features.table_rows(np.array([point])))[0]
    return (
        f"{column.name} {shortened(cell, 40)}"
        if cell and not isinstance(column, VectorColumn)
        else ""
    )


def centre(column: Column, cell: Cell) -> str:
    """One value of a centroid, as it is shown."""
    if isinstance(cell, np.ndarray):
        return column.show(cell) if isinstance(column, VectorColumn) else ""
    if isinstance(cell, float) and isinstance(column, NumberColumn):
        return column.show(cell)
    return "" if cell is None else str(cell)


def treatment(source: Input, scale: Scale) -> str:
    """What was done with a clustered column, in a word or two."""
    if source.treatment is Treatment.VECTOR:
        return "vector" if scale is Scale.NONE else "direction"
    return source.treatment


def drift(found: Drift, settings: Settings) -> list[str]:
    far = f"{found.unusual:,} of {counted(found.rows, 'row')} lie unusually far from their centroid"
    if not found.drifted:
        return [f"No drift: the rows look like the fitted ones. {far}."]
    lines = [f"The data has drifted, in {some(found.columns, 5)}.", f"{far}."]
    for cluster in found.moved_clusters[:5]:
        then, now = found.shares_before[cluster], found.shares[cluster]
        title = cluster_title(settings, cluster)
        lines.append(f"Cluster {title} went from {then:.0%} to {now:.0%} of the rows.")
    return lines


def movements(result: Result) -> list[str]:
    """For each cluster of a fit that started from an earlier result: how far it moved."""
    if result.earlier is None or result.ending is Ending.APPLIED:
        return []
    earlier, features = result.earlier, result.features
    columns = list(features.columns.values())
    lines = []
    for cluster, (then, now) in enumerate(zip(earlier.centres, result.centres, strict=True)):
        changes = [
            (abs(new - old) / (float(column.sample.std()) or np.inf), column, old, new)
            for column, old, new in zip(columns, then, now, strict=True)
            if isinstance(column, NumberColumn)
            and isinstance(old, float)
            and isinstance(new, float)
        ]
        text = f"moved {amount(result.movements[cluster], 2)} of its spread"
        if changes:
            _, column, old, new = max(changes, key=lambda change: change[0])
            text += f"; most in {column.name}, from {column.show(old)} to {column.show(new)}"
        lines.append(text)
    return lines


def _share(share: float) -> str:
    """Never 100% for less than all."""
    return f"{min(share, 0.99) if share < 1 else 1:.0%}"
