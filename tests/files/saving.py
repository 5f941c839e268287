"""Tables to save, and ways to read back what was saved."""

import csv
import json
from datetime import timedelta, timezone
from pathlib import Path

import numpy as np
import openpyxl
import pyarrow.parquet as pq

ROWS = 24
TEXTS = ["plain", 'say "hi"', "a,b;c", "two\nlines", " Größe 名前 ", "<r>&amp;", "1.10", "01", "NA"]
INDIA = timezone(timedelta(hours=5, minutes=30))


def random_columns(seed, kinds):
    """Two measurements, and a random half of `kinds`, each filled from its values and None."""
    rng = np.random.default_rng(seed)
    columns = {
        name: (rng.normal(size=ROWS) + np.arange(ROWS) % 2 * 9).round(4).tolist() for name in "xy"
    }
    for name in rng.permutation(list(kinds))[: len(kinds) // 2 + 1]:
        values = [*kinds[name], None]
        columns[str(name)] = [values[at] for at in rng.integers(len(values), size=ROWS)]
    return columns


def sheet_cells(path):
    rows = openpyxl.load_workbook(path).worksheets[0].iter_rows()
    return [[(cell.value, cell.data_type, cell.number_format) for cell in row] for row in rows]


def saved_column(path, name):
    if path.endswith(".parquet"):
        return pq.read_table(path)[name].to_pylist()
    if path.endswith(".jsonl"):
        return [json.loads(line)[name] for line in Path(path).read_bytes().splitlines()]
    if path.endswith(".csv"):
        with open(path, encoding="utf-8", newline="") as file:
            return [row[name] for row in csv.DictReader(file)]
    header, *rows = ([cell[0] for cell in row] for row in sheet_cells(path))
    return [row[header.index(name)] for row in rows]
