"""What a user has: separate groups, stable segments, or a weak split."""

from enum import StrEnum


class Verdict(StrEnum):
    """The values are those of the result JSON."""

    SEPARATE = "separate"
    STABLE = "stable"
    WEAK = "weak"
    TOO_FEW_ROWS = "too few rows"
