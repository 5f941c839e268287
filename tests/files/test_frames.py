"""Data frames and arrays: each of their types gives the column that its values call for."""

from datetime import datetime, timedelta, timezone
from decimal import Decimal
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import polars as pl
import pytest

from tests.helpers import table
from wine_tui.errors import DataError
from wine_tui.files import load, memory
from wine_tui.files.source import Source

PARIS = ZoneInfo("Europe/Paris")


def saved(frame):
    """The cells as saving gets them."""
    return next(table(frame).records(lambda _: None)).columns[0]


@pytest.mark.parametrize(
    ("values", "dtype", "kept"),
    [
        ([1, 2], "int8", pl.Int8),
        ([1.5, None], "float32", pl.Float32),
        ([1, None], "Int16", pl.Int16),
        ([1, 2.5], object, pl.Float64),
        ([None, None], object, pl.String),
        ([1, "1"], "category", pl.String),
        ([1, 5], "category", pl.Int64),
        (["b", "a"], "category", pl.Enum(["a", "b"])),
        ([datetime(2024, 1, 1, tzinfo=PARIS)] * 2, None, pl.Datetime("us", "Europe/Paris")),
        ([pd.Timedelta(hours=1), pd.NaT], None, pl.Duration("us")),
        ([[], None], object, pl.String),
        ([np.ones(2), [1, 2]], object, pl.Array(pl.Float64, 2)),
    ],
)
def test_a_long_pandas_column_keeps_its_type(values, dtype, kept):
    frame = pd.DataFrame({"v": pd.Series(values * 300, dtype=dtype), "x": range(600)})
    assert saved(frame).dtype == kept


def test_a_lazy_frame_is_read_and_only_the_columns_asked_for():
    assert Source(frame=pl.LazyFrame({"x": [1, 2]})).load().rows == 2
    frame = pd.DataFrame({"x": [1, 2], "y": [3, 4]})
    assert [each.name for each in Source(frame=frame, only=("y",)).load().columns] == ["y"]


@pytest.mark.parametrize(
    ("thing", "cause"),
    [(np.array([["a", "b"]]), "holds <U1, and not numbers"), (pd.Series([1]), "not this Series")],
)
def test_what_is_no_table_is_named(thing, cause):
    with pytest.raises(DataError, match=cause):
        Source(frame=thing).load()


@pytest.mark.parametrize(
    ("column", "kind", "values"),
    [
        (pl.Series([1500, 3000]).cast(pl.Duration("ms")), "number", [1.5, 3]),
        (pl.Series([Decimal("1.5"), Decimal("2")]), "number", [1.5, 2]),
        (pl.Series([1, 7], dtype=pl.Int128), "number", [1, 7]),
        (pl.Series([b"1", b"2"]), "text", ["1", "2"]),
        (pl.Series([datetime(2024, 1, 2)] * 2), "date", [datetime(2024, 1, 2)] * 2),
    ],
)
def test_a_stored_type_is_believed(column, kind, values):
    found = table(pl.DataFrame({"v": column})).find("v")
    assert (found.kind, found.as_series().to_list()) == (kind, values)


def test_stored_numbers_have_no_unit():
    assert table(pl.DataFrame({"v": [1.5, 2]})).find("v").unit == ""


@pytest.mark.parametrize(
    ("array", "na", "values"),
    [
        (np.array([True, False]), [], [1, 0]),
        (np.array([0.5, 2], np.float16), [], [0.5, 2]),
        (np.array([-999, 2]), ["-999"], [np.nan, 2]),
        (np.array([-999.9, 2], np.float32), ["-999.9"], [np.nan, 2]),
    ],
)
def test_an_array_of_any_numbers_is_read(array, na, values):
    np.save("a.npy", array)
    found = table("a.npy", na=na)
    np.testing.assert_equal(found.columns[0].values, values)
    assert found.array.dtype in (np.uint8, np.float32, np.float64)


@pytest.mark.parametrize("array", [np.array(["a"]), np.ones((2, 2, 2)), np.ones((0, 2))])
def test_any_other_array_is_refused(array):
    np.save("a.npy", array)
    with pytest.raises(DataError, match="save rows × columns of numbers"):
        table("a.npy")


def test_an_array_that_does_not_fit_is_sampled(monkeypatch):
    np.save("a.npy", np.random.default_rng(0).normal(size=(5000, 4)))
    monkeypatch.setattr(memory, "available", lambda: 200_000)
    monkeypatch.setattr(load, "BATCH_BYTES", 10_000)
    assert table("a.npy").sampled.total == 5000


def test_a_vector_with_an_infinity_or_no_number_is_missing():
    stored = pl.DataFrame({"v": [[1.5, 2], [np.inf, 1], [3, 4]]})
    typed = pl.DataFrame({"v": ["[1.5, 2]", "NA", "[3, 4]"]})
    from_pandas = pd.DataFrame({"v": [np.array([1.5, 2]), None, [3, 4]]})
    for frame in (stored, typed, from_pandas):
        np.testing.assert_equal(table(frame).find("v").vectors, [[1.5, 2], [np.nan] * 2, [3, 4]])


def test_a_column_of_vectors_may_have_none_in_this_file():
    frame = pl.DataFrame({"v": pl.Series([None, []], dtype=pl.List(pl.Float64)), "x": [1, 2]})
    assert table(frame).find("v").missing == 2


def test_stored_float32_vectors_are_not_copied():
    vectors = pl.Series("v", np.random.default_rng(0).random((50, 8), np.float32))
    assert np.shares_memory(table(vectors.to_frame()).find("v").vectors, vectors.to_numpy())


def test_a_frame_without_rows_says_so():
    with pytest.raises(DataError, match="no rows of data"):
        table(pl.DataFrame(schema={"x": pl.Float64}))


def test_some_columns_alone_cannot_be_saved():
    frame = pl.DataFrame({"x": [1, 2], "y": [3, 4]})
    assert Source(frame=frame, only=("y",)).load().records is None


def test_a_stored_time_with_an_offset_is_read_as_a_time_and_not_as_its_text():
    moment = datetime(2024, 1, 1, 9, tzinfo=timezone(timedelta(hours=5, minutes=30)))
    pd.DataFrame({"at": [moment] * 2, "x": [1, 2]}).to_parquet("d.parquet")
    assert table("d.parquet").find("at").typed.to_list() == [datetime(2024, 1, 1, 9)] * 2
