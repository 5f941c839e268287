"""A result as one page to hand on."""

from wine_tui.model.result import Result


def page(result: Result) -> str:
    raise NotImplementedError
