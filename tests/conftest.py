import json

import pytest
from hypothesis import settings

from wine_tui.cli import main as cli

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture
def write(tmp_path):
    """Writes text or bytes to a file, and returns its path as a string."""

    def write_file(content, name="data.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return str(path)

    return write_file


@pytest.fixture
def command(capsysbinary):
    """Runs the command line in this process, and returns its status, output and errors."""

    def run(*words):
        status = cli.run_command([str(word) for word in words])
        out, err = capsysbinary.readouterr()
        return status, out.decode(), err.decode()

    return run


@pytest.fixture
def result(command):
    """The JSON of a command that must succeed."""

    def run(*words):
        status, out, err = command(*words, "--json")
        assert status == 0, err
        return json.loads(out)

    return run


@pytest.fixture(autouse=True)
def plain_surroundings(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLORTERM", "truecolor")
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    for name in ("NO_COLOR", "TEXTUAL_THEME", "POLARS_MAX_THREADS"):
        monkeypatch.delenv(name, raising=False)
