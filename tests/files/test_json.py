"""JSON whose first lines do not show what the rest holds."""

import json

import polars as pl
import pytest

from tests.helpers import table
from wine_tui.errors import DataError
from wine_tui.files.readers import json_lines, json_records
from wine_tui.files.readers.json_lines import LineParser


@pytest.fixture
def parsed(monkeypatch):
    """Parses lines, of which only the first is sampled."""
    monkeypatch.setattr(json_lines, "FIELD_SAMPLE_BYTES", 1)
    return lambda *lines: LineParser("d").learn("\n".join(lines).encode())


@pytest.mark.parametrize(
    ("first", "later", "values"),
    [
        ("1", "2.5", [1.0, 2.5]),
        ("1", "true", ["1", "true"]),
        ("1", "18446744073709551615", [1, 2**64 - 1]),
        ("-1", "18446744073709551615", ["-1", "18446744073709551615"]),
        ("1.5", "9007199254740993", ["1.5", "9007199254740993"]),
        ("1.5", "NaN", [1.5, None]),
        ("1.5", "-Infinity", ["1.5", "-Infinity"]),
        ("null", "3", [None, 3]),
        ('"a"', '{"b": [1]}', ["a", '{"b": [1]}']),
        ('{"b": 1}', '"a"', ['{"b": 1}', "a"]),
        ('"a"', r'"\ud83d\ude00 \ud83d \\ud83d"', ["a", "😀 \ufffd \\ud83d"]),
        ('{"b": 1}', '{"c": "x:y"}', [{"b": 1, "c": None}, {"b": None, "c": "x:y"}]),
        ('[{"b": 1}]', '[{"c": 2}]', [[{"b": 1, "c": None}], [{"b": None, "c": 2}]]),
        ("[1]", '["a"]', ["[1]", '["a"]']),
        ("[]", "[2]", ["[]", "[2]"]),
    ],
)
def test_a_later_value_of_another_kind_is_kept(parsed, first, later, values):
    assert repr(parsed(f'{{"a": {first}}}', f'{{"a": {later}}}')["a"].to_list()) == repr(values)


def test_a_late_key_is_not_hidden_by_text_that_looks_like_null(parsed):
    assert parsed('{"a": "x"}', '{"a": ": null", "b": 2}')["b"].to_list() == [None, 2]


def test_ordinary_lines_are_parsed_once(parsed, monkeypatch):
    monkeypatch.delattr(LineParser, "_read_decoded")
    first = '{"a": 1.5, "at": "09:30", "in": {"b": [{"c": 1}]}}'
    assert parsed(first, '{"a": null, "at":null}', '{"a": 2, "at": ": null"}').height == 3


def test_earlier_pieces_get_the_types_of_later_ones(write, monkeypatch):
    monkeypatch.setattr(json_records, "JSON_PIECE_BYTES", 20)
    found = table(write('{"a": 1}\n' * 9 + '{"a": 2.5, "b": 7}\n'))
    assert [column.as_series().to_list()[-2:] for column in found.columns] == [[1, 2.5], [None, 7]]


@pytest.mark.parametrize("odd", [{"code": 3}, 0, float("nan")])
def test_an_array_and_lines_agree(write, command, odd):
    records = [{"x": x, "m": odd if x == 2 else True} for x in (1, 2, 9)]
    saved = [
        command(write(text), "-k", 2, "--columns", "x", "-o", "-")[:2]
        for text in (json.dumps(records, indent=1), "\n".join(map(json.dumps, records)))
    ]
    assert saved[0] == saved[1] and saved[0][1].count("true") == 2


@pytest.mark.parametrize(
    ("keys", "each", "is_text"), [(200, 1, False), (201, 10, True), (201, 11, False)]
)
def test_an_object_of_many_rare_keys_is_one_column_of_text(parsed, keys, each, is_text):
    objects = [{f"k{(row + at) % keys}": 1 for at in range(each)} for row in range(keys)]
    frame = parsed(*(json.dumps({"tags": one}) for one in objects))
    assert (frame["tags"].dtype == pl.String) == is_text


def test_records_of_many_rare_keys_are_refused_only_if_they_are_many(parsed):
    lines = [json.dumps({f"k{row}": 1}) for row in range(3000)]
    assert parsed(*lines[:300]).shape == (300, 300)
    with pytest.raises(DataError, match=r"over 200 different keys.*jq"):
        parsed(*lines)


def test_values_of_mixed_kinds_become_their_json_at_any_depth(write):
    records = [
        {"x": 1, "a": {"v": True}, "l": [{"v": [1]}]},
        {"x": -5, "a": {"v": "é"}, "l": [{"v": "b"}]},
    ]
    found = table(write("".join(json.dumps(each) + "\n" for each in records), "d.jsonl"))
    assert found.find("a.v").as_text().to_list() == ["true", "é"]
    assert "[1]" in found.find("l").as_text()[0] and found.find("x").extent == (-5, 1)


def test_json_that_is_nested_past_the_limit_is_refused(write):
    with pytest.raises(DataError, match="100"):
        table(write('{"a":' * 120 + "1" + "}" * 120 + "\n", "d.jsonl"))


def test_a_text_among_other_kinds_gets_no_quotes_and_negatives_stay_whole(write):
    found = table(write('{"v": "a", "n": -1}\n{"v": [1], "n": 5}\n \n', "d.jsonl"))
    assert found.find("v").as_text().to_list() == ["a", "[1]"]
    assert found.find("n").as_text().to_list() == ["-1", "5"]
