"""Which column of a class list holds what."""

import re
from collections.abc import Mapping

from quizgen.formats import roster_words as words
from quizgen.formats.headers import find_columns, find_header, list_headers
from quizgen.formats.tables import Row, Table, folded, reads_as
from quizgen.model.errors import UserError
from quizgen.model.phrases import Message, joined


def find_roster_columns(table: Table, named: Mapping[str, str]) -> tuple[Row, dict[str, int]]:
    """The header, which is row 0 in a file without one, and the column of each meaning."""
    known = {meaning: words.HEADERS[meaning] for meaning in (*words.NAMES, *words.IDS)}
    header = find_header(table, known, {meaning: name for meaning, name in named.items() if not name.isdigit()})
    if header is None or _is_data(table, header):
        return _headless_layout(table, named)
    body = table.below(header)
    if not body:
        raise UserError("{source} has headers but no students. Check that it is the right file.", source=table.source)
    headers = [folded(cell) for cell in header.cells]
    is_canvas = {"sisuserid", "sisloginid"} & set(headers) or any(
        reads_as("pointspossible", cell) for row in body[:3] for cell in row.cells
    )
    known = dict(words.HEADERS)
    if is_canvas:
        known |= {"canvas_id": ["id|canvas(user)?id"]}
    found = find_columns(table, header, known, named)
    if "extra_time" not in named and reads_as("accommodations?", header.cell(found.get("large_print"))):
        found.setdefault("extra_time", found["large_print"])
    if "name" in found and {"first", "last"} <= found.keys():
        for meaning in {"first", "last"} - named.keys() if "name" in named else {"name"}:
            del found[meaning]
    unclaimed = [column for column, cell in enumerate(header.cells) if cell and column not in found.values()]
    if "name" not in found and not {"first", "last"} <= found.keys() and (unclaimed or not found):
        half = found.keys() & {"first", "last"}
        if not half:
            raise _cannot_tell(table, header, Message("the names"), "--column name=HEADER --column id=HEADER")
        (missing,) = {"first", "last"} - half
        if not half <= named.keys() and missing not in named and any(_has_words(body, c) for c in unclaimed):
            what = Message("the first names") if missing == "first" else Message("the last names")
            raise _cannot_tell(table, header, what, f"--column {missing}=HEADER")
    if "id" not in found and "id" not in named and any(_looks_like_ids(body, column) for column in unclaimed):
        raise _cannot_tell(
            table, header, Message("the ids"), Message("--column id=HEADER, or --column id= if none does")
        )
    return header, found


def _is_data(table: Table, header: Row) -> bool:
    """Whether a student's row only resembles a header: one called Sid, or whose role is Student."""
    below = table.below(header)[:20]
    if header.cells == ("Sid",):
        return not any(re.search(r"\d", row.cell(0)) for row in below)
    return any(
        reads_as("student", cell) and row.cell(column) == cell and row.cells != header.cells
        for column, cell in enumerate(header.cells)
        for row in below[:1]
    )


def _has_words(body: list[Row], column: int) -> bool:
    return any(folded(row.cell(column)).isalpha() for row in body)


def _looks_like_ids(body: list[Row], column: int) -> bool:
    values = [row.cell(column) for row in body if row.cell(column)]
    distinct = len(set(values)) == len(values) > 1
    return distinct and all(re.fullmatch(r"[A-Za-z]{0,3}-?\d{4,}[A-Za-z]?", value) for value in values)


def _cannot_tell(table: Table, header: Row, what: Message, advice: str | Message) -> UserError:
    body = table.below(header)
    empty = [cell for column, cell in enumerate(header.cells) if cell and not any(row.cell(column) for row in body)]
    unfilled = Message("There is nothing below {headers}.", headers=list_headers(Row(0, tuple(empty))))
    sentences = [
        Message("Cannot tell which column of {source} holds {what}.", source=table.source, what=what),
        Message("Row {number} has {headers}.", number=header.number, headers=list_headers(header)),
        unfilled if body and empty else "",
        Message("Use {advice}.", advice=advice),
    ]
    return UserError(joined(sentences))


def _headless_layout(table: Table, named: Mapping[str, str]) -> tuple[Row, dict[str, int]]:
    widest = max(table.rows, key=lambda row: sum(map(bool, row.cells)))
    header = Row(0, ("",) * max(len(row.cells) for row in table.rows))
    if named and all(name.isdigit() or not name for name in named.values()):
        return header, find_columns(table, header, {}, named)
    filled = {column for row in table.rows for column, cell in enumerate(row.cells) if cell}
    if len(filled) == 1 and not named:
        (column,) = filled
        for meaning, pattern in (("email", r"\S+@\S+"), ("id", r"\S*\d\S*"), ("name", r"[^\d:={}]+")):
            if sum(bool(re.fullmatch(pattern, row.cell(column))) for row in table.rows) * 2 > len(table.rows):
                return header, {meaning: column}
    advice = Message(
        "--column id=HEADER --column name=HEADER, or numbers if there are no headers: --column last=1 --column first=2"
    )
    raise _cannot_tell(table, widest, Message("the names and ids"), advice)
