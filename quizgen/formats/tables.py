"""Spreadsheets and delimited text as rows of text, and CSV that is safe to open."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from itertools import islice
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from quizgen.formats.workbooks import (
    DATE,
    MAX_CELLS,
    MAX_CHARACTERS,
    MAX_ROWS,
    MAX_UNPACKED_BYTES,
    WORKBOOK_STARTS,
    Cell,
    TooLarge,
    read_sheets,
)
from quizgen.model.errors import UserError
from quizgen.model.files import decode_text, find_encoding, read_bytes
from quizgen.model.phrases import Message, joined

MAX_BYTES = 20_000_000

# On a tie the earlier wins: commas also occur inside names and decimals.
_SEPARATORS = "\t;|؛,"
_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]"
)
_CONTINENTAL = re.compile(
    r"[-+−]?(?![1-9]\d{0,2},\d{3}(?!\d))(\d+([.'\s]\d{3})*,\d+|\d{1,3}(\.\d{3}){2,})(E[-+]?\d+)?\s?[%€]?"
)
_MADE_A_DATE = Message("A spreadsheet makes one of an entry such as 3/4.")
_RETYPE = Message("Format the cell as text, and type what is meant.")


class Row(Struct, frozen=True):
    """One row of a table."""

    number: int
    """As an editor or spreadsheet shows it."""
    cells: tuple[str, ...]
    """As the spreadsheet shows them."""
    formatted: Mapping[int, Cell] = {}
    """By column, the cells of a workbook that hold a formatted number, or more than they show."""

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    def plain(self, column: int | None) -> str:
        """Like `cell`, but a workbook's `$1,200.00` is `$1200`, which can be read in only one way."""
        formatted = None if column is None else self.formatted.get(column)
        return formatted.plain if formatted and formatted.plain else self.cell(column)


class Table(Struct, frozen=True):
    """A CSV file, or one sheet of a workbook."""

    source: str | Message
    """The file, and the sheet if there are several, for messages."""
    rows: tuple[Row, ...]
    """Without the blank ones."""
    sheet: str = ""
    notes: tuple[Message, ...] = ()
    """What was assumed in reading it, as sentences to show to the user."""

    def place(self, row: Row) -> Message:
        return Message("{source}, row {number}", source=self.source, number=row.number)

    def skipped(self, row: Row, reason: Message) -> Message:
        cells = ", ".join(filter(None, row.cells))[:60]
        return Message("Skipped {place} ({reason}): {cells!r}.", place=self.place(row), reason=reason, cells=cells)

    def below(self, header: Row) -> list[Row]:
        return [row for row in self.rows if row.number > header.number]

    def exact(self, row: Row, column: int | None) -> str:
        """The text of a cell that a grade or an id rests on. A rounded number or a date is an error."""
        if column is None or column not in row.formatted or not (hidden := row.formatted[column].hidden):
            return row.cell(column)
        from openpyxl.utils import get_column_letter

        raise UserError(
            "{place}: cell {cell} shows {shown!r} but holds {held}. {advice}",
            place=self.place(row),
            cell=f"{get_column_letter(column + 1)}{row.number}",
            shown=row.cell(column),
            held=hidden,
            advice=joined([_MADE_A_DATE if hidden == DATE else "", _RETYPE]),
        )

    def plain(self, row: Row, column: int | None) -> str:
        """`Row.plain`, with the errors of `exact`."""
        self.exact(row, column)
        return row.plain(column)


def read_tables(path: Path, encoding: str | None = None) -> list[Table]:
    """Every visible sheet that holds something. The content decides the format, since extensions lie."""
    content = read_bytes(path, MAX_BYTES)
    if content.startswith(WORKBOOK_STARTS):
        tables = _read_workbook(content, path)
    else:
        found = find_encoding(content, path, encoding)
        tables = [_read_delimited(decode_text(content, path, found), path)]
        if not encoding and not found.startswith("utf"):
            cells = (cell for row in tables[0].rows for cell in row.cells if not cell.isascii())
            examples = ", ".join(repr(cell[:40]) for cell in islice(cells, 3))
            note = Message(
                "Read {path} as {found}, which gives {examples}. If that is misspelt, name its --encoding.",
                path=path,
                found=found,
                examples=examples,
            )
            tables = [replace(tables[0], notes=(note,))]
    if filled := [table for table in tables if table.rows]:
        return filled
    raise UserError("{path} is empty. Check that it is the right file.", path=path)


def _too_large(path: Path) -> UserError:
    return UserError(
        "{path} is over the limit of {max_rows:,} rows, {max_cells:,} cells, {max_characters:,} "
        "characters or {max_unpacked_bytes:,} bytes unpacked. Copy the rows and columns that you "
        "need into a new file.",
        path=path,
        max_rows=MAX_ROWS,
        max_cells=MAX_CELLS,
        max_characters=MAX_CHARACTERS,
        max_unpacked_bytes=MAX_UNPACKED_BYTES,
    )


def _read_delimited(text: str, path: Path) -> Table:
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise UserError(
            "{path}, row {line} holds a NUL character. Save the file from a spreadsheet as CSV or xlsx.",
            path=path,
            line=line,
        )
    if re.match(r"\s*(%PDF|<[!?a-zA-Z]|\{\\rtf)", text):
        raise UserError("{path} is not a table. Save it from a spreadsheet as CSV or xlsx.", path=path)
    if declared := re.match(r'"?sep=(.)"?[,;\t ]*\n', text, re.IGNORECASE):
        separator, text = declared[1], text[declared.end() - 1 :]
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _regular_rows(text, candidate))
    if text.count("\n") > MAX_ROWS or text.count(separator) > MAX_CELLS:
        raise _too_large(path)
    # Padding after a closing quote is harmless, but the strict reader would take it for a broken quote.
    text = re.sub(rf'" +(?={re.escape(separator)}|$)', '"', text, flags=re.MULTILINE)
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    rows, start = [], 1
    try:
        for cells in reader:
            rows.append(Row(start, tuple(map(_cell_text, cells))))
            start = reader.line_num + 1
    except csv.Error as error:
        raise UserError(
            "{path}, row {start}: {error}. Check that its quotation marks come in pairs.",
            path=path,
            start=start,
            error=error,
        ) from None
    return Table(str(path), tuple(row for row in rows if any(row.cells)))


def _regular_rows(text: str, separator: str) -> int:
    """How many of the first rows this separator splits into the same number of cells."""
    reader = csv.reader(io.StringIO(text[:100_000]), delimiter=separator, skipinitialspace=True)
    widths = Counter(len(cells) for cells in islice(reader, 200) if len(cells) > 1)
    return max(widths.values(), default=0)


def _read_workbook(content: bytes, path: Path) -> list[Table]:
    try:
        sheets = read_sheets(content)
    except TooLarge:
        raise _too_large(path) from None
    except Exception:  # A damaged file fails in zipfile, zlib, expat, openpyxl or xlrd, each with errors of its own.
        raise UserError(
            "{path} is damaged, has a password or is not a spreadsheet. Save it again as CSV or xlsx.", path=path
        ) from None
    tables = []
    for name, numbered in sheets.items():
        rows = (_workbook_row(number, cells) for number, cells in numbered)
        source = Message("{path}, sheet {name!r}", path=path, name=name) if len(sheets) > 1 else str(path)
        tables.append(Table(source, tuple(row for row in rows if any(row.cells)), name))
    return tables


def _workbook_row(number: int, cells: list[Cell]) -> Row:
    formatted = {column: cell for column, cell in enumerate(cells) if cell.numeric or cell.hidden}
    return Row(number, tuple(cell.text and _cell_text(cell.text) for cell in cells), formatted)


def _cell_text(text: str) -> str:
    text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).strip()
    quoted = re.fullmatch(r'="([^"]*)"', text)  # How some exports protect leading zeros.
    return quoted[1].strip() if quoted else text


def identifier(table: Table, row: Row, column: int | None) -> str:
    """A cell that holds an id, without what spreadsheets add to numbers."""
    text = table.exact(row, column).removeprefix("'")
    if re.fullmatch(r"#(N/A|[A-Z/0]+[!?]|#+)", text):
        raise UserError(
            "{row}: the id is the spreadsheet's error {text}. Type the id itself.", row=table.place(row), text=text
        )
    text = re.sub(r"\d", lambda digit: str(int(digit[0])), text)
    if re.fullmatch(r"\d([.,]\d+E\+?|E\+)\d+", text, re.IGNORECASE):
        raise UserError(
            "{row}: a spreadsheet has rounded the id to {text}, and its digits are lost. Download the "
            "file again, and use it unopened or import that column as text.",
            row=table.place(row),
            text=text,
        )
    if re.fullmatch(r"\d{1,3}([, \xa0\u202f]\d{3})+(\.00?)?", text):
        return re.sub(r"\.0+$|\D", "", text)
    return re.sub(r"^(\d+)[.,]00?$", r"\1", text)


def doubtful_numbers(cells: Collection[str]) -> set[str]:
    """Those like 1.200, which may be twelve hundred where others have a decimal comma or dots between thousands."""
    if not any(map(_CONTINENTAL.fullmatch, cells)):
        return set()
    return {cell for cell in cells if re.fullmatch(r"[-+−]?[1-9]\d{0,2}\.\d{3}", cell)}


def reads_as(pattern: str, text: str) -> bool:
    """Whether the whole text, once folded, matches the pattern."""
    return re.fullmatch(pattern, folded(text)) is not None


def folded(text: str) -> str:
    """Only the letters and digits, without case, accents or Arabic vowel marks: `Prénom *` is `prenom`."""
    letters = "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))
    return letters.replace("ـ", "").replace("ة", "ه").replace("ى", "ي")


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    """CSV that Excel opens with the right letters and in which no text runs as a formula. None is an empty cell."""
    text = io.TextIOWrapper(content := io.BytesIO(), "utf-8-sig", newline="", write_through=True)
    csv.writer(text).writerows([_inert(cell) for cell in row] for row in rows)
    return content.getvalue()


def _inert(cell: object) -> object:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    if isinstance(cell, str) and re.match(r"\s*[=+\-@]|[\t\r]", cell) and not re.fullmatch(r"[-+]?\d*\.?\d*", cell):
        return "'" + cell
    return cell
