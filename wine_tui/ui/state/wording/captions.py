"""The two lines under the panels: what the data is, what just happened, and what to try next.

A key is written in backquotes. These lines hold no text of the user's, but for `notes`.
"""

from wine_tui.demos import DATA_SETS, Demo
from wine_tui.engine import Phase, Stage, Start, Step
from wine_tui.features.selection import Scale, Selection
from wine_tui.model.result import Ending, Result
from wine_tui.report import sentences
from wine_tui.ui.state.runs.history import STUCK, History, PastRun
from wine_tui.ui.state.runs.run import Run
from wine_tui.ui.state.session import Session
from wine_tui.wording import counted

STAGE_CAPTIONS = {
    Stage.SAMPLE: "Moved each centroid to the mean of its rows in a sample.",
    Stage.SEARCH: "Trying other places for some centroids, in case they fit better there.",
    Stage.LARGER_SAMPLE: "Moved each centroid to the mean of its rows in a larger sample.",
    Stage.REPAIR: "Merged two clusters, to free a centroid for a far group of rows.",
}


def notes(run: Run) -> str:
    """What was left out of a file, or changed in it."""
    return ". ".join(filter(None, [run.grouping_hint, *run.features.notes]))


def lesson(session: Session) -> str:
    """What a demo's data is, and at the end what to notice. Empty for a file."""
    run = session.run
    if run is None or not isinstance(source := run.settings.source, Demo):
        return ""
    data_set, selection = source.data_set, run.settings.selection
    as_meant = run.k == data_set.k and not run.is_textbook and not session.steering.picking
    if as_meant and run.is_at_result and run.result and run.result.fit.converged:
        if selection in (Selection(), Selection(scale=Scale.NONE)):
            return data_set.notice
        if selection == Selection(scale=Scale.STANDARD) and data_set.once_standardised:
            return data_set.once_standardised
    return f"Each dot is a row of data: {data_set.what}."


def caption(session: Session) -> str:
    """What just happened; at the end, what to make of it."""
    run, step = session.run, session.step
    if picking := session.steering.picking:
        turn = f"start {len(picking.points) + 1} of {picking.k}"
        return f"Pick {turn}: move to a row and press `Enter`, or click in the plot."
    if run is None:
        return ""
    if step is None:
        return "Trying each K in turn. `+` or `-` takes over." if run.k is None else ""
    if run.result and run.is_at_result:
        return _conclusion(run, run.result, session.runner.history)
    if step.phase is Phase.PICK:
        return _pick_caption(run, step)
    return _step_caption(run, step)


def caption_style(session: Session) -> str:
    """A file's verdict stands out, and a weak split is a warning. Other captions are plain."""
    run = session.run
    if not (run and run.result and run.verdict):
        return ""
    if caption(session) != sentences.verdict_line(run.verdict, run.result.k):
        return ""
    return "warning" if sentences.is_warning(run.verdict, run.result.k) else "verdict"


def _conclusion(run: Run, result: Result, history: History) -> str:
    if result.ending is Ending.STOPPED:
        return "Every row is assigned to the centroids that the run had reached."
    if not (result.fit.converged or (run.is_of_a_file and not run.is_textbook)):
        return "Rows were still changing cluster. --max-iter raises the limit."
    this = PastRun.of(result)
    if run.is_textbook and this.is_above(best := history.best_like(this), STUCK):
        excess = this.excess_over(best)
        return f"Stuck in a local optimum: inertia is {excess} above another run's. `R` lists runs."
    if verdict := run.verdict or (result.choice and result.choice.verdict):
        return sentences.verdict_line(verdict, result.k)
    source = run.settings.source
    if not isinstance(source, Demo):
        return f"K={result.k}: testing the clusters…"
    if run.is_textbook:
        return "No row changes cluster any more. `[` steps back, and `S` tries 100 seeds."
    first, *_, last = DATA_SETS
    if source.name == first:
        return "Try next: `i` for a slow run, one step at a time, or `D` for other data."
    then = "the first demo again" if source.name == last else "the next demo"
    return f"Try next: `v` for the true groups, `b` for borders, `D` for {then}."


def _pick_caption(run: Run, step: Step) -> str:
    number = len(step.centroids)
    if not run.is_textbook:
        groups = counted(number, "group")
        if run.settings.seed:
            return f"Seed {run.settings.seed} gives another first guess at the centroids."
        return f"k-means looks for {groups}. It first guesses their centres, the centroids."
    if run.settings.init is Start.RANDOM:
        return f"Picked centroid {number} of {run.k}: any row is as likely as another."
    if number == run.k:
        return f"Picked the last centroid, {number}."
    how = "at random" if number == 1 else f"of {run.k}"
    return f"Picked centroid {number} {how}. The farther a row, the likelier it is next."


def _step_caption(run: Run, step: Step) -> str:
    if len(step.centroids) > (run.k or 0):
        return "Added spare centroids to the worst clusters; the least useful will go."
    if step.phase is Phase.ASSIGN:
        if step.moved is None:
            return "Assign: each row joined its nearest centroid, and took its colour."
        return f"Assign: {counted(step.moved, 'row')} changed to a nearer centroid."
    if step.stage is Stage.REPAIR or (step.moved_from is None and step.stage in STAGE_CAPTIONS):
        return STAGE_CAPTIONS[step.stage]
    if step.sizes is not None and not step.sizes.all():
        return "Move: a centroid had no rows, so it restarted at the farthest row."
    return "Move: each centroid went to the middle (the mean) of its rows."
