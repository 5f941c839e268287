"""The runs so far, side by side: what differed in each, and how it came out."""

from wine_tui.command.repeating import repeat_command
from wine_tui.features.selection import Selection
from wine_tui.model.settings import Settings, StartRows
from wine_tui.report import sentences
from wine_tui.ui.state.runs.history import NOTABLY_WORSE, History, PastRun
from wine_tui.ui.tables.fields import TableData, listed
from wine_tui.ui.tables.scores import BEST
from wine_tui.wording import amount, shortened, visible


def runs_table(history: History, shown: int | None) -> TableData:
    """A line for each past run, without empty columns. `shown` is the one on the main screen."""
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
        return f"{BEST} best" if len(history.like(run)) > 1 else ""

    # Where the options differ, it is they and the verdicts that are being compared.
    varied = len({run.settings.selection for run in runs}) > 1
    same_start = len({(run.settings.init, run.settings.seed) for run in runs}) == 1
    columns = {
        "Run": [f"{'▶ ' if at == shown else ''}{at + 1}" for at in range(len(runs))],
        "K": [str(run.k) for run in runs],
        "Verdict": [history.verdicts.get(run, "") for run in runs],
        "Start": [] if varied and same_start else [*map(start, runs)],
        "Seed": [] if varied and same_start else [*map(seed, runs)],
        "Iterations": [] if varied else [str(run.iterations) for run in runs],
        "Inertia": [amount(run.inertia) for run in runs],
        "": [*map(standing, runs)],
        "Options": [_options(run.settings.selection) for run in runs] if varied else [],
    }
    texts = ("Verdict", "Start", "", "Options")
    fields = [
        listed(name, cells, left=name in texts) for name, cells in columns.items() if any(cells)
    ]
    return TableData.of(len(runs), fields)


def _options(selection: Selection) -> str:
    """The selection as the command line has it."""
    usual = repeat_command(Settings()).split(" ")
    words = repeat_command(Settings(selection=selection)).split(" ")
    return visible(" ".join(words[len(usual) :])) or "none"
