"""All that only Unix has: job control, terminal modes and the guard. Elsewhere it does nothing."""

import os
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from wine_tui.terminal.signals import handling

# Undoes bracketed paste, the mouse, focus and size reports, the keyboard protocol, unwrapped
# lines, the second screen and the hidden cursor.
_RESET = (
    "\x1b[?2004l\x1b[?1000l\x1b[?1003l\x1b[?1015l\x1b[?1006l\x1b[?1016l\x1b[?1004l\x1b[?2048l"
    "\x1b[<u\x1b[?7h\x1b[0m\x1b[?1049l\x1b[?25h"
)
_KILLED = "wine-tui: ended by the system; if memory ran out, try --sample N"
# Its input ends when this process does. Keys that send no signals (-isig) show that
# the modes are still the app's, and that no shell has set its own meanwhile.
_GUARD = """
trap '' HUP INT QUIT TERM TSTP TTOU
modes=$(stty -g <&2)
echo
read -r _
case $(stty -a <&2) in *-isig*) stty "$modes" <&2 ;; esac
printf '%s\\r\\n%s\\r\\n' "$1" "$2" >&2
"""
_guards: list[subprocess.Popen[bytes]] = []


def dismiss_guard() -> None:
    """Ends the guard, since the terminal needs no restoring. It is not waited for."""
    while _guards:
        _guards.pop().kill()


if sys.platform != "win32":
    import termios

    ENDING_SIGNALS = (signal.SIGTERM, signal.SIGHUP)

    def open_keyboard() -> int | None:
        """A descriptor to read keys from, for when standard input is a pipe."""
        try:
            return os.open(os.ttyname(sys.stderr.fileno()), os.O_RDWR)
        except OSError:
            return None

    def has_job_control() -> bool:
        """Under `ssh -t host wine-tui` there is no shell that could resume a suspended process."""
        return os.getpgrp() != os.getsid(0)

    def suspend_job() -> None:
        """Returns once the job is in the foreground again.

        The whole job has to stop, with any `uv run` or script around us: the shell waits for that.
        """
        with handling((signal.SIGTSTP, signal.SIGCONT), signal.SIG_DFL), suppress(termios.error):
            os.killpg(0, signal.SIGTSTP)
            # After `bg`, setting the modes stops the job again.
            termios.tcsetattr(0, termios.TCSANOW, termios.tcgetattr(0))

    def take_over_job_signals(*, stop: Callable[[], object], redraw: Callable[[], object]) -> None:
        """To be called while the terminal is in the app's modes, which SIGCONT then sets again.

        Textual would start a second time, and from then on take its own modes for the shell's.
        """
        modes = termios.tcgetattr(0)

        def on_continue(*_: object) -> None:
            with suppress(termios.error):
                termios.tcsetattr(0, termios.TCSANOW, modes)
            redraw()

        signal.signal(signal.SIGTSTP, lambda *_: stop())
        signal.signal(signal.SIGCONT, on_continue)

    def hide_library_output() -> None:
        """Rust writes a panic to descriptor 2 before Python can say what it means."""
        if sys.stderr is None:
            return
        with suppress(OSError), open(os.devnull, "w") as nowhere:
            ours = os.fdopen(os.dup(2), "w", 1, sys.stderr.encoding, "backslashreplace")
            sys.stderr = sys.__stderr__ = ours  # type: ignore[misc]  # Textual draws on the latter
            os.dup2(nowhere.fileno(), 2)

    @contextmanager
    def guarded_terminal() -> Iterator[None]:
        """A small process restores the terminal if this one is killed, as for lack of memory."""
        try:
            guard = subprocess.Popen(
                ["/bin/sh", "-c", _GUARD, "wine-tui", _RESET, _KILLED],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=sys.stderr,
                bufsize=0,
            )
        except OSError:
            yield
            return
        if guard.stdout:
            guard.stdout.readline()  # it has noted the modes
        _guards.append(guard)
        try:
            yield
        finally:
            dismiss_guard()

else:
    ENDING_SIGNALS = (signal.SIGTERM,)

    def open_keyboard() -> int | None:
        """Windows has no other way to the keyboard."""
        return None

    def has_job_control() -> bool:
        """Windows cannot suspend a process."""
        return False

    def suspend_job() -> None:
        """Does nothing on Windows."""

    def take_over_job_signals(*, stop: Callable[[], object], redraw: Callable[[], object]) -> None:
        """Does nothing on Windows."""

    def hide_library_output() -> None:
        """Does nothing on Windows."""

    @contextmanager
    def guarded_terminal() -> Iterator[None]:
        """Does nothing on Windows."""
        yield
