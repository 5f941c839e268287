"""How clusters are told apart on this terminal.

It may have 256 colours, 16 or none, and may take only ASCII. Every style and mark is chosen here,
so that nothing that draws has to know which.
"""

from dataclasses import dataclass
from functools import cached_property

from rich.cells import cell_len, set_cell_size
from rich.color import Color, blend_rgb
from rich.color_triplet import ColorTriplet
from rich.style import Style
from rich.text import Text

from wine_tui.wording import visible

# All are among the 256 standard colours. The first eight were searched for the largest smallest
# difference (CIE76) under normal vision and simulated protanopia and deuteranopia.
ON_DARK = (
    "#0087ff #ffaf00 #5fffd7 #ff8787 #af5faf #ffff87 #5f8700 #afd7ff "
    "#00d75f #d75f00 #008787 #ffafd7 #afaf87 #afff5f #ff5faf #00afff"
)
ON_LIGHT = (
    "#00005f #d70000 #00af5f #af00af #8787ff #5f0000 #005f5f #af87af "
    "#af8700 #ff0087 #0087d7 #87875f #87005f #5f8700 #d75f5f #00af00"
)
BASIC = "bright_blue yellow cyan bright_red magenta default green bright_magenta"
# For the values of a column. They are none of the above, or they would be taken for clusters.
VALUES_ON_DARK = "#af87ff #ff5f00 #87d787 #ffffff #d70087 #00afaf #d7d700 #875f00"
VALUES_ON_LIGHT = "#000000 #ff8700 #00afd7 #5f00d7 #87d700 #ff87ff #875f00 #0000ff"
BASIC_VALUES = "bright_white red bright_green blue bright_yellow bright_cyan"
VALUE_MARKS = "ABCDEFGH"
MARKS = "o+x#*@%=svzwcuen&$"
BULLETS = "●■▲◆"
SHADE_MARKS = ".:+#"
TINT = 0.13
"""How much of a cluster's colour its region of the plot takes on."""


def cut_to(text: str, width: int) -> str:
    """The text, with an ellipsis if it takes more than `width` cells of the screen."""
    return text if cell_len(text) <= width else set_cell_size(text, max(width - 1, 0)) + "…"


def cut_in_the_middle(name: str, width: int) -> str:
    """A long name in `width` cells, with both its ends. A survey's columns differ only there."""
    if cell_len(name) <= width:
        return name
    end = set_cell_size(name[::-1], width // 2)[::-1]
    return cut_to(name, width - width // 2) + end


@dataclass(frozen=True)
class Look:
    """The styles and marks for one kind of terminal. A cluster's follow its id, not its number."""

    colours: int
    """256 (or more), 16, or 0 under NO_COLOR."""
    ascii: bool
    dark: bool = True
    plain_badges: bool = False
    """Set while the plot's colours stand for a column, so that colour has one meaning at a time."""

    @property
    def marked(self) -> bool:
        """Whether clusters get their own shapes. Sixteen colours are too few for everyone."""
        return self.ascii or self.colours < 256

    @cached_property
    def _palette(self) -> list[Style]:
        names = BASIC if self.colours < 256 else ON_DARK if self.dark else ON_LIGHT
        return [Style(color=name) for name in names.split()]

    @cached_property
    def faint(self) -> Style:
        """The style of axes, and of whatever else should recede."""
        return (
            Style(dim=True)
            if self.colours < 256
            else Style(color="#6c6c6c" if self.dark else "#9e9e9e")
        )

    @cached_property
    def muted(self) -> Style:
        """The style of words that are neither faint nor plain."""
        return Style() if self.colours < 256 else Style(color="#a8a8a8" if self.dark else "#626262")

    @cached_property
    def alert(self) -> Style:
        """The style of what is unusual or stuck."""
        colour = "yellow" if self.colours < 256 else "#ffaf5f" if self.dark else "#af5f00"
        return Style(color=colour, bold=True)

    @cached_property
    def trail(self) -> Style:
        """The background of the cells that a centroid has passed through."""
        if self.colours < 256:
            return Style(underline=True)
        return Style(bgcolor="#3a3a3a" if self.dark else "#c6c6c6")

    def ramp_of(self, count: int) -> list[Style]:
        """Styles for that many of a column's values from low to high: cold to warm."""
        if self.colours < 256:
            ramp = "blue bright_cyan bright_yellow red".split()
        elif self.dark:
            ramp = "#5f5fff #875fff #d75fff #ff5fd7 #ff5f5f #ff8700 #ffd700 #ffff00".split()
        else:
            ramp = "#0000d7 #5f00d7 #8700d7 #af0087 #d7005f #ff005f #ff5f00 #ff8700".split()
        return [
            Style(color=ramp[round(at * (len(ramp) - 1) / max(count - 1, 1))])
            for at in range(count)
        ]

    @cached_property
    def value_styles(self) -> list[Style]:
        """A style for each of `VALUE_MARKS`, for a column's commonest values."""
        many = VALUES_ON_DARK if self.dark else VALUES_ON_LIGHT
        names = (BASIC_VALUES if self.colours < 256 else many).split()
        return [Style(color=names[place % len(names)]) for place in range(len(VALUE_MARKS))]

    @cached_property
    def _tints(self) -> list[Style]:
        if self.colours < 256:
            return [Style()]
        paper = ColorTriplet(18, 18, 18) if self.dark else ColorTriplet(228, 228, 228)
        colours = (style.color.get_truecolor() for style in self._palette if style.color)
        return [Style(bgcolor=Color.from_triplet(blend_rgb(paper, each, TINT))) for each in colours]

    def tint(self, cluster_id: int) -> Style:
        """The background of a cluster's region of the plot."""
        return self._tints[cluster_id % len(self._tints)]

    @cached_property
    def shades(self) -> list[Style]:
        """Four styles for a row's chance of being picked, from least to most."""
        if self.colours < 256:
            return [self.faint, Style(), Style(color="yellow"), Style(color="yellow", bold=True)]
        ramp = "#585858 #af5f5f #ffaf5f #ffffaf" if self.dark else "#bcbcbc #d7af5f #d75f00 #5f0000"
        return [Style(color=name) for name in ramp.split()]

    def style(self, cluster_id: int) -> Style:
        """A cluster's colour."""
        return self._palette[cluster_id % len(self._palette)]

    def mark(self, cluster_id: int) -> str:
        """A cluster's glyph. It changes where the colours begin to repeat."""
        if self.marked:
            return MARKS[cluster_id % len(MARKS)]
        return BULLETS[cluster_id // len(self._palette) % len(BULLETS)]

    def badge(self, cluster_id: int, cluster: int, name: str = "", *, digits: int = 1) -> Text:
        """A cluster's mark, number and name, as in "● 3 Regulars"."""
        title = f" {cluster + 1:>{digits}} {visible(name)}".rstrip()
        style = self.faint if self.plain_badges else self.style(cluster_id)
        return Text.assemble((self.mark(cluster_id), style), title)

    def heat(self, z_score: float) -> Style:
        """Orange for notably high and blue for notably low, deeper with each half a deviation."""
        depth = min(int(abs(z_score) / 0.5) + 1, 3)
        if self.colours < 256:
            return Style(color="yellow" if z_score > 0 else "cyan", reverse=depth > 2)
        if self.dark:
            ramp = "#5f2f00 #874700 #af5f00" if z_score > 0 else "#00305f #004787 #005faf"
        else:
            ramp = "#ffd7af #ffaf5f #ff8700" if z_score > 0 else "#d7e7ff #afd7ff #5fafff"
        return Style(color="#ffffff" if self.dark else "#000000", bgcolor=ramp.split()[depth - 1])
