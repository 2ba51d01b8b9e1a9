"""Grades as the files that Canvas and Moodle import.

A student without a score has no row, since an empty cell would erase the grade that they have there.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence

from msgspec import Struct

from quizgen.exams.paper import Student
from quizgen.formats.tables import csv_bytes


class Score(Struct, frozen=True):
    student: Student
    points: float


class Upload(Struct, frozen=True):
    content: bytes | None
    """None when nobody can be identified."""
    left_out: tuple[Student, ...] = ()
    """Those with a score that the file does not carry."""


def canvas_upload(title: str, maximum: float, grades: Sequence[Score]) -> Upload:
    """Canvas asks about a student whom it does not know, so every grade is in the file."""
    rows = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", _canvas_title(title)],
        ["Points Possible", "", "", "", "", _score(maximum, maximum)],
    ]
    for grade in grades:
        who = grade.student
        name = f"{who.last}, {who.first}" if who.first and who.last else who.name or who.id
        rows.append([name, who.canvas_id, _school_id(who), who.login, who.section, _score(grade.points, maximum)])
    return Upload(csv_bytes(rows) if grades else None)


def moodle_upload(title: str, maximum: float, grades: Sequence[Score], class_list: Collection[Student]) -> Upload:
    """One student whom Moodle cannot match aborts the import, so each identifying column is full or absent."""
    fields: dict[str, Callable[[Student], str]] = {
        "ID number": _school_id,
        "Email address": lambda student: student.email,
        "Username": lambda student: student.login,
    }
    matched = {header: _identified(class_list, field) for header, field in fields.items()}
    kept = max(matched.values(), key=len)
    headers = [header for header in fields if matched[header] >= kept]
    rows = [[*headers, "Full name", title]]
    for grade in grades:
        if (who := grade.student) in kept:
            rows.append([*[fields[header](who) for header in headers], who.name, _score(grade.points, maximum)])
    left_out = [grade.student for grade in grades if grade.student not in kept]
    return Upload(csv_bytes(rows) if rows[1:] else None, tuple(left_out))


def _identified(students: Collection[Student], field: Callable[[Student], str]) -> set[Student]:
    """A value that starts like a formula would be written with an apostrophe, and then match nobody."""
    counts = Counter(field(student).casefold() for student in students)
    return {each for each in students if re.match(r"[^=+\-@]", field(each)) and counts[field(each).casefold()] == 1}


def _school_id(student: Student) -> str:
    """Where a class list has no school id, another identifier stands in for it."""
    return "" if student.id in (student.email, student.canvas_id) or _is_only_login(student) else student.id


def _is_only_login(student: Student) -> bool:
    return student.id == student.login and not student.id.isdigit()


def _canvas_title(title: str) -> str:
    """Canvas drops a column named like one of its totals, and takes a final `(2027)` for an assignment's id."""
    title = re.sub(r"(?i)(final|current|override) +(score|grade|points|status)", r"\1-\2", title)
    return re.sub(r"\((\d+)\)", r"[\1]", title)


def _score(score: float, maximum: float) -> str:
    return f"{min(max(score, 0), maximum):.4f}".rstrip("0").rstrip(".")
