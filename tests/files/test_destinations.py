"""Where nothing may be written, and what is said then."""

import errno
import os
from pathlib import Path

import pytest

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
