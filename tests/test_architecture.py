"""Imports run one way, and the heavy libraries stay where they belong."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import wine_tui

PACKAGE = Path(wine_tui.__file__).parent
BASICS = {"arrays", "errors", "limits", "wording"}
MAY_IMPORT = {"engine": BASICS, "data": BASICS, "analysis": BASICS | {"engine"}}


def imports():
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                start = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                for alias in node.names:
                    yield path.relative_to(PACKAGE).as_posix(), (start + alias.name).split(".")


def importers(*prefix):
    return {file for file, parts in imports() if tuple(parts[: len(prefix)]) == prefix}


def test_imports_run_one_way():
    for file, parts in imports():
        layer = file.split("/")[0]
        if parts[0] == "wine_tui" and layer in MAY_IMPORT:
            assert parts[1] in MAY_IMPORT[layer] | {layer}, (file, parts)
    assert {file.split("/")[0] for file in importers("wine_tui", "ui")} == {"ui", "cli.py"}


def test_each_library_has_its_place():
    assert {file.split("/")[0] for file in importers("textual")} == {"ui"}
    assert not any(
        file.startswith(("ui/state", "ui/plot", "ui/sheets")) for file in importers("textual")
    )
    assert {file.split("/")[0] for file in importers("polars")} == {"data"}
    assert importers("plotext") == {"ui/plot/canvas.py"}
    assert not importers("sklearn")


@pytest.mark.parametrize(
    "code",
    [
        "from wine_tui import kmeans; kmeans([[1], [2]], 2)",
        "from wine_tui.cli import main as cli; cli.run(['--json'])",
    ],
)
def test_what_is_not_needed_is_not_loaded(code):
    check = "; import sys; assert not {'textual', 'polars', 'plotext'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code + check], check=True, capture_output=True)
