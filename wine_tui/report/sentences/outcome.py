"""What anyone who takes a result should be told, with or without its summary."""

from wine_tui.model.result import Ending, Result
from wine_tui.report.sentences import changes, runs, verdicts


def takeaways(result: Result) -> list[str]:
    """The verdict, other good K, and any `cautions`."""
    lines = []
    if result.ending is not Ending.APPLIED:
        lines.append(verdicts.verdict_line(result.verdict, result.k))
    if choice := result.choice:
        lines += [verdicts.finer_choice(result), verdicts.other_choices(choice, choice.finer_k)]
    return [line for line in lines if line] + cautions(result)


def cautions(result: Result) -> list[str]:
    """The takeaways that are not about K: drift, a sample, doubtful names, a fit cut short."""
    lines = []
    if drift := result.drift:
        lines += changes.drift(drift, result.settings)
    elif sampled := result.features.table.sampled:
        lines.append(
            f"Fitted on a sample of {result.features.table.rows:,} of {sampled.total:,} rows."
        )
    lines += changes.refit_doubts(result)
    if result.ending is Ending.AT_THE_LIMIT:
        lines.append(f"{runs.ending(result)} without converging; --max-iter raises it.")
    return lines
