"""The columns that say who a row is, and what it is about. Neither is clustered."""

import numpy as np

from wine_tui.features.features import Features
from wine_tui.features.selection import Treatment
from wine_tui.table.columns import CategoryColumn, Column, Kind, TextColumn
from wine_tui.table.roles import Role

SENTENCE_WORDS = 3
"""Text with at least this many words a cell is about something, rather than a name."""


def has_vectors(features: Features) -> bool:
    """Whether embeddings are clustered, which say nothing in words."""
    return any(each.treatment is Treatment.VECTOR for each in features.space.inputs)


def text_column(features: Features) -> Column | None:
    """The column of free text that says what rows are about, if there is one."""
    lengths = {column: _typical_words(column) for column in features.table.columns}
    longest = max(lengths, key=lengths.__getitem__)
    if has_vectors(features):
        return longest if lengths[longest] >= 2 else None
    is_text = longest.kind is Kind.TEXT and lengths[longest] >= SENTENCE_WORDS
    return longest if is_text and not _is_called_a_name(longest) else None


def name_column(features: Features) -> Column | None:
    """The column that people know a row by, if there is one."""
    if has_vectors(features) and (text := text_column(features)):
        return text
    table = features.table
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
