"""The table of a sweep's scores."""

from wine_tui.analysis.sweep import Sweep
from wine_tui.ui.tables.fields import TableData, listed
from wine_tui.wording import amount


def scores_table(sweep: Sweep) -> TableData:
    scores, best = sweep.scores, sweep.best
    return TableData.of(
        len(scores),
        [
            listed("K", [f"{'★ ' * (each is best)}{each.k}" for each in scores]),
            listed("Inertia", [amount(each.inertia) for each in scores]),
            listed(
                "Silhouette",
                ["" if each.silhouette is None else f"{each.silhouette:z.3f}" for each in scores],
            ),
        ],
    )
