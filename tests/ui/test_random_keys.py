"""Thousands of seeded random keys and resizes end in a screen that a fresh run agrees with."""

import random
import re

import numpy as np
import pytest
from textual import events

from tests.driving import started

KEYS = [
    *"rgKipxyedcftoszhjklbmany0123456789",
    *["plus", "minus", "space", "left_square_bracket", "right_square_bracket", "comma"],
    *["full_stop", "pagedown", "home", "end", "enter"],
    *["question_mark", "tab", "shift+tab", "up", "down", "left", "right", "pageup"],
    *["escape"] * 8,
]
SIZES = [(80, 24), (120, 36), (79, 23), (40, 12), (12, 5), (1, 1), (200, 30)]
KEYS_EACH = 500


def wide():
    values = np.random.default_rng(0).normal(size=(30, 300)).round(2)
    return "\n".join(",".join(map(str, row)) for row in values)


DATA = {
    "demo": None,
    "one column": "v\n" + "\n".join(str(n * n % 37) for n in range(60)),
    "two rows": "a,b\n1,2\n3,5\n",
    "hundreds of columns": wide(),
    "odd names": "名前,[bold]価格[/],a[/b],\x1b[2J,🍷\n"
    + "\n".join(
        f"店{n % 4}[/x],{n * 7 % 13},{n * 5 % 11}.5,{n % 3 or 'NA'}e-9,{n % 5}"
        for n in range(1, 40)
    ),
}


def comparable(screen):
    """Without the time, and the caption, which remembers how K came about."""
    *panels, _, status, keys = screen.splitlines()
    return [*panels, re.sub(r" [▁-█]+| · [\d.]+ m?s$", "", status), keys]


@pytest.mark.parametrize("name", DATA)
async def test_random_keys(name, write):
    rng = random.Random(name)
    async with started(write(DATA[name]) if DATA[name] else "--points 100") as user:
        app = user.app
        for count in range(KEYS_EACH):
            key = rng.choice(KEYS)
            app.post_message(events.Key(key, key if len(key) == 1 else None))
            if rng.random() < 0.03:
                await user.pilot.resize_terminal(*rng.choice(SIZES))
            if count % 3 == 0:  # the rest arrive in bursts, as from a held key
                await user.pilot.pause(0)
        await user.pilot.resize_terminal(100, 30)
        await user.press(*["escape"] * 5)
        if user.run.result.stopped:  # the one result that its settings do not decide
            await user.press("r")
        assert app.return_code is None and app.screen is app.main
        settings, looked = user.run.settings, user.session.explorer.view
        assert settings == user.session.runner.wanted

        screen = await as_at_the_start(user)
    async with started(settings.command().removeprefix("wine-tui"), size=(100, 30)) as fresh:
        fresh.session.explorer.look(lambda _: looked)
        assert await as_at_the_start(fresh) == screen


async def as_at_the_start(user):
    """The screen with no focus, rows in order and cursors at home; no new run is started."""
    explorer = user.session.explorer
    if explorer.arrangement.cluster is not None:
        await user.press("f")
    for sort in (explorer.sort, explorer.sort_centroids):
        sort(1)
        sort(0)
    user.app.clear_notifications()
    for _ in range(3):
        await user.press("tab", "home")
        if user.app.focused.id != "projection":
            user.app.focused.action_move(0, -1000)
    while user.app.focused.id != "assignments":
        await user.press("tab")
    return comparable(await user.press(*["z"] * ("Centroids" not in user.screen())))
