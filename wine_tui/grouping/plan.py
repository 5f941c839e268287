"""Which columns a grouped table gets, decided on the first batch and used for every other.

An expression of `--add` is worked out at one of three times. One that aggregates, such as
`sum(price)`, is worked out for each group. One that names a column which only groups have, such as
`revenue / rows`, comes after that. Any other comes first, for each of the file's rows, and is then
summed up as the file's own columns are.
"""

from dataclasses import dataclass

import polars as pl

from wine_tui.errors import DataError
from wine_tui.grouping.added import explained, expression_of, frame_for, is_row_wise, with_added
from wine_tui.grouping.recipe import Recipe, Summary
from wine_tui.grouping.summaries import SummedUp, identities, summary_name, summary_of
from wine_tui.table.columns import NumberColumn
from wine_tui.table.table import Table, unique_names


@dataclass(frozen=True, eq=False, kw_only=True)
class GroupPlan:
    """The steps from a batch of rows to the columns of the groups."""

    keys: list[str]
    count: str
    """The name of the column that counts a group's rows."""
    for_rows: list[tuple[str, str]]
    summed_up: list[SummedUp]
    aggregates: dict[str, pl.Expr]
    for_groups: list[tuple[str, str]]
    left_out: list[str]
    """The file's columns that have no summary."""

    @property
    def key_slots(self) -> list[str]:
        """The keys' names among the rows that wait, apart from those that SQL sees."""
        return [f"\0{key}" for key in self.keys]

    def rows(self, table: Table) -> pl.DataFrame:
        """What grouping needs of a batch that has the columns of `for_rows` already."""
        columns = {
            slot: identities(table.find(key))
            for key, slot in zip(self.keys, self.key_slots, strict=True)
        }
        columns |= {each.slot: each.values(table) for each in self.summed_up}
        for name, expression in self.aggregates.items():
            with explained(name):
                columns |= frame_for(table, expression)
        return pl.DataFrame(columns)

    def expressions(self) -> list[pl.Expr]:
        """All that is worked out for a group in one pass, which is all but commonest values."""
        return [
            pl.len().alias(self.count),
            *(each.aggregate() for each in self.summed_up if each.summary is not Summary.COMMONEST),
            *(expression.alias(name) for name, expression in self.aggregates.items()),
        ]


def plan_groups(table: Table, recipe: Recipe) -> GroupPlan:
    """Refuses an unknown column or a bad expression, before the rest of the file is read."""
    for_rows, for_groups, aggregates = [], [], {}
    for name, sql in recipe.add:
        with explained(name):
            expression = expression_of(sql)
            if not is_row_wise(sql):
                aggregates[name] = _checked(table, expression)
                continue
        later = {*aggregates, *dict(for_groups)}
        if any(_only_groups_have(each, table, later) for each in expression.meta.root_names()):
            for_groups.append((name, sql))
        else:
            table = with_added(table, [(name, sql)])
            for_rows.append((name, sql))

    keys = list(dict.fromkeys(table.find(key).name for key in recipe.by))
    computed = {name.casefold() for name in (*aggregates, *dict(for_groups))}
    if clash := next((key for key in keys if key.casefold() in computed), None):
        raise DataError(f"cannot add {clash}: it is a column of --by; choose another name")
    decided = {name.casefold(): summary for name, summary in recipe.summaries.items()}
    summaries = {
        column: decided.get(column.name.casefold()) or summary_of(table, column)
        for column in table.columns
        if column.name not in keys
    }
    wanted = [
        (column, summary, name)
        for column, summary in summaries.items()
        if summary and (name := summary_name(column.name, summary)).casefold() not in computed
    ]
    # The user's own names stay, and one of ours that is taken gets a number.
    wanted_first = sorted(wanted, key=lambda each: each[2] != each[0].name)
    taken = [*keys, *aggregates, *dict(for_groups)]
    *names, count = unique_names([*taken, *(name for *_, name in wanted_first), "rows"])
    free = dict(zip((column for column, *_ in wanted_first), names[len(taken) :], strict=True))
    summed_up = [
        SummedUp(
            column.name,
            summary,
            free[column],
            column.unit if isinstance(column, NumberColumn) and summary is Summary.MEAN else "",
        )
        for column, summary, _ in wanted
    ]
    return GroupPlan(
        keys=keys,
        count=count,
        for_rows=for_rows,
        summed_up=summed_up,
        aggregates=aggregates,
        for_groups=for_groups,
        left_out=[column.name for column, summary in summaries.items() if not summary],
    )


def _checked(table: Table, expression: pl.Expr) -> pl.Expr:
    few = pl.DataFrame(frame_for(table, expression)).head(100)
    one_group = few.with_columns(pl.lit(0).alias("")).group_by("").agg(expression.alias("\0"))
    if one_group.dtypes[-1].is_nested():
        raise DataError("it must give one value for each group, as sum(price * quantity) does")
    return expression


def _only_groups_have(name: str, table: Table, computed: set[str]) -> bool:
    name = name.casefold()
    if name in map(str.casefold, computed):
        return True
    own = [column.name.casefold() for column in table.columns]
    ours = {"rows", *(summary_name(column, summary) for column in own for summary in Summary)}
    return name in ours and name not in own
