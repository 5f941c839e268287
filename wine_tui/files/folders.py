"""From the paths that users give to files, with each folder standing for its tables."""

import os
from collections.abc import Sequence
from pathlib import Path

from wine_tui.errors import DataError
from wine_tui.files.input import InputFile

TABLE_ENDINGS = (".csv", ".tsv", ".parquet", ".pq", ".jsonl", ".ndjson", ".xlsx", ".npy")
OTHER_ENDINGS = (".json", ".txt", ".data")
"""In a folder these are often notes, so they count only where it holds nothing else."""


def find_inputs(paths: Sequence[str]) -> list[InputFile]:
    """The files that the paths name.

    A folder stands for the tables in it and below it, in the order of their names.
    """
    found: list[InputFile] = []
    for path in paths:
        if os.path.isdir(path):
            for file in _tables_in(Path(path)):
                name = file if len(paths) > 1 else file.relative_to(path)
                found.append(InputFile(str(file), name.as_posix()))
        else:
            found.append(InputFile(path, path if len(paths) > 1 and path != "-" else ""))
    return found


def _tables_in(folder: Path) -> list[Path]:
    """Names that start with . or _ are the markers and checksums of the program that wrote it."""
    files = sorted(
        path
        for path in folder.rglob("*")
        if not any(part.startswith((".", "_", "~$")) for part in path.relative_to(folder).parts)
        and path.is_file()
    )
    for endings in (TABLE_ENDINGS, OTHER_ENDINGS, ("",)):
        if found := [
            each for each in files if each.name.lower().removesuffix(".gz").endswith(endings)
        ]:
            return found
    raise DataError(f"{folder} is a folder without any file; name a table, or a folder of tables")
