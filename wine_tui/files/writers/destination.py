"""Where results are written: checked before the work, and whole or not at all.

A file is written beside its target under a temporary name and then renamed, so that a failure or a
signal leaves neither half a file nor anything in a shared temporary folder.
"""

import io
import os
import secrets
import stat
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from wine_tui.errors import DataError
from wine_tui.files.folders import find_inputs

_unfinished: set[Path] = set()


class AlreadyExists(DataError):
    """The file is there, and may be replaced only if the user says so."""


def format_of(path: str) -> str:
    """The ending that picks a path's format. Standard output gets CSV."""
    return ".csv" if path == "-" else Path(path).suffix.lower()


def check_format(path: str, formats: Sequence[str]) -> None:
    """Refuses a path that has none of these endings."""
    if format_of(path) not in formats:
        raise DataError(f"cannot tell the format of {path}; end its name in {', '.join(formats)}")


def check(path: str, formats: Sequence[str], inputs: Sequence[str], *, force: bool) -> None:
    """Refuses a path that is an input, is not of these formats, or cannot be written."""
    if path == "-":
        return
    target = Path(os.path.realpath(path))
    try:
        if target.is_dir() or path.endswith(os.sep):
            raise DataError(f"{path} is a folder; name a file in it")
        if target.exists() and any(_is_input(target, other) for other in inputs):
            raise DataError(f"{path} is the input, which is never replaced; choose another name")
        check_format(path, formats)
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
def writing(path: str, *, force: bool) -> Iterator[BinaryIO]:
    """A temporary file that takes the name only once it is complete."""
    if path == "-":
        sys.stdout.flush()
        with _standard_output() as file:
            yield file
        return
    target = Path(os.path.realpath(path))
    temporary = _temporary_beside(target)
    _unfinished.add(temporary)
    try:
        # Private from the start if it replaces a file, which may itself be private.
        mode = 0o600 if target.exists() else 0o666
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            if target.exists():
                _take_ownership(temporary, target.stat())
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
    """Deletes the temporary files, for a process that ends without waiting for its writers."""
    for temporary in list(_unfinished):
        with suppress(OSError):
            temporary.unlink()


@contextmanager
def _standard_output() -> Iterator[BinaryIO]:
    """Under `python -u` it is unbuffered, and a write can then stop short without an error."""
    raw = sys.stdout.buffer
    if not isinstance(raw, io.RawIOBase):
        yield raw
        raw.flush()
        return
    with open(raw.fileno(), "wb", closefd=False) as buffered:
        yield buffered


def _take_ownership(path: Path, replaced: os.stat_result) -> None:
    """Owner, group and permissions, as far as is allowed. The file never becomes more readable."""
    mode = stat.S_IMODE(replaced.st_mode) & 0o777
    if sys.platform != "win32":
        for owner, group in ((-1, replaced.st_gid), (replaced.st_uid, -1)):
            with suppress(OSError):
                os.chown(path, owner, group)
        if path.stat().st_gid != replaced.st_gid:
            # The old group's members now count as others, and the new group's did before.
            shared = mode >> 3 & mode & 0o7
            mode = mode & 0o700 | shared << 3 | shared
    with suppress(PermissionError):
        path.chmod(mode)


def _is_input(target: Path, source: str) -> bool:
    if os.path.isdir(source):
        return any(_is_same(target, file.path) for file in find_inputs([source]))
    return _is_same(target, source)


def _temporary_beside(target: Path) -> Path:
    return target.with_name(f".wine-tui-{secrets.token_hex(6)}.part")


def _is_same(target: Path, source: str) -> bool:
    with suppress(OSError, ValueError):
        status = os.fstat(sys.stdin.fileno()) if source == "-" else os.stat(source)
        return os.path.samestat(target.stat(), status)
    return False


def _failed(path: str, error: OSError) -> DataError:
    return DataError(f"cannot write {path}: {error.strerror or error}; choose another place")
