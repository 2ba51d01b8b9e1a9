"""Commands for grading a printed exam."""

import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from quizgen.cli.exam import parse_column
from quizgen.cli.learner_options import Db
from quizgen.cli.options import Banks, Language
from quizgen.model.errors import UserError

if TYPE_CHECKING:
    from quizgen.app.grading.gradebook import Gradebook
    from quizgen.app.grading.standing import Graded
    from quizgen.exams.amendments import Change
    from quizgen.exams.assessing import Assessment

commands = typer.Typer()
amend = typer.Typer(
    help="Change how an exam is scored, and see whose score changes.",
    epilog="Example: quizgen amend void midterm pool-output-shape",
    no_args_is_help=True,
)
_WORTH_A_PROGRESS_BAR = 30

Folder = Annotated[Path, Argument(metavar="EXAM_DIR", help="The folder that 'quizgen exam' wrote.")]
Question = Annotated[str, Argument(metavar="QUESTION", help="A template or slot-N; see 'quizgen amend questions'.")]
Reason = Annotated[str, Option("--reason", metavar="TEXT", help="Kept with the amendment.")]
Copy = Annotated[str | None, Option("--copy", metavar="N", help="Only this copy.")]


@commands.command(epilog="Example: quizgen grade midterm scans.pdf late-photos written-points.csv")
def grade(
    folder: Folder,
    files: Annotated[
        list[Path] | None,
        Argument(metavar="[FILE]...", help="Scans, photos, folders of them, and tables of responses, to add."),
    ] = None,
    forgotten: Annotated[
        list[Path] | None, Option("--forget", metavar="FILE", help="Take back a file given earlier. Repeatable.")
    ] = None,
    columns: Annotated[
        list[str] | None,
        Option("--column", metavar="MEANING=HEADER", help="Name a table's column, such as id=Matric. Repeatable."),
    ] = None,
    record: Annotated[bool, Option("--record", help="Also add each student's answers to the database.")] = False,
    classes: Annotated[
        list[str] | None,
        Option("--class", metavar="NAME", help="Record in this class, or in none. By default, the students' own."),
    ] = None,
    banks: Annotated[
        list[Path] | None, Option("--bank", metavar="DIR", help="With --record, the bank that the class is served.")
    ] = None,
    db: Db = None,
    lang: Annotated[
        Language | None, Option("--lang", case_sensitive=False, help="Of the report. By default, the exam's.")
    ] = None,
) -> None:
    """Grade scanned answer sheets or tables of responses. Run it again to add more."""
    from quizgen.app.grading.intake import forget, take_in
    from quizgen.app.grading.settling import REVIEW_TABLE

    named = dict(map(parse_column, columns or ()))
    with _opened(folder) as book:
        for path in forgotten or ():
            forget(book, path)
        new = [path for path in files or () if path.resolve() != (book.folder / REVIEW_TABLE).resolve()]
        intake = take_in(book, new, named, partial(_progress, "Pages"))
        _tell(intake.notes)
        if not (book.sources or book.journal.decisions or book.journal.amendments or forgotten):
            raise UserError("\n".join(intake.failures) or "Nothing has been read yet. Name the scans or a table.")
        graded = _finish(book, book.assess(), lang, recording=bool(record or classes))
        if record or classes:
            from quizgen.app.catalog import open_bank
            from quizgen.app.grading.exam_history import record_histories
            from quizgen.app.hosting.class_progress import replay_histories
            from quizgen.store.database import Database

            with closing(Database(db)) as database:
                done = record_histories(graded.assessment.results, database, classes or ())
                book.note_recorded(graded.assessment.results)
                for name in done.classes:
                    replay_histories(database, open_bank(banks), name)
            _tell([f"Students recorded: {done.learners}. Answers added: {done.added}, taken back: {done.withdrawn}."])
            _tell(done.notes)
    if intake.failures:
        raise UserError("\n".join(["These were not read, and the rest is graded:", *intake.failures]))


@commands.command(epilog="Example: quizgen settle midterm c12-q7=B c31-student=0429 c40=ok")
def settle(
    folder: Folder,
    decisions: Annotated[
        list[str] | None,
        Argument(
            metavar="[ITEM=DECISION]...",
            help="With none, list what is open. ITEM=ok accepts the best reading, "
            "c12=ok all of copy 12's. ITEM=undo takes one back.",
        ),
    ] = None,
) -> None:
    """Decide what grading was unsure of."""
    from quizgen.app.grading import settling
    from quizgen.app.grading.standing import review_lines

    chosen = []
    for text in decisions or ():
        name, _, value = text.partition("=")
        if not value.strip():
            raise UserError(f"A decision is ITEM=DECISION, such as c12-q7=B or c12-q7=blank, not '{text}'.")
        chosen.append((name, value, ""))
    with _opened(folder, settling=False) as book:
        typed = _settle_typed(book)
        if chosen:
            _tell([f"Settled {settling.settle(book, chosen)}."])
        if chosen or typed:
            _finish(book, book.assess())
            return
        review = book.assess().review
        for item, line in zip(review, review_lines(review), strict=True):
            pictures = [f"    {book.folder / picture}" for picture in item.pictures]
            guess = [f"    Best reading: {item.guess}. Decide ok to accept it."] * bool(item.guess)
            _show([line.strip(), *guess, f"    Decide: {item.choices}.", *pictures])
        _tell(["Nothing is left to review."] * (not review))


@amend.command(epilog="Example: quizgen amend questions midterm --copy 12")
def questions(
    folder: Folder, copy: Annotated[str | None, Option("--copy", metavar="N", help="In this copy's order.")] = None
) -> None:
    """List the exam's slots and templates."""
    from quizgen.app.grading.settling import copy_named

    with _opened(folder, settling=False) as book:
        slots = {slot.slot: slot for slot in book.exam.slots(book.changes)}
        order = [each.slot for each in book.exam.copy(copy_named(book, copy)).questions] if copy else list(slots)
        for number, slot in enumerate(map(slots.__getitem__, order), 1):
            place = f"Q{number:<3} " if copy else ""
            _show([f"{place}slot-{slot.slot:<3} {slot.template}  {slot.form}, {slot.points:g}{', void' * slot.voided}"])


@amend.command(epilog='Example: quizgen amend void midterm slot-4 --reason "Not taught yet"')
def void(folder: Folder, question: Question, reason: Reason = "") -> None:
    """Take a question out of every score and of the maximum."""
    from quizgen.app.grading import amending

    with _opened(folder) as book:
        _amend(book, amending.void(book, question), reason)


@amend.command(
    epilog="Example: quizgen amend accept midterm pool-output-shape forgot-plus-one",
    context_settings={"ignore_unknown_options": True},
)
def accept(
    folder: Folder,
    question: Question,
    answer: Annotated[
        str, Argument(metavar="ANSWER", help="A mistake's id, an option's text, a number, or with --copy a letter.")
    ],
    copy: Copy = None,
    reason: Reason = "",
) -> None:
    """Count a second answer as right."""
    from quizgen.app.grading import amending

    with _opened(folder) as book:
        _amend(book, amending.accept(book, question, answer, copy), reason)


@amend.command(epilog="Example: quizgen amend rekey midterm circle-area --bank my-bank")
def rekey(
    folder: Folder,
    question: Question,
    banks: Banks = None,
    network: Annotated[
        str | None, Option("--network", metavar="NAME|FILE", help="If the exam was printed with it.")
    ] = None,
    reason: Reason = "",
) -> None:
    """Key every variant of a template anew, from its corrected file."""
    from quizgen.app.grading import amending

    with _opened(folder) as book:
        change, unanswerable = amending.rekey(book, question, banks, network)
        _amend(book, change, reason)
        if unanswerable:
            _tell([f"No printed option is right on these copies, so it is void on them: {', '.join(unanswerable)}."])


@amend.command(epilog="Example: quizgen amend override midterm 17.5 --student 0429 --reason Resit")
def override(
    folder: Folder,
    points: Annotated[float, Argument(metavar="POINTS", help="The new score.")],
    copy: Annotated[str | None, Option("--copy", metavar="N", help="Whose, by copy.")] = None,
    student: Annotated[str | None, Option("--student", metavar="ID", help="Whose, by id.")] = None,
    question: Annotated[
        str | None, Option("--question", metavar="QUESTION", help="A template or slot-N. By default, the total.")
    ] = None,
    reason: Reason = "",
) -> None:
    """Set one student's total, or their points for one question."""
    from quizgen.app.grading import amending

    with _opened(folder) as book:
        _amend(book, amending.override(book, points, copy, student, question), reason)


@amend.command(epilog="Example: quizgen amend withdraw midterm 2")
def withdraw(folder: Folder, number: Annotated[int, Argument(metavar="N", help="From 'quizgen amend list'.")]) -> None:
    """Take an amendment back. It stays on the list."""
    from quizgen.app.grading import amending

    with _opened(folder) as book:
        before = amending.scores(book.assess().results)
        amending.withdraw(book, number)
        after = book.assess()
        _show([f"Withdrew amendment {number}.", *amending.shift_lines(before, after.results)])
        _finish(book, after, list_files=False)


@amend.command("list", epilog="Example: quizgen amend list midterm")
def list_amendments(folder: Folder) -> None:
    """List the amendments, with the scores before and after."""
    from quizgen.app.grading import amending

    with _opened(folder, settling=False) as book:
        _show(amending.history_lines(book))
        _tell(["There are no amendments."] * (not book.journal.amendments))


commands.add_typer(amend, name="amend")


@contextmanager
def _opened(folder: Path, settling: bool = True) -> Iterator["Gradebook"]:
    from quizgen.app.grading.gradebook import open_gradebook

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with open_gradebook(folder) as book:
        if settling:
            _settle_typed(book)
        yield book


def _settle_typed(book: "Gradebook") -> bool:
    """What has been typed into the review file is taken first, since the file is about to be written anew."""
    from quizgen.app.grading.settling import REVIEW_TABLE, edited_choices, settle

    if count := settle(book, typed := edited_choices(book)):
        _tell([f"Settled {count} from {REVIEW_TABLE}."])
    return bool(typed)


def _amend(book: "Gradebook", change: "Change", reason: str) -> None:
    from quizgen.app.grading import amending

    before = amending.scores(book.assess().results)
    amendment = amending.record(book, change, reason)
    after = book.assess()
    _show([amending.heading(book, amendment), *amending.shift_lines(before, after.results)])
    _finish(book, after, list_files=False)


def _finish(
    book: "Gradebook",
    assessment: "Assessment",
    lang: Language | None = None,
    list_files: bool = True,
    recording: bool = False,
) -> "Graded":
    from quizgen.app.grading.standing import standing, write_results

    graded = write_results(book, assessment, partial(_progress, "Feedback"), lang.value if lang else None)
    _tell(standing(graded, book.folder))
    if not recording and book.changed_since_recorded(graded.assessment.results):
        _tell(["The database still has an earlier grading. To update it, run quizgen grade with --record as before."])
    if list_files:
        _show(map(str, graded.files))
    return graded


@contextmanager
def _progress(label: str, count: int) -> Iterator[Callable[[], None]]:
    hidden = count < _WORTH_A_PROGRESS_BAR or not sys.stderr.isatty()
    with typer.progressbar(length=count, label=label, show_pos=True, file=sys.stderr, hidden=hidden) as bar:
        yield lambda: bar.update(1)


def _show(lines: Iterable[str], err: bool = False) -> None:
    for line in lines:
        print("".join(filter(str.isprintable, line)), file=sys.stderr if err else sys.stdout, flush=True)


def _tell(lines: Iterable[str]) -> None:
    _show(lines, err=True)
