"""Pipes, folders and zipped files as sources of bytes."""

import gzip
import os
import sys
import threading
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

from tests.helpers import table
from wine_tui.errors import DataError
from wine_tui.files import input as inputs
from wine_tui.files import memory
from wine_tui.files.folders import find_inputs
from wine_tui.files.input import InputFile
from wine_tui.files.source import Source

TEXT = b"x,y\n1,2\n9,7\n"


@pytest.fixture
def pipe(tmp_path):
    """Makes a named pipe that gives those bytes once."""

    def make(data):
        path = tmp_path / "pipe"
        os.mkfifo(path)

        def fill():
            with suppress(BrokenPipeError):
                path.write_bytes(data)

        threading.Thread(target=fill, daemon=True).start()
        return str(path)

    return make


def test_a_pipe_can_be_read_again_even_once_it_is_gone(pipe):
    path = pipe(TEXT)
    assert table(path).rows == 2 and InputFile(path).local_path is None
    os.remove(path)
    assert table(path).rows == 2


def test_standard_input_is_read_and_named(monkeypatch, write):
    monkeypatch.setattr(inputs, "_pipes", {})
    with open(write(TEXT)) as file:
        monkeypatch.setattr(sys, "stdin", file)
        assert InputFile("-").read(1) == TEXT
    names = [each.name for each in find_inputs(["-", "data.csv"])]
    assert names == ["standard input", "data.csv"]


def test_a_pipe_that_does_not_fit_in_memory_is_refused(pipe, monkeypatch):
    monkeypatch.setattr(memory, "available", lambda: 30)
    with pytest.raises(DataError, match="came through the pipe"):
        InputFile(pipe(TEXT)).read(1)


def test_a_line_without_an_end_is_refused_once_it_outgrows_memory(write, monkeypatch):
    monkeypatch.setattr(memory, "available", lambda: 1000)
    with pytest.raises(DataError, match="of memory"):
        list(InputFile(write("x" * 5000)).text_pieces(100, None))


def test_a_zipped_file_is_unzipped_once(write, monkeypatch):
    file = InputFile(write(gzip.compress(TEXT * 50), "d.gz"))
    monkeypatch.setattr(gzip.GzipFile, "seek", None)
    assert b"".join(file.text_pieces(40, None)) == TEXT * 50


@pytest.mark.parametrize(("encoding", "named"), [(None, "UTF-8"), ("ascii", "ascii")])
def test_the_encoding_that_failed_is_named(write, encoding, named):
    with pytest.raises(DataError, match=f"^data.csv is not {named} text"):
        table(write(b"x\n\xe9\n"), encoding=encoding)


def test_a_folder_passes_over_markers_and_files_without_rows(write):
    os.makedirs("d/sub.csv")
    for name, text in {"a.csv": TEXT, "b.csv": b"x,y\n", "c.csv": TEXT, "_d.csv": b"?"}.items():
        write(text, f"d/{name}")
    found = table("d")
    assert (found.name, found.rows) == ("d/", 4)
    assert [each.rows for each in Source(paths=("d",)).tables()] == [2, 2]


@pytest.mark.parametrize("read", [Source.load, lambda source: list(source.tables())])
def test_files_without_any_row_say_so(write, read):
    paths = write("x,y\n", "a.csv"), write("x,y\n", "b.csv")
    with pytest.raises(DataError, match=r"no rows of data$"):
        read(Source(paths=paths))
    with pytest.raises(DataError, match="below its header"):
        read(Source(paths=paths[:1]))


def test_an_array_is_read_as_one_block_and_a_folder_of_them_whole():
    Path("d").mkdir()
    for name in ("d/a.npy", "d/b.npy"):
        np.save(name, np.eye(3, dtype=np.float32))
    assert table("d/a.npy").array.dtype == np.float32 and table("d").rows == 6
