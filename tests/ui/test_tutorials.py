"""docs/learn.md and docs/explore.md work as written."""

import re
import shlex
import shutil
from pathlib import Path

from tests.driving import started
from wine_tui.command.repeating import command_of

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "learn.md").read_text("utf-8")
COMMANDS = re.findall(r"```sh\nwine-tui (.*)", PAGE)
STEPS, BY_HAND, FOR_A_CLASS, STUCK, STARTS, CHOOSING, FAILING = COMMANDS
TINY = re.findall(r"```csv\n(.*?)```", PAGE, re.DOTALL)[0]


async def test_the_three_steps():
    async with started(STEPS) as user:
        assert "Picked centroid 1 at random" in await user.press("space", "r")
        assert "Picked the last centroid" in await user.press(*"]" * 7)
        for caption in ("Assign: each row joined", "Move:", "changed to a nearer"):
            assert caption in await user.press("]")
        assert "×" in dict(user.plot())
        assert "Converged" in await user.press("space")


async def test_a_start_by_hand(write, result):
    write(TINY, "tiny.csv")
    async with started(BY_HAND) as user:
        await user.press(*"iii", "space", "enter", *"jjj", "enter", *"jjj", "enter")
        assert "inertia 67 " in await user.press("b")
        assert user.table("assignments")[1][:4] == ["● 3", "A2", "3.16", "2"]
        await user.press("]")
        assert user.table("centroids")[1:] == [
            ["● 2", "5", "6.00", "6.00"],
            ["● 3", "2", "1.50", "3.50"],
        ]
        assert "1 row changed" in await user.press("]")
        assert user.table("assignments")[7][:2] == ["● 1", "C2"]
        assert "Converged in 3 iterations · inertia 14.33" in await user.press("space")
    assert result(*FOR_A_CLASS.split())["inertia"] == user.run.result.fit.inertia


async def test_getting_stuck():
    async with started(STUCK) as user:
        assert "Stuck in a local optimum: inertia is 41.6% above" in user.screen()
        assert [round(size, -2) for size in user.run.result.fit.sizes[5:7]] == [500, 500]
        assert "★ best" in await user.press("R")
        assert "random start" not in await user.press("enter")
        assert list(user.run.result.fit.sizes) == [1000] * 8


async def test_comparing_the_starts():
    async with started(STARTS) as user:
        await user.press("S")
        shown = [(row[0], row[2].split()[0]) for row in user.table("starts")]
        assert shown == re.findall(r"^\| `(\S+)` \| .* \| (\d+%) \|$", PAGE, re.MULTILINE)
        assert [row[1] for row in user.table("starts")] == ["100"] * 3
        screen = await user.press("enter")
        assert "random start" in screen and "Stuck in a local optimum" in screen
        assert sorted(round(size / 75) for size in user.run.result.fit.sizes) == [1, 1, 2, 4]
        assert 4 < user.run.result.fit.inertia / user.session.runner.history.runs[0].inertia < 5


async def test_choosing_k():
    async with started(CHOOSING) as user:
        assert "★  4" in await user.press("e")
        assert "From K=4, K=5 splits cluster" in await user.press("down")
        await user.press("up")
        assert "K=4" in (await user.press("enter")).splitlines()[0]


async def test_the_four_failures():
    async with started(FAILING) as user:
        assert "group: ● A ● B ● C" in await user.press("b", "v")
        for name in re.findall(r"^\| `(\w+)` \| [A-Z].*\. \| ", PAGE, re.MULTILINE):
            if name != "uneven":
                await user.press("D")
            assert f"wine-tui  {name} " in user.screen()
            assert user.run.settings.source.data_set.notice.replace("`", "") in user.screen()
        assert "press c s Enter" in user.screen()
        assert "the groups are found" in await user.press("c", "s", "enter")
        assert user.run.result.clusters.agreement.adjusted_rand > 0.95


async def test_exploring_a_file(command):
    shutil.copytree(DOCS, "docs")
    commands = re.findall(r"^wine-tui (.*)", (DOCS / "explore.md").read_text("utf-8"), re.MULTILINE)
    opening, keeping, applying = map(shlex.split, commands)
    async with started(shlex.join(opening)) as user:
        assert "Left out shop_id" in user.screen() and "K=4: separate groups" in user.screen()
        assert "× 5 · auto-scaled · K=4" in await user.press("c", "down", "b", "enter")
        assert "kiosk 100%" in user.table("centroids")[0][3]
        assert re.search(r"Rule +floor_m2 <= \d+ \(", await user.press("d"))
        await user.press("enter")
        await user.type("Kiosks")
        await user.press("escape", "/")
        assert "1/50 'depot'" in await user.type("depot")
        assert "depot" in await user.press("n", "enter")
        assert "Saved shops-clusters.csv" in await user.press("escape", "s", "enter")
        assert command_of(user.run.result) == shlex.join(["wine-tui", *keeping[:-3]])
    Path("result.json").write_text(command(*keeping[:-2])[1])
    assert command(*applying)[0] == 0
    assert Path("labelled.csv").read_bytes() == Path("shops-clusters.csv").read_bytes()
