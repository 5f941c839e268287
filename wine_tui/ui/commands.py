"""Every action of the main screen. The bindings, footer, help and palette are made from this."""

from dataclasses import dataclass

from textual.binding import Binding, BindingType


@dataclass(frozen=True)
class Command:
    keys: str
    """As Textual names them; empty for an action that only the palette has."""
    shown: str
    action: str
    name: str


GROUPS = {
    "Run": (
        Command("r", "r", "recluster", "Recluster from a new seed"),
        Command("g", "g", "regenerate", "Regenerate the demo data"),
        Command("plus,equals_sign", "+", "change_k(1)", "Raise K"),
        Command("minus", "-", "change_k(-1)", "Lower K"),
        Command("K", "K", "type_k", "Type a K"),
        Command("i", "i", "next_start", "Next starting method"),
        Command("space", "space", "pause", "Pause or play"),
        Command("left_square_bracket", "[", "step(-1)", "One step back"),
        Command("right_square_bracket", "]", "step(1)", "One step on"),
        Command("escape", "Esc", "escape", "Stop; end the replay"),
    ),
    "Understand": (
        Command("e", "e", "choose_k", "Choose K: elbow, silhouette"),
        Command("d", "d", "describe", "Describe the clusters"),
        Command("c", "c", "columns", "Columns, scaling and label"),
        Command("f", "f", "focus_cluster", "Focus on a cluster, or all"),
        Command("t", "t", "sort", "Sort by this column"),
        Command("", "", "go_to_row", "Go to a row by number"),
    ),
    "Look": (
        Command("p", "p", "next_projection", "Next projection"),
        Command("x", "x", "next_column('x')", "Next column across"),
        Command("y", "y", "next_column('y')", "Next column up"),
        Command("comma", ",", "turn(-1)", "Turn the view left"),
        Command("full_stop", ".", "turn(1)", "Turn the view right"),
        Command("tab", "Tab", "next_panel(1)", "Next panel"),
        Command("z", "z", "enlarge", "Enlarge the panel, or undo"),
    ),
    "Files and app": (
        Command("o", "o", "open", "Open a file, or the demo"),
        Command("s", "s", "save", "Save rows, centroids, result"),
        Command("", "", "copy_centroids", "Copy the centroids"),
        Command("", "", "copy_command", "Copy the command line"),
        Command("", "", "app.change_theme", "Change the theme"),
        Command("", "Ctrl+P", "app.command_palette", "Palette: copy, go to, theme"),
        Command("", "Ctrl+Z", "app.suspend_process", "Suspend"),
        Command("question_mark,f1", "?", "help", "Help"),
        Command("q", "q", "app.quit", "Quit (or Ctrl+C)"),
    ),
}
COMMANDS = [command for group in GROUPS.values() for command in group]
MAIN_BINDINGS: list[BindingType] = [
    *(Binding(each.keys, each.action, each.name) for each in COMMANDS if each.keys),
    Binding("shift+tab", "next_panel(-1)"),
]


def footer(*, demo: bool) -> list[tuple[str, str]]:
    """The most useful first."""
    keys = {
        "r": "Recluster", "g": "Regenerate", "+/-": "K", "space": "Pause", "e": "Choose K",
        "d": "Describe", "i": "Start", "p": "View", "c": "Columns", "o": "Open", "s": "Save",
        "?": "Help", "q": "Quit",
    }  # fmt: skip
    order = list(keys) if demo else ["+/-", *"edcsrpoi?q"]
    return [(key, keys[key]) for key in order]
