"""Bringing every file of results in an exam's folder up to date, and saying how the grading stands."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from msgspec import Struct

from quizgen.app.grading.gradebook import Gradebook
from quizgen.app.grading.intake import Progress, picture_disputes
from quizgen.app.grading.outputs import REPORT, write_outputs
from quizgen.app.grading.settling import REVIEW_PAGE, REVIEW_TABLE, write_review
from quizgen.app.saving import write_whole
from quizgen.exams.assessing import Assessment, Outcome, Results
from quizgen.exams.class_list import described
from quizgen.exams.evidence import ReviewItem
from quizgen.exams.paper import Student
from quizgen.exams.responses import NO_POINTS
from quizgen.exams.results import points_text
from quizgen.formats.tables import csv_bytes
from quizgen.model.values import counted

GRADES = "grades.csv"
_LISTED = 15


class Graded(Struct, frozen=True):
    assessment: Assessment
    files: list[Path]
    notes: list[str]


def write_results(book: Gradebook, assessment: Assessment, progress: Progress, lang: str | None = None) -> Graded:
    if picture_disputes(book, assessment):
        assessment = book.assess()
    results, folder = assessment.results, book.folder
    write_review(book, assessment.review)
    write_whole(folder / GRADES, grades_csv(results))
    with progress(len(results.graded)) as advance:
        outputs = write_outputs(results, folder, book.cache, lang, advance)
    names = (GRADES, REPORT, *((REVIEW_TABLE, REVIEW_PAGE) if assessment.review else ()))
    unfinished = [
        f"{source.path} was read only as far as page {source.pages}. Give it again to go on."
        for source in book.sources.values()
        if not source.complete
    ]
    return Graded(assessment, [*(folder / name for name in names), *outputs.files], [*outputs.notes, *unfinished])


def grades_csv(results: Results) -> bytes:
    header = ["copy", "student_id", "name", "status", "score", "maximum", "percent", "note"]
    header += [f"slot-{slot.slot} {slot.template}" for slot in results.slots]
    return csv_bytes(chain([header], (_grade_row(copy, len(results.slots)) for copy in results.copies)))


def _grade_row(copy: Outcome, slots: int) -> list[str]:
    student = copy.student or Student("", "")
    percent = None if copy.score is None or not copy.maximum else round(100 * copy.score / copy.maximum, 1)
    return [
        copy.copy,
        student.id,
        student.name,
        copy.status,
        "pending" if copy.status == "pending" else points_text(copy.score),
        points_text(copy.maximum),
        points_text(percent),
        "The total was overridden." if copy.overridden else "Every answer is blank." if copy.blank else copy.note,
        *(copy.points.split(",") if copy.points else [""] * slots),
    ]


def standing(graded: Graded, folder: Path) -> list[str]:
    results, review = graded.assessment.results, graded.assessment.review
    count = Counter(copy.status for copy in results.copies)
    lines = [*graded.notes, f"{count['graded']:,} graded, {count['pending']:,} pending, {count['missing']:,} missing."]
    if missing := [whose(copy) for copy in results.copies if copy.status == "missing"]:
        lines.append(f"Missing: {_some(missing)}")
    if blank := [whose(copy) for copy in results.graded if copy.blank]:
        lines.append(f"Wholly blank, and so scored 0: {_some(blank)} If absent, settle cCOPY-student=ignore.")
    if review:
        # A whole class waits for written points, which must not crowd out the doubts.
        unmarked = [item.name for item in review if item.problem == NO_POINTS]
        doubts = [item for item in review if item.problem != NO_POINTS]
        lines += [f"{counted(len(review), 'item')} to review:", *review_lines(doubts[:_LISTED])]
        lines += [f"  and {len(doubts) - _LISTED:,} more."] * (len(doubts) > _LISTED)
        if unmarked:
            lines.append(
                f"  {counted(len(unmarked), 'written answer')} without points, such as {unmarked[0]}. "
                f"A table can give them, in the columns student_id and Q{unmarked[0].rpartition('q')[2]} points."
            )
        lines.append(
            f"See them in {folder / REVIEW_PAGE}. Fill in {REVIEW_TABLE} and grade again, or run: "
            f"quizgen settle {folder} {(doubts or review)[0].name}=DECISION"
        )
    return lines


def review_lines(items: Sequence[ReviewItem]) -> list[str]:
    about = [item.places[0] if item.kind == "page" else item.student for item in items]
    return [
        f"  {item.name}{f' ({who})' if who else ''}: {item.problem}" for item, who in zip(items, about, strict=True)
    ]


def whose(copy: Outcome) -> str:
    student = described(copy.student)
    return f"{student} (copy {copy.copy})" if student else f"copy {copy.copy}"


def _some(names: Sequence[str]) -> str:
    more = f"; and {len(names) - _LISTED:,} more in {GRADES}" if len(names) > _LISTED else ""
    return "; ".join(names[:_LISTED]) + more + "."
