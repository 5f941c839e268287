"""Every action of the main screen. The bindings, footer, help and palette are made from this."""

from dataclasses import dataclass

from textual.binding import Binding, BindingType

from wine_tui.ui.state.session import Session


@dataclass(frozen=True)
class Command:
    keys: str
    """As Textual names them; empty for an action that has no key on the main screen."""
    shown: str
    """Empty for an action that only the palette has."""
    action: str
    name: str


class Line:
    """Commands that share a line of the help."""

    def __init__(self, *commands: Command, does: str = "") -> None:
        self.commands, self.does = commands, does or commands[0].name
        self.keys = " ".join(command.shown for command in commands).strip()


GROUPS = {
    "Run": (
        Line(Command("r", "r", "recluster", "Recluster from a new seed")),
        Line(
            Command("g", "g", "regenerate", "Regenerate the demo data"),
            Command("D", "D", "next_demo", "Next demo"),
            does="New demo data; the next demo",
        ),
        Line(
            Command("plus,equals_sign", "+", "change_k(1)", "Raise K"),
            Command("minus", "-", "change_k(-1)", "Lower K"),
            Command("K", "K", "type_k", "Type a K"),
            does="Raise K; lower it; type it",
        ),
        Line(Command("i", "i", "next_start", "Next start, or pick by hand")),
        Line(Command("space", "space", "pause", "Pause or play")),
        Line(
            Command("left_square_bracket", "[", "step(-1)", "One step back"),
            Command("right_square_bracket", "]", "step(1)", "One step on"),
            does="One step back; one step on",
        ),
        Line(Command("R", "R", "runs", "The runs so far")),
        Line(Command("escape", "Esc", "escape", "Stop; end the replay")),
    ),
    "Understand": (
        Line(Command("e", "e", "choose_k", "Choose K: elbow, silhouette")),
        Line(Command("d", "d", "describe", "Describe the clusters")),
        Line(Command("c", "c", "columns", "Columns, scaling and label")),
        Line(Command("w", "w", "where", "Cluster only the rows where…")),
        Line(
            Command("slash", "/", "find", "Find or go to a row"),
            Command("n", "n", "find_next", "Next match"),
            does="Find a row; the next match",
        ),
        Line(Command("enter", "Enter", "select", "See a row; name a cluster")),
    ),
    "Look": (
        Line(Command("p", "p", "next_projection", "Next projection")),
        Line(
            Command("x", "x", "next_column('x')", "Next column across"),
            Command("y", "y", "next_column('y')", "Next column up"),
            does="Next column across; up",
        ),
        Line(
            Command("comma", ",", "turn(-1)", "Turn the view left"),
            Command("full_stop", ".", "turn(1)", "Turn the view right"),
            does="Turn the view",
        ),
        Line(
            Command("greater_than_sign", ">", "zoom_in", "Zoom in"),
            Command("less_than_sign", "<", "zoom_out", "Zoom out"),
            does="Zoom in; out. Arrows pan",
        ),
        Line(Command("b", "b", "borders", "Borders between clusters")),
        Line(Command("v", "v", "next_colouring", "Colour by label or column")),
        Line(Command("f", "f", "focus_cluster", "Focus on a cluster, or all")),
        Line(Command("t", "t", "sort", "Sort by this column")),
        Line(
            Command("tab", "Tab", "next_panel(1)", "Next panel"),
            Command("z", "z", "enlarge", "Enlarge the panel, or undo"),
            does="Next panel; enlarge it",
        ),
    ),
    "Files and app": (
        Line(Command("o", "o", "open", "Open a file, or the demo")),
        Line(Command("s", "s", "save", "Save rows, result or report")),
        Line(Command("", "", "copy_centroids", "Copy the centroids")),
        Line(Command("", "", "copy_command", "Copy the command line")),
        Line(Command("", "", "app.change_theme", "Change the theme")),
        Line(Command("", "Ctrl+P", "app.command_palette", "Palette: all keys, copy, theme")),
        Line(Command("", "Ctrl+Z", "app.suspend_process", "Suspend")),
        Line(
            Command("question_mark,f1", "?", "help", "Help"),
            Command("q", "q", "app.quit", "Quit"),
            does="Help; quit (or Ctrl+C)",
        ),
    ),
}
COMMANDS = [command for group in GROUPS.values() for line in group for command in line.commands]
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
    """The keys that are of most use now come first, since the last give way in a narrow bar."""
    run = session.run
    if session.steering.picking:
        keys = "Enter / +/- i Esc"
    elif on_plot:
        keys = "↑↓←→ >/< b v p [/] +/- r d"
    elif not session.runner.wanted.source.paths:
        keys = "r g +/- [/] i D space e d p c o s"
    elif run and (run.is_textbook or session.player.paused):
        keys = "[/] space r i R +/- d e c / s p o"
    else:
        keys = "+/- e d c / s r [/] p o i"
    return [(key, FOOTER[key]) for key in f"{keys} ? q".split()]
