"""Dialogs that ask for one line."""

from wine_tui.choosing.sweep import KRange
from wine_tui.command.values import parse_k
from wine_tui.ui.screens.base import Question


class AskK(Question[int | KRange]):
    HEADING = "Number of clusters"

    def __init__(self) -> None:
        super().__init__("such as 5, auto or 2..40")

    def understand(self, text: str) -> int | KRange:
        return parse_k(text)


class AskText(Question[str]):
    """Any text is an answer, even none."""

    def understand(self, text: str) -> str:
        return text


class AskSearch(AskText):
    HEADING = "Find a row"

    def __init__(self) -> None:
        super().__init__("any text in it, or its number")


class AskName(AskText):
    def __init__(self, cluster: int, name: str) -> None:
        super().__init__("such as Regulars; nothing for no name", name)
        self.HEADING = f"Name cluster {cluster + 1}"


class AskCondition(AskText):
    HEADING = "Cluster only the rows where"

    def __init__(self, condition: str) -> None:
        super().__init__("spend > 0 and country <> 'Qatar'; nothing for all rows", condition)
