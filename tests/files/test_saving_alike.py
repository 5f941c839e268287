"""Saved in its own format, a file keeps every cell exactly."""

import json
import uuid
from decimal import Decimal
from pathlib import Path

import openpyxl
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from tests.files.saving import ROWS, TEXTS, random_columns, saved_column, sheet_cells

ARROW = {
    "text": (pa.string(), TEXTS),
    "category": (pa.dictionary(pa.int8(), pa.string()), ["low", "high"]),
    "small": (pa.int16(), [-3, 7]),
    "large": (pa.uint64(), [2**64 - 1, 5]),
    "single": (pa.float32(), [0.1, float("inf")]),
    "decimal": (pa.decimal128(30, 2), [Decimal("12345678901234567890.10"), Decimal(1)]),
    "flag": (pa.bool_(), [True, False]),
    "day": (pa.date32(), [19_000, 2**31 - 1]),
    "zoned": (pa.timestamp("us", "+05:30"), [1_700_000_000_000_001, 0]),
    "named": (pa.timestamp("ns", "Europe/Paris"), [1_700_000_000_000_000_001]),
    "time": (pa.time32("ms"), [1, 3_600_000]),
    "took": (pa.duration("ms"), [-7_200_000, 5]),
    "bytes": (pa.binary(), [b"\xff\0", b"a"]),
    "uuid": (pa.uuid(), [uuid.UUID(int=7).bytes]),
    "tags": (pa.list_(pa.string()), [["a", None], []]),
    "inner": (pa.struct([("a", pa.int8()), ("b", pa.binary())]), [{"a": 1, "b": b"\xfe"}]),
    "map": (pa.map_(pa.string(), pa.int8()), [[("k", 1)]]),
}


@pytest.mark.parametrize("seed", range(4))
def test_parquet_keeps_its_schema_and_metadata(save, seed):
    columns = random_columns(seed, {name: values for name, (_, values) in ARROW.items()})
    fields = [
        pa.field(name, ARROW[name][0] if name in ARROW else pa.float64(), name != "x", {"of": name})
        for name in columns
    ]
    pq.write_table(pa.table(columns, pa.schema(fields, {"by": "us"})), "d", row_group_size=7)
    saved = pq.read_table(save("d", "o.parquet", seed))
    assert saved.drop_columns("cluster").equals(pq.read_table("d"), check_metadata=True)
    assert saved["cluster"].to_pylist() in ([1, 2] * 12, [2, 1] * 12)
    for other in ("o.csv", "o.jsonl", "o.xlsx"):
        assert len(saved_column(save("d", other, seed), "cluster")) == ROWS


JSON = {
    "text": [*map(json.dumps, TEXTS), '"\\ud83d cut"', '"\\u00e9: null"', '"\u2028}"'],
    "number": ["1.10", "1e3", "-0", "NaN", "Infinity"],
    "large": ["18446744073709551615", "5", "1" + "0" * 30],
    "mixed": ["1", '"1"', "true", '{"a": 1}', '[1, "a"]'],
    "inner": ['{"a": {"b": 1}}', '{"c": []}', "{}"],
    "lists": ["[]", '[{"a": 1}, {"a": "b"}]'],
    "^a$": ["null", "false"],
}


@pytest.mark.parametrize("seed", range(4))
def test_json_lines_keeps_its_bytes(save, write, seed):
    columns, end = random_columns(seed, JSON), ["\n", " \r\n", "\n\n"][seed % 3]
    records = [
        ", ".join(f'"{key}" :{cells[row]}' for key, cells in columns.items() if cells[row])
        for row in range(ROWS)
    ]
    path = write("".join(f"{{ {record} }}{end}" for record in records) + "{}")
    *lines, empty, _ = Path(save(path, "o.jsonl", seed)).read_bytes().decode().split("\n")
    labels = [1, 2] * 12 if '"cluster":1' in lines[0] else [2, 1] * 12
    assert lines == [
        f'{{ {record} ,"cluster":{label}}}' + end.rstrip("\n")
        for record, label in zip(records, labels, strict=True)
    ]
    assert empty == '{"cluster":null}'
    for other in ("o.csv", "o.parquet", "o.xlsx"):
        assert saved_column(save(path, other, seed), "cluster")[:ROWS].count(None) == 0


SHEET = {
    "text": [(text, "General") for text in [*TEXTS, "cr\r", "_x0041_"]],
    "kept as text": [("007", "@")],
    "number": [(6.02e23, "0.00E+00"), (0.125, "0.0%"), (1 / 3, '#,##0.00 "€"')],
    "flag": [(True, "General"), (False, "General")],
    "took": [(-2 / 24, "[h]:mm"), (1.75, "[h]:mm"), (0.007, "mm:ss")],
    "when": [(45_000, "d mmm yy"), (45_000.5, "yyyy-mm-dd hh:mm"), (0.375, "h:mm")],
    "mixed": [(1, "General"), ("1", "General"), (True, "General"), ("=#N/A", "General")],
}


@pytest.mark.parametrize("seed", range(4))
def test_a_workbook_keeps_each_cells_value_type_and_format(save, seed):
    columns = random_columns(seed, SHEET)
    options = {"date_1904": seed % 3 == 0, "constant_memory": seed > 1}  # which has inline text
    with xlsxwriter.Workbook("d.xlsx", options) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 1, "A title")
        sheet.write_row(2, 1, list(columns))
        for line, row in enumerate(zip(*columns.values(), strict=True), 3):
            for place, cell in enumerate(row, 1):
                value, shown = cell if isinstance(cell, tuple) else (cell, "General")
                style = book.add_format({"num_format": shown})
                formula_result = ["#N/A"] if value == "=#N/A" else []
                sheet.write(line + (line > 9), place, value, style, *formula_result)
    before = openpyxl.load_workbook("d.xlsx", data_only=True).worksheets[0]
    expected = [
        [(cell.value, cell.data_type, cell.number_format) for cell in row[1:]]
        for row in before.iter_rows(min_row=3)
        if row[1].value is not None
    ]
    saved = [row[:-1] for row in sheet_cells(save("d.xlsx", "o.xlsx", seed))]
    # openpyxl undoes this escape only in shared text.
    assert repr(saved).replace("x005F_", "") == repr(expected).replace("x005F_", "")
    for other in ("o.csv", "o.jsonl", "o.parquet"):
        assert len(saved_column(save("d.xlsx", other, seed), "cluster")) == ROWS


@pytest.mark.parametrize("seed", range(4))
def test_a_csv_keeps_its_cells(save, seed):
    kinds = {
        "text": TEXTS,
        "number": ["1.50", "2", "NA", "1e3"],
        "code": ["007", "+44"],
        "money": ["-$5", "-5 €", "(3)", "-"],
        "took": ["-2:00:00", "0:05:00"],
        "day": ["2024-01-05", "2024-02-01 09:00"],
    }
    columns = random_columns(seed, kinds)
    pl.DataFrame(columns).write_csv("d.csv")
    save("d.csv", "o.csv", seed)
    for name in columns:
        assert saved_column("o.csv", name) == saved_column("d.csv", name)


def test_an_empty_or_repeated_name_changes_only_where_a_format_needs_it(save, write):
    path = write(",x,y,a  b,a  b\n0,1,2,p,q\n1,9,7,r,s\n")
    assert Path(save(path, "o.csv")).read_text().startswith(",x,y,a  b,a  b,cluster\n")
    assert pq.read_schema(save(path, "o.parquet")).names[:5] == ["c1", "x", "y", "a  b", "a b_2"]
