"""One filter that keeps the whole screen to ASCII."""

from rich.cells import cell_len
from rich.segment import Segment
from textual.color import Color
from textual.filter import LineFilter

from wine_tui.terminal.output import to_ascii


class AsciiOnly(LineFilter):
    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [
            each if each.text.isascii() else each._replace(text=_plain(each.text))
            for each in segments
        ]


def _plain(text: str) -> str:
    """As wide as it was, so that columns stay in line."""
    plain = "".join(to_ascii(glyph) * cell_len(glyph) for glyph in text)
    return plain[: cell_len(text)].ljust(cell_len(text))
