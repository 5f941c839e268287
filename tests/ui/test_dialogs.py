"""The views and dialogs."""

import asyncio
import json
import os
import threading
from pathlib import Path

import numpy as np
import pytest

from tests.driving import started
from wine_tui.command.repeating import command_of
from wine_tui.table.records import Records
from wine_tui.ui.state.dialogs import paths
from wine_tui.ui.state.dialogs.save_form import SaveForm


@pytest.fixture
def shops(write):
    rng = np.random.default_rng(0)
    rows = [
        f"shop {n},{['north', 'south', 'coast'][n % 3]},"
        f"{100 + 400 * (n % 3 == 1) + rng.normal() * 9:.0f},"
        f"{5 + 20 * (n % 3 == 2) + rng.normal():.1f}"
        for n in range(90)
    ]
    rows[2] = "shop 2,coast,NA,25"
    write("\n".join(["name,region,area,basket", *rows]), "shops.csv")
    return "shops.csv"


async def test_describing(shops):
    async with started(f"{shops} --label region -k 3") as user:
        screen = await user.press("d")
        assert [row[1:3] for row in user.table("overview")] == [["30", "33.3%"]] * 3
        for words in ("Rule", "catches", "solid", "shop ", "This cluster", "100%"):
            assert words in screen
        await user.press("tab")
        heat = {row[0].split()[0]: row[2:] for row in user.table("described")}
        lines = user.run.result.clusters.heat_map
        assert list(heat) == [line.name for line in lines] and set(heat) == {"area", "basket"}
        for line in lines:
            marked = [f"{cell}{'▼ ▲'[line.side(at) + 1]}" for at, cell in enumerate(line.cells)]
            assert [cell.replace(" ", "") for cell in heat[line.name]] == [*map(str.strip, marked)]
        assert "Adjusted Rand index" in await user.press("tab")
        assert "30 100%" in user.table("described")[0]


async def test_a_cluster_is_named_in_describe_and_its_name_stays_text(shops):
    async with started(f"{shops} -k 3") as user:
        await user.press("d", "down", "enter")
        assert "Cluster 2 [b]Big" in await user.type("[b]Big")
        await user.press("escape")
        assert user.session.last_command.endswith("--names ',[b]Big'")


async def test_an_unusual_row_opens_whole_with_its_long_text_wrapped(write):
    story = " ".join(f"word{n}" for n in range(200))
    rows = [f"note {n},{n % 2 * 50 + n % 7},{n % 5}.5" for n in range(60)]
    write("\n".join(["note,a,b", *rows, f"[red]{story} the end,900,2"]))
    async with started("data.csv -k 2") as user:
        assert "a 900" in await user.press("d", "shift+tab")
        screen = await user.press("enter")
        assert "Row 61" in screen and "[red]word0" in screen and "Unusually far" in screen
        assert len(user.table("distances")) == 2 and "the end" not in screen
        assert "the end" in await user.press("end")


async def test_switching_columns_scaling_and_label(shops):
    async with started(f"{shops} -k 2") as user:
        await user.press("c")
        assert user.table("columns")[0][:5] == ["[ ]", "name", "text", "left out", "text"]
        assert "at least one" in await user.press("a", "enter")
        await user.press("down", "b", "down", "space", "plus", "s", "m")
        assert user.table("columns")[2][:4] == ["[x]", "area", "number", "number ×2"]
        await user.press("enter")
        options = "seed 0,exclude basket,label region,scale none,missing drop,weight area=2"
        assert set(command_of(user.run.result).split(" --")[1:]) == set(options.split(","))
        assert "1 row with missing values: 3" in await user.press("c")


async def test_opening_completes_paths_survives_failure_and_returns_to_the_demo(shops, write):
    write("only\nwords\n", "words.csv")
    async with started(f"{shops} -k 2") as user:
        await user.press("o")
        assert "cannot read no.csv" in await user.type("no.csv")
        await user.type("w", then="tab")
        screen = await user.press("enter")
        assert "only one row" in screen and "shops.csv · 90" in screen
        assert "demo" in await user.press("o", "enter")


def test_open_takes_several_files_patterns_folders_and_options(write):
    os.mkdir("my data")
    for name in ("a1.csv", "a2.csv", "my data/it's.csv"):
        write("x\n1\n", name)
    for typed in ("a1.csv a2.csv", "a*.csv --exclude 'a*'"):
        assert paths.settings_to_open(typed).source.paths == ("a1.csv", "a2.csv")
    assert paths.settings_to_open("a1.csv --exclude a*").selection.exclude == ("a*",)
    assert paths.settings_to_open("my data/it's.csv").source.paths == ("my data/it's.csv",)
    assert paths.settings_to_open("'my data' -k 4").k == 4
    assert paths.completed("my data/i") == "my data/it's.csv"
    assert paths.completed("a1.csv a2") == "a1.csv a2.csv"


async def test_a_bad_first_file_ends_the_app_with_its_cause(write):
    async with started(write("only\nwords\n")) as user:
        assert user.app.return_code == 1 and "only one row" in user.app.failure


async def test_loading_can_be_cancelled(shops):
    os.mkfifo("pipe")
    writer = os.open("pipe", os.O_RDWR)
    async with started(f"{shops} -k 2") as user:
        await user.pilot.press("o", *"pipe", "enter")
        await user.settle(but=["prepare"])
        screen = await user.press("escape")
        assert "Cancelled" in screen and "shops.csv · 90" in screen
    os.close(writer)


async def test_saving(shops, command):
    async with started(f"{shops} -k 3") as user:
        assert "wine-tui shops.csv -k 3 --seed 0" in await user.press("s")
        assert "is the input" in await user.type("shops.csv")
        assert "Saved out.csv" in await user.type("out.csv")
        await user.press("s", "down", "enter", "s", "up", "enter")
        await user.press("s", "down", "down", "tab", "enter", "s", "up", "up", "enter")
        await user.press("s", "down")
        assert "out.csv exists" in await user.type("out.csv")
        await user.press("n")
        rows = Path("out.csv").read_text()
        await user.press("enter", "y")
    assert rows == command(shops, "-k", 3, "-o", "-")[1]
    assert Path("out.csv").read_text() == Path("shops-centroids.csv").read_text() != rows
    assert json.loads(Path("shops-result.json").read_text())["sizes"] == [30, 30, 30]
    assert Path("shops-distances.tsv").read_text().split("\n")[0].endswith("distance\tunusual")
    assert "shops.csv" in Path("shops-report.html").read_text("utf-8")


def test_a_typed_name_stays_and_its_ending_follows_the_choice():
    choice = SaveForm("shops")
    assert choice.in_next_format(2, "mine.csv") == "mine.xlsx"
    assert choice.move(1, "mine.xlsx") == "mine.xlsx"
    assert choice.move(2, "mine.xlsx") == "mine.html"
    assert SaveForm("shops").target("page.html").output == "report"


async def test_a_cancelled_save_leaves_no_file(shops, monkeypatch):
    begun, cancelled = threading.Event(), threading.Event()
    slices = Records.slices

    def slowly(records, *arguments):
        for part in slices(records, *arguments):
            yield part
            begun.set()
            cancelled.wait(60)
            yield part

    monkeypatch.setattr(Records, "slices", slowly)
    async with started(f"{shops} -k 3") as user:
        await user.press("s", "enter", but=["save"])
        await asyncio.to_thread(begun.wait, 60)
        assert len(os.listdir()) == 2
        await user.press("escape", but=["save"])
        cancelled.set()
        await user.settle()
        assert "nothing was written" in user.screen()
    assert os.listdir() == [shops]


async def test_rows_are_not_saved_from_a_file_that_has_changed(shops, write):
    async with started(shops) as user:
        write("a\n1\n", shops)
        assert "has changed" in await user.press("s", "enter")
    assert os.listdir() == [shops]
