"""The bytes of files, pipes and standard input, unzipped.

Saving reads its input again, so a file is checked for changes, and a pipe's bytes are kept.
"""

import codecs
import gzip
import io
import os
import queue
import stat
import sys
import threading
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import BinaryIO, cast

from wine_tui.errors import DataError
from wine_tui.files import memory
from wine_tui.progress import Progress, silent
from wine_tui.wording import byte_size

HEAD_BYTES = 1 << 12
GZIP = b"\x1f\x8b"


class InputFile:
    """One file or pipe. It can be read many times, and refuses if it has changed meanwhile."""

    def __init__(self, path: str, name: str = "") -> None:
        self.path = path
        self.name = name or ("standard input" if path == "-" else Path(path).name or path)
        self._version = None if path == "-" or path in _pipes else self._current_version()

    def wait(self, progress: Progress) -> None:
        """Waits until a pipe has given all its bytes."""
        if self._version is None:
            if self.path not in _pipes:
                _pipes[self.path] = _Pipe(self.path)
            _pipes[self.path].wait(
                lambda size: progress(f"Reading {self.name} · {byte_size(size)}")
            )

    @cached_property
    def head(self) -> bytes:
        """The first bytes, which tell the format."""
        with self.open() as stream:
            return stream.read(HEAD_BYTES)

    @property
    def local_path(self) -> str | None:
        """Its path, for libraries that read best from a file; None for a pipe or a zipped file."""
        with self._raw() as stream:
            plain = self._version is not None and stream.read(2) != GZIP
        return os.path.abspath(self.path) if plain else None

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        """Its bytes from the start, unzipped. Any failure becomes a message."""
        try:
            with self._raw() as stream:
                zipped = stream.read(2) == GZIP
                stream.seek(0)
                yield cast(BinaryIO, gzip.GzipFile(fileobj=stream)) if zipped else stream
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise DataError(
                f"{self.name} is a damaged gzip file ({error}); copy it again"
            ) from error
        except OSError as error:
            raise DataError(f"cannot read {self.path}: {error.strerror or error}") from error
        self.check_unchanged()

    def read(self, expansion: float) -> bytes:
        """All of it, unless `expansion` times its size would not fit in memory."""
        pieces, size = [], 0
        with self.open() as stream:
            while piece := stream.read(1 << 26):
                pieces.append(piece)
                size += len(piece)
                memory.require(size * expansion)
        return b"".join(pieces)

    def text_pieces(self, size: int, encoding: str | None) -> Iterator[bytes]:
        """Its text, a piece at a time.

        As UTF-8 without a byte-order mark, cut after about `size` bytes at the end of a line.
        """
        decoder = codecs.getincrementaldecoder(encoding or "utf-8")()
        rest, started = b"", False
        with self.open() as stream:
            while True:
                data = _whole_lines(stream, size)  # so that as a rule nothing is left over
                last = len(data) < size
                try:
                    if encoding:
                        data = decoder.decode(data, last).encode()
                    elif not data.isascii() or decoder.getstate()[0]:
                        decoder.decode(data, last)
                except UnicodeError as error:
                    line = _line_at(stream, stream.tell() - len(data) + getattr(error, "start", 0))
                    raise DataError(
                        f"{self.name} is not {encoding or 'UTF-8'} text (line {line:,}); "
                        "name its encoding with --encoding, such as cp1252 or utf-16"
                    ) from error
                data = rest + data if started else data.removeprefix(codecs.BOM_UTF8)
                started = True
                if last:
                    yield data
                    return
                end = data.rfind(b"\n") + 1 or data.rfind(b"\r", 0, -1) + 1
                rest = data[end:]
                if len(rest) > size:  # a line without an end
                    memory.require(10 * len(rest))
                if end:
                    yield data[:end]

    def check_unchanged(self) -> None:
        """Refuses a file that was written to or replaced since it was first seen."""
        if self._version is not None and self._current_version() != self._version:
            raise DataError(f"{self.name} has changed since it was read; open it again")

    def _raw(self) -> BinaryIO:
        if self._version is None:
            self.wait(silent)
            return io.BytesIO(_pipes[self.path].data)
        self.check_unchanged()
        return open(self.path, "rb")

    def _current_version(self) -> tuple[int, ...] | None:
        try:
            status = os.stat(self.path)
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", error)
            raise DataError(f"cannot read {self.path}: {cause}; check the name") from error
        is_file = stat.S_ISREG(status.st_mode) and not self.path.startswith("/proc/")
        return (status.st_size, status.st_mtime_ns, status.st_ino) if is_file else None


def _whole_lines(stream: BinaryIO, size: int) -> bytes:
    """That many bytes and the rest of their last line. Looking ahead saves copying them."""
    if isinstance(stream, gzip.GzipFile):
        return stream.read(size) + stream.readline(size)
    start = stream.tell()
    stream.seek(start + size)
    more = len(stream.readline(size))
    stream.seek(start)
    return stream.read(size + more)


def _line_at(stream: BinaryIO, position: int) -> int:
    stream.seek(0)
    sizes = (min(position - start, 1 << 24) for start in range(0, position, 1 << 24))
    return 1 + sum(stream.read(size).count(b"\n") for size in sizes)


class _Pipe:
    """A pipe gives its bytes only once, so they outlast a cancelled read or a change of options."""

    def __init__(self, path: str) -> None:
        self.data = b""
        self._buffer = io.BytesIO()
        self._ended: queue.SimpleQueue[Exception | None] = queue.SimpleQueue()
        threading.Thread(target=self._read, args=(path,), daemon=True).start()

    def wait(self, report: Callable[[int], None]) -> None:
        while True:
            with suppress(queue.Empty):
                self._ended.put(error := self._ended.get(timeout=0.05))
                if error:
                    raise error
                return
            report(self._buffer.tell())

    def _read(self, path: str) -> None:
        try:
            room = memory.available() / 3
            descriptor = sys.stdin.fileno() if path == "-" else os.open(path, os.O_RDONLY)
            while self._buffer.write(os.read(descriptor, 1 << 20)):
                if self._buffer.tell() > room:
                    raise DataError(
                        f"more than {byte_size(room)} came through the pipe, which has to fit "
                        "in memory; save it as a file, which can be of any size"
                    )
            self.data = self._buffer.getvalue()
            self._ended.put(None)
        except OSError as error:
            self._ended.put(DataError(f"cannot read {path}: {error.strerror}"))
        except (DataError, MemoryError) as error:
            self._buffer = io.BytesIO()
            self._ended.put(error)


_pipes: dict[str, _Pipe] = {}
