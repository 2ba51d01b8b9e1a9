"""The steps that every change to a grading goes through, and recording its results in the learners' database."""

from collections.abc import Callable, Sequence
from contextlib import closing
from hashlib import sha256
from pathlib import Path
from typing import Generic, TypeVar

from msgspec import Struct, msgpack

from quizgen.app.grading.decisions import Settled
from quizgen.app.grading.exam_history import Recorded, record_histories
from quizgen.app.grading.gradebook import Gradebook
from quizgen.app.grading.grades import assess
from quizgen.app.grading.outputs import Outputs, write_outputs
from quizgen.app.grading.review_list import take_review_lists
from quizgen.app.grading.scans import Progress, crop_disputes
from quizgen.exams.assessing import Results
from quizgen.model.errors import UserError

Value = TypeVar("Value")


class Update(Struct, Generic[Value], frozen=True):
    review_lists: dict[Path, Settled]
    value: Value | UserError
    """What the change gave, or why it was refused."""
    outputs: Outputs | None
    """None if there was no need to write them."""


def update(
    book: Gradebook, change: Callable[[Gradebook], Value], progress: Progress, lang: str | None = None
) -> Update[Value]:
    """Takes what was typed into the review list, makes the change, and writes the results.

    If the change is refused or gives None, they are written only if the list or an interrupted run left them outdated.
    """
    review_lists = take_review_lists(book)
    value: Value | UserError
    try:
        value = change(book)
    except UserError as error:
        value = error
    if (value is None or isinstance(value, UserError)) and not (book.files.outdated or book.upgraded or review_lists):
        return Update(review_lists, value, None)
    assessment = assess(book)
    if crop_disputes(book, assessment):
        assessment = assess(book)
    return Update(review_lists, value, write_outputs(book, assessment, progress, lang))


def record(book: Gradebook, db: str | None, classes: Sequence[str], banks: Sequence[Path] | None) -> Recorded:
    """Puts each graded student's answers in the learners' database, in place of those of an earlier grading."""
    from quizgen.app.catalog import open_bank
    from quizgen.app.hosting.class_progress import replay_histories
    from quizgen.store.database import Database

    results = assess(book).results
    with closing(Database(db)) as database:
        done = record_histories(results, database, classes)
        book.note_recorded(_digest(results))
        for name in done.classes:
            replay_histories(database, open_bank(banks), name)
    return done


def is_database_behind(book: Gradebook) -> bool:
    """Whether the grades have changed since they were recorded."""
    return book.recorded not in (None, _digest(assess(book).results))


def _digest(results: Results) -> str:
    return sha256(msgpack.encode([[copy.digest for copy in results.graded]])).hexdigest()[:32]
