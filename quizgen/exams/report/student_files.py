"""A zip with one PDF for each graded student: their feedback, then the solutions to their copy."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from zipfile import ZipFile

from msgspec import Struct
from msgspec.structs import replace

from quizgen.app.parallel import parallel_map, unchanged
from quizgen.exams.decide.scheme import MarkingScheme
from quizgen.exams.gradebook.class_list import ClassList
from quizgen.exams.paper import Copy, CopyHeading, Cover, Item, Recipient, Student, main_language
from quizgen.exams.print.folder import copy_file_name
from quizgen.exams.report.feedback import FeedbackWriter
from quizgen.exams.score.grades import Grade, Results, mark
from quizgen.formats.worksheets import Participant, feedback_path
from quizgen.render.pdf.document import Document
from quizgen.render.pdf.exam import solution_pages


class Delivery(Struct, frozen=True):
    """How the files are to be named."""

    participants: Sequence[Participant] | None = None
    """Of a Moodle assignment. Without them, a file is named by copy, id and name."""


def write_zip(
    path: Path, results: Results, writer: FeedbackWriter, delivery: Delivery, file_done: Callable[[], None]
) -> list[Grade]:
    """Returns those who are left out, because the worksheet has nobody who is certainly them."""
    names = _names(results, delivery)
    named = [(grade, name) for grade, name in zip(results.graded, names, strict=True) if name]
    jobs = [(grade, path.with_name(f"student-{number}.pdf")) for number, (grade, _) in enumerate(named)]
    if jobs:
        with ZipFile(path, "w") as archive, parallel_map(_write_file, jobs, unchanged, writer) as files:
            for (_, name), file in zip(named, files, strict=True):
                archive.write(file, name)
                file.unlink()
                file_done()
    return [grade for grade, name in zip(results.graded, names, strict=True) if not name]


def _write_file(writer: FeedbackWriter, job: tuple[Grade, Path]) -> Path:
    grade, path = job
    exam, printed = writer.manifest.header, writer.manifest.paper(grade.copy)
    graded, _ = mark(exam, printed, grade.submission)
    document = Document(path, exam.title, main_language(printed.lang))
    document.add(*writer.pages(printed, graded, two_sided=False))
    solved = _as_amended(MarkingScheme(printed, grade.submission.changes), grade.student)
    document.add(solution_pages(writer.layout, Cover(exam.title, exam.date, exam.course), solved))
    document.save()
    return path


def _as_amended(scheme: MarkingScheme, student: Student | None) -> Copy:
    """A corrected key takes the place of the printed one, whose working and translation are then left out."""

    def amended(item: Item) -> Item:
        question = scheme.question(item)
        return item if question is item.question else replace(item, question=question, translation=None)

    return replace(scheme.copy, items=tuple(map(amended, scheme.copy.items)), student=student)


def _names(results: Results, delivery: Delivery) -> list[str]:
    """Each graded student's path in the zip, or an empty one."""
    copies = len(results.manifest.copies)
    files = [copy_file_name(Recipient(int(grade.copy), grade.student), copies) for grade in results.graded]
    if delivery.participants is None:
        return files
    numbers = _participant_numbers(results, delivery.participants)
    return [
        feedback_path(numbers[grade.student], file.removesuffix(".pdf"), "feedback.pdf")
        if grade.student in numbers and grade.student
        else ""
        for grade, file in zip(results.graded, files, strict=True)
    ]


def _participant_numbers(results: Results, participants: Sequence[Participant]) -> dict[Student, int]:
    """Only where one participant fits one student, since a wrong match would show someone another's paper."""
    people = ClassList([CopyHeading(grade.copy, grade.student, "") for grade in results.copies])
    found = [(student, each.number) for each in participants if (student := _student_of(people, each))]
    matches = Counter(student for student, _ in found)
    return {student: number for student, number in found if matches[student] == 1}


def _student_of(people: ClassList, participant: Participant) -> Student | None:
    if student := people.find([each for each in (participant.id, participant.email, participant.login) if each]):
        return student
    # A name will do only where the two lists share no better way to tell.
    student = people.find([], participant.name)
    if student and not (student.email and participant.email) and not (student.id and participant.id):
        return student
    return None
