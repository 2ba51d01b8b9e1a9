"""What grading hands on: upload files, feedback and each student's history."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import Struct

from quizgen.app.exam_history import record_histories as record_histories
from quizgen.app.exam_history import write_histories
from quizgen.app.parallel import parallel_map
from quizgen.app.saving import write_errors
from quizgen.exams.copies import main_language
from quizgen.exams.manifest_file import ManifestFile
from quizgen.exams.paper import Student
from quizgen.exams.results import GradedCopy, Results
from quizgen.formats.gradebooks import Grade, canvas_upload, moodle_upload
from quizgen.model.errors import UserError
from quizgen.render.pdf.document import Document
from quizgen.render.pdf.feedback import feedback_pages
from quizgen.render.pdf.finished import Page
from quizgen.render.pdf.layout import Layout, PageStyle
from quizgen.render.pdf.text import Typesetter

CANVAS, MOODLE, FEEDBACK, HISTORIES = "canvas.csv", "moodle.csv", "feedback.pdf", "histories"


class Outputs(Struct, frozen=True):
    files: list[Path]
    notes: list[str]
    """Sentences to show to the instructor."""


def write_outputs(results: Results, folder: Path, copy_done: Callable[[], None] = lambda: None) -> Outputs:
    """Replaces each file whole, and removes one that no longer applies. `copy_done` follows each graded copy."""
    with write_errors(f"the results in {folder}"), TemporaryDirectory(prefix=".unfinished-", dir=folder) as temporary:
        stage = Path(temporary)
        notes = _write_uploads(results, stage)
        try:
            if results.graded:
                _write_feedback(results, stage / FEEDBACK, copy_done)
        except UserError as error:
            # A missing font must not hold up the grades.
            (stage / FEEDBACK).unlink(missing_ok=True)
            fonts = "".join(f" The exam was printed with {font}." for font in results.exam.fonts)
            notes.append(f"There is no {FEEDBACK}. {error}{fonts}")
        for name in (CANVAS, MOODLE, FEEDBACK):
            with write_errors(folder / name):
                if (stage / name).exists():
                    (stage / name).replace(folder / name)
                else:
                    (folder / name).unlink(missing_ok=True)
        write_histories(results, folder / HISTORIES, stage)
    return Outputs([path for name in (CANVAS, MOODLE, FEEDBACK, HISTORIES) if (path := folder / name).exists()], notes)


class _Owner(Struct):
    student: Student | None


def _write_uploads(results: Results, folder: Path) -> list[str]:
    manifest = results.manifest
    class_list = {manifest.copy_as(name, _Owner).student for name in manifest.copies}
    grades: dict[object, Grade] = {}
    for copy in results.copies:
        if copy.student:
            key = copy.student.id or copy.copy
            if key not in grades or copy.score is not None:
                grades[key] = Grade(copy.student, _out_of(results.maximum, copy), copy.student in class_list)
    notes = []
    if scaled := [copy.copy for copy in results.graded if _out_of(results.maximum, copy) != copy.score]:
        notes.append(f"The upload files scale up the copies with a void question of their own: {', '.join(scaled)}.")
    if grades and (nameless := [copy.copy for copy in results.graded if not copy.student]):
        notes.append(f"The upload files leave out the copies that have no student: {', '.join(nameless)}.")
    for name, build in ((CANVAS, canvas_upload), (MOODLE, moodle_upload)):
        upload = build(results.exam.title, results.maximum, list(grades.values()))
        if upload.content:
            (folder / name).write_bytes(upload.content)
            if upload.left_out:
                who = ", ".join([student.id or student.name for student in upload.left_out])
                notes.append(f"{name} leaves out {who}, whom the class list does not identify. Enter them by hand.")
        elif upload.left_out:
            notes.append(f"There is no {name}: it needs an exam printed from a --roster with ids, emails or logins.")
    return notes


def _out_of(maximum: float, copy: GradedCopy) -> float | None:
    """A gradebook has one maximum, and a question that is void on one copy must not cost its student anything."""
    if copy.score is None or not 0 < copy.maximum < maximum - 0.001:
        return copy.score
    return copy.score * maximum / copy.maximum


def _write_feedback(results: Results, path: Path, copy_done: Callable[[], None]) -> None:
    document = Document(path, results.exam.title, main_language(results.exam.lang))
    with parallel_map(_lay_out, results.graded, _open_press, results.manifest) as papers:
        for pages, bookmark in papers:
            document.add(pages, bookmark)
            copy_done()
    document.save()


def _open_press(manifest: ManifestFile) -> tuple[Layout, ManifestFile]:
    exam = manifest.header
    fonts = [path for path in map(Path, exam.fonts) if path.is_file()]
    return Layout(Typesetter(fonts), PageStyle(exam.sheet_plan.paper), main_language(exam.lang)), manifest


def _lay_out(press: tuple[Layout, ManifestFile], copy: GradedCopy) -> tuple[list[Page], str]:
    return feedback_pages(*press, copy)
