"""Every student's grade and the review list, derived from the gradebook whenever they are asked for."""

from collections.abc import Sequence
from datetime import datetime
from hashlib import sha256
from weakref import WeakKeyDictionary

from msgspec import Struct, msgpack

from quizgen.exams.decide.papers import Matching, Paper
from quizgen.exams.decide.responses import responses_of
from quizgen.exams.decide.scheme import MarkingScheme
from quizgen.exams.decide.submissions import Submission, submissions_of
from quizgen.exams.gradebook.amendments import Change
from quizgen.exams.gradebook.exam import Exam
from quizgen.exams.gradebook.review import ReviewItem
from quizgen.exams.gradebook.store import Gradebook
from quizgen.exams.manifest import Header
from quizgen.exams.manifest_file import ManifestFile
from quizgen.exams.paper import Copy, Student
from quizgen.exams.results import BookletAnswer, GradedAnswer, GradedCopy, Slot, Status, points_text
from quizgen.exams.score.marker import score_copy

_MOST_UNENTERED_NAMED = 6


class Grade(Struct, frozen=True, gc=False):
    """One row of the grades: a `GradedCopy` without its answers, which would be too much to hold for a whole class."""

    status: Status
    score: float | None
    maximum: float
    overridden: bool
    note: str
    blank: bool
    """Whether it scores 0 for having no answers."""
    points: str
    """For each slot, with commas between. Empty without answers."""
    part_points: str
    """The same for each part of a question in parts."""
    review: tuple[ReviewItem, ...]
    digest: str
    """Of the whole `GradedCopy`."""
    submission: Submission
    """`mark` gives its answers again."""

    @property
    def copy(self) -> str:
        return self.submission.paper.copy

    @property
    def student(self) -> Student | None:
        return self.submission.paper.student


_marked: WeakKeyDictionary[Exam, dict[bytes, Grade]] = WeakKeyDictionary()
"""While an exam is open, its grades by the digest of their submission, so that a decision marks only one paper."""


class Results(Struct, frozen=True, kw_only=True):
    """A graded exam: what every output is made from."""

    manifest: ManifestFile
    slots: tuple[Slot, ...]
    """In order of slot."""
    copies: tuple[Grade, ...]
    """In printed order, without unused spares and the unused copy of someone who sat another. No student is graded
    twice."""
    graded_at: datetime
    """In UTC, when the first answers were read. Regrading does not change it."""
    changes: tuple[Change, ...]
    """Those in force."""

    @property
    def exam(self) -> Header:
        return self.manifest.header

    @property
    def graded(self) -> list[Grade]:
        return [copy for copy in self.copies if copy.status == "graded"]

    @property
    def maximum(self) -> float:
        return sum(slot.points for slot in self.slots if not slot.voided)

    def marked(self, grade: Grade) -> tuple[Copy, GradedCopy]:
        printed = self.manifest.paper(grade.copy)
        return printed, mark(self.exam, printed, grade.submission)[0]


class Assessment(Struct, frozen=True):
    results: Results
    review: list[ReviewItem]
    papers: list[Paper]


def assess(book: Gradebook, changes: Sequence[Change] | None = None) -> Assessment:
    """The grades and the review list, under the amendments in force or else under `changes`."""
    exam, decisions = book.exam, book.decisions
    changes = book.changes if changes is None else changes
    matching = Matching(exam.people, book.ordered_sources, decisions)
    copies = tuple([_grade(exam, each) for each in submissions_of(exam.people, matching.papers, decisions, changes)])
    results = Results(
        manifest=exam.manifest,
        slots=exam.slots(changes),
        copies=copies,
        graded_at=book.started,
        changes=tuple(changes),
    )
    review = [*matching.items, *(item for copy in copies for item in copy.review)]
    return Assessment(results, review, matching.papers)


def _grade(exam: Exam, submission: Submission) -> Grade:
    known, key = _marked.setdefault(exam, {}), sha256(msgpack.encode(submission, enc_hook=str)).digest()
    if key not in known:
        known[key] = grade_of(exam.manifest, submission)
    return known[key]


def mark(exam: Header, copy: Copy, submission: Submission) -> tuple[GradedCopy, list[ReviewItem]]:
    """A submission's marks, and the items that keep it pending."""
    paper, scheme = submission.paper, MarkingScheme(copy, submission.changes)
    if submission.absent and scheme.total is None:
        return _ungraded(scheme, paper, "missing"), []
    if submission.absent:
        return score_copy(scheme, paper.student, {}), []
    if paper.contested:
        return _ungraded(scheme, paper, "pending", f"To review: {paper.name}-student"), []
    responses, items = responses_of(exam, paper, scheme, {each.item: each for each in submission.decisions})
    review = items if scheme.total is None else []
    if paper.problem or review:
        waiting = [f"{paper.name}-student"] * bool(paper.problem) + _waiting(items)
        return _ungraded(scheme, paper, "pending", "To review: " + ", ".join(waiting)), review
    return score_copy(scheme, paper.student, {} if items else responses), review


def grade_of(manifest: ManifestFile, submission: Submission) -> Grade:
    graded, review = mark(manifest.header, manifest.paper(submission.paper.copy, wording=False), submission)
    answers = sorted(graded.answers, key=lambda answer: answer.slot)
    return Grade(
        submission=submission,
        status=graded.status,
        score=graded.score,
        maximum=graded.maximum,
        overridden=graded.overridden,
        note=graded.note,
        blank=bool(answers) and not graded.overridden and all(answer.blank for answer in answers),
        points=",".join(["void" if answer.voided else points_text(answer.earned) for answer in answers]),
        part_points=",".join([text for answer in answers for text in _part_points(answer)]),
        review=tuple(review),
        digest=sha256(msgpack.encode(graded)).hexdigest()[:32],
    )


def _part_points(answer: GradedAnswer) -> list[str]:
    """A question whose points were set as a whole has none for its parts."""
    parts = [part for part in answer.parts if part.id] if isinstance(answer, BookletAnswer) else []
    return ["void" if part.voided else "" if answer.overridden else points_text(part.earned) for part in parts]


def _waiting(items: Sequence[ReviewItem]) -> list[str]:
    """Their names. A booklet has too many to list until most have been entered."""
    unentered = [item.name for item in items if item.kind == "unentered"]
    if len(unentered) <= _MOST_UNENTERED_NAMED:
        return [item.name for item in items]
    others = [item.name for item in items if item.kind != "unentered"]
    return [*others, f"{unentered[0]} and {len(unentered) - 1} more in the booklet"]


def _ungraded(scheme: MarkingScheme, paper: Paper, status: Status, note: str = "") -> GradedCopy:
    return GradedCopy(
        copy=paper.copy,
        student=paper.student,
        lang=scheme.copy.lang,
        status=status,
        score=None,
        maximum=scheme.maximum,
        note=note,
    )
