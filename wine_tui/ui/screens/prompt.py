"""Dialogs that ask for one number."""

import re

from wine_tui.analysis.sweep import KRange
from wine_tui.errors import UsageError
from wine_tui.model.option_values import parse_k
from wine_tui.ui.screens.base import Question


class AskK(Question[int | KRange]):
    HEADING = "Number of clusters"

    def __init__(self) -> None:
        super().__init__("such as 5, auto or 2..40")

    def understand(self, text: str) -> int | KRange:
        return parse_k(text)


class AskRow(Question[int]):
    HEADING = "Go to row"

    def __init__(self) -> None:
        super().__init__("its number, from 1")

    def understand(self, text: str) -> int:
        if not re.fullmatch(r"[0-9][0-9,]{0,20}", text):
            raise UsageError("Type a whole number.")
        return int(text.replace(",", ""))
