"""The feature space of a format 2 result, as today's. It gives the same points."""

from typing import Any


def upgraded_space(space: dict[str, Any]) -> dict[str, Any]:
    """A stored feature space of format 2, in today's terms.

    Its numbers are today's without ranks, and the rest has only changed its names.
    """
    encoders = [
        each | {"encoder": "evened"} if each.get("encoder") == "tamed" else each
        for each in space["encoders"]
    ]
    inputs = [
        each | {"share": 1 / each.get("copies", 1), "missing_codes": each.get("gap_codes", ())}
        for each in space["inputs"]
    ]
    return space | {"encoders": encoders, "inputs": inputs}
