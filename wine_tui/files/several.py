"""Several files as one table.

Their columns are matched by name. What only the paths say becomes columns too: which file a row
came from, and partitions such as `year=2024/`.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from urllib.parse import unquote

import polars as pl

from wine_tui.errors import DataError
from wine_tui.files.cells.cells import Cells
from wine_tui.files.readers.base import Batch
from wine_tui.files.readers.parquet import UNNAMED_INDEX
from wine_tui.table.roles import Role
from wine_tui.table.table import name_keys, unique_names
from wine_tui.wording import some

SOURCE_COLUMN = "source"
NO_PARTITION = "__HIVE_DEFAULT_PARTITION__"


def partitions(file: str) -> dict[str, str | None]:
    """The column and value of each folder such as `year=2024` in a file's path."""
    found = re.findall(r"(?:^|(?<=[/\\]))([^/\\=]+)=([^/\\]*)(?=[/\\])", file)
    return {unquote(key): None if value == NO_PARTITION else unquote(value) for key, value in found}


class Matcher:
    """Puts each file's columns in the first file's order, and adds those that its path gives."""

    def __init__(self, files: list[str]) -> None:
        self._first: dict[str, tuple[str, list[str]]] = {}
        self._are_several = len(files) > 1
        self._partitions = {file: partitions(file) for file in files}
        self._keys = list(dict.fromkeys(key for own in self._partitions.values() for key in own))

    def matched(self, batch: Batch, file: str) -> Batch:
        """A batch of that file, with the columns that all the others have."""
        return Batch(
            partial(self._cells, batch.for_reading, file, "reading"),
            partial(self._cells, batch.for_saving, file, "saving"),
        )

    def _cells(self, read: Callable[[], Cells], file: str, purpose: str) -> Cells:
        cells = read()
        first_file, header = self._first.setdefault(purpose, (file, cells.header))
        wanted, own = _by_key(header), _by_key(cells.header)
        # pandas gives a slice of a frame this column, unless the slice is the first.
        columns = [*cells.columns, pl.Series(dtype=pl.Int64).clear(cells.rows)]
        own = {UNNAMED_INDEX: -1} | own
        if UNNAMED_INDEX not in wanted:
            del own[UNNAMED_INDEX]
        if wanted.keys() != own.keys():
            lacks = [unique_names(header)[at] for key, at in wanted.items() if key not in own]
            adds = [unique_names(cells.header)[at] for key, at in own.items() if key not in wanted]
            differences = [
                f"{verb} {some(names)}"
                for verb, names in (("lacks", lacks), ("has", adds))
                if names
            ]
            raise DataError(
                f"{file} does not fit with {first_file}: it {' and '.join(differences)}; "
                "leave it out, or give both the same columns"
            )
        values = self._partitions[file]
        added = {key: values.get(key) for key in self._keys if key.casefold() not in wanted}
        roles = dict(cells.known_roles)
        if self._are_several:
            name = unique_names([*wanted, *added, SOURCE_COLUMN])[-1]
            added[name], roles[name] = file, Role.SOURCE
        return replace(
            cells,
            header=[*header, *added],
            columns=[
                *(columns[own[key]] for key in wanted),
                *(
                    pl.repeat(value, cells.rows, dtype=pl.Categorical, eager=True)
                    for value in added.values()
                ),
            ],
            known_roles=roles,
        )


def _by_key(header: list[str]) -> dict[str, int]:
    """Each column's place, by a name that does not depend on letter case."""
    return {name: at for at, name in enumerate(name_keys(header))}
