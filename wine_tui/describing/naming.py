"""What rows and columns are called when people read of them.

A table seldom says which column names its rows or holds its texts, and a survey's columns are whole
questions. Both are worked out here, from the features alone, so that they are known before a fit.
"""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from wine_tui.features.features import Features
from wine_tui.grouping.recipe import GroupedTable
from wine_tui.table.columns import CategoryColumn, Column, Kind, TextColumn
from wine_tui.table.roles import Role

SENTENCE_WORDS = 3
"""Text with at least this many words a cell is about something, rather than a name."""
LONG_QUESTION = 15
_QUESTION_AND_ITEM = re.compile(r"(.+?)(?: \[| - |: )(.+?)\]?")


def short_names(names: Sequence[str]) -> dict[str, str]:
    """By name, the item alone where several columns repeat one long question before it."""
    parts = {name: found for name in names if (found := _QUESTION_AND_ITEM.fullmatch(name))}
    questions = Counter(found[1] for found in parts.values())
    items = Counter([*names, *(found[2] for found in parts.values())])
    return {
        name: found[2]
        for name, found in parts.items()
        if len(found[1]) >= LONG_QUESTION and questions[found[1]] > 1 and items[found[2]] == 1
    }


def words_of_name(name: str) -> list[str]:
    """A column's name as lower-case words and signs: `TotalSpend_€` is total, spend and €."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\w\s]", name)]


def text_column(features: Features) -> Column | None:
    """The column of free text that says what rows are about, if there is one."""
    if isinstance(features.table, GroupedTable):
        return None  # a group has only the commonest of its texts
    lengths = {column: _typical_words(column) for column in features.table.columns}
    longest = max(lengths, key=lengths.__getitem__)
    if features.space.has_vectors:
        return longest if lengths[longest] >= 2 else None
    is_text = longest.kind is Kind.TEXT and lengths[longest] >= SENTENCE_WORDS
    return longest if is_text and not _is_called_a_name(longest) else None


def name_column(features: Features) -> Column | None:
    """The column that people know a row by, if there is one."""
    if features.space.has_vectors and (text := text_column(features)):
        return text
    table = features.table
    if isinstance(table, GroupedTable):
        return table.row_names
    columns = [table.find(name) for name in features.left_out]
    columns = [each for each in columns if 2 * each.missing < table.rows]
    texts = [each for each in columns if table.role(each) is Role.TEXT]
    called_so = [each for each in texts if _is_called_a_name(each)]
    identifiers = [each for each in columns if table.role(each) is Role.IDENTIFIER]
    return next(iter(called_so + texts + identifiers), None)


def _is_called_a_name(column: Column) -> bool:
    return "name" in column.name.casefold()


def _typical_words(column: Column) -> float:
    if isinstance(column, CategoryColumn) and column.names:
        return float(np.median([len(name[:1000].split()) for name in column.names[:100]]))
    return column.typical_words if isinstance(column, TextColumn) else 0
