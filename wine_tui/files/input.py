"""The bytes of a file, a pipe or standard input, unzipped."""

import gzip
import io
import os
import select
import stat
import sys
import zlib
from pathlib import Path

from wine_tui.errors import DataError
from wine_tui.files import memory
from wine_tui.files.source import Progress

PIECE = 1 << 24
EXPANSION = 1.5
"""Reading a table takes at least this many times its bytes."""

# A pipe gives its bytes only once, so they outlast a cancelled read or a change of options.
_piped: dict[str, tuple[int, io.BytesIO]] = {}


class Input:
    def __init__(self, path: str) -> None:
        self.path = path
        self.name = "standard input" if path == "-" else Path(path).name or path
        self._version = None if path == "-" or path in _piped else self._current_version()

    @property
    def is_file(self) -> bool:
        return self._version is not None

    def head(self) -> bytes:
        """The first bytes of a regular file."""
        with open(self.path, "rb") as file:
            return file.read(8)

    def read(self, progress: Progress) -> bytes:
        progress(f"Reading {self.name}")
        if self._version is None:
            data = self._read_pipe(progress)
        elif self._current_version() != self._version:
            raise DataError(f"{self.name} has changed since it was read; open it again")
        else:
            memory.require(self._version[0] * EXPANSION)
            data = Path(self.path).read_bytes()
        return self._unzipped(data, progress) if data.startswith(b"\x1f\x8b") else data

    def _current_version(self) -> tuple[int, int] | None:
        try:
            status = os.stat(self.path)
        except OSError as error:
            raise DataError(f"cannot read {self.path}: {error.strerror}; check the name") from error
        if stat.S_ISDIR(status.st_mode):
            raise DataError(f"{self.path} is a folder; name a file in it")
        return (status.st_size, status.st_mtime_ns) if stat.S_ISREG(status.st_mode) else None

    def _read_pipe(self, progress: Progress) -> bytes:
        if self.path not in _piped:
            flags = os.O_RDONLY | os.O_NONBLOCK  # a named pipe may have no writer yet
            opened = sys.stdin.fileno() if self.path == "-" else os.open(self.path, flags)
            _piped[self.path] = opened, io.BytesIO()
        descriptor, buffer = _piped[self.path]
        room = memory.available() / (1 + EXPANSION)
        while descriptor >= 0:
            progress(f"Reading {self.name} · {buffer.tell() / 1e6:,.0f} MB")
            if buffer.tell() > room:
                memory.require(buffer.tell() * EXPANSION)
            ready = select.select([descriptor], [], [], 0.1)[0]
            if ready and not buffer.write(os.read(descriptor, 1 << 20)):
                descriptor, _ = _piped[self.path] = -1, buffer
        return buffer.getvalue()

    def _unzipped(self, data: bytes, progress: Progress) -> bytes:
        buffer = io.BytesIO()
        try:
            with gzip.open(io.BytesIO(data)) as file:
                while buffer.write(file.read(PIECE)):
                    progress(f"Unzipping {self.name} · {buffer.tell() / 1e6:,.0f} MB")
                    memory.require(buffer.tell() * EXPANSION)
        except (OSError, EOFError, zlib.error) as error:
            raise DataError(
                f"{self.name} is a damaged gzip file ({error}); copy it again"
            ) from error
        return buffer.getvalue()
