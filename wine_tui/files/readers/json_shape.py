"""What the values under a JSON key look like, and so which type of column holds them all.

polars can work this out too, but it takes a second pass, refuses or rounds values of mixed kinds,
and makes a column of every key however rare. Here, whatever has no exact type is kept as text.
"""

import json
from collections import defaultdict
from itertools import chain
from typing import Any

import polars as pl

from wine_tui.limits import DEEPEST_JSON, MOST_SPARSE_KEYS, SPARSE_SHARE

EXACT_IN_A_FLOAT = 2**53


class Shape:
    """The type of some JSON values.

    Grows with the values that it is shown, so a few records give a first guess for all.
    """

    def __init__(self, depth: int = 0) -> None:
        if depth > DEEPEST_JSON:
            raise RecursionError
        self.fields: dict[str, Shape] = {}
        self._depth = depth
        self._types: set[type] = set()
        self._items: Shape | None = None
        self._lowest = self._highest = self._objects = self._entries = 0

    def add(self, values: list[Any]) -> None:
        """Takes account of more values, as `json.loads` gives them."""
        types = set(map(type, values)) - {type(None)}
        self._types |= types
        if int in types:
            whole = [value for value in values if type(value) is int]
            self._lowest, self._highest = min(self._lowest, *whole), max(self._highest, *whole)
        if self._types == {list}:
            self._items = self._items or Shape(self._depth + 1)
            self._items.add(list(chain.from_iterable(filter(None, values))))
        elif self._types == {dict}:
            self._add_objects([value for value in values if value is not None])

    @property
    def is_sparse(self) -> bool:
        """Whether its objects have many different keys, and each only a few of them."""
        keys = len(self.fields)
        return keys > MOST_SPARSE_KEYS and self._entries < SPARSE_SHARE * keys * self._objects

    def schema(self) -> pl.Schema:
        """A column for each key of its objects."""
        return pl.Schema({key: each.dtype() or pl.String() for key, each in self.fields.items()})

    def dtype(self) -> pl.DataType | None:
        """The type that holds every value exactly, or None if only their JSON text does."""
        types, low, high = self._types, self._lowest, self._highest
        if types == {int}:
            if low >= -(2**63) and high < 2**63:
                return pl.Int64()
            return pl.UInt64() if low >= 0 and high < 2**64 else None
        if types == {dict}:
            return pl.Struct(self.schema()) if self.fields and not self.is_sparse else None
        if self._items and types == {list}:
            inner = self._items.dtype()
            return None if inner is None or inner == pl.Null else pl.List(inner)
        if types in ({float}, {int, float}):
            return pl.Float64() if max(-low, high) <= EXACT_IN_A_FLOAT else None
        if not types:
            return pl.Null()
        return pl.Boolean() if types == {bool} else pl.String() if types == {str} else None

    def spell_out(self, values: list[Any]) -> None:
        """Within these values of its own, replaces each that has no exact type by its text."""
        if self._items:
            self._items.spell_out(list(chain.from_iterable(filter(None, values))))
        for key, shape in self.fields.items():
            dtype = shape.dtype()
            if dtype is None:
                for record in filter(None, values):
                    if not isinstance(record.get(key), str | None):
                        record[key] = json.dumps(record[key], ensure_ascii=False)
            elif dtype.is_nested():
                shape.spell_out([record.get(key) for record in filter(None, values)])

    def _add_objects(self, objects: list[dict[str, Any]]) -> None:
        if self.is_sparse and self._depth:
            return  # it stays text, so more keys would only cost memory
        by_key = defaultdict(list)
        for each in objects:
            for key, value in each.items():
                by_key[key].append(value)
        self._objects += len(objects)
        self._entries += sum(map(len, objects))
        for key, values in by_key.items():
            if key not in self.fields:
                self.fields[key] = Shape(self._depth + 1)
            self.fields[key].add(values)
