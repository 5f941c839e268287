"""What the screens say about a file once its run has ended."""

import re
import threading

import numpy as np
import pytest

from tests.driving import started
from tests.ui.sessions import Host, opened
from wine_tui.choosing.verdict import Verdict
from wine_tui.model.result import Result
from wine_tui.ui.state.arrangement import PanelOrder, arrange
from wine_tui.ui.state.wording import captions

TOPICS = ["book a flight to rome", "what is my bank balance", "play some jazz music"]


@pytest.fixture
def people(write):
    """Three groups. The first two are nearer to each other than to the third."""
    rng = np.random.default_rng(0)
    kinds = [(20, 10)] * 60 + [(20, 30)] * 40 + [(80, 20)] * 30
    rows = [
        f"person {n},{age + rng.normal():.1f},{spend + rng.normal():.1f},{int(age > 50)}"
        for n, (age, spend) in enumerate(kinds)
    ]
    return write("\n".join(["name,age,spend,retired", *rows])) + " --label retired --scale none"


@pytest.fixture
def texts(write):
    rng = np.random.default_rng(0)
    vectors = np.eye(20)[np.arange(60) % 3] + rng.normal(0, 0.03, (60, 20))
    rows = [f'{TOPICS[n % 3]} no{n},"{each.round(3).tolist()}"' for n, each in enumerate(vectors)]
    return write("\n".join(["text,embedding", *rows]))


async def test_the_answer_replaces_the_run_until_the_user_steps(people):
    async with started(f"{people} -k 3") as user:
        screen, phrases = user.screen(), user.run.result.clusters.phrases
        assert [row[1:4] for row in user.table("centroids")] == [
            ["60", phrases[0], "0%"],
            ["40", phrases[1], "0%"],
            ["30", phrases[2], "100%"],
        ]
        assert user.table("assignments")[0][:2] == ["● 1", "person 0"]
        assert "K=3: separate groups" in screen and not re.search("inertia|iteration| ms", screen)
        screen = await user.press("[")
        assert "inertia" in screen and phrases[0] not in screen and "space Play" in screen
        assert "Pause " not in screen.splitlines()[-1]
        screen = await user.press("space")
        assert phrases[0] in screen and "inertia" not in screen


async def test_texts_are_shown_by_their_words_and_never_as_vectors(texts):
    async with started(f"{texts} -k 3") as user:
        words = [row[2] for row in user.table("centroids")]
        assert all(any(key in each for each in words) for key in ("flight", "balance", "jazz"))
        assert user.table("assignments")[0][1].startswith("book a flight")
        for keys in ("z", "tab", "tab", "tab enter", "escape d"):
            assert not re.search(r"\[-?\d|direction in", await user.press(*keys.split()))
        assert "Heat map" not in user.screen() and "Labels" not in user.screen()


async def test_the_result_does_not_wait_for_the_verdict_and_only_a_weak_one_warns(
    people, monkeypatch
):
    go_on = threading.Event()
    monkeypatch.setattr(Result, "verdict", property(lambda _: go_on.wait(60) and Verdict.WEAK))
    host = Host(f"{people} -k 3")
    session = host.session
    await host.until(lambda: session.run and session.run.described and session.run.is_at_result)
    assert session.result() and "testing" in captions.caption(session)
    go_on.set()
    await host.settle()
    assert "weak" in captions.caption(session) and captions.caption_style(session) == "warning"
    session.run.verdict = Verdict.STABLE
    assert captions.caption_style(session) == "verdict"


async def test_a_fact_that_cannot_be_worked_out_does_not_cost_the_result(people, monkeypatch):
    monkeypatch.setattr(Result, "verdict", property(lambda _: 1 / 0))
    host = await opened(f"{people} -k 3")
    assert host.session.result().k == 3 and "ZeroDivisionError" in host.messages[0]


@pytest.mark.parametrize(
    ("k", "size", "order", "rows"),
    [
        (3, (80, 24), PanelOrder.CENTROIDS_FIRST, 3),
        (30, (80, 24), PanelOrder.CENTROIDS_FIRST, 8),
        (14, (140, 40), PanelOrder.CENTROIDS_FIRST, 14),
        (15, (140, 40), PanelOrder.HALVES, 15),
        (30, (140, 40), PanelOrder.HALVES, 25),
    ],
)
async def test_descriptions_get_the_whole_width_unless_they_are_many(people, k, size, order, rows):
    host = await opened(f"{people} -k {k}")
    found = arrange(host.session, size, enlarged=False)
    assert (found.order, found.centroid_lines - 3) == (order, rows)


async def test_choosing_k_shows_each_ks_clusters_under_their_parents(people):
    async with started(f"{people} -k 2", size=(140, 40)) as user:
        screen, phrases = await user.press("e", "home"), user.run.result.clusters.phrases
        assert re.search(rf"● 1 77% +100 ■+ +{phrases[0]}", screen)
        bar = user.app.screen.query_one("#scores").get_row_at(0)[-1]
        badge = user.app.main.query_one("#centroids").get_row_at(0)[0]
        assert bar.spans[0].style == badge.spans[0].style
        assert bar.spans[0].end / len(bar) == pytest.approx(0.77, abs=0.03)
        screen = await user.press("down")
        assert "From K=2, K=3 splits cluster 1 by spend" in screen
        tree = r"● 1 77% ─┬─ ● 1 46% +60 .*low spend.*\n│ +└─ ● 2 31% +40 .*high spend.*\n"
        assert re.search(tree + "│ ● 2 23% ─── ● 3 23% +30", screen)
        assert "K=3" in (await user.press("enter")).splitlines()[0]


async def test_describe_fills_a_large_terminal_and_offers_only_pages_with_something(people):
    async with started(f"{people} -k 2", size=(140, 40)) as user:
        screen = await user.press("d")
        assert screen.splitlines()[0].split() == "Describe Clusters Heat map Labels".split()
        assert "Projection" in screen and "The rows nearest its centroid" in screen
        assert sum(bool(re.match(r"│ +││ +│$", line)) for line in screen.splitlines()) <= 1
        assert "age: ● up to" in await user.press("tab")
        assert "Adjusted Rand" in await user.press("tab")
        screen = await user.press("escape", "plus", "plus", "d", "tab", "tab")
        assert "Adjusted Rand" not in screen and "0% to 100% retired" in screen


async def test_the_runs_list_compares_attempts_on_other_columns(people):
    async with started(f"{people} -k 2") as user:
        await user.press("c")
        assert user.table("columns")[3][1:3] == ["retired", "0 or 1"]
        await user.press("down", "space", "enter", "R")
        first, second = user.table("runs")
        assert first[2] == "separate" and "age" not in first[-1] and second[0] == "▶ 2"
        assert "--exclude age" in second[-1] and "best" not in user.screen()
        await user.press("up", "enter")
        assert list(user.run.features.columns) == ["age", "spend"]


async def test_columns_whose_names_differ_only_at_the_end_can_be_told_apart(write):
    header = ",".join(f"How far do you agree with this? [{each}]" for each in ("Cost", "Staff"))
    rows = [f"{n**3}.5,{n % 7}" for n in range(40)]
    async with started(write("\n".join([header, *rows])) + " -k 2", size=(120, 30)) as user:
        assert re.search(r"How far.*….*\[Cost\] +How far.*….*\[Staff\]", await user.press("["))
        assert "[Cost] (not linear)" in user.screen()
        await user.press("c")
        assert [row[1][-6:] for row in user.table("columns")] == ["[Cost]", "Staff]"]
