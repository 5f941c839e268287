"""What was left out of a table or changed in it, as sentences without their full stops."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from wine_tui.features.inputs import Input
from wine_tui.features.planning import NOT_CHOSEN
from wine_tui.features.selection import Scale, Treatment
from wine_tui.features.views import View
from wine_tui.table.roles import Role
from wine_tui.wording import counted, some

METHODS = {
    View.BLEND: "Compared numbers half by size and half by rank",
    View.WHITENED: "Compared numbers by size and rank, whitened to fit long, thin groups",
    View.UNRANKED: "Compared numbers by size alone, whitened, which shows more separate groups",
}
_TREATMENTS = {
    Treatment.LOG: "Used the logarithm of {}",
    Treatment.CATEGORY: "Used {} as categories",
    Treatment.TICK: "Took a blank as no in {}",
    Treatment.ANSWERS: "Used each answer in {} as a yes/no",
    Treatment.PLACE: "Used {} as a place on the globe",
    Treatment.DATE: "Used {} as dates",
}


def left_out_note(rows: Sequence[str], columns: Mapping[str, str]) -> str:
    """The note on the rows and columns that were left out; empty if there are none."""
    by_reason = defaultdict(list)
    for name, reason in columns.items():
        if reason not in (Role.LABEL, NOT_CHOSEN):
            by_reason[reason].append(name)
    parts = [*rows, *(f"{some(names)} ({reason})" for reason, names in by_reason.items())]
    return f"Left out {'; '.join(parts)}" if parts else ""


def fill_note(count: int, scale: Scale) -> str:
    """The note on the missing values that were filled in; empty if there were none."""
    how = "" if scale is Scale.AUTO else " with the mean"
    return f"Filled {counted(count, 'missing value')}{how}" if count else ""


def treatment_notes(inputs: Sequence[Input]) -> list[str]:
    """A note for each thing that was done, with the columns that it was done to."""
    names = defaultdict(list)
    for each in inputs:
        for code in each.missing_codes:
            names[f"Took {code:.15g} as missing in {{}}"].append(each.name)
        if each.treatment in _TREATMENTS:
            names[_TREATMENTS[each.treatment]].append(each.name)
        if each.levels:
            names[f"Numbered the answers in {{}}: {each.reason}".partition(";")[0]].append(
                each.name
            )
        if each.blank_is_zero:
            names["Took a blank as 0 in {}"].append(each.name)
        if each.share < 1:
            names["Gave less weight to columns that repeat each other: {}"].append(each.name)
        if each.weight != 1:
            names["Weighted {}"].append(f"{each.name} × {each.weight:g}")
    return [sentence.replace("{}", some(these), 1) for sentence, these in names.items()]
