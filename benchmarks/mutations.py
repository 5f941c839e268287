"""Tests the tests: makes one small change at a time in a copy, and lists those that pass.

The tests first run once under coverage, so that a change needs only those that reach its line. The
tests of the app and of whole processes are left out, so the share that is caught is a lower bound.
"""

import argparse
import ast
import multiprocessing
import os
import queue
import random
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from importlib.util import cache_from_source
from pathlib import Path

import pytest
from coverage import CoverageData

ROOT = Path(__file__).parents[1]
AREAS = {
    "features": "features/**/*.py",
    "choosing": "choosing/*.py structure/*.py",
    "table": "table/*.py",
    "files": "files/**/*.py",
    "drift": "model/drift.py model/baseline.py model/refit.py",
}
TESTED = "choosing cli command describing features files grouping model report structure table"
FIRST_TESTS, TESTS_AT_A_TIME = 8, 300
TIMEOUT = 120
FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload("hypothesis numpy openpyxl pandas polars pytest xlsxwriter".split())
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


def run_tests(copy: Path, tests: list[str]) -> None:
    """In a forked process, which has the slow libraries already."""
    os.chdir(copy)
    os.environ["PYTHONPATH"] = sys.path[0] = str(copy)
    for output in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), output)
    os._exit(pytest.main(["-n0", "-x", "--tb=no", *tests]))


def fails(copy: Path, tests: list[str]) -> bool:
    """A change that hangs the tests, or crashes them, is caught too."""
    process = FORKS.Process(target=run_tests, args=(copy, tests))
    process.start()
    process.join(TIMEOUT)
    process.kill()
    return process.exitcode != 0


def tests_by_line(copy: Path) -> dict[Path, dict[int, list[str]]]:
    folders = [f"tests/{each}" for each in [*TESTED.split(), "test_api.py"]]
    command = [sys.executable, "-m", "pytest", "--cov=wine_tui", "--cov-context=test", *folders]
    environment = os.environ | {"PYTHONPATH": str(copy)}
    subprocess.run(command, cwd=copy, env=environment, capture_output=True, check=True)
    data = CoverageData(copy / ".coverage")
    data.read()
    return {
        Path(file).relative_to(copy): {
            line: [each.rpartition("|")[0] for each in contexts if each]
            for line, contexts in data.contexts_by_lineno(file).items()
        }
        for file in data.measured_files()
    }


def telling_line(tree: ast.Module, node: ast.expr, new: str) -> int:
    """The line that a test must reach: for a branch that is taken less often, its first."""
    takes_less = new == "False" or isinstance(getattr(node, "op", None), ast.Or)
    for branch in ast.walk(tree):
        if isinstance(branch, ast.If) and branch.test is node and takes_less:
            return branch.body[0].lineno
    return node.lineno


def likeliest_tests(line: int, node: ast.expr, by_line: dict[int, list[str]]) -> list[str]:
    """Those that reach the line, or for a constant the file: first those that reach rare lines."""
    rarity = Counter()
    for other, tests in by_line.items():
        for test in tests:
            rarity[test] += 1 / len(tests) / (10 + abs(other - line))
    own = rarity if isinstance(node, ast.Constant) else by_line.get(line, ())
    return sorted(set(own), key=lambda test: (-rarity[test], test))


def rewrite(path: Path, text: str) -> None:
    """Python would trust the old bytecode of a file of the same size and second."""
    path.write_text(text)
    Path(cache_from_source(path)).unlink(missing_ok=True)


def is_caught(copy: Path, path: Path, node: ast.expr, new: str, tests: list[str]) -> bool:
    text = (copy / path).read_text()
    rewrite(copy / path, mutated(text, node, new))
    rest = sorted(tests[FIRST_TESTS:], key=lambda test: test.split("/")[1] != path.parts[1])
    later = [rest[at : at + TESTS_AT_A_TIME] for at in range(0, len(rest), TESTS_AT_A_TIME)]
    caught = any(fails(copy, some) for some in (tests[:FIRST_TESTS], *later) if some)
    rewrite(copy / path, text)
    old = " ".join(ast.get_source_segment(text, node).split())
    print(f"{'caught' if caught else 'SURVIVED'} {path}:{node.lineno}: {old} -> {new}", flush=True)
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
        reaching, chosen, trees, copies = tests_by_line(source), [], {}, queue.SimpleQueue()
        for job in range(options.jobs):
            copies.put(Path(shutil.copytree(source, Path(folder, str(job)))))
        named = {test for lines in reaching.values() for tests in lines.values() for test in tests}
        assert not fails(source, ["--collect-only", *named]), "every change would seem to be caught"
        for area in options.areas or AREAS:
            patterns = AREAS[area].split()
            paths = sorted(path for each in patterns for path in source.glob(f"wine_tui/{each}"))
            trees |= {path.relative_to(source): ast.parse(path.read_text()) for path in paths}
            own = [path.relative_to(source) for path in paths]
            possible = [(path, *change) for path in own for change in changes(trees[path])]
            chosen += random.Random(options.seed).sample(possible, min(options.each, len(possible)))

        def run(path: Path, node: ast.expr, new: str) -> bool:
            copy = copies.get()
            tests = likeliest_tests(telling_line(trees[path], node, new), node, reaching[path])
            caught = is_caught(copy, path, node, new, tests)
            copies.put(copy)
            return caught

        caught = list(pool.map(lambda each: run(*each), chosen))
    print(f"{sum(caught)} of {len(caught)} were caught.")


if __name__ == "__main__":
    main()
