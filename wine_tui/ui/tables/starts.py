"""The comparison of starts as a table, a drawing and a sentence."""

import numpy as np
from rich.text import Text

from wine_tui.engine import Start
from wine_tui.ui.look import Look
from wine_tui.ui.plot.descents import Descents
from wine_tui.ui.state.dialogs.start_trials import STARTS, Standings, StartTrials
from wine_tui.ui.state.runs.history import STUCK
from wine_tui.ui.tables.fields import TableData, listed
from wine_tui.wording import amount, percent

HOW = {
    Start.RANDOM: "random: any row is as likely as another to be a first centroid.",
    Start.PLUS_PLUS: "k-means++: the farther a row from those picked, the likelier it is next.",
    Start.AUTO: "auto, the default: k-means++, then a search for better places for centroids.",
}
BAR = 10


def starts_table(standings: Standings, look: Look) -> TableData:
    """A line for each start: its runs, the share of them that got stuck, and their inertias."""

    def share(start: Start) -> Text:
        if not (runs := len(standings.of(start))):
            return Text()
        stuck = len(standings.stuck(start)) / runs
        filled = int(np.ceil(stuck * BAR))
        bar = ("■" * filled, look.alert), ("·" * (BAR - filled), look.faint)
        return Text.assemble((f"{percent(stuck):>4} ", "bold"), *bar)

    def mean(start: Start) -> str:
        inertias = [each.run.inertia for each in standings.of(start)]
        return amount(float(np.mean(inertias))) if inertias else ""

    def worst(start: Start) -> str:
        if not (stuck := standings.stuck(start)):
            return ""
        run = stuck[0].run
        return f"seed {run.settings.seed}, {run.excess_over(standings.best)} above"

    fields = [
        listed("Start", STARTS, left=True),
        listed("Runs", [str(len(standings.of(start))) for start in STARTS]),
        listed("Stuck".ljust(BAR + 5), [*map(share, STARTS)], left=True),
        listed("Mean inertia", [*map(mean, STARTS)]),
        listed("Worst run", [*map(worst, STARTS)], left=True),
    ]
    return TableData.of(len(STARTS), fields)


def descents(standings: Standings, chosen: Start) -> list[Descents]:
    """What to draw for each start. The worst run of the chosen one stands out, if it is stuck."""
    if not standings.trials:
        return []
    # Where every row is a centroid the best is 0, and any scale will do.
    best, panels = standings.best.inertia, []
    for start in STARTS:
        trials, stuck = standings.of(start), standings.stuck(start)
        panels.append(
            Descents(
                title=start,
                excesses=[(each.inertias - best) / (best or 1) for each in trials],
                stuck=np.array([each in stuck for each in trials], bool),
                chosen=trials.index(stuck[0]) if stuck and start is chosen else None,
            )
        )
    return panels


def starts_title(trials: StartTrials) -> str:
    """K, and how far the trials have come."""
    seeds = f"{len(trials.standings.trials) // len(STARTS)} of {trials.seeds} seeds"
    state = (
        f"{trials.seeds} seeds"
        if trials.is_complete
        else f"stopped at {seeds}"
        if trials.stopped
        else f"{seeds}…"
    )
    return f"Compare the starts · K={trials.k} · {state}"


def meaning(standings: Standings) -> str:
    """What stuck means, with the best inertia once there is one."""
    best = f", {amount(standings.best.inertia)}" if standings.trials else ""
    return (
        f"A run is stuck if it ends more than {percent(STUCK)} above the best inertia of all{best}."
    )
