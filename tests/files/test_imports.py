"""The modules that read files can be understood one after another."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import wine_tui

ROOT = Path(wine_tui.__file__).parent.parent


def imported_by(path):
    """Late imports, and those for type checking, count too."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (node.module, *(f"{node.module}.{alias.name}" for alias in node.names))


def test_files_and_table_have_no_circle_of_imports():
    paths = [*ROOT.glob("wine_tui/files/**/*.py"), *ROOT.glob("wine_tui/table/*.py")]
    modules = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
        for path in paths
    }
    needs = {name: set(imported_by(path)) & modules.keys() for name, path in modules.items()}
    order = list(TopologicalSorter(needs).static_order())
    assert order.index("wine_tui.files.readers") < order.index("wine_tui.files.source")
