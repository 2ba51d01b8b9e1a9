"""Students' answers as a table: typed in by the instructor, or exported by ZipGrade or Gradescope."""

import re
from collections.abc import Collection, Mapping
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from quizgen.formats import roster_words
from quizgen.formats.headers import list_headers
from quizgen.formats.implied_headers import ABSENT, Takers, implied_header
from quizgen.formats.response_cells import (
    BLANK,
    NOT_ENTERED,
    read_answer,
    read_copy,
    read_points,
    split_answers,
    two_ways,
)
from quizgen.formats.response_columns import (
    WHO,
    ResponseColumns,
    Target,
    find_response_columns,
    find_response_header,
)
from quizgen.formats.tables import Row, Table, doubtful_numbers, folded, identifier, read_tables, reads_as
from quizgen.model.errors import UserError
from quizgen.model.phrases import Message

_LABEL = f"(answer)?key|correct(answers?)?|{roster_words.SUMMARY}|{roster_words.ROW_LABEL}"
_NO_ANSWERS = Message("no answers; write - for a question left blank")
_MOST_EMPTY_ROWS_NAMED = 5


class TargetCell(Struct, frozen=True):
    """A cell in a column that has a `Target`."""

    text: str
    """For the booklet, as it was typed. Otherwise as in `Response.answers`."""
    doubt: Message | None = None


class Response(Struct, frozen=True, kw_only=True):
    """One student's row of a table of answers."""

    row: int
    place: str
    """The file and row, in English."""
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
    cells: dict[Target, TargetCell] = {}


class Responses(Struct, frozen=True):
    """The rows of every sheet of one file."""

    rows: tuple[Response, ...]
    skipped: tuple[Message, ...]
    """Absent students and other rows that were left out, as sentences to show to the user."""


class NoResponses(UserError):
    """The table is of another kind, such as a class list, or nobody has filled it in."""


def read_responses(
    path: Path,
    question_count: int | None = None,
    columns: Mapping[str, str] = {},
    takers: Takers | None = None,
    encoding: str | None = None,
) -> Responses:
    """Reads a table of answers. With `question_count`, a letter missing from an `answers` cell is noticed."""
    tables = read_tables(path, encoding)
    rows, skipped = [], list(tables[0].notes)
    takers = takers or Takers((), lambda text: False)
    headers = [find_response_header(table, takers.target_of) for table in tables]
    if not any(headers) and question_count:
        for index, table in enumerate(tables):
            if header := implied_header(table, question_count, takers):
                headers[index], tables[index] = header, replace(table, rows=(header, *table.rows))
                who = ", ".join(cell for cell in header.cells if cell in WHO)
                skipped.append(
                    Message(
                        "{source} has no header. Its columns were read as {who}, then the answers.",
                        source=table.source,
                        who=who,
                    )
                )
    if not any(headers):
        raise NoResponses(
            "{path} has no answers: its first row has {rows}. Head the columns copy or student_id, then "
            "Q1, Q2 and so on, or one column answers.",
            path=path,
            rows=list_headers(tables[0].rows[0]),
        )
    for table, header in zip(tables, headers, strict=True):
        if header is None:
            skipped.append(Message("Skipped {source}, which has no answers.", source=table.source))
            continue
        if {"status", "maximum", "note"} <= set(header.cells):
            raise NoResponses("{path} is a table of grades, and holds no answers.", path=path)
        layout = find_response_columns(table, header, columns, takers.target_of)
        body = table.below(header)
        doubtful = _doubtful_numbers(table, body, layout)
        reasons = {row.number: reason for row in body if (reason := _reason_to_skip(row, layout))}
        skipped += _skipped_rows(table, body, reasons)
        skipped += _skipped_columns(table, body, layout) if takers.booklet and not layout.exported else []
        filled = [row for row in body if row.number not in reasons]
        _refuse_shifted_rows(table, filled, layout)
        rows += [_response(table, row, layout, question_count, takers.booklet, doubtful) for row in filled]
    if not rows:
        raise NoResponses("{path} has headers but nobody's answers. Check that it is the right file.", path=path)
    return Responses(tuple(rows), tuple(skipped))


def _skipped_rows(table: Table, body: list[Row], reasons: dict[int, Message]) -> list[Message]:
    """A table that is being filled in has many empty rows, which are only counted."""
    empty = {number for number, reason in reasons.items() if reason is _NO_ANSWERS}
    counted = empty if len(empty) > _MOST_EMPTY_ROWS_NAMED else set()
    notes = [table.skipped(row, reasons[row.number]) for row in body if row.number in reasons.keys() - counted]
    summary = Message(
        "Skipped the rows of {source} that have no answers yet: {number:,}.", source=table.source, number=len(counted)
    )
    return notes + [summary] * bool(counted)


def _skipped_columns(table: Table, body: list[Row], layout: ResponseColumns) -> list[Message]:
    """Where headers may be ids, a misspelt one looks like any column of the instructor's own."""
    known = {*layout.who.values(), *layout.graded, layout.all_answers}
    unknown = [
        repr(name[:40])
        for column, name in enumerate(layout.header.cells)
        if column not in known and any(row.cell(column) for row in body)
    ]
    note = Message(
        "Passed over the columns of {source} that name no question, slot or template: {names}.",
        source=table.source,
        names=", ".join(unknown[:10]) + ", ..." * (len(unknown) > 10),
    )
    return [note] * bool(unknown)


def _doubtful_numbers(table: Table, body: list[Row], layout: ResponseColumns) -> set[str]:
    """Those of the booklet's cells that can be read in two ways. Any other such cell is refused."""
    typed = [(row, column, row.cell(column)) for row in body for column in layout.graded if column not in row.formatted]
    typed += [(row, -1, cell.strip()) for row in body for cell in re.split("[|;]", row.cell(layout.all_answers))]
    booklet = {column for target, column in layout.targets.items() if target.in_booklet}
    doubtful = doubtful_numbers([cell for _, _, cell in typed])
    for row, column, cell in typed:
        if cell in doubtful and column not in booklet:
            raise two_ways(cell, table.place(row))
    return doubtful


def _refuse_shifted_rows(table: Table, rows: list[Row], layout: ResponseColumns) -> None:
    """A bare `1,460` moves the cells after it along, which shows even if the last of them is empty."""
    usual = max(len(layout.header.cells), min([len(row.cells) for row in rows], default=0))
    for row in rows if layout.targets and not table.sheet else ():
        if len(row.cells) > usual:
            raise _too_many_cells(table.place(row))


def _too_many_cells(place: Message) -> UserError:
    return UserError(
        "{place} has more cells than the header. Put quotation marks around a cell with a comma.", place=place
    )


def _target_cell(table: Table, row: Row, target: Target, column: int, doubtful: set[str]) -> TargetCell:
    if not target.in_booklet:
        text = table.plain(row, column)
        place = Message("{place}, column {number}", place=table.place(row), number=column + 1)
        is_points = target.is_points and not re.fullmatch(BLANK, text)
        return TargetCell(f"{read_points(text, place):g}" if is_points else read_answer(text, place))
    text = row.plain(column).removeprefix("'")
    if column in row.formatted and (held := row.formatted[column].hidden):
        shown = row.cell(column)
        return TargetCell(shown, Message("Its cell shows {shown!r} but holds {held}.", shown=shown, held=held))
    if text in doubtful and column not in row.formatted:
        return TargetCell(text, Message("{cell!r} can be read in two ways.", cell=text))
    return TargetCell("" if text in NOT_ENTERED else text)


def _reason_to_skip(row: Row, layout: ResponseColumns) -> Message | None:
    cells = [row.cell(column) for column in (*layout.graded, layout.all_answers)]
    filled = [cell for cell in cells if cell not in NOT_ENTERED]
    who = [text for meaning in WHO if (text := row.cell(layout.who.get(meaning)))]
    if row.cells == layout.header.cells:
        return Message("repeated header")
    if reads_as(ABSENT, row.cell(layout.who.get("status"))) or (
        filled and all(reads_as(ABSENT, cell) for cell in filled)
    ):
        return Message("absent")
    # A row of totals may sum the copies' numbers too.
    is_labelled = (who and all(reads_as(_LABEL, text) for text in who)) or reads_as(
        _LABEL, row.cell(layout.who.get("id"))
    )
    if is_labelled or not any(map(folded, row.cells)):
        return Message("not a student")
    scanned = layout.exported and "--" not in cells and reads_as("|graded", row.cell(layout.who.get("status")))
    if not filled and not (scanned and any(row.cell(layout.who.get(each)) for each in ("copy", "status"))):
        return _NO_ANSWERS
    return None


def _response(
    table: Table,
    row: Row,
    layout: ResponseColumns,
    question_count: int | None,
    booklet: Collection[int],
    doubtful: set[str],
) -> Response:
    place, who = table.place(row), layout.who

    def at(number: int) -> Message:
        return Message("{place}, question {number}", place=place, number=number)

    if any(row.cells[len(layout.header.cells) :]):
        raise _too_many_cells(place)
    answered = [column for target, column in layout.targets.items() if not target.is_points]
    if len(row.cells) <= max([*layout.answers.values(), *answered], default=-1):
        raise UserError(
            "{place} has fewer cells than the header. Give each question a cell, with - for a blank.", place=place
        )
    if not any(folded(row.cell(who.get(meaning))) for meaning in WHO):
        raise UserError("{place} has answers but does not say whose. Fill in its copy or student_id.", place=place)
    cells = {number: table.plain(row, column) for number, column in layout.answers.items()}
    own = {target: _target_cell(table, row, target, column, doubtful) for target, column in layout.targets.items()}
    if together := table.exact(row, layout.all_answers):
        apart = {*cells, *layout.points, *booklet}
        listed = dict(enumerate(split_answers(together, question_count, set(apart), place), 1))
        for number in listed.keys() & cells.keys():
            if cells[number] and not re.fullmatch(BLANK, listed[number]):
                raise UserError(
                    "{place} answers question {number} in two columns. Remove one.", place=place, number=number
                )
        for number in listed.keys() & booklet:
            # There a dash may only hold the place of an answer that is given elsewhere.
            if not re.fullmatch(BLANK, text := listed.pop(number)):
                own.setdefault(Target(number, in_booklet=True), TargetCell(text))
        cells = cells | listed | {number: cell for number, cell in cells.items() if cell}
    bubbled = {target: column for target, column in layout.targets.items() if not target.in_booklet}
    if booklet and not layout.exported and not any([*cells.values(), *map(row.cell, bubbled.values())]):
        # The bubbles of this row are left to the scans.
        cells, own = {}, {target: cell for target, cell in own.items() if target not in bubbled}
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
        place=str(place),
        copy=read_copy(identifier(table, row, who.get("copy"))),
        student_id=student_id,
        custom_id=identifier(table, row, who.get("custom_id")),
        login=row.cell(who.get("login")),
        email=email,
        name=name,
        answers={number: read_answer(cells[number], at(number)) for number in sorted(cells)},
        points={
            number: read_points(table.plain(row, column), at(number))
            for number, column in layout.points.items()
            if not re.fullmatch(BLANK, row.cell(column))
        },
        cells=own,
    )
