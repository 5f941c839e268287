"""What was found out about a fit, as plain values that outlive its table.

A stored or pickled result can then still say what its clusters are. They are kept apart from the
rest of the model because they take time that a fit which only predicts should not spend.
"""

from msgspec import Struct

from wine_tui.choosing.verdict import Verdict
from wine_tui.describing.clusters import Clusters


class StoredRule(Struct, frozen=True):
    """A condition that selects about one cluster. All three are None where there is none."""

    where: str | None = None
    precision: float | None = None
    recall: float | None = None


class Findings(Struct, frozen=True, kw_only=True):
    """What a result says of its clusters, as it is stored.

    Lists have an entry for each cluster. What an older format did not store is None.
    """

    verdict: Verdict | None = None
    descriptions: list[str] | None = None
    words: list[list[str]] | None = None
    """Also None without free text."""
    rules: list[StoredRule] | None = None

    @classmethod
    def of(cls, clusters: Clusters, verdict: Verdict | None, where: str | None) -> "Findings":
        """The findings on these clusters.

        `where` is the condition that chose the rows, which each rule then repeats.
        """
        chosen = f"({where}) and " if where else ""
        return cls(
            verdict=verdict,
            descriptions=list(clusters.phrases),
            words=clusters.words if clusters.text_column else None,
            rules=[
                StoredRule(chosen + rule.where, rule.precision, rule.recall)
                if rule
                else StoredRule()
                for rule in clusters.rules
            ],
        )
