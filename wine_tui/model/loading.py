"""From a source to the table that is clustered: the file's own rows, or groups of them.

Fitting, `--apply`, saving and `predict()` must all see the same table, so `--by` and `--add` take
effect here and nowhere else. `grouping` needs polars, and is imported only when it is asked for.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

from wine_tui.demos import Demo
from wine_tui.errors import DataError
from wine_tui.features.features import Features
from wine_tui.features.missing_codes import find_missing_codes
from wine_tui.features.planning import default_scale
from wine_tui.features.selection import Scale, Selection, Treatment
from wine_tui.files.load import Keep
from wine_tui.files.source import Source
from wine_tui.grouping.recipe import GroupedTable, Recipe, Summary
from wine_tui.progress import Progress, silent
from wine_tui.table.columns import NumberColumn
from wine_tui.table.conditions import rows_where
from wine_tui.table.reading import Reading
from wine_tui.table.roles import Role
from wine_tui.table.sql import columns_in
from wine_tui.table.table import Table

Summaries = Mapping[str, Summary]

_SUMMARY_FOR = {
    Treatment.NUMBER: Summary.MEAN,
    Treatment.LOG: Summary.MEAN,
    Treatment.CATEGORY: Summary.COMMONEST,
    Treatment.DATE: Summary.DAYS_SINCE,
}


def whole_table(
    source: Source | Demo, selection: Selection, summaries: Summaries, progress: Progress
) -> Table:
    """All rows or groups; or a sample, if one was asked for or the rows do not fit in memory."""
    if selection.by:
        groups = _groups(source, selection, summaries, progress)
        if groups.rows == 1:
            key = " / ".join(groups.keys)
            raise DataError(f"all rows have the same {key}; give --by a column with more values")
        return groups
    if isinstance(source, Demo):
        return _with_added(source.load(progress), selection)
    table = source.load(progress, _keep(selection))
    if selection.add:
        from wine_tui.grouping.batches import readings_with_codes

        # A product hides a -9999 that went into it, so the code must be missing beforehand.
        readings, notes = readings_with_codes(table, source, partial(_missing_codes, selection))
        if readings:
            del table  # rather than hold it twice
            table = source.with_readings(readings).load(progress, _keep(selection))
            table = replace(table, notes=(*table.notes, *notes))
    return _with_added(table, selection)


def preview(
    source: Source, selection: Selection, summaries: Summaries, progress: Progress
) -> Table:
    """All groups; or all rows if they are one batch, and otherwise a sample."""
    if selection.by:
        return _groups(replace(source, sample=None), selection, summaries, progress)
    return _with_added(source.preview(progress, _keep(selection)), selection)


def in_batches(source: Source, selection: Selection, summaries: Summaries) -> Iterator[Table]:
    """All rows in the file's order, a batch at a time; or all groups, as one batch."""
    if selection.by:
        return iter([preview(source, selection, summaries, silent)])
    return (_with_added(batch, selection) for batch in source.tables())


def recipe_of(selection: Selection, summaries: Summaries) -> Recipe:
    """The parts of a selection that decide its groups."""
    asked = {name: _SUMMARY_FOR[treatment] for name, treatment in selection.treat}
    return Recipe(
        by=selection.by, add=selection.add, where=selection.where, summaries={**summaries, **asked}
    )


def selection_for(table: Table, selection: Selection) -> Selection:
    """What is left to do on a loaded table: grouping has used `--where`, and `--treat` of dates."""
    if not isinstance(table, GroupedTable):
        return selection
    dates = {
        name.casefold() for name, each in table.summaries.items() if each is Summary.DAYS_SINCE
    }
    treat = tuple(pair for pair in selection.treat if pair[0].casefold() not in dates)
    return replace(selection, where=None, treat=treat)


def used_readings(features: Features, selection: Selection) -> dict[str, Reading]:
    """How each of the file's columns was read that is clustered, or named in any SQL."""
    table = features.table
    if isinstance(table, GroupedTable):
        return dict(table.file_readings)
    added = dict(selection.add)
    texts = filter(None, [selection.where, *added.values()])
    columns = {column.name: column for sql in texts for column in columns_in(table, sql)}
    columns |= features.columns  # as they were treated, which can decide more
    return {name: column.reading for name, column in columns.items() if name not in added}


def _groups(
    source: Source | Demo, selection: Selection, summaries: Summaries, progress: Progress
) -> GroupedTable:
    from wine_tui.grouping.groups import grouped

    if isinstance(source, Demo):
        raise DataError("--by groups the rows of a file; name one")

    def find_codes(table: Table) -> dict[str, tuple[float, ...]]:
        # A stored result has its codes in its readings.
        return {} if summaries else _missing_codes(selection, table)

    return grouped(source, recipe_of(selection, summaries), find_codes, progress)


def _missing_codes(selection: Selection, table: Table) -> dict[str, tuple[float, ...]]:
    if (selection.scale or default_scale(table)) is not Scale.AUTO:
        return {}
    named = {name.casefold() for name in (*selection.by, *dict(selection.treat))}
    numbers = [
        column
        for column in table.columns
        if isinstance(column, NumberColumn)
        and table.role(column) is Role.FEATURE
        and column.name.casefold() not in named
    ]
    return find_missing_codes(numbers).sure


def _keep(selection: Selection) -> Keep | None:
    """Says which rows of a batch meet the condition, so that a sample is taken from those."""
    if not (where := selection.where):
        return None
    return lambda batch: rows_where(_with_added(batch, selection), where)


def _with_added(table: Table, selection: Selection) -> Table:
    if not selection.add:
        return table
    from wine_tui.grouping.added import with_added_columns

    return with_added_columns(table, selection.add)
