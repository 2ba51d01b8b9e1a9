"""The tables of grades: the instructor's own, and those to upload to Canvas and Moodle."""

from itertools import chain

from msgspec import Struct

from quizgen.exams.gradebook.result_files import CANVAS, MOODLE
from quizgen.exams.paper import Student
from quizgen.exams.results import points_text
from quizgen.exams.score.grades import Grade, Results
from quizgen.formats.gradebooks import Score, Upload, canvas_upload, moodle_upload
from quizgen.formats.tables import csv_bytes

_HEADER = ("copy", "student_id", "name", "status", "score", "maximum", "percent", "note")


class Uploads(Struct, frozen=True):
    files: dict[str, Upload]
    scaled: list[str]
    """The copies whose score was scaled up, for a void question of their own."""
    nameless: list[str]
    """The graded copies that have no student, where others have one."""


def grades_csv(results: Results) -> bytes:
    header = [*_HEADER, *[f"slot-{slot.slot} {slot.template}" for slot in results.slots]]
    return csv_bytes(chain([header], (_row(copy, len(results.slots)) for copy in results.copies)))


def parts_csv(results: Results) -> bytes:
    """The points for each part of the questions in parts. Empty for an exam that has none."""
    parts = [f"slot-{slot.slot}.{part.id}" for slot in results.slots for part in slot.parts]
    rows = (
        _row(copy, 0)[: len(_HEADER)] + (copy.part_points.split(",") if copy.part_points else [""] * len(parts))
        for copy in results.copies
    )
    return csv_bytes(chain([[*_HEADER, *parts]], rows)) if parts else b""


def _row(copy: Grade, slots: int) -> list[str]:
    student = copy.student or Student("", "")
    percent = None if copy.score is None or not copy.maximum else round(100 * copy.score / copy.maximum, 1)
    return [
        copy.copy,
        student.id,
        student.name,
        copy.status,
        "pending" if copy.status == "pending" else points_text(copy.score),
        points_text(copy.maximum),
        points_text(percent),
        "The total was overridden." if copy.overridden else "Every answer is blank." if copy.blank else copy.note,
        *(copy.points.split(",") if copy.points else [""] * slots),
    ]


def uploads(results: Results) -> Uploads:
    title, maximum = results.exam.title, results.maximum
    grades, scaled, nameless = [], [], []
    for copy in results.graded:
        score = copy.score or 0
        # A gradebook has one maximum, and a question that is void on one copy must not cost its student anything.
        if score and copy.maximum < maximum - 0.001:
            score = score * maximum / copy.maximum
            scaled.append(copy.copy)
        if copy.student:
            grades.append(Score(copy.student, score))
        else:
            nameless.append(copy.copy)
    class_list = {recipient.student for recipient in results.manifest.recipients if recipient.student}
    files = {CANVAS: canvas_upload(title, maximum, grades), MOODLE: moodle_upload(title, maximum, grades, class_list)}
    return Uploads(files, scaled, nameless if grades else [])
