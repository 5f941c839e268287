"""Every action of the main screen. The bindings, footer, help and palette are made from this.

One table keeps the four from drifting apart.
"""

from dataclasses import dataclass

from textual.binding import Binding, BindingType

from wine_tui.ui.state.session import Session


@dataclass(frozen=True)
class KeyAction:
    """An action of the main screen, with its key and its name in the palette."""

    keys: str
    """As Textual names them; empty for an action that has no key on the main screen."""
    shown: str
    """Empty for an action that only the palette has."""
    action: str
    name: str


class HelpLine:
    """Commands that share a line of the help."""

    def __init__(self, *commands: KeyAction, does: str = "") -> None:
        self.commands, self.does = commands, does or commands[0].name
        self.keys = " ".join(command.shown for command in commands).strip()


KEY_GROUPS = {
    "Run": (
        HelpLine(KeyAction("r", "r", "recluster", "Recluster from a new seed")),
        HelpLine(
            KeyAction("g", "g", "regenerate", "Regenerate the demo data"),
            KeyAction("D", "D", "next_demo", "Next demo"),
            does="New demo data; the next demo",
        ),
        HelpLine(
            KeyAction("plus,equals_sign", "+", "change_k(1)", "Raise K"),
            KeyAction("minus", "-", "change_k(-1)", "Lower K"),
            KeyAction("K", "K", "type_k", "Type a K"),
            does="Raise K; lower it; type it",
        ),
        HelpLine(KeyAction("i", "i", "next_start", "Next start, or pick by hand")),
        HelpLine(KeyAction("space", "space", "pause", "Pause or play")),
        HelpLine(
            KeyAction("left_square_bracket", "[", "step(-1)", "One step back"),
            KeyAction("right_square_bracket", "]", "step(1)", "One step on"),
            does="One step back; one step on",
        ),
        HelpLine(
            KeyAction("R", "R", "runs", "The runs so far"),
            KeyAction("S", "S", "compare_starts", "Compare the starts over many seeds"),
            does="Runs so far; compare starts",
        ),
        HelpLine(KeyAction("escape", "Esc", "escape", "Stop; end the replay")),
    ),
    "Understand": (
        HelpLine(KeyAction("e", "e", "choose_k", "Choose K: elbow, silhouette")),
        HelpLine(KeyAction("d", "d", "describe", "Describe the clusters")),
        HelpLine(KeyAction("c", "c", "columns", "Columns, scaling and label")),
        HelpLine(KeyAction("w", "w", "where", "Cluster only the rows where…")),
        HelpLine(
            KeyAction("slash", "/", "find", "Find or go to a row"),
            KeyAction("n", "n", "find_next", "Next match"),
            does="Find a row; the next match",
        ),
        HelpLine(KeyAction("enter", "Enter", "select", "See a row; name a cluster")),
    ),
    "Look": (
        HelpLine(KeyAction("p", "p", "next_projection", "Next projection")),
        HelpLine(
            KeyAction("x", "x", "next_column('x')", "Next column across"),
            KeyAction("y", "y", "next_column('y')", "Next column up"),
            does="Next column across; up",
        ),
        HelpLine(
            KeyAction("comma", ",", "turn(-1)", "Turn the view left"),
            KeyAction("full_stop", ".", "turn(1)", "Turn the view right"),
            does="Turn the view",
        ),
        HelpLine(
            KeyAction("greater_than_sign", ">", "zoom_in", "Zoom in"),
            KeyAction("less_than_sign", "<", "zoom_out", "Zoom out"),
            does="Zoom in; out. Arrows pan",
        ),
        HelpLine(KeyAction("b", "b", "borders", "Borders between clusters")),
        HelpLine(KeyAction("v", "v", "next_colouring", "Colour by label or column")),
        HelpLine(KeyAction("f", "f", "focus_cluster", "Focus on a cluster, or all")),
        HelpLine(KeyAction("t", "t", "sort", "Sort by this column")),
        HelpLine(
            KeyAction("tab", "Tab", "next_panel(1)", "Next panel"),
            KeyAction("z", "z", "enlarge", "Enlarge the panel, or undo"),
            does="Next panel; enlarge it",
        ),
    ),
    "Files and app": (
        HelpLine(KeyAction("o", "o", "open", "Open a file, or the demo")),
        HelpLine(KeyAction("s", "s", "save", "Save rows, result or report")),
        HelpLine(KeyAction("", "", "copy_centroids", "Copy the centroids")),
        HelpLine(KeyAction("", "", "copy_command", "Copy the command line")),
        HelpLine(KeyAction("", "", "app.change_theme", "Change the theme")),
        HelpLine(KeyAction("", "Ctrl+P", "app.command_palette", "Palette: all keys, copy, theme")),
        HelpLine(KeyAction("", "Ctrl+Z", "app.suspend_process", "Suspend")),
        HelpLine(
            KeyAction("question_mark,f1", "?", "help", "Help"),
            KeyAction("q", "q", "app.quit", "Quit"),
            does="Help; quit (or Ctrl+C)",
        ),
    ),
}
COMMANDS = [command for group in KEY_GROUPS.values() for line in group for command in line.commands]
MAIN_BINDINGS: list[BindingType] = [
    *(Binding(each.keys, each.action, each.name) for each in COMMANDS if each.keys),
    Binding("shift+tab", "next_panel(-1)"),
]
FOOTER = {
    "r": "Recluster",
    "g": "Regenerate",
    "+/-": "K",
    "[/]": "Step",
    "i": "Start",
    "D": "Demo",
    "space": "Pause",
    "e": "Choose K",
    "d": "Describe",
    "c": "Columns",
    "/": "Find",
    "p": "View",
    "o": "Open",
    "s": "Save",
    "R": "Runs",
    "S": "Compare starts",
    "Enter": "Pick this row",
    "Esc": "Cancel",
    "↑↓←→": "Pan",
    ">/<": "Zoom",
    "b": "Borders",
    "v": "Colour",
    "?": "Help",
    "q": "Quit",
}


def footer(session: Session, *, on_plot: bool) -> list[tuple[str, str]]:
    """The footer's keys and labels, the most useful first: the last give way in a narrow bar."""
    run = session.run
    if session.steering.picking:
        keys = "Enter / +/- i Esc"
    elif on_plot:
        keys = "↑↓←→ >/< b v p [/] +/- r d"
    elif session.player.paused:
        keys = "[/] space r i +/- S R d e c / s p o"
    elif run and run.is_textbook:
        keys = "[/] space r i S R +/- d e c / s p o"
    elif not session.runner.wanted.source.paths:
        keys = "r g +/- [/] i D space S e d p c o s"
    else:
        keys = "+/- e d c / s R r [/] p o i"
    labels = FOOTER | ({"space": "Play"} if session.player.paused else {})
    return [(key, labels[key]) for key in f"{keys} ? q".split()]
