"""What a user has: separate groups, stable segments, or a weak split."""

from enum import StrEnum

from wine_tui.structure.sizes import ENOUGH_ROWS
from wine_tui.structure.trials import STABLE


class Verdict(StrEnum):
    """How far the clusters can be believed. The values are those of the result JSON."""

    SEPARATE = "separate"
    STABLE = "stable"
    WEAK = "weak"
    TOO_FEW_ROWS = "too few rows"


def verdict_of(*, rows: int, k: int, stability: float, is_separate: bool) -> Verdict:
    """The verdict that a fit's figures call for.

    Separate groups can show in few rows, but their absence there tells nothing.
    """
    if is_separate:
        return Verdict.SEPARATE
    if rows < max(ENOUGH_ROWS, 2 * k):
        return Verdict.TOO_FEW_ROWS
    return Verdict.STABLE if stability >= STABLE else Verdict.WEAK
