"""Putting each graded student's answers in the learners' database."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from msgspec import Struct

from quizgen.exams.decide.scheme import MarkingScheme
from quizgen.exams.report.histories import exam_answers, sitting_of
from quizgen.exams.score.grades import Grade, Results
from quizgen.learning.log import AnswerEntry

if TYPE_CHECKING:
    from quizgen.store.database import Database


class Recorded(Struct, frozen=True):
    learners: int
    added: int
    withdrawn: int
    """Answers of an earlier grading that no longer count."""
    unnamed: int
    """Copies not recorded, for want of a student id or a name of their own."""
    strangers: tuple[str, ...]
    """Students not recorded, since they are not in the class."""
    classes: tuple[str, ...]


def record_histories(
    results: Results, database: "Database", classes: Sequence[str] = (), regraded: bool = True
) -> Recorded:
    """`classes` are those that sat the exam. By default, the students' ids and names say which."""
    from quizgen.app.hosting.classes import belongs_to_a_class, classless_learner
    from quizgen.exams.report.learners import exam_members
    from quizgen.store.bulk import replace_sitting
    from quizgen.store.classes import all_classes, members_of

    now = max(datetime.now(UTC), results.graded_at)

    def answers_of(grade: Grade) -> Iterator[AnswerEntry]:
        """Worked out only when the database comes to this student."""
        local_time = results.graded_at.astimezone()
        printed, graded = results.marked(grade)
        yield from exam_answers(
            MarkingScheme(printed, grade.submission.changes), graded, sitting_of(results), local_time, now
        )

    named = [(copy.student, copy) for copy in results.graded if copy.student and (copy.student.id or copy.student.name)]
    students, known = [student for student, _ in named], all_classes(database)
    groups, members = exam_members(database, set(students), classes)
    classless = {student: classless_learner(student.id or student.name, known) for student in students}
    learners = {student: member.learner for student, member in members.items()} if groups else classless
    # Answers are taken back only from these classes, and from what their students had before they were in one.
    enrolled = {member.learner for group in groups for member in members_of(database, group)}
    enrolled |= {classless[student] for student in members}

    def in_scope(learner: str) -> bool:
        return learner in enrolled if groups else not belongs_to_a_class(learner, known)

    papers: dict[str, list[Grade]] = {}
    for student, copy in named:
        if student in learners:
            papers.setdefault(learners[student], []).append(copy)
    strangers = [student.id or student.name for student, _ in named if student not in learners]
    own = {name: copies[0] for name, copies in papers.items() if len(copies) == 1}
    answers = {name: answers_of(copy) for name, copy in own.items()}
    added, withdrawn = replace_sitting(database, sitting_of(results), results.graded_at, answers, in_scope, regraded)
    unnamed = len(results.graded) - len(own) - len(strangers)
    return Recorded(len(own), added, withdrawn, unnamed, tuple(strangers), tuple(groups))
