"""The views and dialogs."""

import json
import os
from pathlib import Path

import numpy as np
import pytest

from tests.driving import started


@pytest.fixture
def shops(write):
    rng = np.random.default_rng(0)
    rows = [
        f"shop {n},{['north', 'south', 'coast'][n % 3]},"
        f"{100 + 400 * (n % 3 == 1) + rng.normal() * 9:.0f},"
        f"{5 + 20 * (n % 3 == 2) + rng.normal():.1f}"
        for n in range(90)
    ]
    rows[1] = "shop 1,south,NA,5"
    write("\n".join(["name,region,area,basket", *rows]), "shops.csv")
    return "shops.csv"


async def test_describing(shops):
    async with started(f"{shops} --label region") as user:
        screen = await user.press("d", "down")
        assert user.table("described")[1][:3] == ["● 2", "30", "33.7%"]
        for words in ("high basket", "coast 100%", "Most typical", "· shop "):
            assert words in screen
        await user.press("tab")
        assert user.table("described")[1][:3] == ["basket", "▼ -0.7", "▲ +1.4"]
        assert "Adjusted Rand index 1.000" in await user.press("tab")
        assert user.table("described")[0] == ["● 1", "·", "30", "·"]


async def test_the_demos_label_is_the_ball():
    async with started() as user:
        assert "ball 1" in await user.press("d", "tab", "tab")


async def test_switching_columns_scaling_and_label(shops):
    async with started(f"{shops} -k 2") as user:
        await user.press("c")
        assert user.table("columns")[0] == ["[ ]", "name", "text", "", "0", "text"]
        assert "holds no numbers" in await user.press("space")
        assert "at least one" in await user.press("a", "enter")
        await user.press("a", "down", "b", "down", "down", "space", "s", "m", "enter")
        assert user.run.settings.command() == (
            "wine-tui shops.csv -k 2 --seed 0 --columns area --label region "
            "--scale none --missing mean"
        )
        assert "90 rows × 1 · unscaled" in user.screen()


async def test_opening_completes_paths_survives_failure_and_returns_to_the_demo(shops, write):
    write("only\nwords\n", "words.csv")
    async with started() as user:
        await user.press("o")
        assert "cannot read nothing.csv" in await user.type("nothing.csv")
        await user.type("sh", then="tab")
        assert "shops.csv · 89" in await user.press("enter")
        await user.press("o")
        screen = await user.type("words.csv")
        assert "no numeric column" in screen and "shops.csv · 89" in screen
        assert "seed 1" in await user.press("r")
        await user.press("o")
        assert "K=5" in await user.type("shops.csv -k 5")
        await user.press("o")
        await user.type("words.csv")
        assert "unscaled · K=5" in await user.press("c", "s", "enter")
        assert "demo · 8,000" in await user.press("o", "enter")


async def test_a_bad_first_file_ends_the_app_with_its_cause(write):
    async with started(write("only\nwords\n")) as user:
        assert user.app.return_code == 1 and "no numeric column" in user.app.failure


async def test_loading_can_be_cancelled():
    os.mkfifo("pipe")
    writer = os.open("pipe", os.O_RDWR)
    async with started() as user:
        await user.pilot.press("o", *"pipe", "enter")
        await user.settle(but=["prepare"])
        screen = await user.press("escape")
        assert "Cancelled" in screen and "demo · 8,000" in screen
    os.close(writer)


async def test_saving(shops, command):
    async with started(shops) as user:
        assert "wine-tui shops.csv -k 3 --seed 0" in await user.press("s")
        assert "is the input" in await user.type("shops.csv")
        assert "Saved out.csv" in await user.type("out.csv")
        await user.press("s", "down", "enter", "s", "up", "enter")
        await user.press("s", "down")
        assert "out.csv exists" in await user.type("out.csv")
        await user.press("n")
        rows = Path("out.csv").read_text()
        await user.press("enter", "y")
    assert rows == command(shops, "-k", 3, "-o", "-")[1]
    assert Path("out.csv").read_text() == Path("shops-centroids.csv").read_text() != rows
    assert json.loads(Path("shops-result.json").read_text())["sizes"] == [30, 30, 29]


async def test_rows_are_not_saved_from_a_file_that_has_changed(shops, write):
    async with started(shops) as user:
        write("a\n1\n", shops)
        assert "has changed" in await user.press("s", "enter")
    assert os.listdir() == [shops]
