"""What grading hands on: upload files, feedback, each student's history and the class report."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import Struct

from quizgen.app.grading.cache import Cache
from quizgen.app.grading.exam_history import Histories
from quizgen.app.grading.handback import Desk, Handback
from quizgen.app.saving import write_errors, write_whole
from quizgen.exams.assessing import Outcome, Results
from quizgen.exams.facts import CopyFacts
from quizgen.exams.paper import main_language
from quizgen.formats.gradebooks import Grade, canvas_upload, moodle_upload
from quizgen.render.pdf.document import Document

REPORT = "report.html"
CANVAS, MOODLE, FEEDBACK, HISTORIES = "canvas.csv", "moodle.csv", "feedback.pdf", "histories"


class Outputs(Struct, frozen=True):
    files: list[Path]
    notes: list[str]
    """Sentences to show to the instructor."""


def write_outputs(
    results: Results, folder: Path, cache: Cache, lang: str | None = None, copy_done: Callable[[], None] = lambda: None
) -> Outputs:
    """Replaces each file whole, and removes one that no longer applies. `copy_done` follows each graded copy."""
    with write_errors(f"the results in {folder}"), TemporaryDirectory(prefix=".unfinished-", dir=folder) as temporary:
        stage, graded = Path(temporary), results.graded
        histories = Histories(results, folder / HISTORIES, stage)
        retracted = histories.retract_outdated()
        desk = Desk(results.manifest, histories, cache)
        handbacks = desk.hand_back(graded, copy_done)
        # Only now, so that the memory of NumPy does not come on top of each worker.
        from quizgen.app.grading.class_report import report_html

        notes = _write_uploads(results, stage)
        if retracted:
            notes.append(f"If you have sent these {HISTORIES}, send them again to undo them: {', '.join(retracted)}.")
        facts = _binding_feedback(results, handbacks, stage / FEEDBACK, notes)
        report = report_html(results, facts, lang or main_language(results.exam.lang))
        for name in (CANVAS, MOODLE, FEEDBACK):
            with write_errors(folder / name):
                if (stage / name).exists():
                    (stage / name).replace(folder / name)
                else:
                    (folder / name).unlink(missing_ok=True)
        write_whole(folder / REPORT, report.encode())
    cache.keep_only(desk.used.union(cache.key(copy.script) for copy in results.copies))
    return Outputs([path for name in (CANVAS, MOODLE, FEEDBACK, HISTORIES) if (path := folder / name).exists()], notes)


def _binding_feedback(
    results: Results, handbacks: Iterable[Handback], path: Path, notes: list[str]
) -> Iterator[CopyFacts]:
    """Passes on the facts, and after the last has written the pages or noted why not."""
    problem = ""
    with closing(Document(path, results.exam.title, main_language(results.exam.lang))) as document:
        for each in handbacks:
            document.add(each.pages, each.bookmark)
            problem = problem or each.problem
            yield each.facts
        if problem:
            # A missing font must not hold up the grades.
            fonts = "".join(f" The exam was printed with {font}." for font in results.exam.fonts)
            notes.append(f"There is no {FEEDBACK}. {problem}{fonts}")
        elif document.page_count:
            document.save()


def _write_uploads(results: Results, folder: Path) -> list[str]:
    class_list = {seat.student for seat in results.manifest.seats}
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


def _out_of(maximum: float, copy: Outcome) -> float | None:
    """A gradebook has one maximum, and a question that is void on one copy must not cost its student anything."""
    if copy.score is None or not 0 < copy.maximum < maximum - 0.001:
        return copy.score
    return copy.score * maximum / copy.maximum
