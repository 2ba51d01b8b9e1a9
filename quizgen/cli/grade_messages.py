"""What the grading commands say about the data that their use cases return."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from quizgen.exams.decide.decisions import Settled
from quizgen.exams.decide.responses import NO_POINTS
from quizgen.exams.gradebook.amendments import describe
from quizgen.exams.gradebook.class_list import described
from quizgen.exams.gradebook.result_files import GRADES, HISTORIES, REVIEW_PAGE, REVIEW_TABLE
from quizgen.exams.gradebook.review import ReviewItem
from quizgen.exams.gradebook.store import Gradebook
from quizgen.exams.read.files import Intake
from quizgen.exams.read.tables import TableRead
from quizgen.exams.report.outputs import Outputs
from quizgen.exams.report.recorded_answers import Recorded
from quizgen.exams.results import points_text
from quizgen.exams.score.amend import Effect
from quizgen.exams.score.grades import Grade
from quizgen.model.values import counted

_LISTED = 15


def intake_lines(book: Gradebook, intake: Intake, review_lists: dict[Path, Settled]) -> Iterator[str]:
    if tables := intake.unnamed_tables:
        yield f"Passed over {', '.join(map(str, tables))}. To read a table of responses, name it by itself."
    for table in intake.tables:
        yield from _table_lines(book, table)
    yield from settled_lines(book, review_lists)
    if scans := intake.scans:
        if scans.repeated:
            yield f"Passed over {counted(scans.repeated, 'file')} that had been read before."
        if scans.without_sheets:
            yield f"There is no answer sheet in {_some(scans.without_sheets)}"
        if scans.pages:
            yield f"Read {counted(scans.sheets, 'answer sheet')} from {counted(scans.pages, 'page')}."


def _table_lines(book: Gradebook, table: TableRead) -> Iterator[str]:
    if table.rows is None:
        yield f"{table.path} was read before, and changes nothing."
        return
    yield from table.skipped
    yield f"Read {counted(table.rows, 'row')} from {table.path}."
    if table.is_correction:
        yield "It corrects its earlier version."
    if whose := sorted(f"{row.claim} copy {row.copy}".strip() if row.copy else row.claim for row in table.left_out):
        yield (
            f"Earlier rows that it leaves out still count ({len(whose)}): {_some(whose)} "
            f"To drop them, run: quizgen grade {book.folder} --forget {table.path} {table.path}"
        )


def settled_lines(book: Gradebook, review_lists: dict[Path, Settled]) -> Iterator[str]:
    for path, settled in review_lists.items():
        yield f"Settled {settled.count} from {path.name}."
        for choice in settled.overtaken:
            yield (
                f"Passed over '{choice.typed}' for {choice.item}, which was decided after that list was written. "
                f"If you mean it, run: quizgen settle {book.folder} {choice.item}={choice.typed}"
            )


def effect_lines(book: Gradebook, effect: Effect) -> Iterator[str]:
    amendment = effect.amendment
    reason = f" Reason: {amendment.reason}" if amendment.reason else ""
    withdrawn = f", withdrawn {amendment.withdrawn[:10]}" if amendment.withdrawn else ""
    what = describe(amendment.change, book.exam.slots())
    yield f"Amendment {amendment.number} ({amendment.made[:10]}{withdrawn}): {what}{reason}"
    if not withdrawn:
        yield from score_lines(effect)


def score_lines(effect: Effect) -> Iterator[str]:
    def score(grade: Grade) -> str:
        return grade.status if grade.score is None else f"{points_text(grade.score)}/{points_text(grade.maximum)}"

    yield from (f"  {_whose(after)}: {score(before)} -> {score(after)}" for before, after in effect.scores)
    yield f"{counted(len(effect.scores), 'score')} changed."


def output_lines(book: Gradebook, outputs: Outputs) -> Iterator[str]:
    yield from _file_lines(outputs)
    for source in book.sources.values():
        if not source.complete:
            yield f"{source.path} was read only as far as page {source.pages}. Give it again to go on."
    results, review = outputs.assessment.results, outputs.assessment.review
    count = Counter(copy.status for copy in results.copies)
    yield f"{count['graded']:,} graded, {count['pending']:,} pending, {count['missing']:,} missing."
    if missing := [_whose(copy) for copy in results.copies if copy.status == "missing"]:
        yield f"Missing: {_some(missing, f' in {outputs.files[GRADES].name}')}"
    if blank := [_whose(copy) for copy in results.graded if copy.blank]:
        yield f"Wholly blank, and so scored 0: {_some(blank)} If absent, settle cCOPY-student=ignore."
    if not review:
        return
    # A whole class waits for written points, which must not crowd out the doubts.
    unmarked = [item.name for item in review if item.problem == NO_POINTS]
    doubts = [item for item in review if item.problem != NO_POINTS]
    yield f"{counted(len(review), 'item')} to review:"
    yield from (f"  {_item_line(item)}" for item in doubts[:_LISTED])
    if len(doubts) > _LISTED:
        yield f"  and {len(doubts) - _LISTED:,} more."
    if unmarked:
        yield (
            f"  {counted(len(unmarked), 'written answer')} without points, such as {unmarked[0]}. "
            f"A table can give them, in the columns student_id and Q{unmarked[0].rpartition('q')[2]} points."
        )
    yield (
        f"See them in {outputs.files[REVIEW_PAGE]}. Fill in {outputs.files[REVIEW_TABLE].name} and grade again, "
        f"or run: quizgen settle {book.folder} {(doubts or review)[0].name}=DECISION"
    )


def _file_lines(outputs: Outputs) -> Iterator[str]:
    for path, current in outputs.left_alone.items():
        instead = f"Use {current} instead." if current else "Nothing takes its place."
        yield f"{path} is NOT up to date: it has been edited or is not quizgen's, so it was left as it is. {instead}"
    uploads = outputs.uploads
    if uploads.scaled:
        yield f"The upload files scale up the copies with a void question of their own: {', '.join(uploads.scaled)}."
    if uploads.nameless:
        yield f"The upload files leave out the copies that have no student: {', '.join(uploads.nameless)}."
    for name, upload in uploads.files.items():
        who = ", ".join([student.id or student.name for student in upload.left_out])
        if who and upload.content:
            yield f"{name} leaves out {who}, whom the class list does not identify. Enter them by hand."
        elif who:
            yield f"There is no {name}: it needs students from a --roster with ids, emails or logins."
    if outputs.retracted:
        yield f"If you have sent these {HISTORIES}, send them again to undo them: {', '.join(outputs.retracted)}."


def recorded_lines(done: Recorded) -> Iterator[str]:
    yield f"Students recorded: {done.learners}. Answers added: {done.added}, taken back: {done.withdrawn}."
    if done.unnamed:
        yield f"Copies not recorded, for want of a student id or a name of their own: {done.unnamed}."
    yield from (f"Recorded in the class '{name}'." for name in done.classes)
    if done.strangers:
        yield f"Not in the class, so not recorded: {', '.join(done.strangers)}."


def open_item_lines(book: Gradebook, item: ReviewItem) -> Iterator[str]:
    yield _item_line(item)
    if item.guess:
        yield f"    Best reading: {item.guess}. Decide ok to accept it."
    yield f"    Decide: {item.choices}."
    yield from (f"    {book.folder / picture}" for picture in item.pictures)


def _item_line(item: ReviewItem) -> str:
    about = item.places[0] if item.kind == "page" else item.student
    return f"{item.name} ({about}): {item.problem}" if about else f"{item.name}: {item.problem}"


def _whose(grade: Grade) -> str:
    student = described(grade.student)
    return f"{student} (copy {grade.copy})" if student else f"copy {grade.copy}"


def _some(names: Sequence[str], where: str = "") -> str:
    more = f"; and {len(names) - _LISTED:,} more{where}" if len(names) > _LISTED else ""
    return "; ".join(names[:_LISTED]) + more + "."
