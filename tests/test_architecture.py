"""Imports run one way, and the heavy libraries stay where they belong."""

import ast
import subprocess
import sys
from collections import defaultdict
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import wine_tui

PACKAGE = Path(wine_tui.__file__).parent
BASICS = {"arrays", "errors", "limits", "machine", "progress", "sampling", "wording", "__version__"}
# Each may import those before it, and the basics.
LAYERS = (
    "engine structure terminal table files grouping demos features choosing describing "
    "projecting model command report api estimator ui cli"
).split()


@cache
def imports():
    """Each import as the file's path and the imported name, both in parts."""
    found = []
    for path in PACKAGE.rglob("*.py"):
        file = path.relative_to(PACKAGE).with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                start = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                found += [(file, (start + alias.name).split(".")) for alias in node.names]
    return found


def importers(*prefix):
    return {file for file, parts in imports() if tuple(parts[: len(prefix)]) == prefix}


def test_imports_run_one_way():
    for file, parts in imports():
        if parts[0] == "wine_tui" and not file[0].startswith("__"):
            below = LAYERS[: LAYERS.index(file[0]) + 1] if file[0] not in BASICS else []
            assert parts[1] in {*below, *BASICS}, (file, parts)


@pytest.mark.parametrize("package", ["engine", "files", "ui"])
def test_no_two_folders_of_a_package_import_each_other(package):
    folders = {path.name for path in (PACKAGE / package).iterdir() if path.is_dir()}
    needs = defaultdict(set)
    for file, parts in imports():
        if file[0] == package and parts[:2] == ["wine_tui", package]:
            if file[1] in folders and parts[2] in folders - {file[1]}:
                needs[file[1]].add(parts[2])
    assert len(list(TopologicalSorter(needs).static_order())) >= 3


def test_only_the_engines_face_is_imported():
    for file, parts in imports():
        if parts[:2] == ["wine_tui", "engine"] and file[0] != "engine" and len(parts) > 2:
            assert parts[2] in wine_tui.engine.__all__, (file, parts)


def test_only_features_knows_the_coordinates_of_a_column():
    for path in PACKAGE.rglob("*.py"):
        if path.relative_to(PACKAGE).parts[0] != "features":
            assert ".spans()" not in path.read_text(encoding="utf-8"), path


def test_each_library_has_its_place():
    assert {file[0] for file in importers("textual")} == {"ui"}
    assert not {file[1] for file in importers("textual")} & {"state", "plot", "tables"}
    assert {file[0] for file in importers("polars")} <= {
        "table",
        "files",
        "grouping",
        "report",
        "api",
        "estimator",
    }
    assert importers("plotext") == {("ui", "plot", "canvas")}
    assert importers("sklearn") <= {("estimator",)} and not importers("pandas")


@pytest.mark.parametrize(
    "code",
    [
        "from wine_tui import kmeans; kmeans([[1], [2]], 2)",
        "from wine_tui.cli import main; assert main.run_command(['--json']) == 0",
    ],
)
def test_what_is_not_needed_is_not_loaded(code):
    check = "; import sys; assert not {'textual', 'polars', 'plotext', 'jinja2'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code + check], check=True, capture_output=True)


def definitions(kinds):
    """The public classes or functions of each module, and of its public classes."""
    for path in PACKAGE.rglob("*.py"):
        pending = list(ast.parse(path.read_text(encoding="utf-8")).body)
        for node in pending:
            if isinstance(node, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
                if not node.name.startswith("_"):
                    pending += node.body if isinstance(node, ast.ClassDef) else []
                    if isinstance(node, kinds):
                        yield path.relative_to(PACKAGE).as_posix(), node


def names_defined_by(node):
    if isinstance(node, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
        return [node.name]
    if not isinstance(node, ast.Assign | ast.AnnAssign) or "TypeVar" in ast.unparse(node):
        return []
    target = node.targets[0] if isinstance(node, ast.Assign) else node.target
    return [each.id for each in ast.walk(target) if isinstance(each, ast.Name)]


def test_no_two_classes_functions_or_constants_have_one_name():
    files = defaultdict(list)
    for path in PACKAGE.rglob("*.py"):
        for node in ast.parse(path.read_text(encoding="utf-8")).body:
            for name in names_defined_by(node):
                if not name.startswith("_"):
                    files[name].append(path.relative_to(PACKAGE).as_posix())
    assert {name: each for name, each in files.items() if len(each) > 1} == {}


def test_every_public_class_and_function_says_what_it_does():
    everything = definitions(ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef)
    assert [
        f"{file}: {node.name}" for file, node in everything if not ast.get_docstring(node)
    ] == []
