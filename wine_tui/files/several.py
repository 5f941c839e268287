"""Several files as one table."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import polars as pl

from wine_tui.errors import DataError
from wine_tui.files.cells.cells import Cells
from wine_tui.files.readers.base import Batch
from wine_tui.files.readers.parquet import UNNAMED_INDEX
from wine_tui.table.roles import Role
from wine_tui.table.table import unique_names
from wine_tui.wording import some

SOURCE_COLUMN = "source"


class Matcher:
    """Puts each file's columns in the first file's order, and adds one that names the file."""

    def __init__(self) -> None:
        self._first: dict[str, tuple[str, list[str]]] = {}

    def matched(self, batch: Batch, file: str) -> Batch:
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
        name = unique_names([*wanted, SOURCE_COLUMN])[-1]
        return replace(
            cells,
            header=[*header, name],
            columns=[
                *(columns[own[key]] for key in wanted),
                pl.repeat(file, cells.rows, dtype=pl.Categorical, eager=True),
            ],
            known_roles={**cells.known_roles, name: Role.SOURCE},
        )


def _by_key(header: list[str]) -> dict[str, int]:
    """Each column's place, by a name that does not depend on letter case."""
    return {name: at for at, name in enumerate(unique_names([each.casefold() for each in header]))}
