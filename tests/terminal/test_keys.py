"""Keys as a real terminal delivers them: in bursts, and not always as UTF-8."""

import os
from pathlib import Path

import pytest

from tests.terminal import ANSWERED, WINE_TUI, Terminal
from wine_tui.terminal.decoding import KeyDecoder

ENTER, ESC, DOWN, BACKSPACE, CLEAR = "\r", "\x1b", "\x1b[B", "\x7f", "\x15"


def test_keys_in_one_packet_act_as_if_typed_slowly(table):
    with Terminal([WINE_TUI, *table]) as terminal:
        terminal.until(ANSWERED)
        terminal.press(f"K12{ENTER}")
        terminal.until("K=12: ")  # the heading changes while the last verdict still shows
        terminal.press(f"s{DOWN}{CLEAR}qx{BACKSPACE}r.csx{BACKSPACE}v{ENTER}")
        terminal.until("Saved qr.csv")
        assert len(Path("qr.csv").read_text().splitlines()) == 1 + 12

        terminal.press(f"K9{ESC}?{ESC}K4{ENTER}")
        terminal.until("K=4: ")
        terminal.press(f"\x10recluster{ENTER}")
        terminal.until(lambda: "seed 1" in terminal.text and ANSWERED in terminal.text)
        terminal.press(f"odat\t -k 2{ENTER}s{CLEAR}qr.csv{ENTER}yq")
        assert terminal.finish() == 0
        assert terminal.received.endswith(b"wine-tui data.csv -k 2 --seed 0\r\n")
    assert sorted(os.listdir()) == ["data.csv", "qr.csv"]
    assert len(Path("qr.csv").read_text().splitlines()) == 1 + 30


def test_one_packet_can_go_through_every_other_dialog(table):
    with Terminal([WINE_TUI, *table]) as terminal:
        terminal.until(ANSWERED)
        terminal.press(f"wa < 45{ENTER}c{DOWN}+{ENTER}/7{ENTER}{ENTER}{ESC}R{ESC}")
        terminal.press(f"d{DOWN}{ENTER}quiet ones{ENTER}q")
        assert terminal.finish() == 0
    command = terminal.received.decode().splitlines()[-1]
    for option in ("--where 'a < 45'", "--weight b=2", "--names ',quiet ones'"):
        assert option in command


def test_a_byte_that_is_not_utf8_is_ignored(table):
    with Terminal([WINE_TUI, *table]) as terminal:
        terminal.until(ANSWERED)
        terminal.press(b"K\xe95\xff\r")
        terminal.until("K=5")
        terminal.press(b"\xe9q")
        assert terminal.finish() == 0 and terminal.is_restored()


@pytest.mark.parametrize("keys", ["\x1b[A", "\x1bOP", "\x1b", "é"])
def test_sequences_and_letters_pass_unchanged_even_byte_by_byte(keys):
    assert KeyDecoder().decode(keys.encode()) == keys
    decoder = KeyDecoder()
    assert "".join(decoder.decode(bytes([byte])) for byte in keys.encode()) == keys


def test_escape_at_the_end_of_one_packet_stays_apart_from_the_next():
    decoder = KeyDecoder()
    assert decoder.decode(b"\x1b") + decoder.decode(b"d") == "\x1b\x1b[Id"
    assert decoder.decode(b"\x1bb") == "\x1bb"
