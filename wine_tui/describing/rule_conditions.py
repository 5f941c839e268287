"""One condition of a rule: how it is tested on values, and how it is written in SQL.

The two must select the same rows, since users paste a rule into `--where` or their database.
"""

from dataclasses import dataclass, field
from itertools import compress
from typing import NamedTuple

import numpy as np

from wine_tui.arrays import Mask, Values
from wine_tui.table.columns import CategoryColumn, NumberColumn
from wine_tui.table.conditions import sql_name, sql_text


@dataclass(frozen=True, eq=False)
class OrderedAnswers(NumberColumn):
    """Words such as "agree" as their numbers. A threshold on them is written as a list of words."""

    numbers: dict[str, float] = field(default_factory=dict)
    """For each word, as the table spells it."""

    @classmethod
    def of(cls, words: CategoryColumn, numbered: NumberColumn) -> "OrderedAnswers":
        """Makes one from the table's column, and the same column as it is clustered."""
        by_code = np.full(len(words.names) + 1, np.nan)
        by_code[words.codes] = numbered.values
        in_order = [code for code in by_code[:-1].argsort() if np.isfinite(by_code[code])]
        numbers = {words.names[code]: float(by_code[code]) for code in in_order}
        return cls(words.name, numbered.values, numbers=numbers)


class Condition(NamedTuple):
    """One comparison of a column with a value."""

    column: NumberColumn | CategoryColumn
    operator: str
    value: float
    """A threshold; for a category, a code."""

    def holds(self, values: Values) -> Mask:
        """Which of those numbers, or codes, of its column meet it. No missing one does."""
        if isinstance(self.column, CategoryColumn):
            equal = values == int(self.value)
            return np.asarray(equal if self.operator == "=" else ~equal & (values >= 0))
        compare = {"<=": np.less_equal, ">": np.greater, "=": np.equal}[self.operator]
        return np.asarray(compare(values, self.value))

    @property
    def digits(self) -> int:
        """How much there is to read in its value."""
        if isinstance(self.column, CategoryColumn):
            return 1 if self.operator == "=" else 2
        return len(f"{abs(self.value):.14e}".partition("e")[0].replace(".", "").rstrip("0"))

    def __str__(self) -> str:
        if isinstance(self.column, OrderedAnswers):
            numbers = self.column.numbers
            held = self.holds(np.array(list(numbers.values())))
            words = ", ".join(sql_text(word) for word in compress(numbers, held))
            return f"{sql_name(self.column.name)} in ({words})"
        if isinstance(self.column, CategoryColumn):
            value = sql_text(self.column.names[int(self.value)])
        else:
            value = f"{self.value:z.15g}"
        return f"{sql_name(self.column.name)} {self.operator} {value}"
