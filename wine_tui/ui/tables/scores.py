"""The scores of a sweep, a line for each K."""

from rich.text import Text

from wine_tui.choosing.sample_fits import Sweep
from wine_tui.choosing.sweep import Choice
from wine_tui.report import sentences
from wine_tui.ui.look import Look
from wine_tui.ui.state.dialogs.lineage import Generation
from wine_tui.ui.tables.fields import PADDING, Field, TableData, listed
from wine_tui.ui.tables.tree import shares_bar
from wine_tui.wording import amount, fixed

BEST, OTHER = "★", "○"
LEAST_BAR = 16


def scores_table(
    sweep: Sweep, generations: dict[int, Generation], width: int, look: Look
) -> TableData:
    """The figures, and in any room that is left each K's clusters as a bar."""
    scores = sweep.scores
    marks = dict.fromkeys(
        [*sweep.other_k, sweep.finer_k] if isinstance(sweep, Choice) else (), OTHER
    )
    marks[sweep.best.k] = BEST

    def figures(values: list[float | None], decimals: int = 2) -> list[str]:
        return ["" if value is None else fixed(value, decimals) for value in values]

    def bar(k: int) -> Text:
        return shares_bar(generations[k], room, look) if k in generations else Text()

    fields = [
        listed(
            "K",
            [f"{marks.get(each.k, ' ')}{each.k:>{len(str(scores[-1].k)) + 1}}" for each in scores],
        ),
        listed(
            "Score", figures([None if each.stability is None else each.merit for each in scores], 3)
        ),
        listed("Silh.", figures([each.silhouette for each in scores])),
        listed("Stable", figures([each.stability for each in scores])),
        listed("Inertia", [amount(each.inertia) for each in scores]),
    ]
    room = width - TableData.of(0, fields).width - 2 * PADDING
    if room >= LEAST_BAR:
        fields.append(
            Field("Clusters by size", room, lambda at: [bar(scores[i].k) for i in at], left=True)
        )
    return TableData.of(len(scores), fields)


def scores_note(sweep: Sweep | None) -> str:
    """What the marks mean, unless there is something more pressing to say."""
    if isinstance(sweep, Choice) and sweep.at_top:
        return sentences.other_choices(sweep)
    return f"{BEST} chosen · {OTHER} also good · Stable is 1 if other rows agree · ~ mixed parents"
