"""`--where`: SQL conditions on a table's columns, read and written."""

import re
from collections.abc import Callable
from itertools import product
from typing import TYPE_CHECKING

from wine_tui.arrays import Mask
from wine_tui.errors import DataError
from wine_tui.table.columns import Column, NumberColumn, YesNoColumn
from wine_tui.table.table import Table

if TYPE_CHECKING:
    import polars as pl

_QUOTED = re.compile(r"""(?<![\w&])'(?:[^']|'')*'|"(?:[^"]|"")*"|`[^`]*`""")
_BEYOND_THE_TABLE = re.compile(
    r"""(?i)\bselect\b|\(\s*(?:from|with|table|values)\b|\bread_\w+\s*\(|--|/\*|[$\\;#{'"`]"""
)
"""Subqueries can open files. Comments and other ways of quoting could hide one."""
_COMPARISON = r"(?:<=>|<>|[<>!=]=|[<>=])"
_CHAINED = re.compile(
    rf"(?i){_COMPARISON}(?:(?!\b(?:and|or|when|then|else)\b)[^()<>=,])+{_COMPARISON}"
)
"""In SQL, 20 < a < 30 compares the truth of 20 < a with 30."""
_TRUTH = re.compile(r"(?i)\b(?:true|false)\b")
_DATE = re.compile(r"(?i)(?:\b(?:date|timestamp) )?'(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d)(:\d\d)?)?'")
_KEYWORDS = frozenset(
    "all and any array as between by case cast ceil convert cube current_date current_time "
    "current_timestamp current_user current_catalog date datetime distinct else end exists "
    "extract false floor from group grouping in interval is lambda like limit localtime "
    "localtimestamp map match not null or order overlay position prior rollup select "
    "session_user some struct substring table then time timestamp trim true user values when "
    "where with".split()
)


def rows_where(table: Table, condition: str) -> Mask:
    import polars as pl

    bare = _QUOTED.sub(" _ ", condition)
    if _BEYOND_THE_TABLE.search(bare):
        raise DataError(
            "the condition may only compare this table's columns, with every quote closed, "
            "as in: spend > 0 and region <> 'north'"
        )
    if _CHAINED.search(bare):
        raise DataError("join two comparisons with 'and', as in: a > 20 and a < 30")
    # A column can be seen in several ways, and polars takes '2024-01-31' for text.
    views = (_as_booleans,) if _TRUTH.search(bare) else (_as_it_is, _as_booleans, _as_written)
    errors = []
    for text, view in product((condition, _DATE.sub(_as_timestamp, condition)), views):
        try:
            # Without brackets, a stray last word would be taken for a name for the result.
            chosen = _evaluated(table, pl.sql_expr(f"({text})"), view)
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
            errors.append(f"cannot use the condition: {_plainly(str(error).splitlines()[0])}")
            continue
        if chosen.dtype == pl.Boolean and len(chosen) == table.rows:
            return chosen.fill_null(value=False).to_numpy()
        errors.append("the condition must be true or false for each row, as in: spend > 0")
    raise DataError(errors[0])


def _evaluated(
    table: Table, expression: "pl.Expr", view: "Callable[[Column], pl.Series]"
) -> "pl.Series":
    import polars as pl

    columns = {"": pl.repeat(None, table.rows, eager=True)}  # so that a constant fills every row
    for name in expression.meta.root_names():
        column = table.find(name)
        columns[name] = columns[""] if column.missing == table.rows else view(column)
    return pl.DataFrame(columns).with_columns(expression.alias("")).get_column("")


def _as_it_is(column: Column) -> "pl.Series":
    return column.as_series()


def _as_booleans(column: Column) -> "pl.Series":
    if isinstance(column, YesNoColumn):
        return column.as_numbers().as_series().cast(bool)
    return column.as_series()


def _as_written(column: Column) -> "pl.Series":
    """A code such as 01234 is text."""
    if isinstance(column, NumberColumn) and column.typed is not None:
        return column.typed.cast(str).str.strip_chars()
    return column.as_series()


def _plainly(message: str) -> str:
    if "compare string with numeric" in message:
        return "it compares text with a number; write numbers without quotes or units"
    return message


def _as_timestamp(found: re.Match[str]) -> str:
    day, time = found[1], found[2] or "00:00"
    return f"timestamp '{day} {time}{found[3] or ':00'}'"


def can_be_named(name: str) -> bool:
    """polars reads these two as patterns."""
    return name != "*" and not (name.startswith("^") and name.endswith("$"))


def sql_name(name: str) -> str:
    plain = re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII) and name.lower() not in _KEYWORDS
    return name if plain else '"{}"'.format(name.replace('"', '""'))


def sql_text(text: str) -> str:
    return "'{}'".format(text.replace("'", "''"))
