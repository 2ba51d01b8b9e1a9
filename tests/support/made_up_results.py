"""A graded exam for tests that need no files of readings."""

from datetime import UTC, datetime

from quizgen.exams.decide.papers import Paper
from quizgen.exams.decide.submissions import Submission
from quizgen.exams.gradebook.exam import Exam
from quizgen.exams.gradebook.review import Decision
from quizgen.exams.score.grades import Results, grade_of


def results_of(manifest, responses, changes=(), graded_at=datetime(2026, 3, 2, 12, tzinfo=UTC)):
    """`responses` are by copy, then by question number."""
    exam, copies = Exam(manifest), []
    for name, answers in responses.items():
        decisions = tuple(Decision(f"c{name}-q{number}", answer, "") for number, answer in answers.items())
        submission = Submission(Paper(name, [], exam.people.recipients[name].student), decisions, tuple(changes))
        copies.append(grade_of(manifest, submission))
    slots = exam.slots(changes)
    return Results(manifest=manifest, slots=slots, copies=tuple(copies), graded_at=graded_at, changes=tuple(changes))
