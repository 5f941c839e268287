"""The selection that is being edited on the Columns screen.

Under `auto` one column's fate can depend on the others. So every edit is put through the planner
that a fit uses, and the screen shows that plan. Edits read rows, so a worker makes them.
"""

from contextlib import suppress
from dataclasses import dataclass, replace

from wine_tui.errors import DataError
from wine_tui.features.features import Features
from wine_tui.features.inputs import read_inputs
from wine_tui.features.planning import NOT_CHOSEN, Plan, default_scale
from wine_tui.features.selection import CHOOSABLE, Missing, Scale, Selection, Treatment
from wine_tui.model.loading import selection_for
from wine_tui.table.columns import Column, Kind
from wine_tui.table.roles import Role
from wine_tui.table.table import Table
from wine_tui.ui.state.dialogs.shortest_selection import (
    plan_for,
    shortest_selection,
    without_columns,
)

SCALES = (Scale.AUTO, Scale.NONE, Scale.STANDARD, Scale.LOG, Scale.UNIT)
WEIGHTS = (0.1, 0.25, 0.5, 1.0, 2.0, 3.0, 5.0, 10.0)


@dataclass(frozen=True, eq=False)
class SelectionDraft:
    """The choice of columns while it is being edited.

    Each edit returns a new draft, or raises `DataError` with the reason why it cannot.
    """

    table: Table
    selection: Selection
    """What is left to do on the table."""
    plan: Plan
    """It has no inputs while no column is chosen."""
    loaded_for: Selection
    """The selection that the table was made for."""

    @classmethod
    def of(cls, features: Features, selection: Selection) -> "SelectionDraft":
        """The draft of what a run has clustered."""
        space, table = features.space, features.table
        plan = Plan(space.scale, space.inputs, features.left_out, features.label)
        return cls(table, selection_for(table, selection), plan, selection)

    @property
    def whole_selection(self) -> Selection:
        """The selection, with whatever grouping has used up in making the table."""
        left = selection_for(self.table, self.loaded_for)
        used_up = tuple(pair for pair in self.loaded_for.treat if pair not in left.treat)
        treat = used_up + self.selection.treat
        return replace(self.selection, where=self.loaded_for.where, treat=treat)

    def on(self, table: Table, loaded_for: Selection) -> "SelectionDraft":
        """The same choices on a table that has a column more or fewer."""
        columns = {column.name: column for column in table.columns}
        label = columns.get(self.plan.label.name) if self.plan.label else None
        moved = replace(self, table=table, loaded_for=loaded_for)
        return moved._using(selection_for(table, loaded_for), self.used & set(columns), label)  # noqa: SLF001

    @property
    def used(self) -> set[str]:
        """The names of the columns that would be clustered."""
        return {each.name for each in self.plan.inputs}

    def with_use_toggled(self, column: Column) -> "SelectionDraft":
        """With the column left out if it is used, and otherwise used."""
        if column.name in self.used:
            return self._using(self.selection, self.used - {column.name}, self.plan.label)
        return self._including(self.selection, column)

    def with_all_toggled(self) -> "SelectionDraft":
        """With no columns if some are used, and otherwise with the usual ones."""
        usual = [] if self.used else plan_for(self.table, self.selection).inputs
        return self._using(self.selection, {each.name for each in usual}, self.plan.label)

    def with_label_toggled(self, column: Column) -> "SelectionDraft":
        """With the column as the label, or with no label if it is that already."""
        if column.kind is Kind.VECTOR:
            raise DataError(f"column {column.name} holds vectors, which cannot be a label")
        label = None if column is self.plan.label else column
        return self._using(self.selection, self.used - {column.name}, label)

    def with_next_treatment(self, column: Column) -> "SelectionDraft":
        """With the next treatment that the column can take, and in the end the usual one."""
        asked = {self.table.find(name).name: each for name, each in self.selection.treat}
        now = asked.pop(column.name, None)
        automatic = self._including(replace(self.selection, treat=tuple(asked.items())), column)
        if column.name not in self.used:
            return automatic
        usual = next(each.treatment for each in automatic.plan.inputs if each.name == column.name)
        for treatment in CHOOSABLE[CHOOSABLE.index(now) + 1 if now else 0 :]:
            if treatment is not usual and self._may_suit(column, treatment):
                with suppress(DataError):
                    treat = (*asked.items(), (column.name, treatment))
                    return self._including(replace(self.selection, treat=treat), column)
        if now is None:
            raise DataError(f"column {column.name} can only be used as a {usual}")
        return automatic

    def with_next_weight(self, column: Column, by: int) -> "SelectionDraft":
        """With the column's weight one step up or down."""
        weights = {self.table.find(name).name: each for name, each in self.selection.weight}
        now = weights.get(column.name, 1.0)
        beyond = [each for each in WEIGHTS if (each - now) * by > 0]
        weights[column.name] = min(beyond, key=lambda each: abs(each - now), default=now)
        return self._including(replace(self.selection, weight=tuple(weights.items())), column)

    def with_next_scale(self) -> "SelectionDraft":
        """With the next scaling. Columns that were not asked for come and go, as with `--scale`."""
        scale = SCALES[(SCALES.index(self.plan.scale) + 1) % len(SCALES)]
        label, used = self.plan.label, self.used
        selection = replace(
            self.selection,
            scale=None if scale is default_scale(self.table) else scale,
            label=label.name if label else None,
        )
        if used:
            with suppress(DataError):  # as for a table of categories, which then keeps them
                used = {each.name for each in plan_for(self.table, selection).inputs}
        return self._using(selection, used, label)

    def with_next_missing(self) -> "SelectionDraft":
        """With the other way to deal with missing values."""
        missing = Missing.MEAN if self.selection.missing is Missing.DROP else Missing.DROP
        return self._using(replace(self.selection, missing=missing), self.used, self.plan.label)

    def _may_suit(self, column: Column, treatment: Treatment) -> bool:
        is_date = self.table.role(column) is Role.DATE
        return is_date if treatment is Treatment.DATE else column.kind is not Kind.DATE

    def _including(self, like: Selection, column: Column) -> "SelectionDraft":
        label = None if column is self.plan.label else self.plan.label
        draft = self._using(like, self.used | {column.name}, label)
        inputs = [each for each in draft.plan.inputs if each.name == column.name]
        if read_inputs(self.table, inputs)[column.name].missing == self.table.rows:
            raise DataError(f"column {column.name} has no value to use; b makes it the label")
        return draft

    def _using(self, like: Selection, used: set[str], label: Column | None) -> "SelectionDraft":
        table = self.table
        if used:
            return SelectionDraft(
                table, *shortest_selection(table, like, used, label), self.loaded_for
            )
        reasons = {name: why for name, why in self.plan.left_out.items() if why != Role.LABEL}
        left_out = {
            column.name: Role.LABEL if column is label else reasons.get(column.name, NOT_CHOSEN)
            for column in table.columns
        }
        plan = Plan(like.scale or default_scale(table), [], left_out, label)
        return replace(self, selection=without_columns(table, like, used, label), plan=plan)
