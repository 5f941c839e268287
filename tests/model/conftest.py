import json
from pathlib import Path

import pytest

from tests.model.weeks import week


@pytest.fixture
def store(command):
    """Fits with these words, saves the result as r.json, and returns its keys."""

    def fit(*words):
        status, out, err = command(*words, "--json")
        assert status == 0, err
        Path("r.json").write_text(out, encoding="utf-8")
        return json.loads(out)

    return fit


@pytest.fixture
def fitted(store):
    return store(week(0), "-k", 3, "--names", "A,B,C")
