"""The installed command in a real pseudo-terminal."""

import base64
import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.terminal import ANSWERED, LEAVE_SCREEN, WINE_TUI, Terminal


def test_the_demo_runs_takes_keys_and_leaves_its_command():
    with Terminal([WINE_TUI]) as terminal:
        terminal.until("K=8")
        terminal.press("+")
        terminal.until(lambda: "K=9" in terminal.text and "Converged" in terminal.text)
        terminal.resize(60, 20)
        terminal.until(lambda: "Centroids" not in terminal.text and "Assignments" in terminal.text)
        terminal.press("\x10")
        terminal.until("Search for commands")
        terminal.press("copy the command")
        terminal.until(
            lambda: "Recluster from" not in terminal.text and "Copy the command" in terminal.text
        )
        terminal.press("\r")
        terminal.until(
            lambda: b"\x1b]52;c;" + base64.b64encode(b"wine-tui -k 9 --seed 0") in terminal.received
        )
        terminal.press("q")
        assert terminal.finish() == 0 and terminal.is_restored()
        assert terminal.received.endswith(b"wine-tui -k 9 --seed 0\r\n")


def test_piped_data_leaves_the_keys_to_the_terminal():
    with Terminal([WINE_TUI, "-", "-k", "2"], stdin=subprocess.PIPE) as terminal:
        terminal.process.stdin.write(b"a,b\n0,0\n1,1\n")
        terminal.process.stdin.flush()
        terminal.until("Reading standard input")
        terminal.press("+")  # a new run, which must not lose what has been read
        terminal.process.stdin.write(b"10,0\n11,1\n")
        terminal.process.stdin.close()
        terminal.until(lambda: "K=3" in terminal.text and ANSWERED in terminal.text)
        terminal.press("\x03")
        assert terminal.finish() == 0 and terminal.is_restored()


def test_sigterm_restores_the_terminal_during_a_run():
    with Terminal([WINE_TUI, "--points=200000", "-k500", "--init=random"]) as terminal:
        terminal.until("iteration")
        terminal.process.terminate()
        assert terminal.finish() == 143 and terminal.is_restored()


def test_a_dropped_connection_ends_the_process(table):
    with Terminal([WINE_TUI, *table]) as terminal:
        terminal.until(ANSWERED)
        terminal.hang_up()
        assert terminal.process.wait(60) == 129


def test_ctrl_z_suspends_a_script_around_the_app_too(table, write):
    write(f"{shlex.join([WINE_TUI, *table])}\necho script ended with $?\n", "run.sh")
    with Terminal(["bash", "--norc", "-i"], env={"HISTFILE": ""}) as terminal:
        terminal.press("sh run.sh\r")
        terminal.until(ANSWERED)
        terminal.press("\x1a")
        terminal.until(lambda: b"Stopped" in terminal.received.partition(LEAVE_SCREEN)[2])
        terminal.screen.reset()
        terminal.press("bg; wait; echo $((6 * 7)) stays in the background\r")
        terminal.until("42 stays in the background")
        terminal.press("fg\r")
        terminal.until(ANSWERED)
        terminal.press("r")
        terminal.until("seed 1")
        terminal.press("q")
        terminal.until(lambda: b"script ended with 0" in terminal.received)


def test_a_hang_up_signal_restores_a_terminal_that_is_still_there(table):
    with Terminal([WINE_TUI, *table]) as terminal:
        terminal.until(ANSWERED)
        terminal.process.send_signal(signal.SIGHUP)
        assert terminal.finish() == 129 and terminal.is_restored()


def test_being_stopped_and_continued_redraws_and_still_restores_the_terminal(table):
    with Terminal([WINE_TUI, *table]) as terminal:
        terminal.until(ANSWERED)
        terminal.process.send_signal(signal.SIGSTOP)
        os.waitpid(terminal.process.pid, os.WUNTRACED)
        terminal.screen.reset()
        terminal.process.send_signal(signal.SIGCONT)
        terminal.until(ANSWERED)
        terminal.press("q")
        assert terminal.finish() == 0 and terminal.is_restored()


def test_the_terminal_is_restored_after_the_process_is_killed(table, write):
    write(f"sh -c 'echo $$ >pid; exec {shlex.join([WINE_TUI, *table])}'; exec sleep 60", "run.sh")
    with Terminal(["sh", "run.sh"]) as terminal:
        terminal.until(ANSWERED)
        os.kill(int(Path("pid").read_text()), signal.SIGKILL)
        terminal.until("if memory ran out")
        assert terminal.is_restored()


@pytest.mark.parametrize("mode", [[], ["--no-ui"]])
def test_a_library_that_panics_puts_no_text_of_its_own_on_screen(table, mode):
    code = (
        "import os; from wine_tui.cli import main as cli; from wine_tui.files import load\n"
        "class Panic(BaseException): pass\n"
        "def whole(*_): os.write(2, b'thread panicked at lib.rs'); raise Panic('bad offset')\n"
        "load.read_whole = whole; cli.main()"
    )
    with Terminal([sys.executable, "-c", code, *table, *mode]) as terminal:
        assert terminal.finish() == 1 and terminal.modes() == terminal.modes_before
        assert b"bad offset" in terminal.received and b"lib.rs" not in terminal.received


def test_an_empty_no_color_and_a_stale_width_are_ignored(table):
    env = {"NO_COLOR": "", "COLUMNS": "60", "LINES": "12"}
    with Terminal([WINE_TUI, *table], size=(110, 30), env=env) as terminal:
        terminal.until(lambda: ANSWERED in terminal.text and "Quit" in terminal.text)
        lines = terminal.screen.display
        assert max(len(line.rstrip()) for line in lines) == 110 and "Quit" in lines[-1]
        assert b"38;5;" in terminal.received


def test_ctrl_z_does_not_freeze_a_session_without_a_shell(table):
    with Terminal([WINE_TUI, *table]) as terminal:
        terminal.until(ANSWERED)
        terminal.press("\x1a")
        terminal.until("no shell")


def test_an_internal_error_is_one_line_and_restores_the_terminal():
    code = (
        "from wine_tui.cli import main as cli; from wine_tui.ui.widgets.board import Board;"
        "Board.show = lambda board: 1 / 0; cli.main()"
    )
    with Terminal([sys.executable, "-c", code]) as terminal:
        assert terminal.finish() == 1 and terminal.is_restored()
        assert b"wine-tui: internal error (ZeroDivisionError" in terminal.received
        assert b"Traceback" not in terminal.received


def test_no_color_leaves_the_terminals_own_colours(table):
    with Terminal([WINE_TUI, *table], env={"NO_COLOR": "1"}) as terminal:
        terminal.until(ANSWERED)
        cells = [cell for line in terminal.screen.buffer.values() for cell in line.values()]
        assert {(cell.fg, cell.bg) for cell in cells} == {("default", "default")}


def test_a_dumb_terminal_gets_the_summary(table):
    with Terminal([WINE_TUI, *table], env={"TERM": "dumb"}) as terminal:
        assert terminal.finish() == 0
        assert b"What sets it apart" in terminal.received and b"\x1b" not in terminal.received


@pytest.mark.parametrize("env", [{"LC_ALL": "C"}, {"PYTHONIOENCODING": "latin-1"}])
def test_a_terminal_without_utf8_gets_ascii(table, env):
    with Terminal([WINE_TUI, *table], env=env) as terminal:
        terminal.until(ANSWERED)
        assert terminal.received.isascii()


@pytest.mark.parametrize(
    ("ending", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGHUP, 129)]
)
def test_an_interrupted_save_shows_progress_and_leaves_no_file(ending, status):
    code = (
        "import os, signal; from wine_tui.cli import main as cli, headless;"
        "headless.QUIET_SECONDS = 0;"
        "os.fsync = lambda _: (print('syncing', flush=True), signal.pause()); cli.main()"
    )
    with Terminal([sys.executable, "-c", code, "-o", "out.csv"]) as terminal:
        terminal.until("syncing")
        assert b"Making the demo..." in terminal.received and len(os.listdir()) == 1
        terminal.process.send_signal(ending)
        assert (terminal.finish(), os.listdir()) == (status, [])
