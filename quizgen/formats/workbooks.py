"""The cells of xlsx, xls and ods files, as a spreadsheet shows them."""

import io
import math
import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from typing import Any
from xml.etree.ElementTree import Element, iterparse

from msgspec import Struct

from quizgen.formats.number_formats import general, percent_scale, show_date, show_number
from quizgen.model.phrases import Message
from quizgen.model.reading import normalise, read_numbers

MAX_UNPACKED_BYTES = 100_000_000
MAX_ROWS = 100_000
MAX_CELLS = 5_000_000
MAX_CHARACTERS = 20_000_000
DATE = Message("a date or time")

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
WORKBOOK_STARTS = (_ZIP, _OLD_EXCEL)
_MAX_ROW_MEGABYTES = 3
_LAST_ROW = 1_048_576
_NUMERAL = re.compile(r"(?:(?<!\w)[.,])?\d(?:[\d.,'’\s]*\d)?(?:E[-+]?\d+)?")
_FRACTION = re.compile(r"(?:(\d+) +)?(\d+) */ *([1-9]\d*)")


class Cell(Struct, frozen=True, gc=False):
    """One cell of a workbook."""

    text: str
    """What the spreadsheet shows."""
    plain: str = ""
    """The text with its number free of thousands separators and decimal commas, if that differs."""
    hidden: str | Message = ""
    """What the cell holds, if its text leaves that in doubt: `2.5` under `3`, or `DATE`."""
    numeric: bool = False
    """Whether the text is a number in some format."""


class TooLarge(Exception):
    """The workbook is over one of the limits."""


_EMPTY = Cell("")
_Rows = Iterator[tuple[int, list[Cell]]]
"""Each row with its number."""


def read_sheets(content: bytes) -> dict[str, list[tuple[int, list[Cell]]]]:
    """The filled rows of each visible sheet, by its name."""
    if content.startswith(_ZIP):
        archive = zipfile.ZipFile(io.BytesIO(content))
        _check_archive(archive)
        sheets = _ods_sheets(archive) if "content.xml" in archive.namelist() else _xlsx_sheets(content, archive)
    else:
        sheets = _xls_sheets(content)
    found: dict[str, list[tuple[int, list[Cell]]]] = {}
    cell_count = characters = 0
    with warnings.catch_warnings(action="ignore"):  # openpyxl warns of every feature that it would not save.
        for name, rows in sheets:
            filled = found.setdefault(name, [])
            for number, cells in rows:
                length = sum(len(cell.text) for cell in cells)
                cell_count, characters = cell_count + len(cells), characters + length
                last_row = MAX_ROWS if length else _LAST_ROW
                if number > last_row or cell_count > MAX_CELLS or characters > MAX_CHARACTERS:
                    raise TooLarge
                if length:
                    filled.append((number, cells))
    # A workbook leaves out the empty cells at the end of a row.
    widths = {name: max((len(cells) for _, cells in rows), default=0) for name, rows in found.items()}
    if sum(widths[name] * rows[-1][0] for name, rows in found.items() if rows) > MAX_CELLS:
        raise TooLarge
    for name, filled in found.items():
        for _, cells in filled:
            cells += [_EMPTY] * (widths[name] - len(cells))
    return found


def _check_archive(archive: zipfile.ZipFile) -> None:
    """The parsers hold a whole row, or string, in memory at once, so its size is checked before they start."""
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise TooLarge
    cell_count = row_count = 0
    for member in archive.infolist():
        if re.search("calcChain|pivotCache|media/|Pictures/|embeddings/", member.filename):
            continue
        with archive.open(member) as file:
            megabytes = 0
            while chunk := file.read(1_000_000):
                megabytes = 0 if b"row>" in chunk or b"si>" in chunk else megabytes + 1
                cell_count += sum(map(chunk.count, (b"<c ", b"<c>", b"<c/", b"<table:table-cell")))
                row_count += sum(map(chunk.count, (b"<row", b"<si", b"<table:table-row")))
                if megabytes > _MAX_ROW_MEGABYTES or b"<!ENTITY" in chunk:
                    raise TooLarge
    if cell_count > MAX_CELLS or row_count > _LAST_ROW:
        raise TooLarge


def _number_cell(number: float, text: str, scale: int) -> Cell:
    """A number and the text that stands for it, which may be rounded, or in any country's notation."""
    if number < 0 and not re.search("[-−]", text):
        text = "-" + re.sub("[()]", "", text)
    size = abs(number) * scale
    if not _shows_exactly(text, size):
        return Cell(text, hidden=general(number), numeric=True)
    if _FRACTION.search(text):
        return Cell(text, numeric=True)
    plain = _NUMERAL.sub(general(size), text, count=1) if re.search(r"\d", text) else "0"
    return Cell(text, "" if plain == text else plain, numeric=True)


def _shows_exactly(text: str, size: float) -> bool:
    if fraction := _FRACTION.search(text):
        whole, top, bottom = (int(part or 0) for part in fraction.groups())
        return math.isclose(whole + top / bottom, size, rel_tol=1e-13)
    if "%" in text and (numeral := _NUMERAL.search(text)):
        # The digits alone would not tell 25% from 2500%.
        return any(math.isclose(each, size, rel_tol=1e-13) for each in read_numbers(normalise(numeral[0][:100])))
    digits_held = re.sub(r"\D", "", f"{size:.14e}".partition("e")[0]).strip("0")
    return digits_held in re.sub(r"\D", "", re.sub(r"(?<=\d)E[-+]?\d+", "", text))


def _excel_cell(value: object, code: str) -> Cell:
    """A value of an xlsx or xls file, as its format code shows it."""
    if isinstance(value, str) or value is None:
        return Cell(value) if value else _EMPTY
    if isinstance(value, bool):
        return Cell(str(value).upper())
    if isinstance(value, int | float):
        if code == "General":
            return Cell(general(value))
        if (text := show_number(value, code)) is None:
            return Cell(general(value), hidden=Message("a number in the format {code}", code=code[:40]))
        return _number_cell(value, text, percent_scale(code))
    if isinstance(value, timedelta):
        return Cell(str(value), hidden=DATE)
    moment = datetime.combine(date.min, value) if isinstance(value, time) else datetime.fromisoformat(str(value))
    # The default date format follows the reader's country.
    text = show_date(moment, "yyyy-mm-dd" if code in ("mm-dd-yy", "m/d/yy", "General") else code)
    # Google Sheets makes a date of 3/4 too, but goes on showing what was typed.
    return Cell(text, hidden="" if code.replace("\\", "") in ("m/d", "d/m") else DATE)


def _xlsx_sheets(content: bytes, archive: zipfile.ZipFile) -> Iterator[tuple[str, _Rows]]:
    from openpyxl import load_workbook

    def read(cell: Any) -> Cell:
        if cell.data_type == "f":
            return Cell("", hidden=Message("a formula that no spreadsheet has worked out"))
        return _EMPTY if cell.value is None else _excel_cell(cell.value, cell.number_format)

    def rows(sheet: Any) -> _Rows:
        sheet.reset_dimensions()  # Some programs declare too few rows, and some a million.
        return enumerate((list(map(read, cells)) for cells in sheet.iter_rows()), 1)

    # A script writes a formula with no result, or with 0, and asks the spreadsheet to work it out.
    calculated = b'fullCalcOnLoad="1"' not in archive.read("xl/workbook.xml")
    book = load_workbook(io.BytesIO(content), read_only=True, data_only=calculated, keep_links=False)
    if not book.worksheets:
        raise ValueError("no sheets, as in a Strict Open XML file")
    yield from ((sheet.title, rows(sheet)) for sheet in book.worksheets if sheet.sheet_state == "visible")


def _xls_sheets(content: bytes) -> Iterator[tuple[str, _Rows]]:
    import xlrd

    book = xlrd.open_workbook(
        file_contents=content, formatting_info=True, on_demand=True, ragged_rows=True, logfile=io.StringIO()
    )

    def read(cell: Any) -> Cell:
        value = cell.value
        if cell.ctype == xlrd.XL_CELL_DATE:
            value = xlrd.xldate_as_datetime(value, book.datemode)
        elif cell.ctype == xlrd.XL_CELL_BOOLEAN:
            value = bool(value)
        elif cell.ctype == xlrd.XL_CELL_ERROR:
            value = xlrd.error_text_from_code[value]
        number_format = book.format_map.get(book.xf_list[cell.xf_index].format_key) if value != "" else None
        return _excel_cell(value, (number_format and number_format.format_str) or "General")

    for index in range(book.nsheets):
        sheet = book.sheet_by_index(index)
        if not sheet.visibility:
            yield sheet.name, enumerate((list(map(read, cells)) for cells in sheet.get_rows()), 1)
        book.unload_sheet(index)


def _ods_sheets(archive: zipfile.ZipFile) -> Iterator[tuple[str, _Rows]]:
    """Each row comes as a piece of its sheet. The file holds the text of every cell, as it was last shown."""
    hidden_styles, style, sheet, last = set(), "", {}, 0
    for event, element in iterparse(archive.open("content.xml"), ("start", "end")):
        tag = _local(element.tag)
        if event == "start" and tag == "style":
            style = _attributes(element).get("name", "")
        elif event == "start" and tag == "table-properties" and _attributes(element).get("display") == "false":
            hidden_styles.add(style)
        elif event == "start" and tag == "table":
            sheet, last = _attributes(element), 0
        elif event == "end" and tag == "table-row":
            first, last = last + 1, last + int(_attributes(element).get("number-rows-repeated", 1))
            if sheet.get("style-name") not in hidden_styles and (cells := _ods_row(element)):
                if (last - first) * len(cells) > MAX_CELLS:
                    raise TooLarge
                yield sheet.get("name", ""), ((number, cells.copy()) for number in range(first, last + 1))
            element.clear()


def _ods_row(row: Element) -> list[Cell]:
    cells: list[Cell] = []
    width = characters = 0
    for element in row:
        attributes = _attributes(element)
        text = "\n".join(_ods_text(part) for part in element if _local(part.tag) == "p")
        kind = attributes.get("value-type")
        if kind in ("float", "percentage", "currency") and not re.match("#|TRUE|FALSE", text):
            number = float(attributes["value"])
            scale, sign = (100, "%") if kind == "percentage" else (1, "")
            cell = _number_cell(number, " ".join(text.split()) or general(number * scale) + sign, scale)
        elif kind in ("date", "time"):
            cell = Cell(text or attributes[f"{kind}-value"], hidden="" if _FRACTION.fullmatch(text) else DATE)
        else:
            cell = Cell(text or attributes.get("string-value") or attributes.get("boolean-value", ""))
        repeats = int(attributes.get("number-columns-repeated", 1))
        if cell.text:
            characters += len(cell.text)
            if width + repeats > MAX_CELLS or characters > MAX_CHARACTERS:
                raise TooLarge
            cells += [_EMPTY] * (width - len(cells)) + [cell] * repeats
        width += repeats
    return cells


def _ods_text(element: Element) -> str:
    spaces = min(int(_attributes(element).get("c", 1)), 100)
    own = {"s": " " * spaces, "tab": "\t", "line-break": "\n"}.get(_local(element.tag), element.text or "")
    return own + "".join(_ods_text(child) + (child.tail or "") for child in element)


def _attributes(element: Element) -> dict[str, str]:
    return {_local(name): value for name, value in element.attrib.items()}


def _local(name: str) -> str:
    return name.rpartition("}")[2]
