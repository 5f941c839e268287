"""What describes a result. It reads all rows, so a worker makes it."""

from wine_tui.model.result import Result
from wine_tui.ui.look import Look
from wine_tui.ui.tables import fields
from wine_tui.ui.tables.fields import TableData, listed
from wine_tui.wording import visible


def clusters_table(result: Result, look: Look) -> TableData:
    phrases = [visible(each) for each in result.clusters.phrases]
    return TableData.of(
        result.k,
        [
            fields.badges("No", result.fit.ids, look, lambda places: places),
            listed("Rows", [f"{size:,}" for size in result.fit.sizes]),
            listed("What sets it apart", phrases, left=True),
        ],
    )
