"""The one description of a cluster, which the summary, the page, the JSON and the app render."""

from dataclasses import dataclass

from wine_tui.arrays import Indices
from wine_tui.describing.rules import Rule

USEFUL_RULE = 0.5
"""A rule that misses most of its cluster, or selects mostly other rows, would mislead."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Description:
    """All that is said of one cluster.

    It holds users' text as it is; whoever shows it makes it safe for that medium.
    """

    size: int
    share: float
    """Of the clustered rows."""
    traits: list[str]
    """Such as "high revenue" and "51% left"; for embedded texts, the words."""
    words: list[str]
    """Its distinctive words; none without free text."""
    rule: Rule | None
    typical: Indices
    """A few points near its centroid, the nearest first. Their texts differ from each other."""

    @property
    def text(self) -> str:
        """What sets it apart, in a line."""
        return in_a_line(self.traits)

    @property
    def shown_rule(self) -> Rule | None:
        """The rule, if it is worth showing to people. The JSON has it in any case."""
        if self.rule is None or self.share == 1:
            return None
        return self.rule if min(self.rule.precision, self.rule.recall) >= USEFUL_RULE else None


def in_a_line(traits: list[str]) -> str:
    """A cluster's traits as its description, the same wherever it is shown."""
    return ", ".join(traits)
