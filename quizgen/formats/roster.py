"""Class lists, as learning systems, registrars and instructors write them."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import cache
from itertools import product
from pathlib import Path

from msgspec import Struct

from quizgen.exams.paper import Student
from quizgen.exams.timing import ExtraTime
from quizgen.formats import roster_words as words
from quizgen.formats.headers import find_header
from quizgen.formats.roster_columns import find_roster_columns
from quizgen.formats.roster_rows import classify_rows
from quizgen.formats.roster_time import extra_time
from quizgen.formats.tables import Row, Table, folded, identifier, read_tables, reads_as
from quizgen.model.errors import UserError, suggestion
from quizgen.model.languages import ENGLISH, LANGUAGES, PAPER_LANGUAGES
from quizgen.model.phrases import LANGUAGE_NAME, LANGUAGE_SPELLINGS, Message, listed

MAX_NAME_LENGTH = 200
_GARBLED = re.compile(r"\ufffd|\?\?|\w\?\w|(?<!\S)\?\w|[ÃÅ][\x80-\x9f¡-¿]")
"""What an earlier program leaves of letters that it could not read or write: Mu?oz, ?????, MuÃ±oz."""


class Person(Student, frozen=True):
    """A student, with how their copy is to be printed."""

    lang: str | None = None
    large_print: bool = False
    extra_time: ExtraTime | None = None


class Roster(Struct, frozen=True):
    """The students of a class list."""

    people: tuple[Person, ...]
    skipped: tuple[Message, ...]
    """What was left out or assumed, as sentences to show to the user."""


def read_roster(path: Path, columns: Mapping[str, str] = {}, encoding: str | None = None) -> Roster:
    """Reads a class list. `columns` maps a meaning to a header or column number, and `sheet` to a sheet's name."""
    named = dict(columns)
    sheet = named.pop("sheet", None)
    for meaning in named.keys() - words.HEADERS.keys():
        advice = suggestion(meaning, [*words.HEADERS, "sheet"])
        raise UserError("--column does not know {meaning!r}. {advice}", meaning=meaning, advice=advice)
    tables = read_tables(path, encoding)
    table = _choose_sheet(path, tables, sheet, named)
    notes = [
        *table.notes,
        *(Message("Skipped {source}.", source=other.source) for other in tables if other is not table),
    ]
    header, found = find_roster_columns(table, named)
    students: list[tuple[Row, Person]] = []
    for row, reason in classify_rows(table, header, found):
        if reason:
            notes.append(table.skipped(row, reason))
        else:
            students.append((row, _person(table, header, row, found, notes)))
    if any(reads_as("assignments?", cell) for cell in header.cells):
        # Teams lists a student once for each assignment.
        students = list({person if person.id else row.number: (row, person) for row, person in students}.values())
    if not students:
        raise UserError("{source} lists no students. Check that it is the right file.", source=table.source)
    _refuse_repeats(table, students)
    notes += _notes_on_ids(table, students, found)
    return Roster(tuple(person for _, person in students), tuple(notes))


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


def _person(table: Table, header: Row, row: Row, found: Mapping[str, int], notes: list[Message]) -> Person:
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
        extra_time=extra_time(text["extra_time"], header.cell(found.get("extra_time")), table.place(row), notes),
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


def _language(text: str, place: Message) -> str | None:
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


def _large_print(text: str, header: str, place: Message) -> bool:
    if reads_as("accommodations?", header):
        return reads_as(".*(large|enlarged)(print|font|text).*", text)
    if reads_as(words.YES, text) or text in ("✓", "✔"):
        return True
    if reads_as(words.NO, text):
        return False
    raise UserError(
        "{place}: cannot tell whether {text!r} asks for large print. Write yes or no.", place=place, text=text
    )


def _refuse_repeats(table: Table, students: list[tuple[Row, Person]]) -> None:
    seen: dict[str, Row] = {}
    for row, person in students:
        if person.id and (earlier := seen.setdefault(person.id.casefold(), row)) is not row:
            raise UserError(
                "{source}: the id {id!r} is in both row {number} and row {other_number}. Correct or remove "
                "one, or choose another column with --column id=HEADER.",
                source=table.source,
                id=person.id,
                number=earlier.number,
                other_number=row.number,
            )


def _notes_on_ids(table: Table, students: list[tuple[Row, Person]], found: Mapping[str, int]) -> list[Message]:
    """A note on each id that is missing or may have lost its zeros, and on each student without a name."""
    if "id" not in found:
        used = next((meaning for meaning in words.IDS if meaning in found), "name")
        return [Message("{source} has no student ids, so students go by their {used}.", source=table.source, used=used)]
    notes = []
    usual, count = Counter(len(person.id) for _, person in students).most_common(1)[0]
    for row, person in students:
        if person.name == person.id and found.keys() & set(words.NAMES):
            notes.append(Message("{row} has no name, and goes by {id!r}.", row=table.place(row), id=person.id))
        elif not folded(row.cell(found["id"])):
            notes.append(
                Message(
                    "{row} has no student id, and goes by {id!r}.", row=table.place(row), id=person.id or person.name
                )
            )
        elif person.id.isdigit() and len(person.id) < usual and usual >= 5 and count * 2 > len(students):
            notes.append(
                Message(
                    "{row}: the id {id} is short. Check that it has not lost leading zeros.",
                    row=table.place(row),
                    id=person.id,
                )
            )
    return notes
