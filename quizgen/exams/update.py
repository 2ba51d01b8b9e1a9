"""The steps that every change to a grading goes through, and recording its results in the learners' database."""

from collections.abc import Callable, Sequence
from contextlib import closing
from hashlib import sha256
from pathlib import Path
from typing import Generic, TypeVar

from msgspec import Struct, msgpack

from quizgen.exams.decide.decisions import Settled, settle
from quizgen.exams.decide.review_list import read_review_list, take_review_lists
from quizgen.exams.gradebook.store import Gradebook
from quizgen.exams.read.files import Intake, add_files
from quizgen.exams.read.scans import Progress
from quizgen.exams.read.tables import TableOptions
from quizgen.exams.report.crops import crop_disputes
from quizgen.exams.report.outputs import Outputs, write_outputs
from quizgen.exams.report.recorded_answers import Recorded, record_histories
from quizgen.exams.report.student_files import Delivery
from quizgen.exams.score.grades import Results, assess
from quizgen.model.errors import UserError
from quizgen.model.phrases import Message, joined

Value = TypeVar("Value")


class Attempt(Struct, Generic[Value], frozen=True):
    """What came of trying to change a grading."""

    review_lists: dict[Path, Settled]
    value: Value | UserError
    """What the change gave, or why it was refused."""


def apply(book: Gradebook, change: Callable[[Gradebook], Value]) -> Attempt[Value]:
    """Takes what was typed into the review list, and then makes the change. It writes no results."""
    review_lists = take_review_lists(book)
    try:
        return Attempt(review_lists, change(book))
    except UserError as error:
        return Attempt(review_lists, error)


def write_results(
    book: Gradebook,
    attempt: Attempt[Value],
    progress: Progress,
    lang: str | None = None,
    user_lang: str = "en",
    delivery: Delivery | None = None,
) -> Outputs | None:
    """After a change that was refused or gave None, writes them only if something else has left them out of date."""
    nothing_done = attempt.value is None or isinstance(attempt.value, UserError)
    if nothing_done and not (book.files.outdated or book.upgraded or attempt.review_lists):
        return None
    assessment = assess(book)
    if crop_disputes(book, assessment):
        assessment = assess(book)
    return write_outputs(book, assessment, progress, lang, user_lang, delivery)


def grade_files(
    book: Gradebook, paths: Sequence[Path], forgotten: Sequence[Path], options: TableOptions, progress: Progress
) -> tuple[Intake, dict[Path, Settled]]:
    """Adds scans and tables. Also settles any review list among them, which is often saved under another name."""
    intake, review_lists = add_files(book, paths, forgotten, options, progress), {}
    for path, problem in intake.other_tables.items():
        try:
            if found := read_review_list(path):
                review_lists[path] = settle(book, found.choices)
            else:
                intake.failures.append(problem)
        except UserError as error:
            intake.failures.append(error)
    if not (book.sources or book.journal or book.amendments or forgotten):
        raise UserError(
            joined(intake.failures, "\n") or Message("Nothing has been read yet. Name the scans or a table.")
        )
    return intake, review_lists


def record(book: Gradebook, db: str | None, classes: Sequence[str], banks: Sequence[Path] | None) -> Recorded:
    """Puts each graded student's answers in the learners' database, in place of those of an earlier grading."""
    from quizgen.app.banks import open_bank
    from quizgen.app.hosting.class_progress import replay_histories
    from quizgen.store.database import Database

    results = assess(book).results
    with closing(Database(db)) as database:
        done = record_histories(results, database, classes, regraded=book.recorded != _digest(results))
        book.note_recorded(_digest(results))
        for name in done.classes:
            replay_histories(database, open_bank(banks), name)
    return done


def is_database_behind(book: Gradebook) -> bool:
    """Whether the grades have changed since they were recorded."""
    return book.recorded not in (None, _digest(assess(book).results))


def _digest(results: Results) -> str:
    return sha256(msgpack.encode([[copy.digest for copy in results.graded]])).hexdigest()[:32]
