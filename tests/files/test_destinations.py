"""Where nothing may be written, and what is said then."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import polars as pl
import pyarrow.parquet as pq
import pytest

import wine_tui
from wine_tui.errors import DataError
from wine_tui.files.writers import destination


@pytest.mark.parametrize("path", ["here.csv", "new.csv/"])
def test_a_folder_is_no_destination(path):
    os.mkdir("here.csv")
    with pytest.raises(DataError, match="is a folder"):
        destination.check(path, [".csv"], [], force=True)


def test_a_pipe_is_never_replaced():
    os.mkfifo("pipe.csv")
    with pytest.raises(DataError, match="not a regular file"):
        destination.check("pipe.csv", [".csv"], [], force=True)


def test_a_file_that_appears_meanwhile_is_kept():
    with pytest.raises(DataError, match="appeared"), destination.writing("o.csv", force=False):
        Path("o.csv").write_text("theirs")
    assert os.listdir() == ["o.csv"] and Path("o.csv").read_text() == "theirs"


def test_a_failure_names_its_cause_plainly():
    full = OSError(errno.ENOSPC, "No space left")
    refused = pytest.raises(DataError, match=r"o\.csv: No space left;")
    with refused, destination.writing("o.csv", force=False):
        raise full


def test_a_failure_in_writing_the_last_batch_leaves_no_file(command, monkeypatch):
    def fail(*_):
        raise OSError(28, "No space left")

    pl.DataFrame({"x": [1, 9]}).write_csv("d.csv")
    monkeypatch.setattr(pq.ParquetWriter, "write_table", fail)
    assert command("d.csv", "-k", 2, "-o", "o.parquet")[0] == 1 and os.listdir() == ["d.csv"]


def test_a_signal_while_a_workbook_is_saved_leaves_nothing(write, tmp_path):
    path = write("x,y\n1,2\n9,7\n")
    code = (
        "import os, signal; from wine_tui.files.writers import workbook;"
        "workbook._styles = lambda _: signal.raise_signal(signal.SIGTERM);"
        "from wine_tui.cli.main import main; main()"
    )
    root = str(Path(wine_tui.__file__).parents[1])
    environment = {**os.environ, "PYTHONPATH": root, "TMPDIR": str(tmp_path)}
    ended = subprocess.run([sys.executable, "-c", code, path, "-k2", "-oo.xlsx"], env=environment)
    assert (ended.returncode, os.listdir(tmp_path)) == (143, ["data.csv"])
