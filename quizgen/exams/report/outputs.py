"""Writing every file of results from the gradebook."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

from msgspec import Struct

from quizgen.app.saving import write_errors, write_whole
from quizgen.exams.decide.review_list import review_csv
from quizgen.exams.gradebook.result_files import (
    FEEDBACK,
    GRADES,
    HISTORIES,
    PARTS,
    REPORT,
    RESULTS,
    REVIEW_PAGE,
    REVIEW_TABLE,
    STUDENT_FILES,
)
from quizgen.exams.gradebook.review import ReviewItem
from quizgen.exams.gradebook.store import Gradebook
from quizgen.exams.paper import main_language
from quizgen.exams.read.scans import Progress
from quizgen.exams.report.facts import CopyFacts
from quizgen.exams.report.feedback import Feedback, FeedbackWriter, write_student_files
from quizgen.exams.report.histories import Histories
from quizgen.exams.report.student_files import Delivery, write_zip
from quizgen.exams.report.tables import Uploads, grades_csv, parts_csv, uploads
from quizgen.exams.score.grades import Assessment, Grade, Results
from quizgen.model.phrases import Message
from quizgen.render.pdf.document import Document


class Outputs(Struct, frozen=True):
    """What was written, and what the instructor should know about it."""

    assessment: Assessment
    files: dict[str, Path]
    """By their usual names. The histories are given as their folder."""
    left_alone: dict[Path, Path | None]
    """Files in the way that are not ours, each with the one written in its place, if any."""
    uploads: Uploads
    retracted: list[str]
    """History files that now take a paper back."""
    undelivered: list[Grade]
    """Those who have no file of their own, because a worksheet does not list them."""


def write_outputs(
    book: Gradebook,
    assessment: Assessment,
    progress: Progress,
    lang: str | None = None,
    user_lang: str = "en",
    delivery: Delivery | None = None,
) -> Outputs:
    """`lang` is the report's, and `user_lang` the review page's. With a `delivery`, each student gets a file."""
    results, stage = assessment.results, book.files.stage
    with write_errors(Message("the results in {folder}", folder=book.folder)):
        book.files.begin()
        histories = Histories(results, stage / HISTORIES, stage)
        retracted = histories.retract_outdated()
        with progress(len(results.graded)) as advance:
            writer = FeedbackWriter(results.manifest, histories)
            feedback = write_student_files(book.database, writer, results.graded, advance)
        undelivered = []
        if delivery:
            with progress(len(results.graded)) as advance:
                undelivered = write_zip(stage / STUDENT_FILES, results, writer, delivery, advance)
        # Only now, so that the memory of NumPy does not come on top of each worker.
        from quizgen.exams.report.class_report import report_html

        facts = _bind_feedback(results, feedback, stage / FEEDBACK)
        (stage / REPORT).write_bytes(report_html(results, facts, lang or main_language(results.exam.lang)).encode())
        (stage / GRADES).write_bytes(grades_csv(results))
        (stage / PARTS).write_bytes(parts_csv(results))
        tables = uploads(results)
        for name, upload in tables.files.items():
            if upload.content:
                (stage / name).write_bytes(upload.content)
        if assessment.review:
            _write_review(book, assessment.review, user_lang)
        published = book.files.publish()
    files = {name: path for name, path in published.items() if name in RESULTS}
    files[HISTORIES] = book.files.histories
    return Outputs(assessment, files, book.files.left_alone(published), tables, retracted, undelivered)


def _bind_feedback(results: Results, feedback: Iterable[Feedback], path: Path) -> Iterator[CopyFacts]:
    """Adds each student's pages to the PDF while passing their facts on, so that neither is held for a whole class."""
    with closing(Document(path, results.exam.title, main_language(results.exam.lang))) as document:
        for each in feedback:
            document.add(each.pages, each.bookmark)
            yield each.facts
        if document.page_count:
            document.save()


def _write_review(book: Gradebook, items: list[ReviewItem], lang: str) -> None:
    from quizgen.render.html.review_page import review_page

    for name in {name for item in items for name in item.pictures}:
        path = book.files.stage.with_name("pictures") / Path(name).name
        if not path.exists() and (png := book.crop(name)):
            write_whole(path, png)
    doubts = [item for item in items if item.kind != "unentered"]
    page = review_page(book.exam.manifest.header.title, doubts, lang, len(items) - len(doubts))
    (book.files.stage / REVIEW_PAGE).write_bytes(page.encode())
    (book.files.stage / REVIEW_TABLE).write_bytes(review_csv(items, len(book.journal)))
