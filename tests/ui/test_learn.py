"""docs/learn.md works as written."""

import re
from pathlib import Path

from tests.driving import started

PAGE = (Path(__file__).parents[2] / "docs/learn.md").read_text("utf-8")
STEPS, BY_HAND, FOR_A_CLASS, STUCK, CHOOSING, FAILING = re.findall(r"```sh\nwine-tui (.*)", PAGE)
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
        assert user.table("assignments")[1][:4] == ["2", "● 3", "3.16", "A2"]
        await user.press("]")
        assert user.table("centroids")[1:] == [
            ["● 2", "5", "6.00", "6.00"],
            ["● 3", "2", "1.50", "3.50"],
        ]
        assert "1 row changed" in await user.press("]")
        assert user.table("assignments")[7][:2] == ["8", "● 1"]
        assert "Converged in 3 iterations · inertia 14.33" in await user.press("space")
    assert result(*FOR_A_CLASS.split())["inertia"] == user.run.result.fit.inertia


async def test_getting_stuck():
    async with started(STUCK) as user:
        assert "Stuck in a local optimum: inertia is 41.6% above" in user.screen()
        assert [round(size, -2) for size in user.run.result.fit.sizes[5:7]] == [500, 500]
        assert "★ best" in await user.press("R")
        assert "searched start" in await user.press("enter")
        assert list(user.run.result.fit.sizes) == [1000] * 8


async def test_choosing_k():
    async with started(CHOOSING) as user:
        assert "★ 4" in await user.press("e")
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
