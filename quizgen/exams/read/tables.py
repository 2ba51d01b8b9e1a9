"""Reading a table of responses or points into the gradebook."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from quizgen.exams.gradebook.exam import Exam
from quizgen.exams.gradebook.part_names import listed_parts
from quizgen.exams.gradebook.readings import Cell, Reading, current_readings, is_blank
from quizgen.exams.gradebook.store import Gradebook
from quizgen.exams.read.columns import Columns
from quizgen.exams.read.scans import source_digest
from quizgen.formats.implied_headers import Takers
from quizgen.formats.response_columns import Target
from quizgen.formats.responses import Response, read_responses
from quizgen.model.answer import Unreadable
from quizgen.model.errors import UserError
from quizgen.model.marking import texts_of_parts
from quizgen.model.phrases import Message
from quizgen.model.question import Question
from quizgen.model.saved_messages import saved


class TableRead(Struct, frozen=True):
    """What one table of responses gave."""

    path: Path
    rows: int | None
    """None if it had been read before."""
    skipped: Sequence[Message] = ()
    is_correction: bool = False
    left_out: Sequence[Reading] = ()
    """Rows of its earlier version that it lacks, and that still count."""


class TableOptions(Struct, frozen=True):
    """What the instructor says of tables that cannot be read without help."""

    columns: Mapping[str, str] = {}
    """Headers, by meaning."""
    encoding: str | None = None


def add_table(book: Gradebook, path: Path, options: TableOptions) -> TableRead:
    people = book.exam.people

    def is_student(text: str) -> bool:
        # Without a class list any id will do, but not what could be a copy's number or an answer.
        return bool(people.find([], text)) if people.own_copy else len(text) > 3 and text not in people.recipients

    columns = Columns(book.exam)
    takers = Takers(people.recipients, is_student, columns.target_of, columns.booklet)
    responses = read_responses(path, len(book.exam.forms), options.columns, takers, options.encoding)
    source = book.new_source(path, source_digest(path), table=True)
    if earlier := book.sources.get(source.digest):
        latest = max(each.order for each in book.sources.values() if each.path == earlier.path)
        if earlier.order == latest and options == TableOptions():
            return TableRead(path, None)
    rows = [_row(book, row, columns.booklet) for row in responses.rows]
    book.put_source(replace(source, readings=tuple(rows)))
    versions = [each for each in book.ordered_sources if each.path == source.path]
    present = set(map(_whose, rows))
    left_out = {_whose(row): row for _, row in current_readings(versions) if _whose(row) not in present}
    return TableRead(path, len(rows), responses.skipped, len(versions) > 1, list(left_out.values()))


def _whose(row: Reading) -> tuple[str, str]:
    return row.claim, row.copy


def _row(book: Gradebook, row: Response, booklet: set[int]) -> Reading:
    forms = book.exam.forms
    if beyond := [number for number, answer in row.answers.items() if number not in forms and answer]:
        raise UserError(
            "{place} answers question {beyond}, and this exam has {count}. Is it the right file?",
            place=row.place,
            beyond=beyond[0],
            count=len(forms),
        )
    answers = {
        number: answer
        for number, answer in row.answers.items()
        if number in forms and number not in booklet and (answer or forms[number] != "written")
    }
    for number, points in row.points.items():
        if forms.get(number) == "written":
            answers[number] = f"{points:g}"
        elif number not in row.answers:
            raise UserError(
                "{place} gives points for question {number}, which is not a written one. Give its answer "
                "instead, or set its points with quizgen amend override.",
                place=row.place,
                number=number,
            )
    ids = tuple(filter(None, (row.student_id, row.custom_id, row.login, row.email)))
    # Named by its content, so that a decision about it outlasts edits to other rows.
    cells = tuple(_cells(book.exam, row))
    name = "row-" + hashlib.sha256(repr((row.copy, ids, row.name, answers, *cells)).encode()).hexdigest()[:8]
    return Reading(
        name=name, place=row.place, copy=row.copy, ids=ids, student_name=row.name, answers=answers, cells=cells
    )


def _cells(exam: Exam, row: Response) -> Iterator[Cell]:
    """As for a number's columns, points take the place of a written answer, and give way to any other."""
    for target, cell in row.cells.items():
        item = exam.first_copy.items[target.number - 1] if target.number else exam.items[target.slot]
        question = item.question
        sibling = row.cells.get(replace(target, is_points=not target.is_points))
        is_open = item.form == "written" or any(
            part.id == target.part and part.answer.needs_person for part in question.parts
        )
        if target.is_points and not is_open:
            if cell.text and not sibling:
                raise UserError(
                    "{place} gives points for {name}, which is not one written answer. Give what the student wrote, "
                    "with a column for each part, or set points with quizgen amend override.",
                    place=row.place,
                    name=_name(target),
                )
            continue
        if (is_open and sibling and sibling.text and not target.is_points) or (
            is_open and not cell.text and not target.in_booklet
        ):
            continue
        texts = _by_part(question, target, cell.text, row.place) if question.in_parts else {"": cell.text}
        for part, text in texts.items():
            doubt = saved(cell.doubt) if cell.doubt else None
            yield Cell(number=target.number, slot=target.slot, part=part, text=text, doubt=doubt)


def _by_part(question: Question, target: Target, text: str, place: str) -> dict[str, str]:
    """One cell may stand for all the parts of a question: as a dash, or as the JSON that a script would send."""
    if target.part:
        return {target.part: text}
    if is_blank(text):
        return {part.id: text for part in question.parts if text}
    try:
        texts = texts_of_parts(question, text)
    except Unreadable:
        raise UserError(
            "{place} has one cell for {name}, which is in parts. Give each a column, such as {example}: {parts}.",
            place=place,
            name=_name(target),
            example=_name(replace(target, part=question.parts[0].id)),
            parts=listed_parts(question),
        ) from None
    return {part.id: text for part, text in zip(question.typed_parts, texts, strict=True)}


def _name(target: Target) -> str:
    return (f"Q{target.number}" if target.number else f"slot-{target.slot}") + f".{target.part}" * bool(target.part)
