"""What is done with each column, and why: the same on the Columns screen and on the page."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from wine_tui.features.inputs import Input
from wine_tui.features.selection import Scale, Treatment
from wine_tui.report import sentences
from wine_tui.table.roles import Role

LEFT_OUT = "left out"
USUAL_REASONS = {
    Treatment.CATEGORY: "counts as one column",
    Treatment.DATE: "counted in days",
    Treatment.VECTOR: "an embedding",
}


class Use(NamedTuple):
    """What was done with one column, as a line of a table."""

    treatment: str
    """Such as "log", "label" or "left out"."""
    weight: str
    """Such as "×2"; empty for the usual weight."""
    reason: str


def uses(inputs: Sequence[Input], left_out: Mapping[str, str], scale: Scale) -> dict[str, Use]:
    """What was done with each column, by its name; the clustered columns first."""
    found = {
        each.name: Use(
            sentences.treatment(each, scale),
            "" if each.weight == 1 else f"×{each.weight:g}",
            each.reason or USUAL_REASONS.get(each.treatment, ""),
        )
        for each in inputs
    }
    for name, reason in left_out.items():
        is_label = reason == Role.LABEL
        found[name] = Use(reason, "", "only compared") if is_label else Use(LEFT_OUT, "", reason)
    return found
