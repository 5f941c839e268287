"""How a table's file was written, so that a saved one can match it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Style:
    """The separator and marks of a delimited file."""

    separator: str = ","
    decimal: str = ""
    """Empty if the file did not show one."""
    byte_order_mark: bool = False
