"""Class lists, as learning systems, registrars and instructors write them."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import cache
from itertools import product
from pathlib import Path

from msgspec import Struct

from quizgen.exams.paper import Student
from quizgen.formats import roster_words as words
from quizgen.formats.roster_rows import sort_rows
from quizgen.formats.tables import (
    Row,
    Table,
    find_columns,
    find_header,
    folded,
    identifier,
    list_headers,
    read_tables,
    reads_as,
)
from quizgen.model.errors import UserError, suggestion
from quizgen.model.languages import ENGLISH, LANGUAGES, PAPER_LANGUAGES
from quizgen.model.phrases import LANGUAGE_NAME, LANGUAGE_SPELLINGS, listed

MAX_NAME_LENGTH = 200
_GARBLED = re.compile(r"\ufffd|\?\?|\w\?\w|(?<!\S)\?\w|[ÃÅ][\x80-\x9f¡-¿]")
"""What an earlier program leaves of letters that it could not read or write: Mu?oz, ?????, MuÃ±oz."""


class Person(Student, frozen=True):
    """With how their copy is to be printed."""

    lang: str | None = None
    large_print: bool = False


class Roster(Struct, frozen=True):
    people: tuple[Person, ...]
    skipped: tuple[str, ...]
    """What was left out or assumed, as sentences to show to the user."""


def read_roster(path: Path, columns: Mapping[str, str] = {}, encoding: str | None = None) -> Roster:
    """`columns` maps a meaning to a header or column number, and `sheet` to the name of a sheet."""
    named = dict(columns)
    sheet = named.pop("sheet", None)
    for meaning in named.keys() - words.HEADERS.keys():
        raise UserError(f"--column does not know {meaning!r}. {suggestion(meaning, [*words.HEADERS, 'sheet'])}")
    tables = read_tables(path, encoding)
    table = _choose_sheet(path, tables, sheet, named)
    notes = [*table.notes, *(f"Skipped {other.source}." for other in tables if other is not table)]
    header, found = _layout(table, named)
    listed: list[tuple[Row, Person]] = []
    for row, reason in sort_rows(table, header, found):
        if reason:
            notes.append(table.skipped(row, reason))
        else:
            listed.append((row, _person(table, header, row, found)))
    if any(reads_as("assignments?", cell) for cell in header.cells):
        # Teams lists a student once for each assignment.
        listed = list({person if person.id else row.number: (row, person) for row, person in listed}.values())
    if not listed:
        raise UserError("{source} lists no students. Check that it is the right file.", source=table.source)
    _refuse_repeats(table, listed)
    notes += _notes_on_ids(table, listed, found)
    return Roster(tuple(person for _, person in listed), tuple(notes))


def _choose_sheet(path: Path, tables: list[Table], sheet: str | None, named: Mapping[str, str]) -> Table:
    if sheet is not None:
        candidates = [table for table in tables if table.sheet.casefold() == sheet.casefold()]
    elif len(tables) > 1:
        names = {meaning: words.HEADERS[meaning] for meaning in words.NAMES}
        candidates = [table for table in tables if find_header(table, names, named)]
    else:
        candidates = tables
    if len(candidates) == 1:
        return candidates[0]
    if not tables[0].sheet:
        raise UserError("{path} has no sheets. Leave out --column sheet.", path=path)
    sheets = ", ".join(repr(table.sheet) for table in candidates or tables)
    raise UserError(
        "Which sheet of {path} is the class list? Choose from {sheets} with --column sheet=NAME.",
        path=path,
        sheets=sheets,
    )


def _layout(table: Table, named: Mapping[str, str]) -> tuple[Row, dict[str, int]]:
    """The header, which is row 0 in a file without one, and the column of each meaning."""
    known = {meaning: words.HEADERS[meaning] for meaning in (*words.NAMES, *words.IDS)}
    header = find_header(table, known, {meaning: name for meaning, name in named.items() if not name.isdigit()})
    if header is None or _is_data(table, header):
        return _headless_layout(table, named)
    body = [row for row in table.rows if row.number > header.number]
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
    if "name" in found and {"first", "last"} <= found.keys():
        for meaning in {"first", "last"} - named.keys() if "name" in named else {"name"}:
            del found[meaning]
    unclaimed = [column for column, cell in enumerate(header.cells) if cell and column not in found.values()]
    if "name" not in found and not {"first", "last"} <= found.keys() and (unclaimed or not found):
        half = found.keys() & {"first", "last"}
        if not half:
            raise _cannot_tell(table, header, "the names", "--column name=HEADER --column id=HEADER")
        (missing,) = {"first", "last"} - half
        if not half <= named.keys() and missing not in named and any(_has_words(body, c) for c in unclaimed):
            raise _cannot_tell(table, header, f"the {missing} names", f"--column {missing}=HEADER")
    if "id" not in found and "id" not in named and any(_looks_like_ids(body, column) for column in unclaimed):
        raise _cannot_tell(table, header, "the ids", "--column id=HEADER, or --column id= if none does")
    return header, found


def _is_data(table: Table, header: Row) -> bool:
    """Whether a student's row only resembles a header: one called Sid, or whose role is Student."""
    below = [row for row in table.rows if row.number > header.number][:20]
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


def _cannot_tell(table: Table, header: Row, what: str, advice: str) -> UserError:
    body = [row for row in table.rows if row.number > header.number]
    empty = [cell for column, cell in enumerate(header.cells) if cell and not any(row.cell(column) for row in body)]
    unfilled = f" There is nothing below {list_headers(Row(0, tuple(empty)))}." if body and empty else ""
    return UserError(
        "Cannot tell which column of {source} holds {what}. Row {number} has {header}.{unfilled} Use {advice}.",
        source=table.source,
        what=what,
        number=header.number,
        header=list_headers(header),
        unfilled=unfilled,
        advice=advice,
    )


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
    advice = "--column id=HEADER --column name=HEADER, or numbers if there are no headers: --column last=1"
    raise _cannot_tell(table, widest, "the names and ids", advice + " --column first=2")


def _person(table: Table, header: Row, row: Row, found: Mapping[str, int]) -> Person:
    text = {meaning: " ".join(row.cell(found.get(meaning)).split()) for meaning in words.HEADERS}
    if len(header.cells) == 1 and "name" in found:
        text["name"] = ", ".join(filter(None, row.cells))
    elif any(row.cells[len(header.cells) :]):
        raise UserError(
            "{row} has more cells than the header. Put quotation marks around a name with a comma.",
            row=table.place(row),
        )
    for meaning in (*words.NAMES, *words.IDS):
        if len(text[meaning]) > MAX_NAME_LENGTH:
            raise UserError(
                "{row}: the {meaning} is over {max_name_length} characters. Shorten it.",
                row=table.place(row),
                meaning=meaning,
                max_name_length=MAX_NAME_LENGTH,
            )
    # Brightspace writes # before ids and logins.
    school_id, canvas_id = (identifier(table, row, found.get(key)).removeprefix("#") for key in ("id", "canvas_id"))
    login = text["login"].removeprefix("#")
    best_id = (school_id if folded(school_id) else "") or login or text["email"] or canvas_id
    name, first, last = _names(text["name"], text["first"], f"{text['last']} {text['second_last']}".strip())
    if _GARBLED.search(name):
        raise UserError(
            "{row}: {name!r} was garbled when the file was saved. Type the name again, and save the file "
            'as xlsx or "CSV UTF-8".',
            row=table.place(row),
            name=name,
        )
    return Person(
        id=best_id,
        name=name or best_id,
        first=first,
        last=last,
        email=text["email"],
        login=login,
        canvas_id=canvas_id,
        section=text["section"],
        lang=_language(text["lang"], table.place(row)),
        large_print=_large_print(text["large_print"], header.cell(found.get("large_print")), table.place(row)),
    )


def _names(whole: str, first: str, last: str) -> tuple[str, str, str]:
    """The name in natural order, with its parts where the list tells them apart."""
    half = first or last
    if whole and half and not (first and last):
        # Beside Vorname, Name is the surname. Beside Apellidos, Nombre is the given name.
        if not set(half.split()) < set(whole.replace(",", " ").split()):
            first, last = first or whole, last or whole
        else:
            first = last = ""
    if first or last:
        return f"{first} {last}".strip(), first, last
    parts = [part.strip() for part in re.split("[,،]", whole) if part.strip()]
    suffix = f", {parts.pop()}" if len(parts) > 1 and reads_as(words.NAME_SUFFIX, parts[-1]) else ""
    if len(parts) < 2:
        return whole.strip(", "), "", ""
    first, last = parts[-1], ", ".join(parts[:-1]) + suffix
    return f"{first} {last}", first, last


@cache
def _language_spellings() -> dict[str, str]:
    """Each way to name a paper's language, folded, with its code."""
    names = {lang: [lang, LANGUAGE_NAME.text(lang), *listed(LANGUAGE_SPELLINGS.text(lang))] for lang in LANGUAGES}
    for lang in LANGUAGES[1:]:
        pairs = [*product(names[ENGLISH], names[lang]), *product(names[lang], names[ENGLISH])]
        names[f"{ENGLISH}+{lang}"] = [joint.join(pair) for pair in pairs for joint in ("", "and")]
    if len(LANGUAGES) == 2:
        names[PAPER_LANGUAGES[-1]] += ["both", "bilingual"]
    return {folded(name): lang for lang in reversed(names) for name in names[lang]}


def _language(text: str, place: str) -> str | None:
    if not folded(text):
        return None
    spellings = _language_spellings()
    # A region, as in en-GB, makes no difference.
    if lang := spellings.get(folded(text)) or spellings.get(folded(re.sub(r"[-_ (]+[A-Za-z]{2}[)]?$", "", text))):
        return lang
    raise UserError(
        "{place}: exams cannot be printed in {text!r}. Write one of {known}, or ignore the column: --column lang=",
        place=place,
        text=text,
        known=", ".join(PAPER_LANGUAGES),
    )


def _large_print(text: str, header: str, place: str) -> bool:
    if reads_as("accommodations?", header):
        return reads_as(".*(large|enlarged)(print|font|text).*", text)
    if reads_as(words.YES, text) or text in ("✓", "✔"):
        return True
    if reads_as(words.NO, text):
        return False
    raise UserError(
        "{place}: cannot tell whether {text!r} asks for large print. Write yes or no.", place=place, text=text
    )


def _refuse_repeats(table: Table, listed: list[tuple[Row, Person]]) -> None:
    seen: dict[str, Row] = {}
    for row, person in listed:
        if person.id and (earlier := seen.setdefault(person.id.casefold(), row)) is not row:
            raise UserError(
                "{source}: the id {id!r} is in both row {number} and row {other_number}. Correct or remove "
                "one, or choose another column with --column id=HEADER.",
                source=table.source,
                id=person.id,
                number=earlier.number,
                other_number=row.number,
            )


def _notes_on_ids(table: Table, listed: list[tuple[Row, Person]], found: Mapping[str, int]) -> list[str]:
    if "id" not in found:
        used = next((meaning for meaning in words.IDS if meaning in found), None)
        return [f"{table.source} has no student ids, so students go by their {used or 'name'}."]
    notes = []
    usual, count = Counter(len(person.id) for _, person in listed).most_common(1)[0]
    for row, person in listed:
        if person.name == person.id and found.keys() & set(words.NAMES):
            notes.append(f"{table.place(row)} has no name, and goes by {person.id!r}.")
        elif not folded(row.cell(found["id"])):
            notes.append(f"{table.place(row)} has no student id, and goes by {person.id or person.name!r}.")
        elif person.id.isdigit() and len(person.id) < usual and usual >= 5 and count * 2 > len(listed):
            notes.append(f"{table.place(row)}: the id {person.id} is short. Check that it has not lost leading zeros.")
    return notes
