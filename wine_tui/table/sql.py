"""SQL expressions over a table's columns, for `--where` and `--add`.

polars parses and computes them, but knows nothing of what a column holds: it takes '2024-01-31'
for text, and 01234 for a number. So each mention of a column is first replaced by the form of it
that its comparison needs. The form depends on the expression and the column's reading, never on
the rows, so every batch is treated alike.
"""

import math
import re
from collections.abc import Callable
from datetime import UTC, datetime, time
from typing import TYPE_CHECKING, NamedTuple

from wine_tui.errors import DataError
from wine_tui.table.columns import Column, NumberColumn, YesNoColumn
from wine_tui.table.dates import as_dates
from wine_tui.table.reading import Kind
from wine_tui.table.table import Table

if TYPE_CHECKING:
    import polars as pl

_QUOTED = r"""(?<![\w&])'(?:[^']|'')*'|"(?:[^"]|"")*"|`[^`]*`"""
_TOKEN = re.compile(
    rf"(?i)(?:\b(?:date|timestamp|time)\s+(?='))?(?:{_QUOTED})|\d[\d.]*(?:e[-+]\d+|\w*)|\w+"
    r"|[<>!=~*]*[<>=~]\*?|::|\|\||//|\S"
)
_BEYOND_THE_TABLE = re.compile(
    r"""(?i)\bselect\b|\(\s*(?:from|with|table|values)\b|\bread_\w+\s*\(|--|/\*|[$\\;#{'"`]"""
)
"""Subqueries can open files. Comments and other ways of quoting could hide one."""
_COMPARISON = r"(?:<=>|<>|[<>!=]=|[<>=])"
_CHAINED = re.compile(
    rf"(?i){_COMPARISON}(?:(?!\b(?:and|or|when|then|else)\b)[^()<>=,])+{_COMPARISON}"
)
"""In SQL, 20 < a < 30 compares the truth of 20 < a with 30."""
_UNQUOTED_DATE = re.compile(r"\b(?:\d{4}([-/])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2\d{4})\b")
"""In SQL, 2024-07-01 is 2016."""
_WINDOW = r"(?i)\bover\b\s*\("
_SPANS_ROWS = re.compile(
    rf"{_WINDOW}|\b(?:avg|sum|total|min|max|count|median|mode|any|all|(?:first|last)(?:_value)?"
    r"|stdd?ev\w*|var(?:iance|_\w+)?|\w*quantile\w*|corr|covar\w*|\w+_agg|listagg|group_concat"
    r"|lag|lead|row_number|\w*rank)\s*\("
)
_ISO_DATE = re.compile(r"\d{4}-\d\d?(?:-\d\d?(?:[ T].*)?)?")
_EQUALITIES = ("=", "==", "<>", "!=", "<=>", "in", "like", "ilike")
_FORMS: "dict[str, Callable[[Column], pl.Series]]" = {
    "": lambda column: column.as_series(),
    " as typed": lambda column: column.as_text(),
    " with words": lambda column: _with_words(column.as_numbers()),
    " as true or false": lambda column: column.as_numbers().as_series().cast(bool),
    " as a moment": lambda column: as_dates(column).as_series(),
    " as a day": lambda column: as_dates(column).as_series().dt.truncate("1d"),
    " as a month": lambda column: as_dates(column).as_series().dt.truncate("1mo"),
    " in UTC": lambda column: as_dates(column).moments.utc,
}


class Compiled(NamedTuple):
    """An expression, and a frame that has the table's rows and just the columns that it needs."""

    expression: "pl.Expr"
    frame: "pl.DataFrame"


def check_sql(sql: str) -> None:
    """Refuses what could read beyond the table, and what SQL would take in another sense."""
    bare = re.sub(_QUOTED, " _ ", sql)
    if _BEYOND_THE_TABLE.search(bare):
        raise DataError(
            "an expression may only compare this table's columns or compute with them, with "
            "every quote closed, as in: spend > 0 and region <> 'north'"
        )
    if _CHAINED.search(bare):
        raise DataError("join two comparisons with 'and', as in: a > 20 and a < 30")
    if found := _UNQUOTED_DATE.search(bare):
        raise DataError(f"{found[0]} would be a sum; write a date in quotes, as in '2024-01-31'")


def spans_rows(sql: str) -> bool:
    """Whether a row's value depends on other rows, as with an aggregate or a window."""
    return bool(_SPANS_ROWS.search(re.sub(_QUOTED, " _ ", sql)))


def has_window(sql: str) -> bool:
    """Whether it compares a row with its neighbours, as `rank() over (order by x)` does."""
    return bool(re.search(_WINDOW, re.sub(_QUOTED, " _ ", sql)))


def names_in(sql: str, what: str = "expression") -> list[str]:
    """The names of columns in it, as they are written there."""
    check_sql(sql)
    return list(dict.fromkeys(_parsed(sql, what).meta.root_names()))


def columns_in(table: Table, sql: str) -> list[Column]:
    """The columns that it names, each with the reading that it is used under."""
    query = _Query(table, sql, "expression")
    columns = {column.name: column for column in query.mentions.values()}
    dates = (query.mentions[at] for at, form in query.forms.items() if form in _DATE_FORMS)
    return list((columns | {column.name: as_dates(column) for column in dates}).values())


def compiled(table: Table, sql: str, what: str = "expression") -> Compiled:
    """The guarded expression, which may aggregate. `what` is its name in messages.

    The frame's columns are named alike for every expression and batch.
    """
    import polars as pl

    query, errors = _Query(table, sql, what), []
    # Inside a function, only a trial tells whether a yes/no or a code is wanted as its text.
    for as_text in ((), (YesNoColumn,), (YesNoColumn, NumberColumn)):
        found = query.compiled(as_text)
        try:
            found.frame.clear().select(found.expression)
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
            errors.append(error)
        else:
            return found
    raise _refusal(errors[0], what)


def evaluate(table: Table, sql: str, what: str = "expression") -> "pl.Series":
    """The expression's value in every row."""
    import polars as pl

    expression, frame = compiled(table, sql, what)
    try:
        return frame.with_columns(expression.alias("")).get_column("")
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise _refusal(error, what) from error


def can_be_named(name: str) -> bool:
    """Whether polars takes it for a name. It reads the others as patterns."""
    return name != "*" and not (name.startswith("^") and name.endswith("$"))


_DATE_FORMS = (" as a moment", " as a day", " as a month", " in UTC")


class _Query:
    """An expression as tokens, with the form for each mention of a column."""

    def __init__(self, table: Table, sql: str, what: str) -> None:
        self._table, self._what, self._sql = table, what, sql
        self._names = names_in(sql, what)
        found = list(_TOKEN.finditer(sql))
        self._spans = [token.span() for token in found]
        self._words = [token[0].lower() for token in found]
        self._literals: dict[int, str] = {}
        self.mentions = {
            at: self._column(at, name)
            for at, token in enumerate(found)
            if (name := _unquoted(token[0])) in self._names and self._is_a_name(at)
        }
        self._compared: set[int] = set()
        self.forms = {at: self._form(at, column) for at, column in self.mentions.items()}
        if any(column.kind is Kind.DATE for column in self.mentions.values()):
            for at in set(range(len(found))) - self._compared:
                if _ISO_DATE.fullmatch(self._text(at) or ""):
                    self._as_moment(at, "the date")

    def compiled(self, as_text: tuple[type[Column], ...]) -> Compiled:
        """With the columns of those classes as text, where no comparison says otherwise."""
        import polars as pl

        table, changes = self._table, dict(self._literals)
        series = {"": pl.repeat(None, table.rows, eager=True)}  # so that a constant fills every row
        for at, column in self.mentions.items():
            form = self.forms[at]
            if form is None:
                usual = " as true or false" if isinstance(column, YesNoColumn) else ""
                form = " as typed" if isinstance(column, as_text) else usual
            name = f"{column.name}{form}" if can_be_named(column.name) else f"({column.name}){form}"
            if name not in series:
                series[name] = _FORMS[form](column)
            changes[at] = '"{}"'.format(name.replace('"', '""'))
        sql = self._sql
        for at in sorted(changes, reverse=True):
            sql = f"{sql[: self._spans[at][0]]} {changes[at]} {sql[self._spans[at][1] :]}"
        return Compiled(_parsed(sql, self._what), pl.DataFrame(series))

    def _column(self, at: int, name: str) -> Column:
        try:
            return self._table.find(name)
        except DataError as error:
            if self._word(at - 1) not in _EQUALITIES:
                raise
            raise DataError(f"{error}; text takes single quotes, as in '{name}'") from error

    def _word(self, at: int) -> str:
        return self._words[at] if 0 <= at < len(self._words) else ""

    def _text(self, at: int) -> str | None:
        """What a quoted text says; None for any other token."""
        if not self._word(at).endswith("'"):
            return None
        token = self._sql[slice(*self._spans[at])]
        return token[token.index("'") + 1 : -1].strip()

    def _is_a_name(self, at: int) -> bool:
        """Rather than a function, a type or the `day` in `extract(day from day)`."""
        is_type = self._word(at - 1) in ("as", "::") or self._word(at - 2) == "extract"
        return self._word(at + 1) != "(" and not is_type

    def _operands(self, at: int) -> tuple[str, list[int]]:
        """The operator that compares the token directly, and the tokens on its other side."""
        after = at + 1 + (self._word(at + 1) == "not")
        operator = self._word(after)
        if operator == "between":
            return operator, [after + 1, after + 3]
        if operator == "in" and ")" in self._words[after:]:
            return operator, list(range(after + 2, self._words.index(")", after), 2))
        if operator in _EQUALITIES or re.fullmatch(_COMPARISON, operator):
            return operator, [after + 1]
        if re.fullmatch(_COMPARISON, self._word(at - 1)):
            return self._word(at - 1), [at - 2]
        return "", []

    def _form(self, at: int, column: Column) -> str | None:
        operator, others = self._operands(at)
        texts = {other: text for other in others if (text := self._text(other)) is not None}
        self._compared.update(texts)
        is_pattern = operator in ("like", "ilike")
        if column.kind is Kind.DATE and any(self._word(other)[:1].isdigit() for other in others):
            raise DataError(
                f"column {column.name} holds dates; compare it with one in quotes, as in "
                "'2024-01-31'"
            )
        is_dated = bool(texts) and all(map(_ISO_DATE.fullmatch, texts.values()))
        # Text can equal a date as it stands, but is never before or after one.
        as_date = is_dated and (column.kind is Kind.NUMBER or operator not in _EQUALITIES)
        if texts and not is_pattern and (column.kind is Kind.DATE or as_date):
            if isinstance(column, NumberColumn) and column.extent[1] < 10_000:
                raise DataError(f"column {column.name} holds numbers that are no dates")
            forms = {self._as_moment(other, column.name, column) for other in texts}
            return forms.pop() if len(forms) == 1 else " as a moment"
        is_counted = self._word(at - 2 - (self._word(at - 1) == "distinct")) == "count"
        if (texts and operator in _EQUALITIES) or (is_counted and self._word(at + 1) == ")"):
            return " as typed"
        asks_if_null = self._words[at + 1 : at + 3] in (["is", "null"], ["is", "not"])
        are_numbers = all(re.match(r"-|\d", self._word(other)) for other in others)
        is_matched = operator in _EQUALITIES and are_numbers
        if isinstance(column, NumberColumn) and (asks_if_null or is_matched):
            return " with words"
        return "" if texts else None

    def _as_moment(self, at: int, name: str, column: Column | None = None) -> str:
        """Rewrites a quoted date or time, and gives the form that is as exact as it is."""
        import polars as pl

        text = self._text(at) or ""
        padded = re.sub(r"(?<![\d.])(\d)(?!\d)", r"0\1", text)
        is_time = column is not None and as_dates(column).as_series().dtype == pl.Time
        try:
            if is_time and ":" in text:
                self._literals[at] = f"time '{time.fromisoformat(padded):%H:%M:%S}'"
                return " as a moment"
            moment = datetime.fromisoformat(padded + "-01" * (len(padded) == len("2024-01")))
        except ValueError:
            moment = None
        if is_time or moment is None:
            example = "09:30" if is_time else "2024-01-31"
            raise DataError(f"cannot compare {name} with '{text}'; write that as '{example}'")
        instant = moment.astimezone(UTC) if moment.tzinfo else moment
        self._literals[at] = f"timestamp '{instant:%Y-%m-%d %H:%M:%S.%f}'"
        if ":" in text:
            return " in UTC" if moment.tzinfo else " as a moment"
        return " as a month" if len(padded) == len("2024-01") else " as a day"


def _with_words(column: NumberColumn) -> "pl.Series":
    """A word among numbers becomes a value that is there, and that equals no number."""
    numbers = column.as_series()
    if column.word_rows is None or not len(column.word_rows):
        return numbers
    # Codes that are too long for floats are integers, which have no NaN.
    other = math.nan if numbers.dtype.is_float() else -(2**126)
    return numbers.clone().scatter(column.word_rows, other)


def _unquoted(token: str) -> str:
    return token[1:-1].replace('""', '"') if token[0] in '"`' else token


def _parsed(sql: str, what: str) -> "pl.Expr":
    import polars as pl

    try:
        # Without brackets, a stray last word would be taken for a name for the result.
        return pl.sql_expr(f"({sql})")
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise _refusal(error, what) from error


def _refusal(error: BaseException, what: str) -> DataError:
    cause = str(error).splitlines()[0]
    if "compare string with numeric" in cause:
        cause = "it compares text with a number; write numbers without quotes or units"
    elif "unable to parse" in cause or "is not currently supported" in cause:
        cause += "; put text in single quotes, and write numbers bare, as in 1000"
    return DataError(f"cannot use the {what}: {cause}")
