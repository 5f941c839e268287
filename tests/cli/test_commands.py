"""Options in; summaries, JSON, files and errors out."""

import csv
import os
import re
import shlex
import subprocess
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from tests.terminal import WINE_TUI
from wine_tui import __version__
from wine_tui.files.writers import destination

GAPPY = "a,b\n0,0\n1,1\nNA,5\n10,0\n11,1\n"


def rows_of(path, separator=","):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.reader(file, delimiter=separator))


@pytest.fixture
def spend(write):
    rng = np.random.default_rng(0)
    values = rng.lognormal(rng.integers(3, size=(200, 1)) * [1, 2, -1], 0.6).round(3)
    cells = [[str(value) for value in row] for row in values]
    cells[5][1] = "NA"
    return write("food,fuel,fun\n" + "\n".join(map(",".join, cells)))


def test_the_summary_is_the_default_without_a_terminal(command):
    status, out, err = command()
    assert (status, err) == (0, "")
    assert "8,000 rows × 3 · unscaled · K=8 · auto start · seed 0" in out
    assert "Converged" in out and out.count("1,000   12.5%  ") == 8
    rules = re.findall(r"rule: (.*) \(catches 100%, 100% pure\)", out)
    assert ["X > 0", "Y > 0", "Z > 0"] in [sorted(rule.split(" and ")) for rule in rules]
    assert command("--no-ui", "--ascii")[1].isascii()


def test_version_and_help(command):
    assert command("--version")[:2] == (0, f"wine-tui {__version__}\n")
    assert "--max-iter" in command("--help")[1]


def test_json_has_centroids_in_the_files_units_and_inertia_in_the_scaled_space(write, result):
    found = result(
        write("a,b,name\n0,100,x\n2,100,y\n10,300,z\n12,300,w\n"), "-k", 2, "--scale", "standard"
    )
    assert np.allclose(found["centroids"], [[1, 100], [11, 300]])
    assert found["inertia"] == pytest.approx(4 / 26)
    assert {key: found[key] for key in ("k", "rows", "rows_skipped", "sizes", "converged")} == {
        "k": 2, "rows": 4, "rows_skipped": 0, "sizes": [2, 2], "converged": True,
    }  # fmt: skip
    assert (found["columns"], found["columns_skipped"]) == (["a", "b"], {"name": "text"})


def test_one_command_prints_the_same_bytes_with_any_threads(command, spend):
    assert command(spend, "--json")[1] == command(spend, "--json", "--threads", 1)[1]


def test_a_file_chooses_its_k_and_is_compared_with_its_label(write, result):
    rng = np.random.default_rng(0)
    rows = [f"{'abc'[n % 3]},{n % 3 * 9 + rng.normal():.2f},{rng.normal():.2f}" for n in range(150)]
    found = result(write("\n".join(rows)), "--label", "c1", "--scale", "none")
    assert (found["k"], found["clear_clusters"], found["adjusted_rand"]) == (3, True, 1)
    scores = found["scores"]
    assert [score["k"] for score in scores[:9]] == list(range(2, 11))
    assert max(scores, key=lambda score: score["silhouette"])["k"] == 3


def test_the_iteration_limit_is_said(command, result):
    words = ("--init", "random", "--max-iter", 1)
    assert "Hit the limit of 1 iteration" in command(*words)[1]
    assert result(*words)["converged"] is False


def test_log_takes_the_logarithm_of_skewed_columns_only(write, result):
    even, skewed = np.linspace(0, 9, 50).round(2), np.geomspace(1, 1e5, 50).round(2)
    path = write("even,skewed\n" + "\n".join(f"{a},{b}" for a, b in zip(even, skewed, strict=True)))
    assert result(path, "-k", 1, "--scale", "log")["scaling"]["log_shifts"] == [0, 1]


def test_unit_clusters_by_direction(write, result):
    found = result(write("a,b\n1,0\n100,1\n0,1\n1,100\n"), "-k", 2, "--scale", "unit")
    assert found["centroids"] == [[50.5, 0.5], [0.5, 50.5]]


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        ("missing.csv", 1, "cannot read missing.csv"),
        ("data.csv -k 6", 1, "more than the 5 rows"),
        ("data.csv -k 6..9", 1, "more than the 5 rows"),
        ("data.csv --where a>99", 1, "no row meets"),
        ("data.csv -k 2 --names a,b,c", 1, "only 2 clusters"),
        ("data.csv --weight a=0", 2, "--exclude leaves"),
        ("data.csv --treat a=big", 2, "one of 'number', 'log'"),
        ("data.csv --distances", 2, "name a file with -o"),
        ("data.csv --init rows:1,2 -k 3", 2, "must be 2"),
        ("data.csv --exclude a,b", 1, "no column is left"),
        ("data.csv --label z", 1, "no column 'z'"),
        ("data.csv -o data.csv --force", 1, "is the input"),
        ("data.csv -o no/out.csv", 1, "no folder"),
        ("data.csv -o out.doc", 1, "cannot tell the format"),
        ("data.csv -o x.csv --centroids ./x.csv", 1, "same file"),
        ("missing.csv -o no/out.csv", 1, "no folder"),
        ("data.csv --apply data.csv", 1, "not JSON"),
        ("-k 0", 2, "whole number from 1"),
        ("-k 9..3", 2, "range such as"),
        ("-k 1025", 2, "limit for K is 1,024"),
        ("--seed -1", 2, "--seed"),
        ("--skip 1", 2, "needs a FILE"),
        ("data.csv --points 5", 2, "for the demo"),
        ("data.csv --encoding klingon", 2, "unknown encoding"),
        ("data.csv --apply r.json -k 2", 2, "fits nothing"),
        ("--json -o -", 2, "standard output"),
        ("--json --report -", 2, "standard output"),
        ("--xyzzy", 2, "no option --xyzzy; --help"),
        ("data.csv --colums=a", 2, "the nearest is --columns"),
    ],
)
def test_an_error_is_one_line_with_its_status(write, command, words, status, cause):
    write(GAPPY)
    found, out, err = command(*words.split())
    assert (found, out, err.count("\n")) == (status, "", 1)
    assert cause in err
    assert (os.listdir(), Path("data.csv").read_text()) == (["data.csv"], GAPPY)


def test_every_row_is_saved_and_one_left_out_has_no_cluster(write, command):
    status, _, err = command(
        write(GAPPY),
        "-k",
        2,
        "--scale=none",
        "--missing=drop",
        "-o",
        "o.csv",
        "--centroids",
        "c.tsv",
    )
    assert status == 0 and "1 row with missing values" in err
    assert Path("o.csv").read_text() == "a,b,cluster\n0,0,1\n1,1,1\nNA,5,\n10,0,2\n11,1,2\n"
    assert Path("c.tsv").read_text() == "cluster\ta\tb\tsize\n1\t0.5\t0.5\t2\n2\t10.5\t0.5\t2\n"
    command(
        "data.csv", "-k", 2, "--scale=none", "--missing=drop", "-o", "o.npy", "--centroids", "c.npy"
    )
    assert np.load("o.npy").tolist() == [0, 0, -1, 1, 1]
    assert np.load("c.npy").tolist() == [[0.5, 0.5], [10.5, 0.5]]


def test_cells_are_saved_as_typed_and_an_old_cluster_column_stays(write, command):
    text = "code;Cluster;v\n007;x;1,50\n012;y;1,70\n013;z; 9,50 €\nTotal;;12,70\n"
    out = command(write(text), "-k", 2, "-o", "-", "--centroids", "c.csv")[1]
    assert out == (
        "code;Cluster;v;cluster_2\n007;x;1,50;1\n012;y;1,70;1\n013;z; 9,50 €;2\nTotal;;12,70;\n"
    )
    assert rows_of("c.csv", ";")[2][1].startswith("9,")


def test_formulas_are_saved_as_text_and_numbers_as_they_are(write, command):
    cells = ["=1+1", "@x", "+cmd|a", "-2+3", " =A1", "-3", '"-1,5"', "-$3.50", "-", "word", "more"]
    path = write("=name,v\n" + "\n".join(f"{cell},{n * n}" for n, cell in enumerate(cells)))
    assert "before 6 cells" in command(path, "-k", 2, "-o", "o.csv")[2]
    assert [row[0] for row in rows_of("o.csv")] == [
        "'=name", "'=1+1", "'@x", "'+cmd|a", "'-2+3", "' =A1",
        "-3", "-1,5", "-$3.50", "-", "word", "more",
    ]  # fmt: skip
    command(path, "-k", 2, "-o", "o.parquet")
    saved = pl.read_parquet("o.parquet")
    assert (saved["=name"][0], saved["v"][3], saved.columns[-1]) == ("=1+1", 9, "cluster")


def test_the_demo_and_parquet_rows_are_saved(command):
    command("--points", 50, "-o", "demo.parquet")
    assert pl.read_parquet("demo.parquet")["cluster"].to_list() == sorted([*range(1, 9)] * 50)
    command("demo.parquet", "-k", 8, "-o", "again.csv")
    assert rows_of("again.csv")[0] == ["X", "Y", "Z", "cluster", "cluster_2"]


def test_a_file_is_replaced_only_by_force_and_keeps_its_permissions(write, command):
    old = Path(write("old", "o.csv"))
    old.chmod(0o600)
    assert "--force" in command("-o", "o.csv")[2] and old.read_text() == "old"
    assert command("-o", "o.csv", "--force")[0] == 0
    assert old.read_text().startswith("X,Y,Z,cluster") and old.stat().st_mode & 0o777 == 0o600


def test_a_link_to_the_input_is_not_replaced(write, command):
    os.symlink(write(GAPPY), "link.csv")
    assert "is the input" in command("data.csv", "-o", "link.csv", "--force")[2]


@pytest.mark.parametrize(
    ("error", "status"), [(OSError(28, "No space left"), 1), (KeyboardInterrupt(), 130)]
)
def test_a_failed_write_leaves_the_old_file_and_no_other(
    write, command, monkeypatch, error, status
):
    def fail(_):
        raise error

    write("old", "o.csv")
    monkeypatch.setattr(destination.os, "fsync", fail)
    assert command("-o", "o.csv", "--force")[0] == status
    assert (os.listdir(), Path("o.csv").read_text()) == (["o.csv"], "old")


def test_standard_input_is_read_and_a_closed_pipe_is_quiet():
    done = subprocess.run(
        [WINE_TUI, "-", "-k2", "--missing=drop", "-o", "-"],
        input=GAPPY,
        capture_output=True,
        text=True,
    )
    assert done.stdout.splitlines()[3] == "NA,5,"
    shell = f"set -o pipefail; {shlex.quote(WINE_TUI)} --points 20000 -o - | head -1"
    done = subprocess.run(["bash", "-c", shell], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "X,Y,Z,cluster\n")
    assert done.stderr == "K=8: separate groups, with clear gaps between them.\n"


@pytest.mark.parametrize(("redirection", "in_file"), [("", 0), ("| cat", 0), ("> out.txt", 1)])
def test_a_terminal_shows_the_notes_once(write, redirection, in_file):
    write("id,x\n1,1.5\n2,2.5\n3,8.5\n4,9.5\n")
    out = Path(write("", "out.txt"))
    screen, terminal = os.openpty()
    shell = f"{shlex.quote(WINE_TUI)} data.csv -k 2 --no-ui {redirection}"
    subprocess.run(["bash", "-c", shell], stdout=terminal, stderr=terminal, check=True)
    os.close(terminal)
    shown = b""
    with open(screen, "rb", buffering=0) as file, suppress(OSError):  # Linux ends it with an error
        while piece := file.read(4096):
            shown += piece
    assert (shown.count(b"Left out"), out.read_text("utf-8").count("Left out")) == (1, in_file)


def test_control_characters_never_reach_the_terminal(write, command):
    _, out, err = command(write("a\x1b[31m,b\x07,t\x9b\n1,2,x\n5,9,y\n"), "-k", 2)
    assert "a\\x1b[31m" in out and not {"\x1b", "\x07", "\x9b"} & set(out + err)


def test_parquet_columns_without_a_text_form_are_saved(command):
    odd = {"tags": [[1], [2, 3]], "took": [timedelta(1), None], "raw": [b"\xff", b"a"]}
    pl.DataFrame({"n": [1, 5], **odd}).write_parquet("in.parquet")
    assert command("in.parquet", "-k", 2, "-o", "-")[1].splitlines()[2] == '5,"[2, 3]",,61,2'


def test_parquet_columns_keep_their_types(command):
    table = pl.DataFrame({"text": ["1.10", "+3", "7"], "flag": [True, False, True], "n": [1, 5, 9]})
    table.write_parquet("in.parquet")
    assert command("in.parquet", "-k", 2, "--columns", "flag", "-o", "out.parquet")[0] == 0
    assert pl.read_parquet("out.parquet").equals(table.with_columns(cluster=pl.Series([1, 2, 1])))


def test_names_distances_and_a_condition_reach_the_saved_rows(write, command):
    path = write("land,v\nPeru,0\nQatar,900\nChad,2\nFiji,10\n")
    words = (
        "-k",
        2,
        "--scale=none",
        "--where",
        "land <> 'Qatar'",
        "--names",
        "=Low",
        "--distances",
    )
    assert command(path, *words, "-o", "-")[1].splitlines() == [
        "land,v,cluster,cluster_name,distance,unusual",
        "Peru,0,1,'=Low,1.0,false",
        "Qatar,900,,,,",
        "Chad,2,1,'=Low,1.0,false",
        "Fiji,10,2,,0.0,false",
    ]


def test_files_are_whole_although_the_reader_of_standard_output_has_left():
    shell = (
        f"set -o pipefail; {shlex.quote(WINE_TUI)} --points 20000 -o - --centroids c.csv | head -1"
    )
    assert subprocess.run(["bash", "-c", shell], capture_output=True).returncode == 0
    assert len(rows_of("c.csv")) == 9


@pytest.mark.parametrize("closed", ["2>&-", "2>/dev/full"])
def test_a_closed_standard_error_costs_no_output(write, closed):
    shell = f"{shlex.quote(WINE_TUI)} {write(GAPPY)} -k 2 -o o.csv {closed}"
    assert subprocess.run(["bash", "-c", shell]).returncode == 0 and len(rows_of("o.csv")) == 6


@pytest.mark.parametrize(
    "output", ["-o - > o.csv", "--json > r.json", "-k 30 > s.txt", "-o o.parquet"]
)
def test_output_that_is_cut_short_is_a_failure_even_unbuffered(output):
    shell = f"ulimit -f 1; PYTHONUNBUFFERED=1 {shlex.quote(WINE_TUI)} --points 50 {output}"
    done = subprocess.run(["bash", "-c", shell], capture_output=True, text=True)
    assert done.returncode == 1 and "File too large" in done.stderr


@pytest.mark.parametrize(("allowed", "mode"), [(True, 0o640), (False, 0o600)])
def test_a_replaced_file_keeps_its_group_or_is_no_more_readable(
    write, command, monkeypatch, allowed, mode
):
    old = Path(write("old", "o.csv"))
    other = next((group for group in os.getgroups() if group != old.stat().st_gid), 4321)
    try:
        os.chown(old, -1, other)
    except PermissionError:
        pytest.skip("this user has only one group")
    old.chmod(0o640)
    if not allowed:
        monkeypatch.setattr(destination.os, "chown", lambda *_: None)
    assert command("-o", "o.csv", "--force")[0] == 0
    assert (old.stat().st_gid == other, old.stat().st_mode & 0o777) == (allowed, mode)
