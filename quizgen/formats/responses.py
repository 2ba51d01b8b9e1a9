"""Students' answers as a table: typed in by the instructor, or exported by ZipGrade or Gradescope."""

import re
from collections.abc import Callable, Container, Mapping
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from quizgen.answers.choice import ARABIC_LABELS
from quizgen.formats import roster_words
from quizgen.formats.tables import (
    HEADER_SEARCH_ROWS,
    Headers,
    Row,
    Table,
    find_columns,
    folded,
    identifier,
    list_headers,
    read_tables,
    reads_as,
)
from quizgen.model import reading
from quizgen.model.errors import UserError
from quizgen.model.values import Number, format_number

_HEADERS: Headers = {
    "copy": ["copy(number|no|id)?|(رقم)?(ال)?نسخه", "(key|exam|test)?version|form|variant|(ال)?نموذج"],
    "student": [roster_words.STUDENT],
    **{meaning: roster_words.HEADERS[meaning] for meaning in ("id", "email", "login", "first", "last", "name")},
    "custom_id": ["customid|externalid"],
    "status": ["status|attendance"],
}
_WHO = ("copy", "id", "custom_id", "login", "email", "name", "last", "student")
_NUMBER = r"(?:q|question|item|س|سوال|السوال)?0*([1-9]\d{0,2})"
_POINTS = "(?:points?|pts|scores?|marks?)"
_COLUMNS = {
    "exported": (r"stu(\d{1,3})", rf"{_NUMBER}studentresponses?"),
    "answer": (rf"{_NUMBER}(?:answer|response)?", rf"(?:answer|response){_NUMBER}"),
    "short": (rf"(?:a|ans){_NUMBER}",),
    "points": (f"a?{_NUMBER}{_POINTS}", _POINTS + _NUMBER),
}
_ALL_ANSWERS = "answers|responses|(ال)?اجابات"
_ABSENT = "absent|abs|missing|excused|noshow|غايبه?"
_LABEL = f"(answer)?key|correct(answers?)?|{roster_words.SUMMARY}|{roster_words.ROW_LABEL}"
_TWO_WAYS = "can be read in two ways. Use . for every decimal, and no thousands separator."
_BLANK = r"[-–—_.]*|blank"


class Response(Struct, frozen=True, kw_only=True):
    row: int
    place: str
    """The file and row, for messages."""
    copy: str = ""
    """As the manifest names it: version A is `1`."""
    student_id: str = ""
    """ZipGrade and spreadsheets drop its leading zeros."""
    custom_id: str = ""
    login: str = ""
    email: str = ""
    name: str = ""
    answers: Mapping[int, str] = {}
    """By question number: empty for a blank, sorted letters such as `AC`, a number that `Fraction` reads, or else
    the cell's own text. For a written question the number is its points."""
    points: dict[int, float] = {}
    """From the filled cells of columns such as `Q5 points`."""


class Responses(Struct, frozen=True):
    rows: tuple[Response, ...]
    skipped: tuple[str, ...]
    """Absent students and other rows that were left out, as sentences to show to the user."""


class Takers(Struct, frozen=True):
    """What an exam knows of its papers, by which a table without a header can be understood."""

    copies: Container[str]
    is_student: Callable[[str], bool]


class NoResponses(UserError):
    """The table is of another kind, such as a class list, or nobody has filled it in."""


class _Layout(Struct, frozen=True):
    header: Row
    who: dict[str, int]
    answers: dict[int, int]
    points: dict[int, int]
    all_answers: int | None
    exported: bool = False
    """If so, each row is a scanned sheet, even one with nothing on it."""


def read_responses(
    path: Path,
    question_count: int | None = None,
    columns: Mapping[str, str] = {},
    takers: Takers | None = None,
    encoding: str | None = None,
) -> Responses:
    """Only with `question_count` can a letter missing from an `answers` cell, which shifts the rest, be noticed."""
    tables = read_tables(path, encoding)
    rows, skipped = [], list(tables[0].notes)
    headers = [_find_header(table) for table in tables]
    if not any(headers) and question_count and takers:
        for index, table in enumerate(tables):
            if header := _implied_header(table, question_count, takers):
                headers[index], tables[index] = header, replace(table, rows=(header, *table.rows))
                who = ", ".join(cell for cell in header.cells if cell in _WHO)
                skipped.append(f"{table.source} has no header. Its columns were read as {who}, then the answers.")
    if not any(headers):
        raise NoResponses(
            "{path} has no answers: its first row has {rows}. Head the columns copy or student_id, then "
            "Q1, Q2 and so on, or one column answers.",
            path=path,
            rows=list_headers(tables[0].rows[0]),
        )
    for table, header in zip(tables, headers, strict=True):
        if header is None:
            skipped.append(f"Skipped {table.source}, which has no answers.")
            continue
        layout = _layout(table, header, columns)
        body = table.rows[table.rows.index(header) + 1 :]
        _refuse_doubtful_points(table, body, layout)
        for row in body:
            if reason := _reason_to_skip(row, layout):
                skipped.append(table.skipped(row, reason))
            else:
                rows.append(_response(table, row, layout, question_count))
    if not rows:
        raise NoResponses("{path} has headers but nobody's answers. Check that it is the right file.", path=path)
    return Responses(tuple(rows), tuple(skipped))


def _question_of(header: str, kind: str) -> int | None:
    text = reading.normalise(header)
    if kind == "answer":
        text = re.sub(r"\(\d[^()]*\)$", "", text)
    # Folded, 1.2 would be question 12.
    if len(re.findall(r"\d+", text)) == 1:
        for pattern in _COLUMNS[kind]:
            if found := re.fullmatch(pattern, folded(text)):
                return int(found[1])
    return None


def _find_header(table: Table) -> Row | None:
    def has_answers(row: Row) -> bool:
        return any(
            reads_as(_ALL_ANSWERS, cell) or any(_question_of(cell, kind) for kind in _COLUMNS) for cell in row.cells
        )

    def says_who(row: Row) -> bool:
        return any(reads_as(pattern, cell) for cell in row.cells for meaning in _WHO for pattern in _HEADERS[meaning])

    candidates = [row for row in table.rows[:HEADER_SEARCH_ROWS] if says_who(row) and has_answers(row)]
    # A title such as "Version, 2" can pass for a header, but is narrower than the real one.
    return max(candidates, key=lambda row: sum(map(bool, row.cells)), default=None)


def _implied_header(table: Table, count: int, takers: Takers) -> Row | None:
    """Only if every row is a copy, a student or both, and then exactly the exam's answers."""
    width = max(len(row.cells) for row in table.rows)
    found = []
    for leading in range(1, min(3, width)):
        who = [_implied_meaning(table, column, takers) for column in range(leading)]
        cells = [row.cells[leading:] for row in table.rows]
        if "" in who or len(set(who)) < leading or cells[0] == tuple(map(str, range(1, count + 1))):
            continue
        if width - leading == count and all(_is_answer(cell) for row in cells for cell in row):
            found.append((*who, *(f"Q{number}" for number in range(1, count + 1))))
        elif width - leading == 1 < count and all(_is_all_answers("".join(row), count) for row in cells):
            found.append((*who, "answers"))
    return Row(0, found[0]) if len(found) == 1 else None


def _implied_meaning(table: Table, column: int, takers: Takers) -> str:
    """Empty where the column could hold either copies or students, or holds neither."""
    cells = [row.cell(column) for row in table.rows]
    copies = all(_copy(cell) in takers.copies for cell in cells)
    students = [bool(cell) and takers.is_student(cell) for cell in cells]
    if copies:
        # A second column of letters is more likely the first answer than a version.
        return "" if all(students) or (column and not all(map(str.isdigit, cells))) else "copy"
    return "student" if 2 * sum(students) >= len(cells) else ""


def _is_answer(cell: str) -> bool:
    return reads_as(_ABSENT, cell) or re.fullmatch(r"[A-H]*|-?[\d./]+", _answer(cell, "A cell")) is not None


def _is_all_answers(text: str, count: int) -> bool:
    try:
        return all(map(_is_answer, _split_answers(text, count, set(), "")))
    except UserError:
        return reads_as(_ABSENT, text)


def _layout(table: Table, header: Row, named: Mapping[str, str]) -> _Layout:
    def numbered(kind: str) -> dict[int, int]:
        found: dict[int, int] = {}
        for column, cell in enumerate(header.cells):
            if (number := _question_of(cell, kind)) and found.setdefault(number, column) != column:
                raise UserError(
                    "{header}: columns {found} and {column} are both for question {number}. Rename or remove one.",
                    header=table.place(header),
                    found=found[number] + 1,
                    column=column + 1,
                    number=number,
                )
        return found

    who = find_columns(table, header, _HEADERS, named)
    if exported := numbered("exported"):
        return _Layout(header, who, exported, {}, None, exported=True)
    together = next((column for column, cell in enumerate(header.cells) if reads_as(_ALL_ANSWERS, cell)), None)
    answers = numbered("answer") or (numbered("short") if together is None else {})
    return _Layout(header, who, answers, numbered("points"), together)


def _refuse_doubtful_points(table: Table, body: tuple[Row, ...], layout: _Layout) -> None:
    """Where decimals have commas, 1.200 may be twelve hundred."""
    columns = (*layout.answers.values(), *layout.points.values())
    typed = [(row, row.cell(column)) for row in body for column in columns if column not in row.formatted]
    if any(re.fullmatch(r"-?\d+,\d\d?", cell) for _, cell in typed):
        for row, cell in typed:
            if re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", cell):
                raise UserError("{row}: {cell!r} {two_ways}", row=table.place(row), cell=cell, two_ways=_TWO_WAYS)


def _reason_to_skip(row: Row, layout: _Layout) -> str | None:
    cells = [row.cell(column) for column in (*layout.answers.values(), *layout.points.values(), layout.all_answers)]
    filled = [cell for cell in cells if cell not in ("", "--")]
    who = [text for meaning in _WHO if (text := row.cell(layout.who.get(meaning)))]
    if row.cells == layout.header.cells:
        return "repeated header"
    if reads_as(_ABSENT, row.cell(layout.who.get("status"))) or (
        filled and all(reads_as(_ABSENT, cell) for cell in filled)
    ):
        return "absent"
    # A row of totals may sum the copies' numbers too.
    if (who and all(reads_as(_LABEL, text) for text in who)) or reads_as(_LABEL, row.cell(layout.who.get("id"))):
        return "not a student"
    if not any(map(folded, row.cells)):
        return "not a student"
    scanned = layout.exported and "--" not in cells and reads_as("|graded", row.cell(layout.who.get("status")))
    if not filled and not (scanned and any(row.cell(layout.who.get(each)) for each in ("copy", "status"))):
        return "no answers; write - for a question left blank"
    return None


def _response(table: Table, row: Row, layout: _Layout, question_count: int | None) -> Response:
    place, who = table.place(row), layout.who
    if any(row.cells[len(layout.header.cells) :]):
        raise UserError(
            "{place} has more cells than the header. Put quotation marks around a cell with a comma.", place=place
        )
    if len(row.cells) <= max(layout.answers.values(), default=-1):
        raise UserError(
            "{place} has fewer cells than the header. Give each question a cell, with - for a blank.", place=place
        )
    if not any(folded(row.cell(who.get(meaning))) for meaning in _WHO):
        raise UserError("{place} has answers but does not say whose. Fill in its copy or student_id.", place=place)
    cells = {number: table.plain(row, column) for number, column in layout.answers.items()}
    if together := table.exact(row, layout.all_answers):
        apart = cells.keys() | layout.points.keys()
        listed = dict(enumerate(_split_answers(together, question_count, set(apart), place), 1))
        for number in listed.keys() & cells.keys():
            if cells[number] and not re.fullmatch(_BLANK, listed[number]):
                raise UserError(
                    "{place} answers question {number} in two columns. Remove one.", place=place, number=number
                )
        cells = cells | listed | {number: cell for number, cell in cells.items() if cell}
    parts = filter(None, (row.cell(who.get("first")), row.cell(who.get("last"))))
    name = row.cell(who.get("name")) or " ".join(parts)
    student_id, email = identifier(table, row, who.get("id")), row.cell(who.get("email"))
    student = identifier(table, row, who.get("student"))
    if "@" in student:
        email = email or student
    elif re.fullmatch(r"\S*\d\S*", student):
        student_id = student_id or student
    else:
        name = name or student
    return Response(
        row=row.number,
        place=place,
        copy=_copy(identifier(table, row, who.get("copy"))),
        student_id=student_id,
        custom_id=identifier(table, row, who.get("custom_id")),
        login=row.cell(who.get("login")),
        email=email,
        name=name,
        answers={number: _answer(cells[number], f"{place}, question {number}") for number in sorted(cells)},
        points={
            number: _points(table.plain(row, column), f"{place}, question {number}")
            for number, column in layout.points.items()
            if not re.fullmatch(_BLANK, row.cell(column))
        },
    )


def _copy(text: str) -> str:
    bare = re.sub(r"^(copy|version|form)\s*|^#|^-+$", "", text, flags=re.IGNORECASE)
    bare = ARABIC_LABELS.get(bare, bare)
    if re.fullmatch("[A-Za-z]", bare):
        return str(ord(bare.upper()) - ord("A") + 1)
    return re.sub(r"^0+(?=\d)", "", bare)


def _split_answers(text: str, count: int | None, apart: set[int], place: str) -> list[str]:
    """`apart` are the questions with columns of their own, which the cell need not reach."""
    text = text.removeprefix("'")
    if separator := next((each for each in "|;," if each in text), None):
        readings = [[piece.strip() for piece in text.split(separator)]]
    else:
        marks = re.findall(r"\[[^\]]*\]|\([^)]*\)|.", text)
        readings = [text.split()] * (" " in text)
        if not re.search(r"\d", text):
            readings += [[mark for mark in marks if mark != " "], [mark.strip() for mark in marks]]
        readings = readings or [[text]]
    if count is None:
        return readings[0]
    for answers in readings:
        if len(answers) <= count and apart >= set(range(len(answers) + 1, count + 1)):
            return answers
    raise UserError(
        "{place}: {text!r} has {count} answers, and the exam has {other_count} questions. Write - "
        "for a blank and [AC] for two letters, as in B-[AC]D.",
        place=place,
        text=text[:60],
        count=len(readings[0]),
        other_count=count,
    )


def _answer(cell: str, place: str) -> str:
    cell = cell.removeprefix("'")
    if re.fullmatch(_BLANK, cell, re.IGNORECASE):
        return ""
    bare = re.sub(r"\band\b|[\s,;،؛|/+&.()\[\]ـ]", "", cell)
    letters = [ARABIC_LABELS.get(letter, letter.upper()) for letter in bare]
    if re.fullmatch("[A-H]+", "".join(letters)):
        return "".join(sorted(set(letters)))
    number = _number(cell, place)
    return cell if number is None else format_number(number, minus="-").replace(",", "")


def _number(cell: str, place: str) -> Number | None:
    numbers = set(reading.read_numbers(reading.normalise(cell))) if len(cell) < 100 else set()
    if len(numbers) > 1:
        raise UserError("{place}: {cell!r} {two_ways}", place=place, cell=cell, two_ways=_TWO_WAYS)
    return numbers.pop() if numbers else None


def _points(cell: str, place: str) -> float:
    if "/" in cell or (number := _number(cell, place)) is None:
        raise UserError(
            "{place}: {cell!r} is not a number of points. Write one such as 2.5, or nothing yet.",
            place=place,
            cell=cell[:40],
        )
    return float(number)
