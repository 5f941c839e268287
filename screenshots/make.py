"""Remakes this folder from the real app: python screenshots/make.py [FOLDER]

Pictures are PNG, since a Git host shows an SVG without the fonts that braille needs.
It takes the `screenshots` extra, the DejaVu fonts, and `chromium` on the PATH.
"""

import asyncio
import io
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

import numpy as np
import resvg_py
from PIL import Image

from wine_tui.cli.main import run_command
from wine_tui.command.parsing import parse
from wine_tui.ui.app import WineApp

HERE = Path(__file__).resolve().parent
CUSTOMERS = 'customers.csv --label churned -k 4 --names "Newcomers,Regulars,Lapsed,Business"'
REPORT = (
    'orders.csv --by customer_id --add "orders=count(distinct order_id)" '
    '--add "revenue=sum(quantity * price)" --columns days_since_date,orders,revenue '
    '--names Regulars,Lapsed,Trade --title "Our customers in 2025"'
)
STUCK = "--init random --seed 5"
GROUPING = "c down down g enter n " + " ".join("revenue=sum(quantity*price)") + " enter"


def picture(app: WineApp) -> Image.Image:
    svg = re.sub(r"@font-face\s*{.*?}", "", app.export_screenshot(), flags=re.DOTALL)
    svg = svg.replace("Fira Code", "DejaVu Sans Mono")
    svg = re.sub(r"<text ([^>]*)>([^<]*)</text>", one_glyph_a_cell, svg)
    return Image.open(io.BytesIO(bytes(resvg_py.svg_to_bytes(svg_string=svg)))).convert("RGBA")


def one_glyph_a_cell(text: re.Match[str]) -> str:
    """Glyphs from a fallback font have other widths, so give each its place as a terminal does."""
    start, length = (re.search(rf'\b{name}="([\d.]+)"', text[1]) for name in ("x", "textLength"))
    glyphs = re.findall(r"&[^;]+;|.", text[2])
    if not (glyphs and length):
        return text[0]
    rest = re.sub(r'\b(x|textLength)="[\d.]+"', "", text[1])
    left, width = float(start[1]), float(length[1]) / len(glyphs)
    return "".join(
        f'<text x="{left + (at + 0.5) * width}" text-anchor="middle" {rest}>{glyph}</text>'
        for at, glyph in enumerate(glyphs)
        if glyph != "&#160;"
    )


async def pictures(command: str, *stages: str, size=(80, 24), theme=None) -> list[Image.Image]:
    """One picture after each stage's keys."""
    settings, options = parse(shlex.split(command))
    app = WineApp(settings, ascii_only=options.ascii, pace=0)
    taken = []
    async with app.run_test(size=size, notifications=True) as pilot:
        app.theme = theme or app.theme
        for keys in stages:
            for key in (None, *keys.split()):
                await pilot.press(*filter(None, [key]))
                await pilot.pause()
                while app.workers:
                    await asyncio.gather(
                        *(each.wait() for each in app.workers), return_exceptions=True
                    )
                    await pilot.pause()
            taken.append(picture(app))
    return taken


def write_customers(path: str) -> None:
    """Made-up customers of four kinds, with categories, skew, missing values and one giant."""
    rng = np.random.default_rng(0)
    kinds = [
        # rows; months, orders, basket, days since an order; shares of the plans; churn
        (1100, (4, 3, 32, 18), (0.85, 0.13, 0.02), 0.31),
        (800, (38, 26, 48, 9), (0.15, 0.8, 0.05), 0.06),
        (450, (30, 4, 36, 210), (0.7, 0.28, 0.02), 0.58),
        (150, (26, 44, 390, 6), (0.02, 0.13, 0.85), 0.11),
    ]
    rows = []
    for count, typical, plans, churn in kinds:
        for months, orders, basket, days in typical * rng.lognormal(0, 0.3, (count, 4)):
            plan = rng.choice(["free", "plus", "business"], p=plans)
            region = rng.choice(["north", "south", "east", "west"])
            spent = "" if rng.random() < 0.01 else f"${basket:.2f}"
            churned = "yes" if rng.random() < churn else "no"
            rows.append(f"{plan},{region},{months:.0f},{orders:.0f},{spent},{days:.0f},{churned}")
    rows.append("business,west,31,52,$18400.00,3,no")
    lines = [f"C-{10400 + 3 * at},{row}" for at, row in enumerate(rng.permutation(rows))]
    header = "customer_id,plan,region,months,orders,basket,days_idle,churned"
    Path(path).write_text("\n".join([header, *lines]) + "\n")


def report_picture(command: str) -> Image.Image:
    if run_command([*shlex.split(command), "--report", "report.html"]):
        sys.exit("The report could not be made.")
    options = "--headless --no-sandbox --disable-gpu --disable-background-networking"
    options += " --hide-scrollbars --window-size=1000,1150 --screenshot=report.png"
    page = Path("report.html").resolve().as_uri()
    subprocess.run(["chromium", *options.split(), page], check=True, capture_output=True)
    return Image.open("report.png").convert("RGBA")


def save(path: Path, image: Image.Image) -> None:
    image.quantize(255, Image.Quantize.FASTOCTREE).save(path, optimize=True)


async def main(folder: Path) -> None:
    shutil.copy(HERE.parent / "docs" / "shops.csv", "shops.csv")
    subprocess.run([sys.executable, HERE.parent / "docs" / "examples.py"], check=True)
    write_customers("customers.csv")
    shops = "shops.csv --label format"
    for name, command, keys, options in [
        ("demo", "", "", {}),
        ("file", shops, "", {"size": (120, 36)}),
        ("customers", CUSTOMERS, "d down down", {"size": (100, 26)}),
        ("light", "", "tab down down", {"theme": "textual-light"}),
        ("ascii", "--ascii", "", {}),
        ("picking", "--init k-means++", "space r ] ]", {}),
        ("stuck", STUCK, "", {}),
        ("starts", "--demo blobs", "S", {}),
        ("choose-k", shops, "e", {"size": (120, 32)}),
        ("describe", shops, "d", {"size": (130, 32)}),
        ("heat-map", shops, "d tab", {}),
        ("labels", shops, "d tab tab", {}),
        ("row", CUSTOMERS, "d shift+tab enter", {"size": (80, 16)}),
        ("columns", shops, "c", {}),
        ("grouping", "orders.csv", GROUPING, {}),
        ("runs", shops, "plus minus c down down space enter R", {}),
        ("open", "", "o s h", {}),
        ("save", shops, "s", {}),
        ("help", "", "?", {}),
    ]:
        save(folder / f"{name}.png", (await pictures(command, keys, **options))[0])
    report = report_picture(REPORT)
    report.convert("RGB").save(folder / "report.png", optimize=True)

    stages = ["space r", *["]"] * 15, "escape", *["."] * 6]
    frames = await pictures("--init k-means++ --seed 1", *stages, size=(100, 28))
    frames = [frame.convert("RGB").quantize(128, dither=Image.Dither.NONE) for frame in frames]
    durations = [600] * 16 + [1800] + [250] * 5 + [1800]
    frames[0].save(
        folder / "run.gif", save_all=True, append_images=frames[1:], duration=durations, loop=0
    )


if __name__ == "__main__":
    os.environ["COLORTERM"] = "truecolor"
    os.environ.pop("NO_COLOR", None)
    folder = Path(sys.argv[1]).resolve() if len(sys.argv) > 1 else HERE
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        asyncio.run(main(folder))
