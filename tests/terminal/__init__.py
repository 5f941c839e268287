"""A command in a pseudo-terminal, for the tests and the interface benchmark."""

import fcntl
import os
import pty
import select
import struct
import subprocess
import sysconfig
import termios
import time
from pathlib import Path

import pyte

SCRIPTS = Path(sysconfig.get_path("scripts"))
WINE_TUI = str(SCRIPTS / "wine-tui")
ANSWERED = "describes each cluster"
"""On the last line but one, once the run on a file has ended."""
GIVE_UP_SECONDS = 60
LEAVE_SCREEN = b"\x1b[?1049l"


class Terminal:
    def __init__(self, command, size=(80, 24), env=None, stdin=None, cwd=None):
        self.fd, self._device = pty.openpty()
        self.screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self.screen)
        self.received = b""
        self.resize(*size)
        self.modes_before = self.modes()
        unset = ("NO_COLOR", "COLORTERM", "LC_ALL", "LC_CTYPE", "COLUMNS", "LINES")
        inherited = {name: value for name, value in os.environ.items() if name not in unset}
        self.began = time.perf_counter()
        self.process = subprocess.Popen(
            command,
            stdin=self._device if stdin is None else stdin,
            stdout=self._device,
            stderr=self._device,
            env={**inherited, "TERM": "xterm-256color", "LANG": "C.UTF-8", **(env or {})},
            cwd=cwd,
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(1, termios.TIOCSCTTY, 0),
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self.hang_up()
        os.close(self._device)

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def modes(self):
        return termios.tcgetattr(self._device)

    def is_restored(self):
        after = self.received.rpartition(b"\x1b[?1049h")[2]
        left = LEAVE_SCREEN in after and b"\x1b[?25h" in after
        return left and self.modes() == self.modes_before

    def resize(self, columns, lines):
        self.screen.resize(lines, columns)
        fcntl.ioctl(self.fd, termios.TIOCSWINSZ, struct.pack("HHHH", lines, columns, 0, 0))

    def hang_up(self):
        if self.fd is not None:
            os.close(self.fd)
            self.fd = None

    def press(self, keys):
        """All in one packet."""
        os.write(self.fd, keys if isinstance(keys, bytes) else keys.encode())

    def read(self, seconds):
        """What arrives first within that time, not yet shown on `screen`."""
        return os.read(self.fd, 1 << 16) if select.select([self.fd], [], [], seconds)[0] else b""

    def show(self, data):
        self.received += data
        self._stream.feed(data)

    def until(self, wanted):
        """Reads until the text is on screen, or until the function returns true."""
        seen = wanted if callable(wanted) else lambda: wanted in self.text
        deadline = time.monotonic() + GIVE_UP_SECONDS
        while not seen():
            data = self.read(0.05)
            self.show(data)
            ended = not data and self.process.poll() is not None and not seen()
            if ended or time.monotonic() > deadline:
                raise AssertionError(f"never saw {wanted!r}:\n{self.text}")

    def finish(self):
        """The exit status, with all output read."""
        self.until(lambda: self.process.poll() is not None)
        while data := self.read(0):
            self.show(data)
        return self.process.returncode
