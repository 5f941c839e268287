"""Every Python example in the manual runs, and does what its page says."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import polars as pl
import pytest

ROOT = Path(__file__).parent.parent


def example(page):
    """A page's Python blocks as one program, but for those under a comment `not run`."""
    text = (ROOT / page).read_text("utf-8")
    blocks = re.findall(r"(<!-- not run.*\n+)?```python\n((?s:.*?))```", text)
    return "\n".join(code for excused, code in blocks if not excused)


def run(page):
    names = {"__name__": "__main__"}
    exec(example(page), names)
    return names


@pytest.fixture(autouse=True)
def docs_beside(plain_surroundings):
    shutil.copytree(ROOT / "docs", "docs")


TESTED_BELOW = {"docs/python.md", "docs/arrays.md", "docs/scikit-learn.md", "docs/dask.md"}
PAGES = {"README.md", *(f"docs/{page.name}" for page in (ROOT / "docs").glob("*.md"))}


@pytest.mark.parametrize("page", sorted(filter(example, PAGES - TESTED_BELOW)))
def test_the_other_pages_examples_run(page):
    assert run(page).keys() - {"__name__", "__builtins__"}


def test_clustering_a_table():
    names = run("docs/python.md")
    assert names["found"].k == 4 and not names["drift"].drifted
    assert names["shops"]["cluster"].tolist() == names["labels"].tolist()
    assert names["again"].labels.tolist() == names["labels"].tolist()
    assert names["customers"]["cluster"].to_list() == [1] * 40 + [0] * 160


def test_clustering_an_array():
    assert set(run("docs/arrays.md")["labels"]) == set(range(8))


def test_the_estimator():
    names = run("docs/scikit-learn.md")
    assert set(names["labels"]) == {0, 1, 2, 3} and names["search"].best_score_ > 0.9
    assert list(names["distances"])[:2] == ["tablekmeans0", "tablekmeans1"]


def test_dasks_worker_processes_give_the_labels_of_apply(command, monkeypatch):
    Path("example.py").write_text(example("docs/dask.md"))
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    done = subprocess.run([sys.executable, "example.py"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    parts = [f"labelled/part.{at}.parquet" for at in range(len(list(Path("labelled").iterdir())))]
    assert len(parts) > 2
    assert command("docs/shops.csv", "--apply", "shops.json", "-o", "applied.npy")[0] == 0
    assert pl.read_parquet(parts)["cluster"].to_list() == np.load("applied.npy").tolist()
