"""What the page calls a row and a cluster.

"87 customers in 4 segments" needs no explaining, and "87 rows in 4 clusters" does. A row is named
after the column that identifies it, if that is a word we know how to count.
"""

from dataclasses import dataclass

from wine_tui.describing.naming import words_of_name
from wine_tui.features.selection import Treatment
from wine_tui.model.result import Result
from wine_tui.sampling import spread_rows

_THINGS = frozenset(
    "account airport car city client college company country county customer device donor employee "
    "host member order passenger patient player product respondent school server session shop "
    "state store student supplier ticket user visitor".split()
)
_OF_SURVEYS = frozenset({Treatment.ORDERED, Treatment.ANSWERS})
_ENDINGS = frozenset({"id", "name", "no", "nr", "number", "code", "key"})


@dataclass(frozen=True)
class Nouns:
    """What the page calls a row and a cluster, such as "customer" and "segment"."""

    row: str
    cluster: str

    @property
    def rows(self) -> str:
        """The plural of `row`."""
        return f"{self.row[:-1]}ies" if self.row.endswith("y") else f"{self.row}s"

    def of_rows(self, count: int) -> str:
        """Such as "1,200 customers"."""
        return f"{count:,} {self.row if count == 1 else self.rows}"


def nouns_of(result: Result) -> Nouns:
    """Texts and topics for embeddings; otherwise segments, of whatever the rows are."""
    clusters, by = result.clusters, result.settings.selection.by
    if clusters.has_vectors and clusters.text_column:
        return Nouns("text", "topic")
    if by:
        return Nouns(_thing(by[0], "group") if len(by) == 1 else "group", "segment")
    if column := clusters.name_column:
        # Order lines have a customer's number too, but are no customers.
        names = column.cells(spread_rows(result.features.table.rows))
        if len(set(names)) == len(names):
            return Nouns(_thing(column.name, "row"), "segment")
    treatments = {each.treatment for each in result.features.space.inputs}
    return Nouns("response" if treatments & _OF_SURVEYS else "row", "segment")


def _thing(name: str, otherwise: str) -> str:
    words = " ".join(word for word in words_of_name(name) if word not in _ENDINGS)
    return words if words in _THINGS else otherwise
