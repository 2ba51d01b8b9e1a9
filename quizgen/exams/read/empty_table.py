"""An empty table of responses, with a row for each copy, for typing in what the booklets hold."""

import os
from pathlib import Path

from quizgen.app.saving import write_errors, write_whole
from quizgen.exams.gradebook.exam import Exam
from quizgen.exams.paper import Item, Student
from quizgen.exams.read.columns import Columns
from quizgen.formats.tables import csv_bytes
from quizgen.model.errors import UserError


def write_empty_table(exam: Exam, path: Path) -> None:
    """The answers that no scan gives come first, in printed order."""
    if os.path.lexists(path):
        raise UserError("{path} exists, and may hold answers. Choose another name.", path=path)
    if path.suffix.lower() != ".csv":
        raise UserError("The table is written as CSV. Give it a name that ends in .csv.")
    numbered = sorted(enumerate(exam.first_copy.items, 1), key=lambda each: each[1].is_bubbled)
    if not exam.has_booklet and "written" in exam.forms.values():
        # On such an exam an empty cell is a blank, which would contradict the scans.
        numbered = [(number, item) for number, item in numbered if not item.is_bubbled]
    columns = Columns(exam)
    headers = [header for number, item in numbered for header in _headers(columns, number, item)]
    rows = [["copy", "student_id", "name", *headers]]
    for recipient in exam.manifest.recipients:
        student = recipient.student or Student("", "")
        rows.append([recipient.copy, student.id, student.name, *[""] * len(headers)])
    with write_errors(path):
        write_whole(path, csv_bytes(rows))


def _headers(columns: Columns, number: int, item: Item) -> list[str]:
    if not item.question.in_parts:
        return [f"Q{number} points" if item.form == "written" else f"Q{number}"]
    labels, headers = item.question.labels, []
    for part in item.question.parts:
        # A cell's id says more than its number does, since the booklet does not print that.
        name = f".{part.id}" if part.is_blank else f"({labels[part.id]})"
        try:
            columns.target_of(f"Q{number}{name}")
        except UserError:
            name = f".{part.id}"
        points = f" points (out of {round(item.points_of(part), 2):g})" if part.answer.needs_person else ""
        headers.append(f"Q{number}{name}{points}")
    return headers
