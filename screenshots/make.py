"""Remakes this folder from the real app: python screenshots/make.py

Pictures are PNG, since a Git host shows an SVG without the fonts that braille needs.
It takes the `screenshots` extra and the DejaVu fonts.
"""

import asyncio
import io
import os
import re
import shlex
import shutil
import tempfile
from contextlib import chdir
from pathlib import Path

import numpy as np
import resvg_py
from PIL import Image

from wine_tui.model.command import parse
from wine_tui.ui.app import WineApp

FOLDER = Path(__file__).resolve().parent
STUCK = "--init random --seed 5"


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


def write_shops(path: str) -> None:
    """Made-up shops of four kinds, which the tutorial uses too."""
    rng = np.random.default_rng(0)
    kinds = {
        "kiosk": (190, 40, 900, 6, 3),
        "corner": (160, 140, 420, 17, 9),
        "market": (100, 900, 1500, 46, 12),
        "depot": (50, 1600, 160, 120, 55),
    }
    lines = ["shop_id,format,region,floor_m2,visits,basket,online_pct"]
    for kind, (count, *typical) in kinds.items():
        for values in typical * rng.normal(1, 0.17, (count, 4)):
            region = rng.choice(
                ["north", "south", "coast"], p=[0.7, 0.2, 0.1] if kind == "depot" else None
            )
            cells = [
                f"{value:.{digits}f}" for value, digits in zip(values, (0, 0, 2, 1), strict=True)
            ]
            cells[2] = "NA" if rng.random() < 0.01 else cells[2]
            lines.append(",".join([str(1000 + 7 * len(lines)), kind, region, *cells]))
    Path(path).write_text("\n".join([lines[0], *rng.permutation(lines[1:])]) + "\n")


def save(name: str, image: Image.Image) -> None:
    image.quantize(255, Image.Quantize.FASTOCTREE).save(FOLDER / f"{name}.png", optimize=True)


async def main() -> None:
    write_shops("shops.csv")
    shutil.copy("shops.csv", FOLDER.parent / "docs")
    shops = "shops.csv --label format --scale log"
    for name, command, keys, options in [
        ("demo", "", "", {}),
        ("file", shops, "", {"size": (120, 36)}),
        ("light", "", "tab down down", {"theme": "textual-light"}),
        ("ascii", "--ascii", "", {}),
        ("picking", "--init k-means++", "space r ] ]", {}),
        ("stuck", STUCK, "", {}),
        ("choose-k", "", "e", {}),
        ("describe", shops, "d", {}),
        ("heat-map", shops, "d tab", {}),
        ("labels", shops, "d tab tab", {}),
        ("columns", shops, "c", {}),
        ("open", "", "o s h", {}),
        ("save", shops, "s", {}),
        ("help", "", "?", {}),
    ]:
        save(name, (await pictures(command, keys, **options))[0])

    stages = ["space r", *["]"] * 15, "escape", *["."] * 6]
    frames = await pictures("--init k-means++ --seed 1", *stages, size=(100, 28))
    frames = [frame.convert("RGB").quantize(128, dither=Image.Dither.NONE) for frame in frames]
    durations = [600] * 16 + [1800] + [250] * 5 + [1800]
    frames[0].save(
        FOLDER / "run.gif", save_all=True, append_images=frames[1:], duration=durations, loop=0
    )


if __name__ == "__main__":
    os.environ["COLORTERM"] = "truecolor"
    os.environ.pop("NO_COLOR", None)
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        asyncio.run(main())
