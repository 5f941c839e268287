"""The installed command in a 120×36 pseudo-terminal: start-up, every key, bytes and memory."""

import argparse
import re
import statistics
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks import inputs
from tests.terminal import SCRIPTS, WINE_TUI, Terminal

SIZE = (120, 36)
ENV = {"COLORTERM": "truecolor"}
ENDED = r"Converged|Hit the limit|Stopped|K=\d+: "
"""A demo's status, or the line that has a file's verdict."""
ESC, DOWN, UP, RIGHT, LEFT = "\x1b", "\x1b[B", "\x1b[A", "\x1b[C", "\x1b[D"


def text(pattern: str):
    return lambda terminal: re.findall(pattern, terminal.text)


def styles(terminal: Terminal):
    """Borders and cursors of the right-hand panels."""
    lines = terminal.screen.buffer
    return [(lines[y][119].fg, [lines[y][x].bg for x in range(61, 119)]) for y in range(1, 33)]


def plot(terminal: Terminal):
    return [line[:58] for line in terminal.screen.display[2:31]]


# Each key with what it changes on screen. A new run shows as "Starting", or by its heading.
RUN = text(r"Starting|Making|wine-tui .*")
TITLE, LEGEND, ROWS = text("Projection[^─]*"), text("[→↑] [^─│]*"), text(r"–[\d,]+ of [\d,]+")
HEADER_K = text(r"wine-tui .*?K=\d+")
STEP = text(r"Paused(?: \d+)?")
LOOKING = [
    ("p", "p", TITLE), ("p", "p", TITLE), ("x", "x", LEGEND), ("y", "y", LEGEND), ("p", "p", TITLE),
    (".", ".", TITLE), (",", ",", TITLE),
    (">", ">", TITLE), (">", ">", TITLE), ("<", "<", TITLE), ("<", "<", TITLE),
    *[("b", "b", text("Borders are"))] * 2,
    ("arrows", DOWN, styles), ("arrows", RIGHT, styles), ("arrows", UP, styles),
    ("arrows", LEFT, styles),
    ("PgDn", "\x1b[6~", ROWS), ("End", "\x1b[F", ROWS), ("Home", "\x1b[H", ROWS),
    *[("Tab", "\t", styles)] * 3, *[("z", "z", text("Centroids"))] * 2,
    ("space", " ", STEP), ("[", "[", STEP), ("]", "]", STEP), ("space", " ", STEP),
]  # fmt: skip
VIEWS = {"e": "Use this K", "c": "All/none", "K": "Number of", "o": "Complete", "?": "Understand"}
VIEWS |= {"/": "Find a row", "w": "rows where", "S": "Compare the"}
VIEWS_OF_RESULTS = {"d": "Heat map", "s": "Report", "R": "Runs on this", "\r": "Esc Close"}


def record(terminal: Terminal, seconds: float) -> list[tuple[float, bytes]]:
    """Output is timed as it comes and interpreted later, which would otherwise take a core."""
    pieces, end = [], time.perf_counter() + seconds
    while (left := end - time.perf_counter()) > 0:
        if data := terminal.read(left):
            pieces.append((time.perf_counter(), data))
    return pieces


def first_time(terminal: Terminal, *conditions, seconds: float = 0.3) -> list[float]:
    """When each condition first held."""
    times = [None] * len(conditions)
    deadline = time.perf_counter() + 120
    while None in times and time.perf_counter() < deadline:
        for at, data in record(terminal, seconds):
            terminal.show(data)
            times = [
                was or (at if holds() else None)
                for was, holds in zip(times, conditions, strict=True)
            ]
    assert None not in times, terminal.text
    return times


def press(terminal: Terminal, key: str, *probes, seconds: float = 0.3) -> list[float]:
    """Seconds until what each probe reads has changed."""
    while data := terminal.read(0):
        terminal.show(data)
    changed = [lambda probe=probe, was=probe(terminal): probe(terminal) != was for probe in probes]  # noqa: B008
    began = time.perf_counter()
    terminal.press(key)
    return [at - began for at in first_time(terminal, *changed, seconds=seconds)]


def rest(terminal: Terminal) -> None:
    terminal.until(lambda: re.search(ENDED, terminal.text) and "Paused" not in terminal.text)
    for _, data in record(terminal, 0.2):
        terminal.show(data)


def time_keys(arguments: list[str], running: bool, rounds: int) -> dict[str, list[float]]:
    times = defaultdict(list)
    with Terminal([WINE_TUI, *arguments], SIZE, ENV) as terminal:
        settle = (lambda: terminal.until("iteration")) if running else (lambda: rest(terminal))
        for _ in range(rounds):
            settle()
            for name, key, probe in LOOKING:
                times[name] += press(terminal, key, probe)
            for key, sign in (VIEWS if running else VIEWS | VIEWS_OF_RESULTS).items():
                shown, *filled = press(
                    terminal, key, text(sign), *[text("solid|fair|shaky")] * (key == "d")
                )
                times[key.replace("\r", "Enter")].append(shown)
                times["d, filled in"] += filled
                times["Esc"] += press(terminal, ESC, text(sign))
            if not running:
                terminal.press(RIGHT * 2)
                for key, begun, done in (
                    ("t", "Sorting", "Distance."),
                    *[("f", "Focusing", "· cluster")] * 2,
                ):
                    shown, finished = press(terminal, key, text(f"{begun}|{done}"), text(done))
                    times[key].append(shown)
                    times[f"{key}, finished"].append(finished)
                terminal.press(LEFT * 2 + "/1000")
                terminal.until("1000")
                times["/, found"] += press(terminal, "\r", text("'1000'"))
                terminal.press("/\r\x1b[H")
                terminal.until(lambda: "'1000'" not in terminal.text)
            terminal.press(">\t\t")
            terminal.until("Pan")
            for key in (RIGHT, LEFT):
                times["pan"] += press(terminal, key, plot)
            terminal.press("<\t")
            terminal.until(lambda: "Pan" not in terminal.text)
            for key in "r+-" + "g" * (".csv" not in arguments[0]) + "iiii" * (not running):
                if "Start by hand" not in terminal.text:
                    settle()
                times[key] += press(terminal, key, HEADER_K if key in "+-" else RUN)
                terminal.until(lambda: not re.search("Starting|Making", terminal.text))
                if key == "i" and re.search("k-means|random", terminal.screen.display[0]):
                    terminal.press(ESC)
        if not running:
            for key in "++++----":  # each before the run of the last has ended
                times["+ or -, again and again"] += press(terminal, key, HEADER_K, seconds=0.1)
        status = Path(f"/proc/{terminal.process.pid}/status").read_text()
        peak = int(re.search(r"VmHWM:\D+(\d+)", status)[1]) * 1024 / 1e6
        print(f"Peak memory with {' '.join(arguments)}: {peak:.0f} MB", flush=True)
        times["q"].append(quit_time(terminal))
    return times


def quit_time(terminal: Terminal) -> float:
    began = time.perf_counter()
    terminal.press("q")
    while terminal.process.poll() is None:
        terminal.read(0.002)
    return time.perf_counter() - began


def report_keys(csv: str, rounds: int) -> None:
    big = ["--points", "1250000"]
    cases = {
        "demo": time_keys(["--seed=0"], False, rounds),
        "1M × 16": time_keys([csv, "-k", "10"], False, rounds),
        "10M × 3": time_keys(big, False, rounds),
        "10M × 3, running": time_keys(
            [*big, "-k", "200", "--init=random", "--max-iter=9999"], True, rounds
        ),
    }
    print("\nMedian ms\n\n| Key |", " | ".join(cases), "|\n" + "|---" * 5 + "|")
    for key in cases["demo"]:
        cells = (
            f"{statistics.median(case[key]) * 1000:.0f}" if case[key] else ""
            for case in cases.values()
        )
        print(f"| {key} |", " | ".join(cells), "|")
    every = map(presses, cases.values())
    print(
        "| 90th percentile, without Esc and q |",
        " | ".join(f"{np.quantile(each, 0.9) * 1000:.0f}" for each in every),
        "|",
    )


def report_extremes(folder: str) -> None:
    wide = str(Path(folder, "wide.csv"))
    pl.DataFrame(inputs.blobs(2000, 5000, 10, 0.3)).write_csv(wide, float_precision=4)
    for name, arguments in (("2,000 × 5,000", [wide, "-k", "10"]), ("K=1,023", ["-k", "1023"])):
        each = presses(time_keys(arguments, False, rounds=1))
        print(f"{name}: 90th percentile {np.quantile(each, 0.9) * 1000:.0f} ms", flush=True)


def presses(times: dict[str, list[float]]) -> list[float]:
    """Without Esc and q, whose time is mostly Textual's fixed waits."""
    keys = [key for key in times if ", " not in key and key not in ("q", "Esc")]
    return [seconds for key in keys for seconds in times[key]]


def report_start(csv: str, rounds: int) -> None:
    print("\n| Command | First frame | Ready |\n|---|---|---|")
    for name, command, first, ready in (
        ("wine-tui", [WINE_TUI], "Projection", "Converged"),
        ("wine-tui 1M×16.csv", [WINE_TUI, csv], "Projection", ENDED),
        ("vd 1M×16.csv", [str(SCRIPTS / "vd"), csv], "VisiData", r"1000000 rows(?!.*\d%)"),
    ):
        times = []
        for _ in range(rounds):
            with Terminal(command, SIZE, ENV) as terminal:
                seen = (lambda sign=sign: re.search(sign, terminal.text) for sign in (first, ready))
                times.append([at - terminal.began for at in first_time(terminal, *seen, seconds=4)])
        print(f"| {name} |", " | ".join(f"{each:.2f} s" for each in np.median(times, axis=0)), "|")


def report_starts(rounds: int) -> None:
    times = []
    with Terminal([WINE_TUI, "--demo", "blobs"], SIZE, ENV) as terminal:
        rest(terminal)
        for _ in range(rounds):
            times += press(terminal, "S", text("best┤"))
            press(terminal, ESC, text("Compare the"))
    print(f"\nS, until its first runs are drawn: {statistics.median(times):.2f} s")


def report_traffic() -> None:
    with Terminal([WINE_TUI], SIZE, ENV) as terminal:
        rest(terminal)
        sent = []
        for _ in range(5):
            terminal.press("r")
            sent.append(sum(len(data) for _, data in record(terminal, 2)) / 1000)

        def ticks() -> int:
            return sum(
                map(int, Path(f"/proc/{terminal.process.pid}/stat").read_text().split()[13:15])
            )

        before = ticks()
        idle = sum(len(data) for _, data in record(terminal, 10))
        print(f"\nOne recluster: {statistics.median(sent):.0f} KB, at most {max(sent):.0f} KB")
        print(f"Idle for 10 s: {idle} bytes, {(ticks() - before) * 10} ms of CPU")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="start, traffic, keys or extremes (default: all)")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    parts = options.parts or ["start", "traffic", "keys", "extremes"]
    with tempfile.TemporaryDirectory() as folder:
        csv = str(Path(folder, "million.csv"))
        pl.DataFrame(inputs.blobs(1_000_000, 16, 10, 5)).write_csv(csv, float_precision=6)
        if "start" in parts:
            report_start(csv, options.rounds)
        if "traffic" in parts:
            report_traffic()
            report_starts(options.rounds)
        if "keys" in parts:
            report_keys(csv, options.rounds)
        if "extremes" in parts:
            report_extremes(folder)


if __name__ == "__main__":
    main()
