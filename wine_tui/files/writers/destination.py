"""Where results are written: checked before the work, and whole or not at all."""

import os
import secrets
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from wine_tui.errors import DataError

TABLE_FORMATS = (".csv", ".tsv", ".parquet", ".npy")

_unfinished: set[Path] = set()


class AlreadyExists(DataError):
    pass


def format_of(path: str) -> str:
    return ".csv" if path == "-" else Path(path).suffix.lower()


def check(path: str, formats: Sequence[str], inputs: Sequence[str | None], force: bool) -> None:
    if path == "-":
        return
    target = Path(os.path.realpath(path))
    try:
        if target.is_dir() or path.endswith(os.sep):
            raise DataError(f"{path} is a folder; name a file in it")
        if target.exists() and any(_is_same(target, other) for other in inputs if other):
            raise DataError(f"{path} is the input, which is never replaced; choose another name")
        if format_of(path) not in formats:
            raise DataError(
                f"cannot tell the format of {path}; end its name in {', '.join(formats)}"
            )
        if not target.parent.is_dir():
            raise DataError(f"cannot write {path}: there is no folder {Path(path).parent}")
        if target.exists() and not target.is_file():
            raise DataError(f"{path} is not a regular file; choose another name, or - for a pipe")
        if target.exists() and not force:
            raise AlreadyExists(f"{path} exists; choose another name, or replace it with --force")
        probe = _temporary_beside(target)
        probe.touch(exist_ok=False)
        probe.unlink()
    except OSError as error:
        raise _failed(path, error) from error


@contextmanager
def writing(path: str, force: bool) -> Iterator[BinaryIO]:
    """A temporary file that takes the name only once it is complete."""
    if path == "-":
        sys.stdout.flush()
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    target = Path(os.path.realpath(path))
    temporary = _temporary_beside(target)
    _unfinished.add(temporary)
    try:
        with open(temporary, "xb") as file:
            if target.exists():
                shutil.copymode(target, temporary)
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists() and not force:
            raise AlreadyExists(f"{path} appeared while the work ran; replace it with --force")
        os.replace(temporary, target)
    except OSError as error:
        raise _failed(path, error) from error
    finally:
        temporary.unlink(missing_ok=True)
        _unfinished.discard(temporary)


def discard_unfinished() -> None:
    """For a process that ends without waiting for its writers."""
    for temporary in list(_unfinished):
        with suppress(OSError):
            temporary.unlink()


def _temporary_beside(target: Path) -> Path:
    return target.with_name(f".wine-tui-{secrets.token_hex(6)}.part")


def _is_same(target: Path, source: str) -> bool:
    with suppress(OSError, ValueError):
        status = os.fstat(sys.stdin.fileno()) if source == "-" else os.stat(source)
        return os.path.samestat(target.stat(), status)
    return False


def _failed(path: str, error: OSError) -> DataError:
    return DataError(f"cannot write {path}: {error.strerror or error}; choose another place")
