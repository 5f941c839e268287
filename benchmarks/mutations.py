"""Tests the tests: makes one small change at a time in a copy, and lists those that pass."""

import argparse
import ast
import os
import random
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).parents[1]
AREAS = {
    "features": ("features/*.py features/encoders/*.py", "features choosing describing model"),
    "choosing": ("choosing/*.py structure/*.py", "structure choosing features"),
    "table": ("table/*.py", "table files grouping"),
    "files": ("files/**/*.py", "files table"),
    "drift": ("model/drift.py model/baseline.py model/refit*.py", "model"),
}
"""For each area, its source files and the folders of tests that should notice a change there."""
OPPOSITES = {
    ast.Lt: ast.GtE,
    ast.LtE: ast.Gt,
    ast.Gt: ast.LtE,
    ast.GtE: ast.Lt,
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
    ast.In: ast.NotIn,
    ast.NotIn: ast.In,
}


def changes(tree: ast.Module) -> Iterator[tuple[ast.expr, str]]:
    """A comparison reversed, `and` for `or`, a branch never taken, or a threshold doubled."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Compare) and (opposite := OPPOSITES.get(type(node.ops[0]))):
            yield (
                node,
                ast.unparse(ast.Compare(node.left, [opposite(), *node.ops[1:]], node.comparators)),
            )
        elif isinstance(node, ast.BoolOp):
            other = ast.Or() if isinstance(node.op, ast.And) else ast.And()
            yield node, ast.unparse(ast.BoolOp(other, node.values))
        elif isinstance(node, ast.If) and ast.unparse(node.test) != "TYPE_CHECKING":
            yield node.test, "False"
    for node in tree.body:
        if isinstance(node, ast.Assign) and type(getattr(node.value, "value", None)) is float:
            yield node.value, repr(2 * node.value.value)


def mutated(text: str, node: ast.expr, new: str) -> str:
    lines = [line.encode() for line in text.splitlines(keepends=True)]
    start, end = (
        lines[node.lineno - 1][: node.col_offset],
        lines[node.end_lineno - 1][node.end_col_offset :],
    )
    return b"".join(
        [*lines[: node.lineno - 1], start, f"({new})".encode(), end, *lines[node.end_lineno :]]
    ).decode()


def is_caught(source: Path, path: Path, node: ast.expr, new: str, folders: str) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(shutil.copytree(source, Path(folder, "copy")))
        text = (copy / path).read_text()
        (copy / path).write_text(mutated(text, node, new))
        tests = [f"tests/{each}" for each in folders.split()]
        command = [sys.executable, "-m", "pytest", "-n0", "-qx", *tests]
        try:
            environment = os.environ | {"PYTHONPATH": str(copy)}
            caught = (
                subprocess.run(
                    command, cwd=copy, env=environment, capture_output=True, timeout=240
                ).returncode
                == 1
            )
        except subprocess.TimeoutExpired:
            caught = True
    old, outcome = (
        " ".join(ast.get_source_segment(text, node).split()),
        ("SURVIVED", "caught")[caught],
    )
    print(f"{outcome} {path}:{node.lineno}: {old} -> {new}", flush=True)
    return caught


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("areas", nargs="*", help=f"of {', '.join(AREAS)} (default: all)")
    parser.add_argument("--each", type=int, default=12, help="changes in each area")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(options.jobs) as pool:
        ignored = shutil.ignore_patterns(".*", "screenshots")
        source = Path(shutil.copytree(ROOT, Path(folder, "source"), ignore=ignored))
        chosen = []
        for area in options.areas or AREAS:
            patterns, folders = AREAS[area]
            paths = sorted(
                path for each in patterns.split() for path in source.glob(f"wine_tui/{each}")
            )
            possible = [
                (source, path.relative_to(source), *change, folders)
                for path in paths
                for change in changes(ast.parse(path.read_text()))
            ]
            chosen += random.Random(options.seed).sample(possible, options.each)
        caught = list(pool.map(lambda each: is_caught(*each), chosen))
    print(f"{sum(caught)} of {len(caught)} were caught.")


if __name__ == "__main__":
    main()
