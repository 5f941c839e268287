import pytest

from wine_tui.files import load


@pytest.fixture
def save(command, monkeypatch):
    """Saves a file's rows under a name. For an odd seed, that is done in small batches."""

    def run(path, name, seed=0):
        batched = ("--sample", 12) if seed % 2 else ()
        if batched:
            monkeypatch.setattr(load, "BATCH_BYTES", 3000 if path == "d" else 300)
        status, _, err = command(path, "-k", 2, "--columns", "x,y", "-o", name, *batched)
        assert status == 0, err
        return name

    return run
