"""From a source to the table that is clustered: the file's own rows, or groups of them.

Fitting, `--apply`, saving and `predict()` must all see the same table, so `--by` and `--add` take
effect here and nowhere else. `grouping` needs polars, and is imported only when it is asked for.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from wine_tui.demos import Demo
from wine_tui.errors import DataError
from wine_tui.features.selection import Selection, Treatment
from wine_tui.files.source import Source
from wine_tui.grouping.recipe import GroupedTable, Recipe, Summary
from wine_tui.progress import Progress, silent
from wine_tui.table.table import Table

Summaries = Mapping[str, Summary]

_SUMMARY_FOR = {
    Treatment.NUMBER: Summary.MEAN,
    Treatment.LOG: Summary.MEAN,
    Treatment.CATEGORY: Summary.COMMONEST,
    Treatment.DATE: Summary.DAYS_SINCE,
}


def whole(
    source: Source | Demo, selection: Selection, summaries: Summaries, progress: Progress
) -> Table:
    """All rows or groups; or a sample, if one was asked for or the rows do not fit in memory."""
    if selection.by:
        return _groups(source, selection, summaries, progress)
    return _with_added(source.load(progress), selection)


def preview(
    source: Source, selection: Selection, summaries: Summaries, progress: Progress
) -> Table:
    """All groups; or all rows if they are one batch, and otherwise a sample."""
    if selection.by:
        return _groups(replace(source, sample=None), selection, summaries, progress)
    return _with_added(source.preview(progress), selection)


def in_batches(source: Source, selection: Selection, summaries: Summaries) -> Iterator[Table]:
    """All rows in the file's order, a batch at a time; or all groups, as one batch."""
    if selection.by:
        return iter([preview(source, selection, summaries, silent)])
    return (_with_added(batch, selection) for batch in source.tables())


def recipe_of(selection: Selection, summaries: Summaries) -> Recipe:
    """All in a selection that decides its groups."""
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


def _groups(
    source: Source | Demo, selection: Selection, summaries: Summaries, progress: Progress
) -> GroupedTable:
    from wine_tui.grouping.groups import grouped

    if isinstance(source, Demo):
        raise DataError("--by groups the rows of a file; name one")
    return grouped(source.tables(), recipe_of(selection, summaries), source.sample, progress)


def _with_added(table: Table, selection: Selection) -> Table:
    if not selection.add:
        return table
    from wine_tui.grouping.added import with_added

    return with_added(table, selection.add)
