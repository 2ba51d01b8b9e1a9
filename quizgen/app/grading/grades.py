"""Every student's grade, derived from the gradebook whenever it is asked for."""

from collections.abc import Sequence

from quizgen.app.grading.gradebook import Gradebook
from quizgen.exams.amendments import Change
from quizgen.exams.assessing import Assessment, Results, scripts_of
from quizgen.exams.matching import Matching


def assess(book: Gradebook, changes: Sequence[Change] | None = None) -> Assessment:
    """The grades and the review list, under the amendments in force or else under `changes`."""
    exam, decisions = book.exam, book.decisions
    changes = book.changes if changes is None else changes
    matching = Matching(exam.people, book.ordered_sources, decisions)
    copies = tuple(map(exam.outcome, scripts_of(exam.people, matching.papers, decisions, changes)))
    results = Results(
        manifest=exam.manifest,
        slots=exam.slots(changes),
        copies=copies,
        graded_at=book.started,
        changes=tuple(changes),
    )
    review = [*matching.items, *(item for copy in copies for item in copy.review)]
    return Assessment(results, review, matching.papers)
