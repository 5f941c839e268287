"""The tables that compare runs: a sweep's scores, and the runs so far."""

from wine_tui.choosing.sample_fits import Sweep
from wine_tui.choosing.sweep import Choice
from wine_tui.model.settings import StartRows
from wine_tui.report import sentences
from wine_tui.ui.state.runs.history import NOTABLY_WORSE, History, PastRun
from wine_tui.ui.tables.fields import TableData, listed
from wine_tui.wording import amount, shortened

BEST, OTHER = "★", "○"


def scores_table(sweep: Sweep) -> TableData:
    scores = sweep.scores
    marks = dict.fromkeys(sweep.other_k if isinstance(sweep, Choice) else (), OTHER)
    marks[sweep.best.k] = BEST

    def figures(values: list[float | None], decimals: int) -> list[str]:
        return ["" if value is None else f"{value:z.{decimals}f}" for value in values]

    merits = [None if each.stability is None else each.merit for each in scores]
    return TableData.of(
        len(scores),
        [
            listed("K", [f"{marks.get(each.k, '')} {each.k}" for each in scores]),
            listed("Inertia", [amount(each.inertia) for each in scores]),
            listed("Silh.", figures([each.silhouette for each in scores], 3)),
            listed("Stable", figures([each.stability for each in scores], 2)),
            listed("Score", figures(merits, 2)),
        ],
    )


def runs_table(history: History, shown: int | None) -> TableData:
    """`shown` is the place of the run that is on the main screen."""
    runs = history.runs

    def start(run: PastRun) -> str:
        if isinstance(run.settings.init, StartRows):
            return shortened(str(run.settings.init), 16)
        return sentences.start_name(run.settings).removesuffix(" start")

    def seed(run: PastRun) -> str:
        return "" if isinstance(run.settings.init, StartRows) else str(run.settings.seed)

    def standing(run: PastRun) -> str:
        best = history.best_like(run)
        if run.is_above(best, NOTABLY_WORSE):
            return f"{run.excess_over(best)} above best"
        return f"{BEST} best for K={run.k}" if run is best else "as good"

    return TableData.of(
        len(runs),
        [
            listed("Run", [f"{'▶ ' if at == shown else ''}{at + 1}" for at in range(len(runs))]),
            listed("Start", [*map(start, runs)], left=True),
            listed("Seed", [*map(seed, runs)]),
            listed("K", [str(run.k) for run in runs]),
            listed("Iterations", [str(run.iterations) for run in runs]),
            listed("Inertia", [amount(run.inertia) for run in runs]),
            listed("", [*map(standing, runs)], left=True),
        ],
    )
