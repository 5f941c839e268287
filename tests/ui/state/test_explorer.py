"""Finding, sorting and focusing."""

import pytest

from tests.ui.sessions import opened
from wine_tui.ui.state.browsing.listing import OwnColumn, Query

TABLE = """\
city,kind,opened,size,price
Oslo (old),port,2020-01-31,5,1.234
Bergen,port,2021-02-01,3,1.5
Ålesund,town,2021-03-01,,
Paris,capital,2022-04-01,"2100",9.5
Osaka,port,2023-05-01,2700,9.25
"""


@pytest.fixture
async def host(write):
    return await opened(f"{write(TABLE)} -k 2 --columns size,price")


async def numbers_found(host, text):
    explorer = host.session.explorer
    explorer.find(text)
    features, found = (await host.settle()).features, []
    for _ in explorer.listing.matches:
        found.append(int(features.table_rows(explorer.point)) + 1)
        explorer.find_next()
    return found


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("OS", [1, 5]),
        ("(old", [1]),
        ("o.*", []),
        ("port", [1, 2, 5]),
        ("2021-", [2]),
        ("2,700", [5]),
        ("1.23", [1]),
        ("5", [5, 1]),
    ],
)
async def test_a_search_finds_text_values_and_row_numbers(host, text, numbers):
    assert await numbers_found(host, text) == numbers


async def test_a_search_that_matches_nothing_says_why_and_leaves_the_cursor(host):
    host.session.explorer.move_to(2)
    assert await numbers_found(host, "ålesund") == []
    assert await numbers_found(host, "99") == []
    assert host.messages[0] == "No row has 'ålesund'." and "from 1 to 5" in host.messages[1]
    assert host.session.explorer.position == 2


async def test_matches_come_in_the_order_listed_and_a_search_ends_the_focus(host):
    explorer = host.session.explorer
    explorer.sort(OwnColumn.INDEX)
    explorer.sort(OwnColumn.INDEX)
    explorer.toggle_focus(None)
    await host.settle()
    assert explorer.listing.count == 2
    assert await numbers_found(host, "port") == [5, 2, 1]
    assert explorer.query.cluster is None


async def test_the_sort_outlives_a_run_and_nothing_outlives_the_data():
    host = await opened("--demo blobs")
    explorer = host.session.explorer
    explorer.sort(OwnColumn.DISTANCE)
    explorer.toggle_focus(1)
    host.session.steering.change_k(1)
    result = (await host.settle()).result
    assert explorer.listing.order[0] == result.clusters.distances.remoteness.argmax()
    assert explorer.query.cluster is None
    host.session.steering.regenerate()
    await host.settle()
    assert explorer.query == explorer.listing.query == Query()
