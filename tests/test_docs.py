"""The tutorials work as written, and the manual matches the product."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from tests.driving import started

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


def commands(page):
    return [
        line.removeprefix("wine-tui ")
        for block in blocks(page, "sh")
        for line in block.splitlines()
    ]


async def test_the_lesson():
    watching, stuck = commands("docs/learn.md")
    async with started(watching) as user:
        assert "Picked centroid 1 at random" in await user.press("space", "r")
        assert "Picked the last centroid" in await user.press(*"]" * 7)
        for caption in ("Assign: each row joined", "Move:", "changed to a nearer"):
            assert caption in await user.press("]")
        assert "Converged" in await user.press("[", "space")
    async with started(stuck) as user:
        assert "Stuck in a local optimum: inertia is 41.6% above" in user.screen()
        assert [round(size, -2) for size in user.run.result.sizes[5:7]] == [500, 500]
        await user.press("r")
        assert list(user.run.result.sizes) == [1000] * 8
        assert "· auto ·" in await user.press("i")
        assert "★ 8" in await user.press("e")


async def test_exploring_a_file(command):
    shutil.copytree(ROOT / "docs", "docs")
    opening, keeping, applying = commands("docs/explore.md")
    async with started(opening) as user:
        assert "Left out 7 rows" in user.screen() and "K=2" in user.screen()
        assert "K=4" in await user.press("c", "s", "s", "down", "b", "enter")
        assert "Adjusted Rand index 1.000" in await user.press("d", "tab", "tab")
        assert "Distance▼" in await user.press("escape", "right", "right", "t")
        assert "Saved shops-clusters.csv" in await user.press("f", "f", "s", "enter")
        assert f"wine-tui {keeping}" == f"{user.session.runner.last_command} --json > result.json"
    Path("result.json").write_text(command(*shlex.split(keeping)[:-2])[1])
    assert command(*shlex.split(applying))[0] == 0
    assert Path("labelled.csv").read_bytes() == Path("shops-clusters.csv").read_bytes()


@pytest.mark.parametrize(("page", "clusters"), [("README.md", 2), ("docs/python.md", 8)])
def test_the_python_examples_run(page, clusters):
    names = {}
    exec(blocks(page, "python")[0], names)
    assert len(set(names["result"].labels)) == clusters


def test_every_option_is_in_the_manual(command):
    manual = (ROOT / "docs/command-line.md").read_text("utf-8")
    assert set(re.findall(r"--[a-z-]+", command("--help")[1])) == set(
        re.findall(r"--[a-z][a-z-]+", manual)
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\(([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / target).exists(), target
