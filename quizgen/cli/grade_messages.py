"""What the grading commands say about the data that their use cases return."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from quizgen.cli.language import message_language
from quizgen.exams.decide.decisions import Settled
from quizgen.exams.decide.responses import NO_POINTS
from quizgen.exams.gradebook.amendments import describe
from quizgen.exams.gradebook.class_list import described
from quizgen.exams.gradebook.result_files import REVIEW_PAGE, REVIEW_TABLE
from quizgen.exams.gradebook.review import ReviewItem
from quizgen.exams.gradebook.store import Gradebook
from quizgen.exams.read.files import Intake
from quizgen.exams.read.tables import TableRead
from quizgen.exams.report.outputs import Outputs
from quizgen.exams.report.recorded_answers import Recorded
from quizgen.exams.results import points_text
from quizgen.exams.score.amend import Effect
from quizgen.exams.score.grades import Grade
from quizgen.model.phrases import Message, joined

Lines = Iterator[Message]
_LISTED = 15


def intake_lines(book: Gradebook, intake: Intake, review_lists: dict[Path, Settled]) -> Lines:
    if tables := intake.unnamed_tables:
        yield Message("Passed over {tables}. To read a table of responses, name it by itself.", tables=_some(tables))
    for table in intake.tables:
        yield from _table_lines(book, table)
    yield from settled_lines(book, review_lists)
    if not (scans := intake.scans):
        return
    if scans.repeated:
        yield Message(
            "Passed over {count} file that had been read before.",
            "Passed over {count} files that had been read before.",
            count=scans.repeated,
        )
    if scans.without_sheets:
        yield Message("There is no answer sheet in {files}.", files=_some(scans.without_sheets))
    if scans.pages:
        sheets = Message("{count:,} answer sheet", "{count:,} answer sheets", count=scans.sheets)
        pages = Message("{count:,} page", "{count:,} pages", count=scans.pages)
        yield Message("Read {sheets} from {pages}.", sheets=sheets, pages=pages)


def _table_lines(book: Gradebook, table: TableRead) -> Lines:
    path = table.path
    if table.rows is None:
        yield Message("{path} was read before, and changes nothing.", path=path)
        return
    yield joined(table.skipped, "\n")
    yield Message("Read {count:,} row from {path}.", "Read {count:,} rows from {path}.", count=table.rows, path=path)
    if table.is_correction:
        yield Message("It corrects its earlier version.")
    if rows := [joined([row.claim, row.copy and Message("copy {copy}", copy=row.copy)]) for row in table.left_out]:
        yield Message(
            "Earlier rows that it leaves out still count ({number}): {rows}.", number=len(rows), rows=_some(rows)
        )
        yield Message("To drop them, run: quizgen grade {folder} --forget {path} {path}", folder=book.folder, path=path)


def settled_lines(book: Gradebook, review_lists: dict[Path, Settled]) -> Lines:
    for path, settled in review_lists.items():
        yield Message("Settled {number} from {file}.", number=settled.count, file=path.name)
        for choice in settled.overtaken:
            yield Message(
                "Passed over '{typed}' for {item}, which was decided after that list was written. "
                "If you mean it, run: quizgen settle {folder} {item}={typed}",
                typed=choice.typed,
                item=choice.item,
                folder=book.folder,
            )


def effect_lines(book: Gradebook, effect: Effect) -> Lines:
    amendment = effect.amendment
    dates = joined(
        [amendment.made[:10], amendment.withdrawn and Message("withdrawn {date}", date=amendment.withdrawn[:10])], ", "
    )
    what = describe(amendment.change, book.exam.slots(), message_language())
    heading = Message("Amendment {number} ({dates}): {what}", number=amendment.number, dates=dates, what=what)
    yield joined([heading, amendment.reason and Message("Reason: {reason}", reason=amendment.reason)])
    if not amendment.withdrawn:
        yield from score_lines(effect)


def score_lines(effect: Effect) -> Lines:
    def score(grade: Grade) -> str:
        return grade.status if grade.score is None else f"{points_text(grade.score)}/{points_text(grade.maximum)}"

    for before, after in effect.scores:
        yield _indented(joined([_whose(after), f"{score(before)} -> {score(after)}"], ": "))
    yield Message("{count:,} score changed.", "{count:,} scores changed.", count=len(effect.scores))


def output_lines(book: Gradebook, outputs: Outputs) -> Lines:
    yield from _file_lines(outputs)
    for source in book.sources.values():
        if not source.complete:
            yield Message(
                "{path} was read only as far as page {page}. Give it again to go on.",
                path=source.path,
                page=source.pages,
            )
    results = outputs.assessment.results
    counts = Counter(copy.status for copy in results.copies)
    graded, pending, missing = counts["graded"], counts["pending"], counts["missing"]
    yield Message(
        "{graded:,} graded, {pending:,} pending, {missing:,} missing.", graded=graded, pending=pending, missing=missing
    )
    if absent := [_whose(copy) for copy in results.copies if copy.status == "missing"]:
        yield Message("Missing: {students}.", students=_some(absent))
    if blank := [_whose(copy) for copy in results.graded if copy.blank]:
        yield Message(
            "Wholly blank, and so scored 0: {students}. If absent, settle cCOPY-student=ignore.", students=_some(blank)
        )
    if undelivered := list(map(_whose, outputs.undelivered)):
        yield Message(
            "Left out of the zip, for want of one sure match in the worksheet: {students}.", students=_some(undelivered)
        )
    if outputs.assessment.review:
        yield from _review_lines(book, outputs)


def _review_lines(book: Gradebook, outputs: Outputs) -> Lines:
    review = outputs.assessment.review
    # A whole class waits for written points, which must not crowd out the doubts.
    unmarked = [item.name for item in review if item.problem is NO_POINTS]
    doubts = [item for item in review if item.problem is not NO_POINTS and item.kind != "unentered"]
    yield Message("{count:,} item to review:", "{count:,} items to review:", count=len(review))
    yield from (_indented(_item_line(item)) for item in doubts[:_LISTED])
    if len(doubts) > _LISTED:
        yield _indented(Message("and {number:,} more", number=len(doubts) - _LISTED))
    if unmarked:
        answers = Message("{count:,} written answer", "{count:,} written answers", count=len(unmarked))
        column = f"Q{unmarked[0].rpartition('q')[2]} points"
        yield _indented(Message("{answers} without points, such as {item}.", answers=answers, item=unmarked[0]))
        yield _indented(Message("A table can give them, in the columns student_id and {column}.", column=column))
    yield from map(_indented, _unentered_lines(book, review))
    yield Message(
        "See them in {page}. Fill in {table} and grade again, or run: quizgen settle {folder} {item}=DECISION",
        page=outputs.files[REVIEW_PAGE],
        table=outputs.files[REVIEW_TABLE].name,
        folder=book.folder,
        item=(doubts or review)[0].name,
    )


def _unentered_lines(book: Gradebook, review: Sequence[ReviewItem]) -> Lines:
    if unentered := [item for item in review if item.kind == "unentered"]:
        yield Message(
            "Answers in the booklet that nobody has entered: {number:,}, such as {item}. Copies: {copies}.",
            number=len(unentered),
            item=unentered[0].name,
            copies=_some(list(dict.fromkeys([item.copy for item in unentered]))),
        )
        yield Message(
            "For a table to type them into, run: quizgen grade {folder} --empty-table booklet.csv", folder=book.folder
        )


def _file_lines(outputs: Outputs) -> Lines:
    for path, current in outputs.left_alone.items():
        stale = Message(
            "{path} is NOT up to date: it has been edited or is not quizgen's, so it was left as it is.", path=path
        )
        yield joined(
            [stale, Message("Use {path} instead.", path=current) if current else Message("Nothing takes its place.")]
        )
    if copies := ", ".join(outputs.uploads.scaled):
        yield Message(
            "The upload files scale up the copies with a void question of their own: {copies}.", copies=copies
        )
    if copies := ", ".join(outputs.uploads.nameless):
        yield Message("The upload files leave out the copies that have no student: {copies}.", copies=copies)
    for file, upload in outputs.uploads.files.items():
        who = ", ".join([student.id or student.name for student in upload.left_out])
        if who and upload.content:
            yield Message(
                "{file} leaves out {who}, whom the class list does not identify. Enter them by hand.",
                file=file,
                who=who,
            )
        elif who:
            yield Message(
                "There is no {file}: it needs students from a --roster with ids, emails or logins.", file=file
            )
    if files := ", ".join(outputs.retracted):
        yield Message("If you have sent these histories, send them again to undo them: {files}.", files=files)


def recorded_lines(done: Recorded) -> Lines:
    yield Message(
        "Students recorded: {students}. Answers added: {added}, taken back: {withdrawn}.",
        students=done.learners,
        added=done.added,
        withdrawn=done.withdrawn,
    )
    if done.unnamed:
        yield Message(
            "Copies not recorded, for want of a student id or a name of their own: {number}.", number=done.unnamed
        )
    yield from (Message("Recorded in the class '{name}'.", name=name) for name in done.classes)
    if done.strangers:
        yield Message("Not in the class, so not recorded: {students}.", students=", ".join(done.strangers))


def open_lines(book: Gradebook, review: Sequence[ReviewItem]) -> Lines:
    """Every item, except that many answers which only wait to be entered are summed up."""
    are_many = sum(item.kind == "unentered" for item in review) > _LISTED
    for item in review:
        if item.kind != "unentered" or not are_many:
            yield from _open_item_lines(book, item)
    yield from _unentered_lines(book, review if are_many else ())


def _open_item_lines(book: Gradebook, item: ReviewItem) -> Lines:
    yield _item_line(item)
    if item.guess:
        yield _indented(_indented(Message("Best reading: {guess}. Decide ok to accept it.", guess=item.guess)))
    yield _indented(_indented(Message("Decide: {choices}.", choices=item.choices)))
    yield from (Message("    " + str(book.folder / picture)) for picture in item.pictures)


def _item_line(item: ReviewItem) -> Message:
    about = item.places[0] if item.kind == "page" else item.student
    return joined([f"{item.name} ({about})" if about else item.name, item.problem], ": ")


def _whose(grade: Grade) -> Message:
    if student := described(grade.student):
        return Message("{student} (copy {copy})", student=student, copy=grade.copy)
    return Message("copy {copy}", copy=grade.copy)


def _indented(line: object) -> Message:
    return joined([" ", line])


def _some(names: Sequence[object]) -> Message:
    more = Message("and {number:,} more", number=len(names) - _LISTED) if len(names) > _LISTED else ""
    return joined([*names[:_LISTED], more], "; ")
