"""Tables that do not fit in memory: sampling, batches, and how much memory there is."""

import json
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from tests.helpers import clustered, groups, same_grouping, table
from wine_tui.command.repeating import command_of
from wine_tui.demos import Demo
from wine_tui.errors import DataError
from wine_tui.files import load, memory

POINTS, TRUTH = groups([(0, 0), (12, 0), (0, 12)], each=1000)
FRAME = pl.DataFrame(
    {
        "x": POINTS[:, 0].round(2),
        "y": POINTS[:, 1].round(2),
        "kind": np.array(["p", "q", "r"])[TRUTH],
    }
)
WRITERS = {
    ".csv": FRAME.write_csv,
    ".parquet": FRAME.write_parquet,
    ".jsonl": FRAME.write_ndjson,
    ".npy": lambda path: np.save(path, POINTS),
}
READERS = {".csv": pl.read_csv, ".parquet": pl.read_parquet, ".jsonl": pl.read_ndjson}


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(load, "BATCH_BYTES", 12_000)
    monkeypatch.setattr(load, "PREVIEW_BYTES", 12_000)


@pytest.mark.parametrize("ending", WRITERS)
def test_a_sample_is_the_same_however_the_file_is_cut(ending, monkeypatch):
    WRITERS[ending](path := f"d{ending}")
    at_once = table(path, sample=200)
    monkeypatch.setattr(load, "BATCH_BYTES", 12_000)
    in_batches = table(path, sample=200)
    assert in_batches.sampled.rows.tolist() == at_once.sampled.rows.tolist()
    assert np.allclose(in_batches.columns[0].values, POINTS[at_once.sampled.rows, 0], atol=0.01)
    assert (in_batches.rows, in_batches.sampled.total) == (200, 3000)
    assert np.bincount(TRUTH[at_once.sampled.rows]).min() > 45


@pytest.mark.parametrize(
    ("source", "target"),
    [(".csv", ".parquet"), (".parquet", ".csv"), (".jsonl", ".jsonl"), (".parquet", ".parquet")],
)
def test_every_row_is_labelled_from_a_sample_and_by_apply(command, small_batches, source, target):
    WRITERS[source](path := f"d{source}")
    status, out, err = command(path, "-k", 3, "--sample", 300, "--json", "-o", f"a{target}")
    assert (status, json.loads(out)["sample"]) == (0, {"rows": 300, "of": 3000})
    assert "sample of 300 of 3,000" in err
    saved = READERS[target](f"a{target}")
    assert saved.drop("cluster").equals(FRAME) and same_grouping(saved["cluster"], TRUTH)

    Path("r.json").write_text(out)
    status, out, _ = command(path, "--apply", "r.json", "--json", "-o", f"b{target}")
    assert (status, json.loads(out)["rows"], json.loads(out)["sizes"]) == (0, 3000, [1000] * 3)
    assert READERS[target](f"b{target}").equals(saved)


def test_a_late_word_or_key_reaches_every_batch(write, command, small_batches):
    write(FRAME.write_csv() + "oops,1.5,p\n")
    assert command("data.csv", "-k", 3, "--sample", 300, "-o", "o.parquet")[0] == 0
    assert pl.read_parquet("o.parquet")["x"][-1] == "oops"
    write(FRAME.write_ndjson() + '{"x": 1.5, "late": 7}\n', "d.jsonl")
    assert command("d.jsonl", "-k", 3, "--sample", 300, "-o", "o.csv")[0] == 0
    assert pl.read_csv("o.csv", infer_schema_length=None)["late"].drop_nulls().to_list() == [7]


def test_a_table_that_does_not_fit_is_sampled_and_the_command_says_so(monkeypatch, small_batches):
    FRAME.write_csv("d.csv")
    monkeypatch.setattr(memory, "available", lambda: 100_000)
    result = clustered("d.csv", k=3)
    rows = result.features.table.rows
    assert 10 <= rows < 3000 and command_of(result).endswith(f"--sample {rows}")
    assert sum(len(batch.fit.labels) for batch in result.batches()) == 3000


def test_a_demo_beyond_the_memory_is_refused():
    with pytest.raises(DataError, match="GB of memory"):
        Demo(points=10**13).load()


@pytest.mark.parametrize(("sample", "rows"), [(1000, 60), (40, 40)])
def test_a_sample_is_of_the_rows_that_meet_the_condition(command, small_batches, sample, rows):
    FRAME.with_columns(rare=pl.int_range(3000) % 50 == 0).write_csv("d.csv")
    status, out, _ = command(
        "d.csv", "-k", 3, "--sample", sample, "--where", "rare", "--json", "-o", "o.csv"
    )
    assert (status, sum(json.loads(out)["sizes"])) == (0, rows)
    saved = pl.read_csv("o.csv")
    assert saved["cluster"].is_not_null().equals(saved["rare"], check_names=False)
    assert "no row meets" in command("d.csv", "--sample", sample, "--where", "x > 99")[2]


def test_later_batches_are_read_as_the_sample_was(command, small_batches):
    FRAME.with_columns(region=np.array(["APAC", "EU", "NA"])[TRUTH]).write_csv("d.csv")
    options = ("-k", 2, "--sample", 300, "--where", "region = 'NA'", "-o", "o.csv")
    assert command("d.csv", *options)[0] == 0
    assert pl.read_csv("o.csv")["cluster"].is_not_null().to_list() == (TRUTH == 2).tolist()


def test_a_total_takes_no_place_in_a_sample(write):
    rows = [f"s{n},{n % 7 + 1},{n % 5 + 1}" for n in range(35)]
    path = write("\n".join(["shop,a,b", *rows, "Total,140,105"]))
    found = table(path, sample=30, where="a > 5 or a is null")
    assert (found.rows, found.sampled.meeting) == (10, 10)
    assert table(path, sample=34).summary_rows.tolist() == [33]
