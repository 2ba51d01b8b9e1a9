"""Reading a table of responses or points into the gradebook."""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from quizgen.exams.gradebook.readings import Reading, current_readings
from quizgen.exams.gradebook.store import Gradebook
from quizgen.exams.read.scans import source_digest
from quizgen.formats.responses import Response, Takers, read_responses
from quizgen.model.errors import UserError
from quizgen.model.phrases import Message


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

    takers = Takers(people.recipients, is_student)
    responses = read_responses(path, len(book.exam.forms), options.columns, takers, options.encoding)
    source = book.new_source(path, source_digest(path), table=True)
    if earlier := book.sources.get(source.digest):
        latest = max(each.order for each in book.sources.values() if each.path == earlier.path)
        if earlier.order == latest and options == TableOptions():
            return TableRead(path, None)
    rows = [_row(book, row) for row in responses.rows]
    book.put_source(replace(source, readings=tuple(rows)))
    versions = [each for each in book.ordered_sources if each.path == source.path]
    present = set(map(_whose, rows))
    left_out = {_whose(row): row for _, row in current_readings(versions) if _whose(row) not in present}
    return TableRead(path, len(rows), responses.skipped, len(versions) > 1, list(left_out.values()))


def _whose(row: Reading) -> tuple[str, str]:
    return row.claim, row.copy


def _row(book: Gradebook, row: Response) -> Reading:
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
        if number in forms and (answer or forms[number] != "written")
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
    name = "row-" + hashlib.sha256(repr((row.copy, ids, row.name, answers)).encode()).hexdigest()[:8]
    return Reading(name=name, place=row.place, copy=row.copy, ids=ids, student_name=row.name, answers=answers)
