"""The type and number format of each cell of an .xlsx sheet, straight from its XML.

fastexcel is quick, but gives whole columns in one type and no formats. openpyxl has both, but
makes an object of every cell, which takes several seconds for 50,000 rows. So the cells are cut
out of the XML by polars, and their values stay as the file spells them.
"""

import posixpath
import re
import string
import zipfile
from functools import cached_property, partial
from typing import TypeAlias
from xml.etree import ElementTree

import polars as pl

from wine_tui.files import memory

NumberFormat: TypeAlias = int | str
"""The number of a format that is built in, or the code of another."""

_BUILT_IN = {
    **dict.fromkeys((14, 15, 16, 17, 22), "date"),
    **dict.fromkeys((18, 19, 20, 21), "time"),
    **dict.fromkeys((45, 46, 47), "duration"),
}
_ROW_OR_CELL = r"<row(?:\s[^>]*)?>|<c(?:\s[^>]*)?/>|<c(?:\s[^>]*)?>(?s:.*?)</c>"
_TEXT_RUN = r"<t(?:\s[^>]*[^/>]|\s)?>(?s:.*?)</t>"


def shows(number_format: NumberFormat) -> str:
    """What a format makes of a number: a "date", a "time" of day, a "duration" or a "number"."""
    if isinstance(number_format, int):
        return _BUILT_IN.get(number_format, "number")
    code = re.sub(r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]', "", number_format.lower())
    if "[" in code:
        return "duration"
    if re.search("[dy]|mmm", code):
        return "date"
    return "time" if "h" in code else "duration" if "s" in code else "number"


def sheets_of(archive: zipfile.ZipFile) -> dict[str, "SheetXml"]:
    """The sheets that have cells, and not a chart, by title. Empty if the archive is no .xlsx."""
    book = ElementTree.fromstring(_read(archive, "workbook.xml"))
    links = ElementTree.fromstring(_read(archive, "_rels/workbook.xml.rels"))
    paths = {
        link.get("Id"): link.get("Target", "")
        for link in links
        if link.get("Type", "").endswith("/worksheet")
    }
    from_1904 = any(
        each.get("date1904") in ("1", "true") for each in book.iterfind("{*}workbookPr")
    )
    return {
        sheet.get("name", ""): SheetXml(archive, paths[value], counts_from_1904=from_1904)
        for sheet in book.iterfind("{*}sheets/{*}sheet")
        for key, value in sheet.items()
        if key.endswith("}id") and value in paths
    }


class SheetXml:
    """One sheet of a workbook. Its cells are read when they are asked for."""

    def __init__(self, archive: zipfile.ZipFile, path: str, *, counts_from_1904: bool) -> None:
        self._read, self._path = partial(_read, archive), path
        self.counts_from_1904 = counts_from_1904

    @cached_property
    def formats(self) -> list[NumberFormat]:
        """The number format of each of the workbook's styles."""
        styles = ElementTree.fromstring(self._read("styles.xml"))
        codes = {
            int(each.attrib["numFmtId"]): each.get("formatCode", "General")
            for each in styles.iterfind("{*}numFmts/{*}numFmt")
        }
        numbers = [int(each.get("numFmtId", 0)) for each in styles.iterfind("{*}cellXfs/{*}xf")]
        return [codes.get(number, number) for number in numbers or [0]]

    def cells(self, styles: list[int] | None = None) -> pl.DataFrame:
        """A row for each cell, or only for those with these `styles`.

        It has `row` and `column` from 0, `style`, and `type` and `value` as in the XML: "n" for
        a number, "b", "e" for an error, "d", or "s" for a text, which is still escaped.
        """
        xml = _found(self._read(self._path), _ROW_OR_CELL)
        is_row = xml.str.starts_with("<row")
        if (xml.str.starts_with('<c r="') | is_row).all():
            xml = xml.filter(~is_row)  # each cell says where it is, and so needs no other tag
            if styles is not None:
                wanted = "|".join(map(str, styles))
                xml = xml.filter(xml.str.contains(rf"\ss=.(?:{wanted})\D"))
            cells = _parsed(xml)
        else:
            cells = _counted(_parsed(xml))
        style = pl.col("style")
        cells = cells.with_columns(pl.when(style < len(self.formats)).then(style).otherwise(0))
        if styles is not None:
            return cells.filter(style.is_in(styles), type="n").drop("xml")
        return self._with_texts(cells).drop("xml")

    def _with_texts(self, cells: pl.DataFrame) -> pl.DataFrame:
        values, types = cells["value"], cells["type"]
        if len(rows := ((types == "s") & values.is_not_null()).arg_true()):
            shared = _texts(_found(self._read("sharedStrings.xml"), r"<si\s*/>|<si>(?s:.*?)</si>"))
            values = values.scatter(rows, shared.gather(values.gather(rows).cast(pl.UInt32)))
        if len(rows := (types == "inlineStr").arg_true()):
            values = values.scatter(rows, _texts(cells["xml"].gather(rows)))
        return cells.with_columns(value=values, type=types.replace(["inlineStr", "str"], "s"))


def _read(archive: zipfile.ZipFile, path: str) -> bytes:
    """A part by its path from `xl/`, in any letter case. One that is not there is empty XML."""
    wanted = posixpath.normpath(posixpath.join("/xl", path))[1:].lower()
    found = (name for name in archive.namelist() if name.lower() == wanted)
    return archive.read(name) if (name := next(found, None)) else b"<none/>"


def _found(xml: bytes, pattern: str) -> pl.Series:
    """Each match, in XML whose tags have lost any prefix, as in `<x:c>`."""
    memory.require(8 * len(xml))
    text = pl.Series([xml]).cast(pl.String)
    if re.search(rb"<\w+:(?:worksheet|sst)\b", xml[:1000]):
        text = text.str.replace_all(r"<(/?)\w+:", "<${1}")
    return text.str.extract_all(pattern).explode().drop_nulls()


def _parsed(xml: pl.Series) -> pl.DataFrame:
    """What each tag states. Splitting at fixed text is several times faster than a pattern."""
    tag = pl.col("xml").str.split_exact(">", 1).struct[0]
    tags = xml.to_frame("xml").with_columns(tag=tag.str.replace_many(list("'\t\r\n"), list('"   ')))
    tags = tags.with_columns(
        at=_between("tag", ' r="', '"'),
        style=_between("tag", ' s="', '"').cast(pl.Int32).fill_null(0),
        type=_between("tag", ' t="', '"').fill_null("n"),
        value=_between("xml", "<v", "<").str.splitn(">", 2).struct[1].replace("", None),
    )
    letters = tags["at"].str.strip_chars_end(string.digits)
    columns = {each: column_number(each) - 1 for each in letters.unique() if each}
    return tags.with_columns(
        row=pl.col("at").str.strip_chars_start(string.ascii_uppercase).cast(pl.Int64) - 1,
        column=letters.replace_strict(columns, default=None, return_dtype=pl.Int64),
    ).drop("tag", "at")


def _between(name: str, before: str, after: str) -> pl.Expr:
    return pl.col(name).str.splitn(before, 2).struct[1].str.splitn(after, 2).struct[0]


def _counted(tags: pl.DataFrame) -> pl.DataFrame:
    """The cells. A row or a cell that does not state its place comes next after the one before."""
    is_row, nth = pl.col("xml").str.starts_with("<row"), pl.int_range(pl.len())
    stated = pl.when(is_row).then(-1).otherwise("column")
    return tags.with_columns(
        row=(pl.col("row") - is_row.cum_sum()).forward_fill().fill_null(-1) + is_row.cum_sum(),
        column=(stated - nth).forward_fill() + nth,
    ).filter(~is_row)


def _texts(xml: pl.Series) -> pl.Series:
    """A text can be in several runs, and be followed by how it is pronounced."""
    runs = xml.str.replace_all(r"<rPh(?s:.*?)</rPh>", "").str.extract_all(_TEXT_RUN)
    return runs.list.join("").str.replace_all(r"</?t(?:\s[^>]*)?>", "")


def column_number(letters: str) -> int:
    """1 for A, and 27 for AA."""
    return sum((ord(letter) - ord("@")) * 26**at for at, letter in enumerate(reversed(letters)))
